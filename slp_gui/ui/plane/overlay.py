"""All that the canvas draws of a run: regions, lines, marked mistakes, the step and the proof."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from slp_gui.core.classes import REST
from slp_gui.core.dataset import Array
from slp_gui.core.problem import Problem
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.plane import geometry
from slp_gui.ui.plane.dots import as_rect, channels, restyle, symbol_size
from slp_gui.ui.playback.advisor import Advice
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.plot import Plot, pen

_REGION_CELLS = 120_000
_REGION_OPACITY = 34
_MOST_MARKS = 1_000
_DASH, _DOT = Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


def class_styles(problem: Problem) -> list[int]:
    """For each of the problem's classes, which of the data's colours and symbols it wears."""
    names, chosen = problem.dataset.classes, problem.coding.classes
    if chosen[0] == REST and REST not in names:
        own = names.index(chosen[1]) % len(theme.SYMBOLS)
        return [int(own == 0), own]
    return [names.index(name) % len(theme.SYMBOLS) for name in chosen]


class Overlay:
    """`unit` holds what the canvas divides each coordinate by."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.unit = np.ones(2)
        self.lines: dict[str, Any] = {}
        self.rings: dict[str, Any] = {}
        self._drawn: set[Any] = set()
        self._regions = plot.add(pg.ImageItem(), -1)
        self._rectangle = np.zeros((2, 2))

    def draw(
        self, frame: Frame, explaining: bool, proof: Advice | None, selected: int | None
    ) -> None:
        look, experiment, moment = theme.current(), frame.experiment, frame.moment
        self._rectangle = np.array(self._plot.box.viewRange())
        self._drawn = set()
        if experiment.true_line:
            slope, intercept = experiment.true_line
            self._boundary("true", np.array([slope, -1]), intercept, (), pen(look.true_line, 2))
        if moment:
            planar = experiment.dataset.is_planar
            if frame.step:
                self._shade(moment, planar)
                if self.marks(moment):
                    self._ring(
                        "mistakes",
                        self._places(frame, moment.wrong_rows),
                        pen(look.mark),
                        symbol_size(len(experiment.dataset.y)) + 8,
                    )
            if planar:
                self._draw_neurons(frame, moment)
            else:
                self._boundary("learned", np.array([0, 1]), 0, (), pen(look.learned_line, 2))
            if explaining:
                self._draw_step(frame, moment, planar)
            if proof:
                self._draw_proof(frame, moment, proof)
        if selected is not None and selected < len(experiment.dataset.y):
            self._ring(
                "selected", self._places(frame, np.array([selected])), pen(look.true_line, 2), 24
            )
        for item in (*self.lines.values(), *self.rings.values(), self._regions):
            item.setVisible(item in self._drawn)

    @staticmethod
    def marks(moment: Moment) -> bool:
        """Whether mistakes are ringed: not if the rings would hide everything."""
        return 0 < len(moment.wrong_rows) <= _MOST_MARKS

    def _places(self, frame: Frame, rows: Array) -> Array:
        dataset, moment = frame.experiment.dataset, frame.moment
        if dataset.is_planar:
            return self.scaled(dataset.x[rows])
        if moment is None or moment.positions is None:
            return geometry.NOTHING
        wanted = np.zeros(len(dataset.y), bool)
        wanted[rows] = True
        return self.scaled(moment.positions[wanted[moment.evaluation.problem.rows]])

    def scaled(self, points: Array) -> Array:
        """Points in the canvas's coordinates."""
        with np.errstate(over="ignore"):
            return np.clip(points / self.unit, -1e13, 1e13)

    def _segments(self, name: str, pairs: Array, stroke: Any, layer: int = 4) -> None:
        if name not in self.lines:
            self.lines[name] = self._plot.add(pg.PlotCurveItem(), layer)
        self.lines[name].setData(*self.scaled(pairs).T, connect="pairs", pen=stroke)
        self._drawn.add(self.lines[name])

    def _ring(self, name: str, places: Array, stroke: Any, size: int) -> None:
        if name not in self.rings:
            self.rings[name] = self._plot.add(pg.ScatterPlotItem(brush=None), 5)
        ring = self.rings[name]
        restyle(ring, stroke)
        ring.setSize(size, update=False)
        ring.setData(*places.T)
        self._drawn.add(ring)

    @property
    def _area(self) -> Array:
        """The view in the data's own units."""
        with np.errstate(over="ignore"):
            return np.clip(self._rectangle * self.unit[:, None], -8e307, 8e307)

    def _boundary(
        self, name: str, slopes: Array, offset: float, extras: tuple[str, ...], stroke: Any
    ) -> Array:
        pairs = geometry.boundary(slopes, offset, extras, self._area)
        self._segments(name, pairs, stroke, 6 if name == "learned" else 4)
        return pairs

    def _neuron(
        self, name: str, problem: Problem, weights: Array, stroke: Any, level: float = 0
    ) -> Array:
        slopes, offsets = problem.inputs.own_units(weights[None])
        return self._boundary(name, slopes[0], offsets[0] - level, problem.inputs.extras, stroke)

    def _draw_neurons(self, frame: Frame, moment: Moment) -> None:
        look, evaluation = theme.current(), moment.evaluation
        stroke = pen(look.learned_line, 2) if frame.step else pen(look.learned_line, 1.5, _DASH)
        self._neuron("learned", evaluation.problem, evaluation.weights[moment.neuron], stroke)
        side = evaluation.problem.coding.sides[moment.neuron]
        for index, pinned in enumerate(frame.pinned.values()):
            if pinned and (neuron := pinned.problem.coding.neuron_like(side)) is not None:
                stroke = pen(look.pin_colour(index), 1.5)
                self._neuron(f"pin {index}", pinned.problem, pinned.weights[neuron], stroke)

    def _shade(self, moment: Moment, planar: bool) -> None:
        evaluation, look = moment.evaluation, theme.current()
        problem, tie = evaluation.problem, evaluation.run.settings.tie
        size = max(24, int((_REGION_CELLS / problem.neurons) ** 0.5))
        axes, styles = geometry.grid_axes(self._area, size), class_styles(problem)
        colours = [look.class_colour(style) for style in styles]
        if planar:
            slopes, offsets = problem.inputs.own_units(evaluation.weights)
            each = [
                geometry.grid_scores(s, o, problem.inputs.extras, axes)
                for s, o in zip(slopes, offsets, strict=True)
            ]
            with np.errstate(all="ignore"):
                classes = problem.coding.predict(
                    np.stack(each, axis=2).reshape(size * size, -1), tie
                )
        else:
            signs = problem.coding.signs[:, moment.neuron]
            sides = [np.flatnonzero(signs == sign) for sign in (-1, 1)]
            classes = np.repeat(
                np.where(axes[1] >= 0, *(s[0] if len(s) == 1 else -1 for s in sides[::-1])), size
            )
        table = np.zeros((len(colours) + 1, 4), np.uint8)
        table[:-1, :3], table[:-1, 3] = channels(colours), _REGION_OPACITY
        image = table.view(np.uint32)[:, 0].take(classes).view(np.uint8).reshape(size, size, 4)
        self._regions.setImage(image, autoLevels=False, levels=None, rect=as_rect(self._rectangle))
        self._drawn.add(self._regions)

    def _draw_step(self, frame: Frame, moment: Moment, planar: bool) -> None:
        look, step, problem = theme.current(), moment.step, moment.evaluation.problem
        if step:
            self._ring("sample", self._places(frame, np.array([step.row])), pen(look.text, 2.5), 29)
        if not planar:
            return
        weights = step.after if step else moment.evaluation.weights[moment.neuron]
        if step:
            self._neuron("before", problem, step.before, pen(look.faint, 1.5, _DOT))
        # Pocket and averaged report other weights than the ones that the step moved.
        ends = self._neuron("after", problem, weights, pen(look.faint if step else look.canvas, 1))
        if len(ends) and not problem.inputs.extras:
            box = self._plot.box
            pixel = np.diff(self._area)[:, 0] / [max(box.width(), 1), max(box.height(), 1)]
            slopes = problem.inputs.own_units(weights[None])[0][0]
            shaft = geometry.arrow(ends[0] / 2 + ends[1] / 2, slopes, pixel)
            self._segments("weight vector", shaft, pen(look.learned_line, 2))

    def _draw_proof(self, frame: Frame, moment: Moment, proof: Advice) -> None:
        look, problem = theme.current(), moment.evaluation.problem
        if proof.widest is not None:
            self._neuron("widest", problem, proof.widest, pen(look.mark, 2))
            for level in (-1, 1):
                self._neuron(
                    f"margin {level}", problem, proof.widest, pen(look.mark, 1, _DOT), level
                )
        if proof.overlap is not None:
            signs, points = (
                problem.signs(moment.neuron, proof.overlap),
                problem.dataset.x[proof.overlap],
            )
            for sign in (-1, 1):
                self._segments(
                    f"hull {sign}", geometry.outline(points[signs == sign]), pen(look.mark, 2)
                )
            self._ring("overlap", self._places(frame, proof.overlap), pen(look.mark, 3), 25)
