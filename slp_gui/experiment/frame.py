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
        problem, known = run.problem, None
        if problem.neurons == 1 and not problem.features.images:
            known = run.model(state).encoded_scores(problem.encoded, problem.rows)
        evaluation = focused = Evaluation.of(run, state, scores=known)
        if problem.neurons == 1:
            neuron = 0
        elif neuron is None or neuron >= problem.neurons or problem.coding.joint:
            neuron = None
        else:
            focused = Evaluation.of(run, state, neuron)
        step = scores = boundary = positions = accuracy = None
        if state.step and (explained or evaluation.ending):
            step = step_between(run, run.at(state.step - 1), state)
        if problem.features.images:
            accuracy = _neuron_accuracy(evaluation)
        elif neuron is not None:
            if known is None:
                known = focused.model.encoded_scores(problem.encoded, problem.rows)
            scores = known[:, 0]
            boundary = boundary_of(focused.model, problem, scores)
        if problem.features.images or problem.dataset.is_planar:
            axes = None
        elif axes and max(axes) < problem.features.size:
            positions = projection.two_inputs(problem, axes)
        elif scores is not None:
            axes, positions = (
                None,
                projection.beside_scores(problem, focused.model.weights[0], scores),
            )
        else:
            axes, positions = None, projection.overview(problem)
        rates = safe_limit(problem, run.settings), auto_rate(problem, run.settings)
        return cls(
            neuron, evaluation, focused, *rates, step, scores, boundary, positions, axes, accuracy
        )

    @property
    def run(self) -> Run:
        return self.evaluation.run

    @property
    def problem(self) -> Problem:
        return self.evaluation.problem


def _neuron_accuracy(evaluation: Evaluation) -> Array | None:
    problem, model = evaluation.problem, evaluation.model
    if problem.neurons == 1 or problem.coding.joint:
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
    def has_result(self) -> bool:
        """Whether it has learnt anything, or has ended without a step."""
        return self.step > 0 or bool(self.evaluation and self.evaluation.ending)

    @property
    def step(self) -> int:
        return self.moment.evaluation.state.step if self.moment else 0
