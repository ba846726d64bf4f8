"""A run's path through two of a neuron's weights, over a slice of its loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from slp_gui.core.analysis import weight_space
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch
from slp_gui.core.learning.least_squares import Aim, LeastSquaresFit, least_squares_fit
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.ui.plane.dots import as_rect
from slp_gui.ui.plane.geometry import grid_axes
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.plot import Plot, in_units, pen, unit_for

_GRID = 72
_BANDS = 12
_FEW_TURNS = 30
_WINDOW = 21
_FARTHEST = 1e100


@dataclass(frozen=True, eq=False)
class Route:
    """A neuron's path as far as step `reach`."""

    run: Run
    neuron: int
    reach: int
    steps: Array
    weights: Array
    fit: LeastSquaresFit | None


@dataclass(frozen=True, eq=False)
class Slice:
    route: Route
    step: int
    pair: tuple[int, int]
    weights: Array
    rectangle: Array
    losses: Array


def _route(run: Run, step: int, neuron: int, known: Route | None, watch: Watch) -> Route:
    reach, fit = run.latest.step, None
    if known and known.run is run and known.neuron == neuron:
        outrun = known.reach < reach and (run.ending or known.reach < max(step, reach // 2))
        if not outrun:
            return known
        fit = known.fit
    elif run.settings.rule.loss.linear:
        fit = least_squares_fit(run.problem, neuron, Aim.of(run.settings), watch)
    return Route(run, neuron, reach, *weight_space.path(run, neuron, watch), fit)


def slice_of(
    run: Run, state: State, neuron: int, pair: tuple[int, int], known: Route | None, watch: Watch
) -> Slice:
    route = _route(run, state.step, neuron, known, watch)
    seen = np.vstack([route.weights, state.weights[neuron]])
    if route.fit and np.abs(route.fit.optimum).max() < _FARTHEST:
        seen = np.vstack([seen, route.fit.optimum])
    seen = seen[:, pair]
    middle, span = seen.min(axis=0) / 2 + seen.max(axis=0) / 2, np.ptp(seen, axis=0)
    span = np.where(span > 1e-9 * np.abs(middle), span, np.maximum(np.abs(middle), 1))
    rectangle = middle[:, None] + span[:, None] * [-0.7, 0.7]
    losses = weight_space.surface(run, neuron, state.weights, pair, *grid_axes(rectangle, _GRID))
    return Slice(route, state.step, pair, state.weights[neuron], rectangle, losses)


def main_course(places: Array) -> Array:
    """A path of few turns as it is; of a jittery one, the running mean, from its true start."""
    turns = np.count_nonzero(np.diff(places, axis=0).any(axis=1))
    if turns <= _FEW_TURNS:
        return places
    ends = np.arange(len(places))
    reach = np.minimum(np.minimum(ends, ends[::-1]), _WINDOW // 2)
    sums = np.vstack([[0, 0], np.cumsum(places - places[0], axis=0)])
    return places[0] + (sums[ends + reach + 1] - sums[ends - reach]) / (2 * reach + 1)[:, None]


class WeightSpace(Plot):
    """smoothed: whether the line is a running mean of the dots."""

    def __init__(self, seek: Callable[[int], None]) -> None:
        super().__init__("Weight space", "Click the path to go to that moment")
        self._seek = seek
        self._image = self.add(pg.ImageItem())
        self._ahead, self.path = self.add(pg.PlotCurveItem(), 2), self.add(pg.PlotCurveItem(), 3)
        self._visited = self.add(pg.ScatterPlotItem(pen=None, size=3), 1)
        self.marks = self.add(pg.ScatterPlotItem(), 4)
        self._steps, self._places = np.zeros(0), np.zeros((0, 2))
        self.smoothed = False
        self.wipe()

    def wipe(self) -> None:
        self._steps = np.zeros(0)
        for item in (self._image, self._ahead, self.path, self._visited, self.marks):
            item.clear()

    def display(self, cut: Slice, names: Sequence[str]) -> None:
        look, route, pair = theme.current(), cut.route, list(cut.pair)
        unit = np.array([unit_for(ends) for ends in cut.rectangle])
        self.name_axes(*(in_units(f"w({names[i]})", u) for i, u in zip(pair, unit, strict=True)))
        self.show_range(*map(tuple, cut.rectangle / unit[:, None]))
        self._shade(cut.losses, cut.rectangle / unit[:, None])
        self._steps, self._places = route.steps, route.weights[:, pair] / unit
        here, behind = cut.weights[pair] / unit, route.steps < cut.step
        course = main_course(self._places)
        self.smoothed = course is not self._places
        self._visited.setData(*self._places[behind].T, brush=pg.mkBrush(look.faint))
        self._ahead.setData(*course[~behind].T, pen=pen(look.faint, 1, Qt.PenStyle.DotLine))
        self.path.setData(*np.vstack([course[behind], here]).T, pen=pen(look.learned_line, 2))
        spots = [{"pos": self._places[0], "symbol": "s", "size": 9, "brush": look.faint}]
        if route.fit:
            with np.errstate(over="ignore"):
                optimum = np.clip(route.fit.optimum[pair] / unit, -1e13, 1e13)
            spots.append({"pos": optimum, "symbol": "star", "size": 19, "brush": look.mark})
        spots.append({"pos": here, "symbol": "o", "size": 11, "brush": look.learned_line})
        self.marks.setData(spots, pen=pen(look.canvas))

    def _shade(self, losses: Array, rectangle: Array) -> None:
        """Bands of equal area show the shape of the valley, however steep its walls."""
        look = theme.current()
        edges = np.unique(np.quantile(losses, np.linspace(0, 1, _BANDS + 1)[1:-1]))
        bands = np.searchsorted(edges, losses) / max(len(edges), 1)
        shades = pg.ColorMap([0, 1], [pg.mkColor(look.canvas), pg.mkColor(look.surface)])
        self._image.setImage(
            shades.map(bands), autoLevels=False, levels=None, rect=as_rect(rectangle)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and len(self._steps):
            spans = np.diff(self.box.viewRange())[:, 0]
            gaps = (self._places - self.place_of(event.position())) / spans
            self._seek(int(self._steps[np.hypot(*gaps.T).argmin()]))
