"""A picture's key."""

from dataclasses import dataclass

from pyqtgraph import mkColor
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.fitting import fitted

_MOST_LINES = 4
LINE_STYLES = {
    "line": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
}


@dataclass(frozen=True)
class Entry:
    """mark: one of pyqtgraph's symbols or of `LINE_STYLES`; "ring", "block", or "" for none."""

    mark: str
    colour: str
    text: str = ""
    hollow: bool = False


def paint_mark(painter: QPainter, entry: Entry, area: QRectF) -> None:
    if not entry.mark:
        return
    colour, middle = mkColor(entry.colour), area.center()
    painter.setPen(
        QPen(
            colour,
            2 if entry.mark in LINE_STYLES else 1.2,
            LINE_STYLES.get(entry.mark, Qt.PenStyle.SolidLine),
        )
    )
    painter.setBrush(Qt.BrushStyle.NoBrush if entry.hollow or entry.mark == "ring" else colour)
    if entry.mark in LINE_STYLES:
        painter.drawLine(QPointF(area.left(), middle.y()), QPointF(area.right(), middle.y()))
    elif entry.mark == "block":
        painter.fillRect(area.adjusted(0, 2, 0, -2), colour)
    elif entry.mark == "ring":
        painter.drawEllipse(middle, 0.36 * area.height(), 0.36 * area.height())
    else:
        size = area.height() * (0.5 if entry.mark in "os" else 0.62)
        place = QTransform().translate(middle.x(), middle.y()).scale(size, size)
        painter.drawPath(place.map(Symbols[entry.mark]))


class Key(QWidget):
    """Which mark means what. Blocks without text join up into a colour bar."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._placed: list[tuple[Entry, int, int]] = []
        self._arrange()

    def display(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self._arrange()

    @property
    def _metrics(self) -> QFontMetrics:
        return QFontMetrics(theme.sized(self.font(), theme.SMALL))

    def _mark_width(self, entry: Entry) -> int:
        if not entry.mark:
            return 0
        return round(self._metrics.height() * (1.15 if entry.mark in LINE_STYLES else 0.85))

    def _arrange(self) -> None:
        """Each entry gets its line and its left edge. Those that find no room are counted."""
        metrics, placed = self._metrics, []
        line, left = 0, theme.MARGIN
        for entry in self.entries:
            width = self._mark_width(entry)
            if entry.text:
                width += theme.TIGHT + metrics.horizontalAdvance(entry.text) + theme.MARGIN
            if left > theme.MARGIN and left + width > self.width():
                line, left = line + 1, theme.MARGIN
            placed.append((entry, line, left))
            left += width
        if line >= _MOST_LINES:
            line = _MOST_LINES - 1
            placed = [place for place in placed if place[1] < line]
            rest = Entry("", "", f"and {len(self.entries) - len(placed)} more")
            placed.append((rest, line, theme.MARGIN))
        self._placed = placed
        self.setFixedHeight((line + 1) * (metrics.height() + 2) + theme.GAP)
        self.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()

    def paintEvent(self, _event: QPaintEvent) -> None:
        metrics = self._metrics
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.sized(self.font(), theme.SMALL))
            for entry, line, left in self._placed:
                top = theme.TIGHT + 1 + line * (metrics.height() + 2)
                paint_mark(
                    painter, entry, QRectF(left, top, self._mark_width(entry), metrics.height())
                )
                start = left + self._mark_width(entry) + theme.TIGHT
                painter.setPen(theme.of(self).faint)
                painter.drawText(
                    start, top + metrics.ascent(), fitted(metrics, entry.text, self.width() - start)
                )
