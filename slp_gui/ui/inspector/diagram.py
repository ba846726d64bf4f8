"""The neuron, drawn with one step's numbers."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described
from slp_gui.ui.widgets.fitting import fitted

_MOST_INPUTS = 6
_MIDDLE, _RIGHT = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


def leading(inputs: Array, weights: Array) -> list[int]:
    """The inputs worth showing: all, or those that add most to the score; the bias last."""
    strongest = np.argsort(-np.abs(inputs * weights)[:-1], kind="stable")[: _MOST_INPUTS - 1]
    return [*sorted(strongest.tolist()), len(inputs) - 1]


class Diagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Neuron diagram", "Inputs, their weights, the score and the output")
        self._wires: list[tuple[str, float]] = []
        self._score = self._output = ""

    def display(
        self, inputs: Sequence[str], weights: Sequence[float], score: str, output: str
    ) -> None:
        self._wires = list(zip(inputs, weights, strict=True))
        self._score, self._output = score, output
        self.setFixedHeight(max(3, len(inputs)) * (self.fontMetrics().height() + 14) + 16)
        self.update()

    @property
    def _centre(self) -> QPointF:
        return QPointF(0.8 * self.width(), self.height() / 2)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), theme.current().canvas)
            self._paint_wires(painter)
            self._paint_neuron(painter)

    def _write(self, painter: QPainter, area: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
        painter.setPen(theme.current().text)
        shown = fitted(self.fontMetrics(), text, area.width(), rounding=True)
        painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, shown)

    def _paint_wires(self, painter: QPainter) -> None:
        metrics, width, line = self.fontMetrics(), self.width(), self.fontMetrics().height()
        widest = max([metrics.horizontalAdvance(name) + 14 for name, _ in self._wires] + [0])
        start = min(max(widest, 0.3 * width), 0.46 * width)
        largest = max([abs(weight) for _, weight in self._wires] + [1e-300])
        for index, (name, weight) in enumerate(self._wires):
            y = 14 + (self.height() - 16) * (index + 0.5) / len(self._wires)
            colour = QColor(theme.current().colour_of_sign(weight))
            painter.setPen(QPen(colour, 1 + 3 * abs(weight) / largest))
            painter.drawPolyline(
                [QPointF(start, y), QPointF(start + 0.22 * width, y), self._centre]
            )
            self._write(painter, QRectF(2, y - line / 2, start - 8, line), name, _RIGHT)
            above = QRectF(start - 0.02 * width, y - line - 2, 0.26 * width, line)
            self._write(painter, above, f"× {short(weight)}", _MIDDLE)

    def _paint_neuron(self, painter: QPainter) -> None:
        look, centre, line = theme.current(), self._centre, self.fontMetrics().height()
        radius, tip = 0.9 * line, QPointF(self.width() - 10, centre.y())
        painter.setPen(QPen(QColor(look.text), 1.5))
        painter.drawLine(centre, tip)
        painter.drawPolyline([tip + QPointF(-7, -4), tip, tip + QPointF(-7, 4)])
        body = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        painter.setBrush(QColor(look.canvas))
        painter.drawEllipse(body)
        self._write(painter, body, "Σ", _MIDDLE)
        above = QRectF(0.66 * self.width(), body.top() - line - 2, 0.33 * self.width(), line)
        self._write(painter, above, self._score, _RIGHT)
        self._write(painter, above.translated(0, body.height() + line + 4), self._output, _RIGHT)
