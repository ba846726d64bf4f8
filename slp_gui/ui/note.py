"""A lesson's text, which anyone can write over. It takes room above the work and covers none."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from slp_gui.ui.session import Session
from slp_gui.ui.widgets import column, described, row, tool_button

_FEWEST_LINES, _MOST_LINES = 3, 6


class _Editor(QPlainTextEdit):
    def sizeHint(self) -> QSize:
        lines = min(max(int(self.document().size().height()), _FEWEST_LINES), _MOST_LINES)
        return QSize(100, lines * (self.fontMetrics().lineSpacing() + 1) + 16)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class NotePanel(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.editor = described(
            _Editor(), "Note", "Saved with the experiment, for whoever opens it"
        )
        self.editor.setTabChangesFocus(True)
        self.editor.document().documentLayout().documentSizeChanged.connect(
            self.editor.updateGeometry
        )
        self.editor.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.editor.setPlaceholderText("Write a few sentences, one thing to try and a question.")
        self.editor.textChanged.connect(lambda: session.set_note(self.editor.toPlainText()))
        close = tool_button("Hide", "Hide the note; View > Note brings it back", self.hide)
        self.setLayout(row(self.editor, column(close, None)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._opening = -1
        session.edited.connect(self._follow)
        self._follow()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        if self.isVisible():
            self.editor.setFocus()

    def _follow(self) -> None:
        note = self._session.experiment.note
        if self._opening != self._session.opening:
            self._opening = self._session.opening
            self.setVisible(bool(note))
        if note != self.editor.toPlainText():
            self.editor.blockSignals(True)
            self.editor.setPlainText(note)
            self.editor.blockSignals(False)
