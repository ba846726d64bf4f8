"""A picture's key."""

from collections.abc import Iterator

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.fitting import fitted

_MARGIN = 12
_MOST_LINES = 3


class Key(QWidget):
    """Which symbol or colour means what. Blocks (█) join up into a colour bar."""

    def __init__(self, gap: int = 16) -> None:
        super().__init__()
        self._gap = gap
        self.entries: list[tuple[str, str]] = []
        self._fit()

    def display(self, entries: list[tuple[str, str]]) -> None:
        """(text, colour) pairs."""
        if entries != self.entries:
            self.entries = entries
            self.update()
        self._fit()

    def _places(self) -> Iterator[tuple[int, int]]:
        """(line, left) of each entry."""
        line, left, last = 0, _MARGIN, ""
        for text, _ in self.entries:
            width = self.fontMetrics().horizontalAdvance(text)
            if text == last == "█":
                left -= self._gap
            if left > _MARGIN and left + width > self.width():
                line, left = line + 1, _MARGIN
            yield line, left
            left, last = left + width + self._gap, text

    def _fit(self) -> None:
        lines = min(_MOST_LINES, 1 + max((line for line, _ in self._places()), default=0))
        self.setFixedHeight(lines * self.fontMetrics().height() + 6)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, _event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().canvas)
            for (text, colour), (line, left) in zip(self.entries, self._places(), strict=True):
                if line < _MOST_LINES:
                    shown = fitted(metrics, text, self.width() - left)
                    painter.setPen(colour)
                    painter.drawText(left, line * metrics.height() + metrics.ascent() + 5, shown)
