"""The card above the inspector: a welcome, a lesson, or a note that anyone can write."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy

from slp_gui.experiment.lessons import lessons
from slp_gui.experiment.undo import Origin
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, button, column, described, heading, label, of_kind, row
from slp_gui.ui.widgets.icons import IconButton

_FEWEST_LINES = 3
_MEASURED = 3_000
_MOST_OF_THE_WINDOW = 0.36


class _Editor(QPlainTextEdit):
    def fit(self) -> None:
        """As tall as its text, within limits."""
        metrics, room = self.fontMetrics(), QRect(0, 0, self.width() - theme.MARGIN, 0)
        text = self.toPlainText()[:_MEASURED]
        lines = round(
            metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
            / metrics.lineSpacing()
        )
        most = int(_MOST_OF_THE_WINDOW * self.window().height() / metrics.lineSpacing())
        self.setFixedHeight(max(min(lines, most), _FEWEST_LINES) * (metrics.lineSpacing() + 1) + 4)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.fit()
        return super().event(event)


class NoteCard(QFrame):
    """welcoming: it leads to the lessons, until another experiment is opened."""

    def __init__(self, session: Session, files: FileActions, *, welcoming: bool) -> None:
        super().__init__()
        self._session, self._files, self._welcoming = session, files, welcoming
        self._overline, self.title = heading(""), of_kind("title", label(wrap=True))
        self.title.setAccessibleName("Card title")
        self._welcome = label("Short lessons, from one line to handwritten digits.", wrap=True)
        self.editor = of_kind(
            "bare", described(_Editor(), "Note", "Saved with the experiment, for whoever opens it")
        )
        self.editor.setTabChangesFocus(True)
        self.editor.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.editor.document().setDocumentMargin(0)
        self.editor.setPlaceholderText("Write a few sentences, one thing to try and a question.")
        self.editor.textChanged.connect(
            lambda: session.document.set_note(self.editor.toPlainText())
        )
        close = IconButton("close", "Hide", "Hide this card; View > Note brings it back", self.hide)
        close.setFixedSize(22, 22)
        self._begin = button(
            "Start the lessons", "Open the first lesson", lambda: files.open_lesson(0)
        )
        self._back = button("Back", "Open the lesson before this", lambda: self._go(-1))
        self._next = button("Next lesson", "Open the lesson after this", lambda: self._go(1))
        self._buttons = boxed(row(self._begin, self._back, None, self._next))
        top = column(row(self._overline, None, close), self.title, gap=0)
        of_kind("card", self).setLayout(
            column(top, self._welcome, self.editor, self._buttons, margin=theme.MARGIN)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._origin: Origin = session.document.origin
        session.edited.connect(self._follow)
        self._arrange()
        self.setHidden(not welcoming)

    def toggle(self) -> None:
        """The note comes into view, in place of a welcome, or goes."""
        self.setVisible(self._welcoming or self.isHidden())
        self._welcoming = False
        self._arrange()
        if self.isVisible():
            self.editor.setFocus()

    def _go(self, way: int) -> None:
        if self._origin.lesson is not None:
            self._files.open_lesson(self._origin.lesson + way)

    def _arrange(self) -> None:
        lesson, titles = self._origin.lesson, list(lessons())
        overline, title = "Note", ""
        if self._welcoming:
            overline, title = "New here?", "See how one neuron learns"
        elif lesson is not None:
            overline, title = f"Lesson {lesson + 1} of {len(titles)}", titles[lesson]
        self._overline.setText(overline.upper())
        self.title.setText(title)
        self.title.setVisible(bool(title))
        self.editor.setVisible(not self._welcoming)
        self._welcome.setVisible(self._welcoming)
        self._begin.setVisible(self._welcoming)
        self._back.setVisible(lesson is not None and lesson > 0)
        self._next.setVisible(lesson is not None and lesson + 1 < len(titles))
        self._buttons.setVisible(self._welcoming or lesson is not None)

    def _follow(self) -> None:
        note = self._session.experiment.note
        if self._origin is not self._session.document.origin:
            self._origin, self._welcoming = self._session.document.origin, False
            self._arrange()
            self.setVisible(bool(note))
        if note != self.editor.toPlainText():
            self.editor.blockSignals(True)
            self.editor.setPlainText(note)
            self.editor.blockSignals(False)
        self.editor.fit()
