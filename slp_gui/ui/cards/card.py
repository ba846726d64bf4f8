"""The card above the inspector: a welcome, a lesson, a handout, or the user's own."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from slp_gui.experiment.card import Card
from slp_gui.experiment.teaching.lessons import titles
from slp_gui.ui.cards import progress
from slp_gui.ui.cards.guide import Guide
from slp_gui.ui.cards.note import NoteEditor
from slp_gui.ui.cards.questions import HandoutForm, Riddle
from slp_gui.ui.cards.steps import StepList
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    boxed,
    button,
    chain_after,
    column,
    heading,
    label,
    of_kind,
    row,
    scrolling,
    title_label,
    tool_button,
)
from slp_gui.ui.widgets.icons import IconButton

_WELCOME = "Short lessons, from one line to handwritten digits."
_MOST_OF_THE_WINDOW = 0.44
"""For the part that scrolls."""


def _outline(card: Card) -> tuple[object, ...]:
    """All of a card but what a student writes into it."""
    return card.steps, [(q.text, q.answer) for q in card.questions], card.handout is None


class CardView(QFrame):
    """welcoming: it leads to the lessons, until there is a card or another experiment."""

    def __init__(
        self, session: Session, files: FileActions, guide: Guide, *, welcoming: bool
    ) -> None:
        super().__init__()
        self._document, self._files, self.guide = session.document, files, guide
        self._welcoming, self._origin = welcoming, session.document.origin
        self._outline: tuple[object, ...] = ()
        self.steps: StepList | None = None
        self._form: HandoutForm | None = None
        self._tasks = QWidget()
        self.editor, self.text = NoteEditor(session.document), label(wrap=True)
        self.text.setAccessibleName("Card text")
        self._parts = column(self.text, self.editor, self._tasks)
        self._body = boxed(self._parts)
        self._body.installEventFilter(self)
        self.scroller = scrolling(self._body)
        layout = column(self._build_top(), self.scroller, self._build_buttons(), gap=theme.GAP - 2)
        layout.setContentsMargins(theme.MARGIN, theme.GAP, theme.GAP, theme.GAP)
        of_kind("card", self).setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        session.edited.connect(self._follow)
        self._follow()
        self.setHidden(not welcoming)

    def _build_top(self) -> QWidget:
        self._overline, self.title = heading(""), title_label()
        self.title.setAccessibleName("Card title")
        self._back = of_kind("link", tool_button("Back", "The lesson before", lambda: self._go(-1)))
        self._next = of_kind("link", tool_button("Next", "The lesson after", lambda: self._go(1)))
        self._edit = of_kind(
            "link", tool_button("Edit card…", "Give it a title, steps and questions", self.edit)
        )
        close = IconButton("close", "Hide", "Hide this card; View > Note brings it back", self.hide)
        close.setFixedSize(22, 22)
        links = row(self._overline, None, self._back, self._next, self._edit, close)
        return boxed(column(links, self.title, gap=0))

    def _build_buttons(self) -> QWidget:
        number = progress.next_lesson()
        text = f"Go on with lesson {number + 1}" if number else "Start the lessons"
        self._begin = button(text, titles()[number], lambda: self._files.open_lesson(number))
        self._onward = of_kind("primary", button("Next lesson", "Go on", lambda: self._go(1)))
        self._hand_in = button(
            "Save my answers…",
            "Save the file that you hand in, with your run",
            lambda: self._files.save(self._document, as_new=True),
        )
        self._buttons = boxed(row(self._begin, None, self._hand_in, self._onward))
        return self._buttons

    def toggle(self) -> None:
        """The card comes into view, in place of a welcome, or goes."""
        self.setVisible(self._welcoming or self.isHidden())
        self._welcoming = False
        self._arrange()
        if self.editor.isVisible():
            self.editor.setFocus()

    def edit(self) -> None:
        from slp_gui.ui.cards.editor import CardEditor

        if CardEditor(self, self._document, for_handout=False).edit():
            self.show()

    def _go(self, way: int) -> None:
        if self._origin.lesson is not None:
            self._files.open_lesson(self._origin.lesson + way)

    def _follow(self) -> None:
        experiment = self._document.experiment
        if self._origin is not self._document.origin:
            self._origin, self._welcoming, self._outline = self._document.origin, False, ()
            self.setVisible(experiment.has_card)
        if experiment.has_card:
            self._welcoming = False
        if self._outline != _outline(experiment.card):
            self._outline = _outline(experiment.card)
            self._build_tasks(experiment.card)
        if self._form:
            self._form.display(experiment.card)
        self.editor.display(experiment.note)
        self._arrange()

    def _build_tasks(self, card: Card) -> None:
        self.steps = StepList(card.steps, self.guide, helping=card.handout is None)
        self.steps.finished.connect(self._finish)
        self._form = HandoutForm(self._document) if card.handout else None
        questions: list[QWidget] = [self._form] if self._form else [*map(Riddle, card.questions)]
        tasks = boxed(column(self.steps, *questions))
        self.steps.setVisible(bool(card.steps))
        self._parts.replaceWidget(self._tasks, tasks)
        self._tasks.hide()
        self._tasks.deleteLater()
        self._tasks = tasks
        tasks.setVisible(bool(card.steps or questions))
        chain_after(self.editor, tasks)
        self.scroller.verticalScrollBar().setValue(0)

    def _finish(self) -> None:
        if self._origin.lesson is not None:
            progress.finish(self._origin.lesson)
        self._arrange()

    def _headings(self) -> tuple[str, str]:
        card, lesson = self._document.experiment.card, self._origin.lesson
        if self._welcoming:
            greeting = "Welcome back" if progress.finished() else "New here?"
            return greeting, "See how one neuron learns"
        if lesson is not None:
            return f"Lesson {lesson + 1} of {len(titles())}", card.title
        return "Handout" if card.handout else "Note", card.title

    def _arrange(self) -> None:
        experiment, lesson = self._document.experiment, self._origin.lesson
        is_handout = experiment.card.handout is not None
        is_own = not (self._welcoming or is_handout or lesson is not None)
        overline, title = self._headings()
        self._overline.setText(overline.upper())
        self.title.setText(title)
        text = _WELCOME if self._welcoming else experiment.note
        self.text.setText("" if is_own else text)
        has_next = lesson is not None and lesson + 1 < len(titles())
        all_done = self.steps is not None and self.steps.done == len(experiment.card.steps)
        shown = {
            self.title: bool(title),
            self.text: bool(self.text.text()),
            self.editor: is_own,
            self._edit: is_own,
            self._back: bool(lesson),
            self._next: has_next,
            self._begin: self._welcoming,
            self._hand_in: is_handout,
            self._onward: has_next and all_done,
            self._buttons: self._welcoming or is_handout or (has_next and all_done),
        }
        for widget, visible in shown.items():
            widget.setVisible(visible)

    def showEvent(self, _event: QShowEvent) -> None:
        self.window().installEventFilter(self)
        QTimer.singleShot(0, self, self._fit)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """It watches the card's content, and the window."""
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            QTimer.singleShot(0, self, self._fit)  # Not in the middle of being laid out.
        return False

    def _fit(self) -> None:
        """As tall as its content, up to a limit."""
        wanted = self._parts.totalSizeHint().height()
        if self._parts.hasHeightForWidth():
            wanted = self._parts.totalHeightForWidth(self.scroller.viewport().width())
        most = round(_MOST_OF_THE_WINDOW * self.window().height())
        self.scroller.setFixedHeight(min(wanted, most))
