"""The card's text, which its author types in place."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QPlainTextEdit

from slp_gui.experiment.document import Document
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described, of_kind

_FEWEST_LINES = 3
_MEASURED = 3_000
_MOST_OF_THE_WINDOW = 0.36


class NoteEditor(QPlainTextEdit):
    def __init__(self, document: Document) -> None:
        super().__init__()
        of_kind("bare", described(self, "Note", "Saved with the experiment, for whoever opens it"))
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.setPlaceholderText("Write a few sentences for whoever opens this experiment.")
        self.textChanged.connect(lambda: document.set_note(self.toPlainText()))

    def display(self, note: str) -> None:
        if note != self.toPlainText():
            self.blockSignals(True)
            self.setPlainText(note)
            self.blockSignals(False)
        self.fit()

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
