"""All that the canvas draws of a run: regions, lines, marked mistakes, the step and the proof."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from slp_gui.core.analysis.equations import true_equation
from slp_gui.core.classes import REST
from slp_gui.core.dataset import Array
from slp_gui.core.learning.trace import Step
from slp_gui.core.model import Model
from slp_gui.core.numbers import short
from slp_gui.core.problem import Problem
from slp_gui.core.rules import THRESHOLD_LOSS
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.framing import comparable_neuron
from slp_gui.experiment.text import captions
from slp_gui.experiment.text.step import change_symbol
from slp_gui.ui.plane import geometry
from slp_gui.ui.plane.dots import channels, symbol_size
from slp_gui.ui.plane.marks import Marks
from slp_gui.ui.playback.advisor import Advice
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.key import Entry
from slp_gui.ui.widgets.theme import Theme

_REGION_CELLS = 70_000
_REGION_OPACITY, _SUREST_OPACITY = 30, 66
_MOST_RINGS = 1_000
_ARROW_PIXELS = 110
_HANDLE_SHARES = np.array([[0.3], [0.7]])


def class_styles(problem: Problem) -> list[int]:
    """For each of the problem's classes, which of the data's colours and symbols it wears."""
    names, chosen = problem.dataset.classes, problem.coding.classes
    if chosen[0] == REST and REST not in names:
        own = names.index(chosen[1]) % len(theme.SYMBOLS)
        return [1 if own == 0 else 0, own]
    return [names.index(name) % len(theme.SYMBOLS) for name in chosen]


@dataclass(frozen=True, eq=False)
class Extras:
    """What is drawn beside the frame.

    square: the only part of the plane that is shaded. handles: where the hand holds the start.
    cloud: the models of repeated runs on these points.
    """

    explaining: bool
    proof: Advice | None
    selected: int | None
    pin_names: list[str]
    square: Array | None
    handles: Array | None
    cloud: Sequence[Model]


class Overlay:
    """handles: the two points by which the starting line can be turned, if it is on show."""

    def __init__(self, marks: Marks, look: Theme, frame: Frame, extras: Extras) -> None:
        self._marks, self._look, self._frame, self._extras = marks, look, frame, extras
        self._planar = frame.experiment.dataset.is_planar
        self.handles = geometry.NOTHING

    def draw(self) -> None:
        look, marks, frame, extras = self._look, self._marks, self._frame, self._extras
        marks.begin()
        if extras.cloud:
            marks.cloud(extras.cloud, Entry("line", look.cloud, "repeated runs"))
        if moment := frame.moment:
            self._draw_moment(moment)
        if true_line := frame.experiment.true_line:
            entry = Entry("line", look.true_line, "true line")
            ends = marks.line("true", np.array([true_line[0], -1]), true_line[1], entry)
            marks.label(ends, "true line", true_equation(true_line), look.true_line)
        if extras.selected is not None and extras.selected < len(frame.experiment.dataset.y):
            entry = Entry("s", look.curve, "selected", hollow=True)
            marks.ring("selected", self._places(np.array([extras.selected])), entry, 22, 2)
        marks.end()

    def _draw_moment(self, moment: Moment) -> None:
        result = moment.focused
        if result.train.wrong + (result.test.wrong if result.test else 0) <= _MOST_RINGS:
            size = symbol_size(len(self._frame.experiment.dataset.y)) + 8
            entry = Entry("ring", self._look.faint, "wrong now")
            self._marks.ring("mistakes", self._places(result.wrong_rows), entry, size)
        if self._planar or (moment.neuron is not None and not moment.axes):
            self._shade(moment)
            self._draw_boundary(moment)
        if self._planar:
            self._draw_pins(moment)
        if self._extras.explaining and moment.step:
            self._draw_step(moment, moment.step)
        if self._extras.proof and moment.neuron is not None:
            self._draw_proof(moment, moment.neuron, self._extras.proof)

    def _places(self, rows: Array) -> Array:
        dataset, moment = self._frame.experiment.dataset, self._frame.moment
        if self._planar:
            return dataset.x[rows]
        if moment is None or moment.positions is None:
            return geometry.NOTHING
        wanted = np.zeros(len(dataset.y), bool)
        wanted[rows] = True
        return moment.positions[wanted[moment.problem.rows]]

    def _draw_boundary(self, moment: Moment) -> None:
        marks, model, colour = self._marks, moment.focused.model, self._look.learned_line
        if moment.neuron is None:
            marks.borders("learned", model, Entry("line", colour, "the model's borders"))
            return
        title = (
            "the neuron"
            if moment.problem.neurons == 1
            else moment.problem.coding.title(moment.neuron)
        )
        entry = Entry("line", colour, title)
        if not self._planar:
            level = model.loss.threshold
            ends = marks.line("learned", np.array([0, 1]), -level, entry)
            marks.label(ends, title, f"score = {short(level)}", colour)
            return
        pairs = marks.borders("learned", model, entry)
        marks.label(pairs, title, captions.boundary(moment), colour)
        if not len(pairs):
            has_line = model.weights[0, :-1].any()
            marks.explain(
                replace(entry, text=f"{title}: {'out of view' if has_line else 'no line'}")
            )
        elif not self._frame.step and moment.problem.neurons == 1 and model.is_straight:
            held = self._extras.handles
            usual = pairs[0] * (1 - _HANDLE_SHARES) + pairs[1] * _HANDLE_SHARES
            self.handles = usual if held is None else held
            marks.ring("handles", self.handles, Entry("o", colour, "drag to move it"), 12)

    def _draw_pins(self, moment: Moment) -> None:
        for index, (pin, name) in enumerate(
            zip(self._frame.experiment.pins, self._extras.pin_names, strict=True)
        ):
            pinned = self._frame.pinned.get(pin)
            if pinned is None:
                continue
            comparable, neuron = comparable_neuron(moment, pinned.problem)
            if comparable:
                model = pinned.model if neuron is None else pinned.model.neuron(neuron)
                self._marks.borders(
                    f"pin {index}", model, Entry("line", self._look.pin_colour(index), name), 1.5
                )

    def _shade(self, moment: Moment) -> None:
        model, area = moment.focused.model, self._marks.area
        if (square := self._extras.square) is not None:
            area = geometry.overlap(area, square * self._marks.unit[:, None])
            if (area[:, 0] >= area[:, 1]).any():
                return
        size = max(24, int((_REGION_CELLS / model.coding.neurons) ** 0.5))
        with np.errstate(all="ignore"):
            scores = self._grid_scores(model, area, size)
            classes, sureness = model.classes_for(scores), model.sureness(scores)
        table = self._region_colours(moment)
        image = table.view(np.uint32)[:, 0].take(classes).view(np.uint8).reshape(-1, 4)
        if sureness is not None:
            even = 1 / len(model.coding.classes)
            strength = np.nan_to_num((sureness - even) / (1 - even))
            image[:, 3] = image[:, 3] * strength * (_SUREST_OPACITY / _REGION_OPACITY)
        self._marks.shade(image.reshape(size, size, 4), area)
        meaning = "its answer" if sureness is None else "its answer, stronger where surer"
        self._marks.explain(Entry("block", self._look.border, meaning))

    def _grid_scores(self, model: Model, area: Array, size: int) -> Array:
        if self._planar:
            return geometry.grid_scores(model, area, size)
        return geometry.grid_points(area, size)[:, 1:]

    def _region_colours(self, moment: Moment) -> Array:
        """(classes + 1, 4) uint8. A tie, and a neuron's "rest" of several classes, get none."""
        shown = moment.focused.model.coding.classes
        names, styles = moment.problem.coding.classes, class_styles(moment.problem)
        table = np.zeros((len(shown) + 1, 4), np.uint8)
        for index, name in enumerate(shown):
            if name in names:
                colour = self._look.class_colour(styles[names.index(name)])
                table[index] = *channels([colour])[0], _REGION_OPACITY
        return table

    def _draw_step(self, moment: Moment, step: Step) -> None:
        look, marks, model = self._look, self._marks, moment.focused.model
        entry = Entry("d", look.mark, "this step's sample", hollow=True)
        marks.ring("sample", self._places(np.array([step.row])), entry, 32, 2)
        if not self._planar:
            return
        shown = slice(None) if moment.neuron is None else slice(moment.neuron, moment.neuron + 1)
        before, after = (replace(model, weights=w[shown]) for w in (step.before, step.after))
        if not np.array_equal(before.weights, after.weights):
            marks.borders("before", before, Entry("dotted", look.faint, "before this step"), 1.5)
        if moment.run.settings.rule.detail:
            marks.borders("after", after, Entry("dashed", look.faint, "the moving perceptron"), 1)
        if model.is_straight:
            self._draw_vectors(moment, before.own_units()[0][0], after)

    def _draw_vectors(self, moment: Moment, before: Array, after: Model) -> None:
        """w, its change and their sum, from the origin if that is in view, else from the line."""
        look, marks = self._look, self._marks
        (slopes,), (offset,) = after.boundaries()
        area, pixel = marks.area, marks.pixel
        ends = geometry.line_within(slopes, offset, area)
        foot = ends.mean(axis=0) if len(ends) else area.mean(axis=1)
        around_origin = area * [-1, 1] / pixel[:, None]
        if (around_origin > _ARROW_PIXELS).all():
            foot = np.zeros(2)
        old, new = geometry.on_screen(np.array([before, slopes]), pixel) * _ARROW_PIXELS
        origin, settings = np.zeros(2), moment.run.settings
        w = settings.book.notation.weights
        change = "update" if settings.penalty or settings.batched else change_symbol(moment.run)
        arrows = [("weight vector", origin, new, look.learned_line, w)]
        if np.hypot(*(new - old)) >= 3:
            arrows = [
                ("weight vector", origin, new, look.learned_line, f"{w} + {change}"),
                ("change", old, new, look.mark, change),
                ("old weights", origin, old, look.faint, w),
            ]
        for name, start, tip, colour, title in arrows:
            pairs = foot + geometry.arrow(start, tip) * pixel
            marks.segments(name, pairs, Entry("line", colour))
            marks.label(pairs[:2], title, "", colour, middle=True)
        if new.any() or old.any():
            marks.explain(Entry("t2", look.faint, "arrows: weights, to a scale of their own"))

    def _draw_proof(self, moment: Moment, neuron: int, proof: Advice) -> None:
        marks, colour = self._marks, self._look.safe
        if proof.widest is not None:
            widest = replace(moment.focused.model, weights=proof.widest[None], loss=THRESHOLD_LOSS)
            marks.borders("widest", widest, Entry("dashed", colour, "the line with the widest gap"))
            for level in (-1, 1):
                marks.borders(
                    f"margin {level}", widest, Entry("dotted", colour, "the gap's edges"), 1, level
                )
        if proof.overlap is not None:
            signs, points = moment.problem.signs(neuron, proof.overlap), self._places(proof.overlap)
            for sign in (-1, 1):
                hull = geometry.outline(points[signs == sign])
                marks.segments(f"hull {sign}", hull, Entry("dashed", colour, "each class's hull"))
            marks.ring(
                "overlap",
                points,
                Entry("h", colour, "points that no line separates", hollow=True),
                26,
                2,
            )
