"""A picture's key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from slp_gui.ui import theme


class Key(QWidget):
    """Which symbol or colour means what, as far as one line has room."""

    def __init__(self, gap: int = 16) -> None:
        super().__init__()
        self._gap = gap
        self.entries: list[tuple[str, str]] = []

    def display(self, entries: list[tuple[str, str]]) -> None:
        """(text, colour) pairs."""
        self.setFixedHeight(self.fontMetrics().height() + 6)
        if entries != self.entries:
            self.entries = entries
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        metrics, left = self.fontMetrics(), 12
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().canvas)
            for text, colour in self.entries:
                shown = metrics.elidedText(
                    text, Qt.TextElideMode.ElideRight, self.width() - left - 8
                )
                painter.setPen(colour)
                painter.drawText(left, metrics.ascent() + 5, shown)
                left += metrics.horizontalAdvance(text) + self._gap * (text != "█")
                if shown != text:
                    break
