"""The inputs that speak most for and against a class, as bars."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from slp_gui.core.analysis.influence import deviations, influences
from slp_gui.core.dataset import Array
from slp_gui.core.numbers import short
from slp_gui.core.problem import Problem
from slp_gui.experiment.frame import Moment
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, described, heading, row
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.fitting import fitted

_MOST_BARS = 6
_TIP = "Each weight times its input's deviation, so that inputs in different units compare"


class Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Ranked weights", _TIP)
        self.bars: list[tuple[str, float]] = []

    def display(self, bars: list[tuple[str, float]]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{name} {short(v, 2)}" for name, v in bars))
        self.setFixedHeight(len(bars) * (self.fontMetrics().height() + theme.TIGHT))
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, metrics = theme.current(), self.fontMetrics()
        pitch, middle = metrics.height() + theme.TIGHT, Qt.AlignmentFlag.AlignVCenter
        numbers = [short(value, 2) for _, value in self.bars]
        right = self.width() - max(map(metrics.horizontalAdvance, numbers), default=0) - theme.GAP
        longest = max((metrics.horizontalAdvance(name) for name, _ in self.bars), default=0)
        left = min(longest, round(0.7 * right)) + theme.GAP
        zero, largest = (left + right) / 2, max([abs(value) for _, value in self.bars] + [1e-300])
        with QPainter(self) as painter:
            for place, ((name, value), number) in enumerate(zip(self.bars, numbers, strict=True)):
                line = QRectF(0, place * pitch, self.width(), pitch)
                length = (right - zero) * (value / largest)
                bar = QRectF(zero, line.top() + 0.22 * pitch, length, 0.56 * pitch)
                painter.fillRect(bar.normalized(), QColor(look.colour_of_sign(value)))
                painter.setPen(look.text)
                painter.drawText(line, middle, fitted(metrics, name, left - theme.GAP))
                painter.setPen(look.faint)
                painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, number)
            painter.fillRect(QRectF(zero, 0, 1, self.height()), QColor(look.faint))


class RankedWeights(QWidget):
    """strengths: how much each input matters to any neuron."""

    def __init__(self) -> None:
        super().__init__()
        self._moment: Moment | None = None
        self._deviations: tuple[Problem, Array] | None = None
        self.strengths = np.zeros(0)
        self.whose = Choice("Speaks for", "The class whose weights these are", {}, self._redraw)
        self.bars = Bars()
        top = row(heading("What speaks for"), self.whose, grow=self.whose)
        self.setLayout(column(top, self.bars, gap=theme.TIGHT))

    def _redraw(self, _chosen: int) -> None:
        if self._moment:
            self.display(self._moment)

    def display(self, moment: Moment) -> None:
        self._moment, problem, model = moment, moment.problem, moment.focused.model
        if self._deviations is None or self._deviations[0] is not problem:
            self._deviations = problem, deviations(problem)
        effects, coding = influences(model, self._deviations[1]), model.coding
        names = [
            coding.title(k) if coding.pairwise else side for k, (_, side) in enumerate(coding.sides)
        ]
        if coding.neurons == 1:
            effects, names = np.vstack([effects, -effects]), [*coding.sides[0][::-1]]
        self.whose.offer(dict(enumerate(names)))
        self.strengths, own = np.abs(effects).max(axis=0), effects[self.whose.value]
        ranking = np.argsort(-np.abs(own), kind="stable")[:_MOST_BARS].tolist()
        self.bars.display([(model.features.names[i], float(own[i])) for i in ranking])
