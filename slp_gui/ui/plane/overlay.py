"""All that the canvas draws of a run: regions, lines, marked mistakes, the step and the proof."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from slp_gui.core.classes import REST
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.framing import comparable_neuron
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
            self._line("true", np.array([slope, -1]), intercept, pen(look.true_line, 2))
        if moment:
            planar = experiment.dataset.is_planar
            if frame.step:
                if planar or moment.neuron is not None:
                    self._shade(moment, planar)
                if self.marks(moment):
                    self._ring(
                        "mistakes",
                        self._places(frame, moment.focused.wrong_rows),
                        pen(look.mark),
                        symbol_size(len(experiment.dataset.y)) + 8,
                    )
            if planar:
                self._draw_models(frame, moment)
            elif moment.neuron is not None:
                self._line("learned", np.array([0, 1]), 0, pen(look.learned_line, 2))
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
        return 0 < len(moment.focused.wrong_rows) <= _MOST_MARKS

    def _places(self, frame: Frame, rows: Array) -> Array:
        dataset, moment = frame.experiment.dataset, frame.moment
        if dataset.is_planar:
            return self.scaled(dataset.x[rows])
        if moment is None or moment.positions is None:
            return geometry.NOTHING
        wanted = np.zeros(len(dataset.y), bool)
        wanted[rows] = True
        return self.scaled(moment.positions[wanted[moment.problem.rows]])

    def scaled(self, points: Array) -> Array:
        """Points in the canvas's coordinates."""
        with np.errstate(over="ignore"):
            return np.clip(points / self.unit, -1e13, 1e13)

    def _segments(self, name: str, pairs: Array, stroke: Any) -> None:
        if name not in self.lines:
            layer = 6 if name == "learned" else 4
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

    def _line(self, name: str, slopes: Array, offset: float, stroke: Any) -> Array:
        ends = geometry.line_within(slopes, offset, self._area)
        self._segments(name, ends, stroke)
        return ends

    def _borders(self, name: str, model: Model, stroke: Any, level: float = 0) -> Array:
        """Where the model's answer changes or, with a `level`, where one neuron scores that."""
        if model.coding.neurons == 1 and not model.features.extras:
            slopes, offsets = model.own_units()
            return self._line(name, slopes[0], offsets[0] - level, stroke)

        def classify(points: Array) -> Array:
            return model.scores(points)[:, 0] >= level if level else model.predict(points)

        with np.errstate(all="ignore"):
            pairs = geometry.borders(classify, self._area)
        self._segments(name, pairs, stroke)
        return pairs

    def _draw_models(self, frame: Frame, moment: Moment) -> None:
        look = theme.current()
        stroke = pen(look.learned_line, 2) if frame.step else pen(look.learned_line, 1.5, _DASH)
        self._borders("learned", moment.focused.model, stroke)
        for index, pinned in enumerate(frame.pinned.values()):
            if pinned is None:
                continue
            comparable, neuron = comparable_neuron(moment, pinned.problem)
            if comparable:
                model = pinned.model if neuron is None else pinned.model.neuron(neuron)
                self._borders(f"pin {index}", model, pen(look.pin_colour(index), 1.5))

    def _shade(self, moment: Moment, planar: bool) -> None:
        look, model = theme.current(), moment.focused.model
        size = max(24, int((_REGION_CELLS / model.coding.neurons) ** 0.5))
        with np.errstate(all="ignore"):
            points = geometry.grid_points(self._area, size)
            classes = model.predict(points) if planar else model.classes_for(points[:, 1:])
        names, styles = moment.problem.coding.classes, class_styles(moment.problem)
        table = np.zeros((len(model.coding.classes) + 1, 4), np.uint8)
        for index, name in enumerate(model.coding.classes):
            if name in names:
                colour = look.class_colour(styles[names.index(name)])
                table[index] = *channels([colour])[0], _REGION_OPACITY
        image = table.view(np.uint32)[:, 0].take(classes).view(np.uint8).reshape(size, size, 4)
        self._regions.setImage(image, autoLevels=False, levels=None, rect=as_rect(self._rectangle))
        self._drawn.add(self._regions)

    def _draw_step(self, frame: Frame, moment: Moment, planar: bool) -> None:
        look, step, model = theme.current(), moment.step, moment.focused.model
        if step:
            self._ring("sample", self._places(frame, np.array([step.row])), pen(look.text, 2.5), 29)
        if not planar:
            return
        if step:
            shown = (
                slice(None) if moment.neuron is None else slice(moment.neuron, moment.neuron + 1)
            )
            before = replace(model, weights=step.before[shown])
            self._borders("before", before, pen(look.faint, 1.5, _DOT))
            # Pocket and averaged report other weights than the ones that the step moved.
            model = replace(model, weights=step.after[shown])
        ends = self._borders("after", model, pen(look.faint if step else look.canvas, 1))
        if len(ends) and model.coding.neurons == 1 and not model.features.extras:
            box = self._plot.box
            pixel = np.diff(self._area)[:, 0] / [max(box.width(), 1), max(box.height(), 1)]
            shaft = geometry.arrow(ends[0] / 2 + ends[1] / 2, model.own_units()[0][0], pixel)
            self._segments("weight vector", shaft, pen(look.learned_line, 2))

    def _draw_proof(self, frame: Frame, moment: Moment, proof: Advice) -> None:
        look, problem = theme.current(), moment.problem
        if proof.widest is not None:
            widest = replace(moment.focused.model, weights=proof.widest[None])
            self._borders("widest", widest, pen(look.mark, 2))
            for level in (-1, 1):
                self._borders(f"margin {level}", widest, pen(look.mark, 1, _DOT), level)
        if proof.overlap is not None and moment.neuron is not None:
            signs, points = (
                problem.signs(moment.neuron, proof.overlap),
                problem.dataset.x[proof.overlap],
            )
            for sign in (-1, 1):
                self._segments(
                    f"hull {sign}", geometry.outline(points[signs == sign]), pen(look.mark, 2)
                )
            self._ring("overlap", self._places(frame, proof.overlap), pen(look.mark, 3), 25)
