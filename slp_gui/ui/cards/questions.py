"""A card's questions: with an answer to reveal, or in a handout with boxes to fill in."""

from PySide6.QtWidgets import QLabel, QLineEdit, QPlainTextEdit, QWidget

from slp_gui.experiment.card import LONGEST_LINE, Card, Question
from slp_gui.experiment.document import Document
from slp_gui.experiment.teaching.handouts import filled_in
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, described, label, of_kind, row, tool_button

_REPLY_LINES = 3


def _asked(text: str) -> QLabel:
    return of_kind("strong", label(text, wrap=True))


class Riddle(QWidget):
    def __init__(self, question: Question) -> None:
        super().__init__()
        self.answer = label(question.answer, wrap=True)
        self.answer.setAccessibleName("Model answer")
        self._reveal = of_kind("link", tool_button("Answer", "Show or hide the answer", self._flip))
        self._reveal.setAccessibleName("Show the answer")
        asked = _asked(question.text)
        self.setLayout(column(row(asked, self._reveal, gap=2, grow=asked), self.answer, gap=2))
        self.answer.hide()
        self._reveal.setVisible(bool(question.answer))

    def _flip(self) -> None:
        self.answer.setVisible(self.answer.isHidden())


class HandoutForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._name = described(QLineEdit(maxLength=LONGEST_LINE), "Your name", "For the lecturer")
        self._name.setPlaceholderText("Your name")
        self._name.textEdited.connect(self._write)
        self._boxes: list[QPlainTextEdit] = []
        layout = column(self._name, gap=theme.TIGHT)
        for number, question in enumerate(document.experiment.card.questions, 1):
            box = described(QPlainTextEdit(), f"Answer {number}", "Saved with the file")
            box.setTabChangesFocus(True)
            box.setFixedHeight(_REPLY_LINES * self.fontMetrics().lineSpacing() + theme.MARGIN)
            box.textChanged.connect(self._write)
            self._boxes.append(box)
            layout.addWidget(_asked(f"{number}. {question.text}"))
            layout.addWidget(box)
        self.setLayout(layout)

    def _write(self) -> None:
        replies = [box.toPlainText() for box in self._boxes]
        self._document.fill_in(
            filled_in(self._document.experiment.card, self._name.text(), replies)
        )

    def display(self, card: Card) -> None:
        if card.handout and card.handout.student != self._name.text():
            self._name.setText(card.handout.student)
        for box, question in zip(self._boxes, card.questions, strict=True):
            if question.reply != box.toPlainText():
                box.blockSignals(True)
                box.setPlainText(question.reply)
                box.blockSignals(False)
