"""Mistakes, squared error and accuracy, epoch by epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg

from slp_gui.core.dataset import Array
from slp_gui.core.learning.run import Curves
from slp_gui.core.numbers import short
from slp_gui.experiment.frame import Frame
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column
from slp_gui.ui.widgets.key import Key
from slp_gui.ui.widgets.plot import Plot, pen

_LINEAR_EPOCHS = 200
_LINEAR_RATIO = 1e3
_MOST_DOTS = 40


@dataclass(frozen=True)
class Series:
    """All of a curve, which sets the axes, and the last epoch that is drawn."""

    epochs: Array
    values: Array
    colour: str
    until: float = np.inf


def _decades(low: float, high: float) -> list[list[tuple[float, str]]]:
    powers = range(int(np.ceil(low)), int(high) + 1, 1 + int(high - low) // 6)
    return [
        [(power, short(10.0**power, 3) if -3 < power < 3 else f"1e{power}") for power in powers]
    ]


class CurvePlot(Plot):
    """Each axis turns logarithmic once its values span too much for a linear one."""

    def __init__(self, title: str, *, from_zero: bool = True) -> None:
        super().__init__(title, f"{title} in each epoch")
        self.title, self._from_zero = title, from_zero
        self.lines: list[Any] = []
        self._dots = self.add(pg.ScatterPlotItem(pen=None, size=5))
        self._ticks: object = None
        self.name_axes("epoch", title)

    def display(self, curves: Sequence[Series]) -> None:
        curves = [curve for curve in curves if len(curve.epochs)]
        last = max([2, *(curve.epochs[-1] for curve in curves)])
        values = np.concatenate([curve.values for curve in curves] or [np.array([0.0, 1.0])])
        high, low, positive = values.max(), values.min(), values[values > 0]
        log_x = last > _LINEAR_EPOCHS
        log_y = self._from_zero and low > 0 and high > _LINEAR_RATIO * positive.min()
        x = (0.0, float(np.log10(last))) if log_x else (1.0, float(last))
        y = np.log10([low, high]) if log_y else np.array([0 if self._from_zero else low, high])
        pad_x, pad_y = 0.02 * (x[1] - x[0]), 0.05 * (y[1] - y[0]) or 0.5
        self.show_range((x[0] - pad_x, x[1] + pad_x), (y[0] - pad_y, y[1] + pad_y))
        whole = [[(e, str(e)) for e in range(1, last + 1)]] if last <= 10 else None
        ticks = (_decades(*x) if log_x else whole, _decades(*y) if log_y else None)
        if ticks != self._ticks:
            self._ticks = ticks
            self.getAxis("bottom").setTicks(ticks[0])
            self.getAxis("left").setTicks(ticks[1])

        while len(self.lines) < len(curves):
            self.lines.append(self.add(pg.PlotCurveItem()))
        for line in self.lines[len(curves) :]:
            line.clear()
        self._dots.clear()
        for line, curve in zip(self.lines, curves, strict=False):
            shown = curve.epochs <= curve.until
            across = np.log10(curve.epochs[shown]) if log_x else curve.epochs[shown]
            up = np.log10(curve.values[shown]) if log_y else curve.values[shown]
            # Qt strokes a long jagged line quickly only if it is one pixel wide and not smoothed.
            few = len(curve.epochs) <= _MOST_DOTS
            line.setData(across, up, pen=pen(curve.colour, 2 if few else 1), antialias=few)
            if few and len(across):
                self._dots.addPoints(across, up, brush=pg.mkBrush(curve.colour))


def curves_in(frame: Frame) -> list[tuple[Curves, int, str, float]]:
    """(curves, rows, colour, last epoch on show) of each pinned run, then of the present run."""
    moment, look = frame.moment, theme.current()
    if moment is None:
        return []
    run, found = moment.evaluation.run, []
    for index, pinned in enumerate(frame.pinned.values()):
        side = run.problem.coding.sides[moment.neuron]
        if pinned and (neuron := pinned.problem.coding.neuron_like(side)) is not None:
            rows = int(pinned.problem.rows_per_neuron[neuron])
            found.append(
                (pinned.run.curves(pinned.state, neuron), rows, look.pin_colour(index), np.inf)
            )
    rows, until = int(run.problem.rows_per_neuron[moment.neuron]), frame.step // run.epoch_steps
    return [*found, (run.curves(run.latest, moment.neuron), rows, look.learned_line, until)]


class CurvesPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.accuracy = CurvePlot("accuracy, %", from_zero=False)
        self.mistakes, self.error = CurvePlot("mistakes"), CurvePlot("squared error")
        self._key = Key()
        self._accuracy_figure = Figure("Accuracy", self._key, self.accuracy, grow=self.accuracy)
        self._accuracy_figure.setVisible(session.experiment.images is not None)
        figures = (
            self._accuracy_figure,
            Figure("Mistakes", self.mistakes),
            Figure("Squared error", self.error),
        )
        layout = column(*figures, margin=2)
        for figure in figures:
            layout.setStretchFactor(figure, 1)
        self.setLayout(layout)

    def draw(self, frame: Frame) -> None:
        runs, look = curves_in(frame), theme.current()
        self.mistakes.display(
            [Series(c.epochs, c.mistakes, colour, until) for c, _, colour, until in runs]
        )
        self.error.display(
            [Series(c.epochs, c.squared_error, colour, until) for c, _, colour, until in runs]
        )
        if frame.moment is None:
            self.accuracy.display([])
            return
        problem = frame.moment.evaluation.problem
        self._accuracy_figure.setVisible(problem.inputs.images or len(problem.test) > 0)
        curves, rows, colour, until = runs[-1]
        several = problem.neurons > 1
        self._key.display(
            [
                (
                    f"━ {problem.coding.title(frame.moment.neuron) if several else 'training'}",
                    colour,
                ),
                ("━ test" + ", all classes" * several, look.true_line),
            ]
        )
        self.accuracy.display(
            [
                Series(curves.epochs, 100 * (1 - curves.mistakes / rows), colour, until),
                Series(curves.test_epochs, 100 * curves.test_accuracy, look.true_line, until),
            ]
        )
