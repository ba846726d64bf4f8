"""The weights by name, and their path through weight space over the error surface."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from slp_gui.core.analysis import weight_space
from slp_gui.core.analysis.least_squares import LeastSquaresFit
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch
from slp_gui.core.learning.learner import current_weights
from slp_gui.core.learning.run import Run
from slp_gui.core.numbers import short
from slp_gui.core.rules import ErrorTerm
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.plane.dots import as_rect
from slp_gui.ui.plane.geometry import grid_axes
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, Choice, column, label, row, table
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.key import Key
from slp_gui.ui.widgets.plot import Plot, in_units, pen, unit_for
from slp_gui.ui.worker import Worker

_GRID = 56
_BANDS = 14


@dataclass(frozen=True, eq=False)
class _Route:
    """A run's path as far as step `reach`."""

    run: Run
    neuron: int
    reach: int
    steps: Array
    weights: Array
    fit: LeastSquaresFit | None


@dataclass(frozen=True, eq=False)
class _Slice:
    route: _Route
    step: int
    pair: tuple[int, int]
    weights: Array
    rectangle: Array
    errors: Array


def _slice(moment: Moment, pair: tuple[int, int], route: _Route | None, watch: Watch) -> _Slice:
    run, state, neuron = moment.evaluation.run, moment.evaluation.state, moment.neuron
    same = route and route.run is run and route.neuron == neuron
    reach = run.latest.step
    if not (route and same) or (
        route.reach < reach and (run.ending or route.reach < max(state.step, reach // 2))
    ):
        fit = route.fit if route and same else None
        if (
            not fit
            and run.settings.rule.error is ErrorTerm.LINEAR
            and (moments := run.problem.moments(neuron))
        ):
            fit = LeastSquaresFit.of(moments)
        route = _Route(run, neuron, reach, *weight_space.path(run, neuron, watch), fit)
    weights = current_weights(run.problem, state)[neuron]
    seen = np.vstack([route.weights, weights, *([route.fit.optimum] if route.fit else [])])[:, pair]
    middle, span = seen.min(axis=0) / 2 + seen.max(axis=0) / 2, np.ptp(seen, axis=0)
    span = np.where(span > 1e-9 * np.abs(middle), span, np.maximum(np.abs(middle), 1))
    rectangle = middle[:, None] + span[:, None] * [-0.7, 0.7]
    errors = weight_space.surface(run, neuron, weights, pair, *grid_axes(rectangle, _GRID))
    return _Slice(route, state.step, pair, weights, rectangle, errors)


class _Surface(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("Weight space", "Click the path to go to that moment")
        self._session = session
        self._image = self.add(pg.ImageItem())
        self._ahead, self.path = self.add(pg.PlotCurveItem(), 1), self.add(pg.PlotCurveItem(), 2)
        self.marks = self.add(pg.ScatterPlotItem(), 3)
        self._steps, self._places = np.zeros(0), np.zeros((0, 2))

    def wipe(self) -> None:
        self._steps = np.zeros(0)
        for item in (self._image, self._ahead, self.path, self.marks):
            item.clear()

    def display(self, cut: _Slice, names: list[str]) -> None:
        look, route, pair = theme.current(), cut.route, list(cut.pair)
        unit = np.array([unit_for(ends) for ends in cut.rectangle])
        self.name_axes(*(in_units(f"w({names[i]})", u) for i, u in zip(pair, unit, strict=True)))
        self.show_range(*map(tuple, cut.rectangle / unit[:, None]))
        # Bands of equal area show the shape of the valley, however steep its walls.
        edges = np.unique(np.quantile(cut.errors, np.linspace(0, 1, _BANDS + 1)[1:-1]))
        bands = np.searchsorted(edges, cut.errors) / max(len(edges), 1)
        shades = pg.ColorMap([0, 1], [pg.mkColor(look.canvas), pg.mkColor(look.surface)])
        self._image.setImage(
            shades.map(bands),
            autoLevels=False,
            levels=None,
            rect=as_rect(cut.rectangle / unit[:, None]),
        )
        self._steps, self._places = route.steps, route.weights[:, pair] / unit
        here = cut.weights[pair] / unit
        self._ahead.setData(*self._places.T, pen=pen(look.faint), antialias=False)
        self.path.setData(
            *np.vstack([self._places[route.steps < cut.step], here]).T, pen=pen(look.learned_line)
        )
        spots = [{"pos": here, "symbol": "o", "size": 11, "brush": look.learned_line}]
        if route.fit:
            spots.insert(
                0,
                {
                    "pos": route.fit.optimum[pair] / unit,
                    "symbol": "star",
                    "size": 19,
                    "brush": look.mark,
                },
            )
        self.marks.setData(spots, pen=pen(look.canvas))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and len(self._steps):
            gaps = (self._places - self.place_of(event.position())) / np.diff(self.box.viewRange())[
                :, 0
            ]
            self._session.player.seek(int(self._steps[np.hypot(*gaps.T).argmin()]))


class WeightsPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = GridModel(self)
        self.table = table(
            "Weights", "The reported weights: in the data's own units, and as the neuron holds them"
        )
        self.table.setModel(self.model)
        self.axes = [
            Choice(name, "A weight to plot", {}, lambda _: self.redraw())
            for name in ("Across", "Up")
        ]
        self.surface, self._key = _Surface(session), Key()
        self.caption = label(wrap=True, role=FAINT)
        figure = Figure("Weight space", self._key, self.surface, grow=self.surface)
        picks = row(label("Across"), self.axes[0], label("up"), self.axes[1])
        for axis in self.axes:
            picks.setStretchFactor(axis, 1)
        self.setLayout(column(self.table, picks, figure, self.caption, margin=2, grow=figure))
        self._names: list[str] = []
        self._route: _Route | None = None
        self._subject: tuple[object, ...] = ()
        self._outdated = False
        self._worker = Worker(self)

    def draw(self, frame: Frame) -> None:
        moment = frame.moment
        subject = (moment.evaluation.run, moment.neuron) if moment else ()
        if subject != self._subject:
            self._subject, self._route = subject, None
            self._worker.cancel()
            self.surface.wipe()
            self.caption.clear()
        if moment is None:
            self.model.fill((), 0, lambda *_: "")
            return
        inputs, weights = moment.evaluation.problem.inputs, moment.evaluation.weights[moment.neuron]
        names = [*inputs.names, "bias"]
        slopes, offsets = inputs.own_units(weights[None])
        own, titles = np.append(slopes[0], offsets), [*inputs.names, "intercept / bias"]
        if self.model.fill(
            ("input", "own units", "as fed"),
            len(names),
            lambda i, c: (titles[i], short(own[i]), short(weights[i]))[c],
        ):
            self.table.resizeColumnToContents(0)
        lines = min(len(names), 5) + 1
        self.table.setFixedHeight(lines * self.table.verticalHeader().defaultSectionSize() + 8)
        if names != self._names:
            self._names, shape = names, moment.evaluation.problem.dataset.image_shape
            centre = shape[0] // 2 * shape[1] + shape[1] // 2 if shape else 0
            for axis, index in zip(
                self.axes, (centre, len(names) - 1 if shape else 1), strict=True
            ):
                axis.offer(dict(enumerate(names)))
                axis.display(index)
        across, up = (axis.currentIndex() for axis in self.axes)
        if across == up:
            up = (across + 1) % len(names)
            self.axes[1].display(up)
        self._outdated = self._worker.busy
        if not self._worker.busy:
            self._worker.submit(partial(_slice, moment, (across, up), self._route), self._take)

    def _take(self, cut: _Slice) -> None:
        self._route, run, look = cut.route, cut.route.run, theme.current()
        self.surface.display(cut, self._names)
        name = weight_space.SURFACE_NAMES[run.settings.rule.error]
        self._key.display(
            [("● now", look.learned_line)]
            + [("★ least-squares optimum", look.mark)] * bool(cut.route.fit)
        )
        rows = run.problem.rows_per_neuron[cut.route.neuron]
        least, most = short(cut.errors.min(), 2), short(cut.errors.max(), 2)
        text = f"Shading: {name}, from {least} (unshaded) to {most}"
        text += f", on {weight_space.SURFACE_ROWS} of the rows" * bool(
            rows > weight_space.SURFACE_ROWS
        )
        text += (
            f". A slice: the other weights are held as at step {cut.step:,}."
            if len(self._names) > 2
            else "."
        )
        if fit := cut.route.fit:
            text += f" Error {short(fit.error(cut.weights), 3)};"
            text += f" the optimum's is {short(fit.floor, 3)}."
        self.caption.setText(text)
        if self._outdated:
            self.redraw()
