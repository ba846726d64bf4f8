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

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, metrics, width = theme.current(), self.fontMetrics(), self.width()
        line, centre = metrics.height(), QPointF(0.8 * width, self.height() / 2)
        widest = max([metrics.horizontalAdvance(name) + 14 for name, _ in self._wires] + [0])
        start = min(max(widest, 0.3 * width), 0.46 * width)
        radius, bend = 0.9 * line, start + 0.22 * width
        largest = max([abs(weight) for _, weight in self._wires] + [1e-300])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), look.canvas)

            def write(area: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
                painter.setPen(look.text)
                shown = fitted(metrics, text, area.width(), rounding=True)
                painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter, shown)

            middle = Qt.AlignmentFlag.AlignHCenter
            for index, (name, weight) in enumerate(self._wires):
                y = 14 + (self.height() - 16) * (index + 0.5) / len(self._wires)
                colour = QColor(look.diverging[3 if weight >= 0 else 1])
                painter.setPen(QPen(colour, 1 + 3 * abs(weight) / largest))
                painter.drawPolyline([QPointF(start, y), QPointF(bend, y), centre])
                write(QRectF(2, y - line / 2, start - 8, line), name, Qt.AlignmentFlag.AlignRight)
                write(
                    QRectF(start - 0.02 * width, y - line - 2, 0.26 * width, line),
                    f"× {short(weight)}",
                    middle,
                )
            painter.setPen(QPen(QColor(look.text), 1.5))
            tip = QPointF(width - 10, centre.y())
            painter.drawLine(centre, tip)
            painter.drawPolyline([tip + QPointF(-7, -4), tip, tip + QPointF(-7, 4)])
            painter.setBrush(QColor(look.canvas))
            painter.drawEllipse(centre, radius, radius)
            write(
                QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius),
                "Σ",
                middle,
            )
            beside = QRectF(0.66 * width, centre.y() - radius - line - 2, 0.33 * width, line)
            write(beside, self._score, Qt.AlignmentFlag.AlignRight)
            write(
                beside.translated(0, 2 * radius + line + 4),
                self._output,
                Qt.AlignmentFlag.AlignRight,
            )
