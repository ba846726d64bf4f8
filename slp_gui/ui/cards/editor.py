"""Writing a card: its title, text, steps and questions."""

from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from slp_gui.core.errors import InputError
from slp_gui.experiment.card import Card, Question, Step
from slp_gui.experiment.changes import changed
from slp_gui.experiment.document import Change, Document
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.cards.editor_rows import QuestionRow, StepRow, line_edit
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    WARNING,
    boxed,
    button,
    check_box,
    column,
    described,
    heading,
    label,
    row,
    scrolling,
)
from slp_gui.ui.widgets.dialog import Dialog


class CardEditor(Dialog):
    def __init__(self, parent: QWidget, document: Document, *, for_handout: bool) -> None:
        super().__init__(parent, "Save as a handout" if for_handout else "Edit the card", 720, 600)
        self._document, self._experiment = document, document.experiment
        card = document.experiment.card
        self._step_rows: list[StepRow] = []
        self._question_rows: list[QuestionRow] = []
        self.title = line_edit("Title", card.title, "A title")
        self.text = described(QPlainTextEdit(self._experiment.note), "Text", "A few sentences")
        self.text.setPlaceholderText("A few sentences")
        self.text.setTabChangesFocus(True)
        self.text.setFixedHeight(theme.scaled(90))
        self._steps, self._questions = column(gap=theme.MARGIN), column(gap=theme.MARGIN)
        self.trouble = label(wrap=True, role=WARNING)
        self.trouble.setAccessibleName("Trouble")
        self.withheld = check_box(
            "Withhold the diagnosis, the proof and the true line",
            "An aid and no lock: a determined student can get round it",
        )
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox((kinds.Save if for_handout else kinds.Ok) | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._form = scrolling(self._build_form())
        foot = row(self.withheld, None, self.buttons)
        self.setLayout(column(self._form, self.trouble, foot, margin=theme.MARGIN, grow=self._form))
        self.withheld.setVisible(for_handout)
        self.withheld.setChecked(for_handout)
        for step in card.steps:
            self._add_step(step)
        for question in card.questions or [Question("")]:
            self._add_question(question)
        self.title.setFocus()

    def _build_form(self) -> QWidget:
        add_step = button("Add a step", "Something to do", lambda: self._add_step(Step("")))
        add_question = button(
            "Add a question", "Something to answer", lambda: self._add_question(Question(""))
        )
        steps = (heading("Steps"), self._steps, row(add_step, None))
        questions = (heading("Questions"), self._questions, row(add_question, None))
        return boxed(column(self.title, self.text, *steps, *questions, None))

    def _add_step(self, step: Step) -> None:
        self._step_rows.append(StepRow(len(self._step_rows) + 1, step, self._experiment))
        _append(self._steps, self._step_rows[-1])

    def _add_question(self, question: Question) -> None:
        self._question_rows.append(QuestionRow(len(self._question_rows) + 1, question))
        _append(self._questions, self._question_rows[-1])

    def written_into(self, experiment: Experiment) -> Experiment:
        """Rows that are removed or empty are left out."""
        steps = [each.step() for each in self._step_rows if not each.isHidden()]
        questions = [each.question() for each in self._question_rows if not each.isHidden()]
        card = Card(
            self.title.text().strip(),
            tuple(step for step in steps if step.text),
            tuple(question for question in questions if question.text),
            experiment.card.handout,
        )
        if (card, self.text.toPlainText()) == (experiment.card, experiment.note):
            return experiment
        return experiment.with_note(self.text.toPlainText()).with_card(card)

    def edit(self) -> bool:
        """Show the dialog and write the card into the document. False if the user cancels."""
        accepted = bool(self.exec())
        if accepted:
            self._document.edit("edit the card", self.written_into, Change.SAME_RUN, handmade=True)
        self.deleteLater()
        return accepted

    def accept(self) -> None:
        """Only a card whose steps can be taken, one after the other."""
        try:
            experiment = self.written_into(self._experiment)
            for step in experiment.card.steps:
                experiment = changed(experiment, step.changes)
                if step.goal == "page" and not step.page:
                    raise InputError(f"Choose the page that “{step.text}” opens.")
        except InputError as error:
            self.trouble.setText(str(error))
        else:
            super().accept()


def _append(layout: QVBoxLayout, new: StepRow | QuestionRow) -> None:
    layout.addWidget(new)
    new.show()
    new.text.setFocus()
