"""A lesson's text, which anyone can write over. It takes room above the work and covers none."""

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from slp_gui.experiment.undo import Origin
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import column, described, row, tool_button

_FEWEST_LINES, _MOST_LINES = 3, 6
_SLACK = 30
_MEASURED = 3_000


class _Editor(QPlainTextEdit):
    def fit(self) -> None:
        """As tall as its text, within limits."""
        metrics, room = self.fontMetrics(), QRect(0, 0, self.width() - _SLACK, 0)
        needed = metrics.boundingRect(
            room, Qt.TextFlag.TextWordWrap, self.toPlainText()[:_MEASURED]
        ).height()
        lines = min(max(round(needed / metrics.lineSpacing()), _FEWEST_LINES), _MOST_LINES)
        self.setFixedHeight(lines * (metrics.lineSpacing() + 1) + 12)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self.fit()
        return super().event(event)


class NotePanel(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.editor = described(
            _Editor(), "Note", "Saved with the experiment, for whoever opens it"
        )
        self.editor.setTabChangesFocus(True)
        self.editor.setPlaceholderText("Write a few sentences, one thing to try and a question.")
        self.editor.textChanged.connect(
            lambda: session.document.set_note(self.editor.toPlainText())
        )
        close = tool_button("Hide", "Hide the note; View > Note brings it back", self.hide)
        self.setLayout(row(self.editor, column(close, None)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._origin: Origin | None = None
        session.edited.connect(self._follow)
        self._follow()

    def toggle(self) -> None:
        self.setVisible(self.isHidden())
        if self.isVisible():
            self.editor.setFocus()

    def _follow(self) -> None:
        note = self._session.experiment.note
        if self._origin is not self._session.document.origin:
            self._origin = self._session.document.origin
            self.setVisible(bool(note))
        if note != self.editor.toPlainText():
            self.editor.blockSignals(True)
            self.editor.setPlainText(note)
            self.editor.blockSignals(False)
        self.editor.fit()
