"""One moment of an experiment with all that the window shows of it, worked out beforehand."""

from dataclasses import dataclass, field, replace

import numpy as np

from slp_gui.core.analysis import projection
from slp_gui.core.analysis.curves import CurveMeter, Curves
from slp_gui.core.analysis.equations import Boundary, boundary_of
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.dataset import Array
from slp_gui.core.learning.rates import auto_rate, safe_limit
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.learning.trace import Step, step_between
from slp_gui.core.problem import Problem
from slp_gui.experiment.experiment import Experiment, Pin


@dataclass(frozen=True, eq=False)
class Moment:
    """The run on show. Arrays follow `problem.rows`.

    neuron: the one on show; None for a whole model of several.
    evaluation: of the whole model. focused: of what is on show.
    scores, boundary: the neuron's, for tables.
    positions: (rows, 2), for tables that are not planar. axes: the inputs that they are, if so.
    neuron_accuracy: each one's on its own test rows, for images with several separate neurons.
    step: the step that led here, where it was asked for.
    """

    neuron: int | None
    evaluation: Evaluation
    focused: Evaluation
    safe_rate: float | None
    auto_rate: float
    step: Step | None
    scores: Array | None
    boundary: Boundary | None
    positions: Array | None
    axes: tuple[int, int] | None
    neuron_accuracy: Array | None

    @classmethod
    def of(
        cls,
        run: Run,
        state: State,
        neuron: int | None,
        explained: bool,
        axes: tuple[int, int] | None = None,
    ) -> "Moment":
        problem = run.problem
        neuron = _neuron_on_show(problem, neuron)
        scores = boundary = step = None
        if neuron is not None and not problem.features.images:
            model = run.model(state).neuron(neuron)
            scores = model.encoded_scores(problem.encoded, problem.rows)
            boundary = boundary_of(model, problem, scores[:, 0])
        if problem.neurons == 1:
            evaluation = focused = Evaluation.of(run, state, scores=scores)
        else:
            evaluation = Evaluation.of(run, state)
            focused = evaluation if neuron is None else Evaluation.of(run, state, neuron)
        if state.step and (explained or evaluation.ending):
            step = step_between(run, run.at(state.step - 1), state)
        scores = None if scores is None else scores[:, 0]
        axes = _usable_axes(problem, axes)
        return cls(
            neuron=neuron,
            evaluation=evaluation,
            focused=focused,
            safe_rate=safe_limit(problem, run.settings),
            auto_rate=auto_rate(problem, run.settings),
            step=step,
            scores=scores,
            boundary=boundary,
            positions=_positions(focused, scores, axes),
            axes=axes,
            neuron_accuracy=_neuron_accuracy(evaluation),
        )

    @property
    def run(self) -> Run:
        return self.evaluation.run

    @property
    def problem(self) -> Problem:
        return self.evaluation.problem


def _neuron_on_show(problem: Problem, chosen: int | None) -> int | None:
    if problem.neurons == 1:
        return 0
    if chosen is None or chosen >= problem.neurons or problem.coding.joint:
        return None
    return chosen


def _needs_projecting(problem: Problem) -> bool:
    return not (problem.features.images or problem.dataset.is_planar)


def _usable_axes(problem: Problem, axes: tuple[int, int] | None) -> tuple[int, int] | None:
    usable = axes and _needs_projecting(problem) and max(axes) < problem.features.size
    return axes if usable else None


def _positions(
    focused: Evaluation, scores: Array | None, axes: tuple[int, int] | None
) -> Array | None:
    problem = focused.problem
    if not _needs_projecting(problem):
        return None
    if axes:
        return projection.two_inputs(problem, axes)
    if scores is None:
        return projection.overview(problem)
    return projection.beside_scores(problem, focused.model.weights[0], scores)


def _neuron_accuracy(evaluation: Evaluation) -> Array | None:
    problem, model = evaluation.problem, evaluation.model
    if not problem.features.images or problem.neurons == 1 or problem.coding.joint:
        return None
    rows = problem.test if len(problem.test) else problem.train
    right, total = np.zeros(problem.neurons), np.zeros(problem.neurons)
    labels = problem.labels.take(rows)
    for label, signs in enumerate(problem.coding.signs):
        concerned = np.flatnonzero(signs)
        part = replace(model, weights=model.weights[concerned])
        scores = part.encoded_scores(problem.encoded, rows[labels == label])
        right[concerned] += (model.sides_for(scores) == (signs[concerned] > 0)).sum(axis=0)
        total[concerned] += len(scores)
    return right / np.maximum(total, 1)


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything in it belongs together. Without a moment, `trouble` says why, or one is coming.

    revision: the document's, when it was asked for.
    pinned: each pin's evaluation; None for one whose settings do not fit the points.
    meters, curves: of each pin and, under None, of the present run, if they were asked for.
    """

    experiment: Experiment
    revision: int = -1
    moment: Moment | None = None
    trouble: str = ""
    pinned: dict[Pin, Evaluation | None] = field(default_factory=dict)
    meters: dict[Pin | None, CurveMeter] = field(default_factory=dict)
    curves: dict[Pin | None, Curves] = field(default_factory=dict)
    curves_are_behind: bool = False

    @property
    def evaluation(self) -> Evaluation | None:
        return self.moment.evaluation if self.moment else None

    @property
    def run(self) -> Run | None:
        return self.moment.run if self.moment else None

    @property
    def places(self) -> Array:
        """(n, 2), on the canvas: a plane's points, or else those of `moment.problem.rows`."""
        if self.experiment.dataset.is_planar:
            return self.experiment.dataset.x
        if self.moment is None or self.moment.positions is None:
            return np.zeros((0, 2))
        return self.moment.positions

    @property
    def has_result(self) -> bool:
        """Whether it has learnt anything, or has ended without a step."""
        return self.step > 0 or bool(self.evaluation and self.evaluation.ending)

    @property
    def step(self) -> int:
        return self.moment.evaluation.state.step if self.moment else 0
