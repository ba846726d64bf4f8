"""The confusion matrix: true classes down, predicted classes across."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from slp_gui.core.dataset import Array
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ARROWS, described
from slp_gui.ui.widgets.heat import picture

_CENTRED = Qt.AlignmentFlag.AlignCenter


def _shades(counts: Array) -> Array:
    """Mistakes get a scale of their own, or the diagonal would drown them."""
    right = np.eye(len(counts), dtype=bool)
    most = np.where(right, counts[right].max(), counts[~right].max())
    return np.where(right, -0.45, 0.45) * np.sqrt(counts / np.maximum(most, 1))


class ConfusionGrid(QWidget):
    chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        described(self, "Confusion matrix", "Click a cell to see its images")
        self.setMinimumSize(160, 140)
        self.counts = np.zeros((0, 0), int)
        self.cell = (0, 0)
        self._classes: Sequence[str] = ()

    def display(self, counts: Array, classes: Sequence[str], cell: tuple[int, int]) -> None:
        self.counts, self._classes, self.cell = counts, classes, cell
        self.update()

    def area(self, truth: int, predicted: int, span: int = 1) -> QRectF:
        edge, total = 2.2 * self.fontMetrics().height(), max(len(self.counts), 1)
        width, height = ((side - edge - 4) / total for side in (self.width(), self.height()))
        return QRectF(edge + predicted * width, edge + truth * height, span * width, span * height)

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, total = theme.current(), len(self.counts)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.canvas)
            if not total:
                return
            painter.drawImage(self.area(0, 0, total), picture(_shades(self.counts)))
            painter.setPen(look.faint)
            self._name_axes(painter)
            painter.setPen(look.text)
            self._write_cells(painter)
            painter.setPen(QPen(QColor(look.mark), 2 + self.hasFocus()))
            painter.drawRect(self.area(*self.cell))

    def _name_axes(self, painter: QPainter) -> None:
        whole, line = self.area(0, 0, len(self.counts)), self.fontMetrics().height()
        painter.drawText(QRectF(whole.left(), 0, whole.width(), line), _CENTRED, "read as")
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRectF(-whole.bottom(), 0, whole.height(), line), _CENTRED, "labelled")
        painter.restore()

    def _write_cells(self, painter: QPainter) -> None:
        """In smaller type where the cells are small, and not at all below half its size."""
        metrics, cell = self.fontMetrics(), self.area(0, 0)
        line, widest = metrics.height(), metrics.horizontalAdvance(str(self.counts.max())) + 3
        shrink = min(1.0, cell.width() / widest, cell.height() / line)
        if shrink < 0.5:
            return
        painter.setFont(theme.sized(self.font(), shrink))
        for truth, name in enumerate(self._classes):
            own = self.area(truth, truth)
            painter.drawText(QRectF(own.left(), line, own.width(), 1.2 * line), _CENTRED, name)
            painter.drawText(
                QRectF(0.8 * line, own.top(), 1.5 * line, own.height()), _CENTRED, name
            )
            for answer in np.flatnonzero(self.counts[truth]).tolist():
                painter.drawText(
                    self.area(truth, answer), _CENTRED, str(self.counts[truth, answer])
                )

    def _choose(self, truth: int, predicted: int) -> None:
        if 0 <= truth < len(self.counts) and 0 <= predicted < len(self.counts):
            self.chosen.emit(truth, predicted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        first = self.area(0, 0)
        offset = event.position() - first.topLeft()
        self._choose(int(offset.y() // first.height()), int(offset.x() // first.width()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._choose(self.cell[0] - move[1], self.cell[1] + move[0])
        else:
            event.ignore()
