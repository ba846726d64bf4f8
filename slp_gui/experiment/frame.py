"""One moment of an experiment with all that the window shows of it, worked out beforehand."""

from dataclasses import dataclass, field

import numpy as np

from slp_gui.core.analysis.projection import project
from slp_gui.core.classes import sides_of
from slp_gui.core.dataset import Array
from slp_gui.core.learning.learner import thread_count
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State
from slp_gui.core.learning.trace import Step, step_between
from slp_gui.core.problem import Problem
from slp_gui.experiment.experiment import Experiment, Pin


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A run at one state. `predicted` has a class for each training row, then each test row."""

    run: Run
    state: State
    weights: Array
    predicted: Array
    train_accuracy: float
    test_accuracy: float | None

    @classmethod
    def of(cls, run: Run, state: State) -> "Evaluation":
        problem, weights = run.problem, run.weights(state)
        predicted = problem.predict(weights, problem.rows, run.settings.tie, thread_count())
        train, test = np.split(predicted == problem.truth, [len(problem.train)])
        tested = np.count_nonzero(test) / len(test) if len(test) else None
        return cls(run, state, weights, predicted, np.count_nonzero(train) / len(train), tested)

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @property
    def ending(self) -> Ending | None:
        return self.run.ending_at(self.state)


@dataclass(frozen=True, eq=False)
class Moment:
    """The run on show, seen from one of its neurons. Arrays follow `problem.rows`.

    scores: the neuron's, for tables. positions: (rows, 2), for tables that are not planar.
    neuron_accuracy: each neuron's on its own test rows, for images with several neurons.
    step: the step that led here, where it was asked for.
    """

    evaluation: Evaluation
    neuron: int
    wrong_rows: Array
    safe_rate: float | None
    step: Step | None
    scores: Array | None
    positions: Array | None
    neuron_accuracy: Array | None

    @classmethod
    def of(cls, run: Run, state: State, neuron: int, explained: bool) -> "Moment":
        evaluation, problem = Evaluation.of(run, state), run.problem
        neuron = min(neuron, problem.neurons - 1)
        step = scores = positions = accuracy = None
        if state.step and (explained or evaluation.ending):
            step = step_between(run, run.at(state.step - 1), state, neuron)
        if not problem.inputs.images:
            scores = problem.scores(evaluation.weights[neuron : neuron + 1], problem.rows)[:, 0]
            if not problem.dataset.is_planar:
                positions = project(problem, evaluation.weights[neuron], scores)
        elif problem.neurons > 1:
            accuracy = _neuron_accuracy(evaluation)
        wrong = problem.rows[evaluation.predicted != problem.truth]
        limit = safe_limit(problem, run.settings)
        return cls(evaluation, neuron, wrong, limit, step, scores, positions, accuracy)


def _neuron_accuracy(evaluation: Evaluation) -> Array:
    problem = evaluation.problem
    rows = problem.test if len(problem.test) else problem.train
    right, total = np.zeros(problem.neurons), np.zeros(problem.neurons)
    labels = problem.coding.labels.take(rows)
    for label, signs in enumerate(problem.coding.signs):
        concerned = np.flatnonzero(signs)
        scores = problem.scores(evaluation.weights[concerned], rows[labels == label])
        right[concerned] += (
            sides_of(scores, evaluation.run.settings.tie) == (signs[concerned] > 0)
        ).sum(0)
        total[concerned] += len(scores)
    return right / np.maximum(total, 1)


@dataclass(frozen=True, eq=False)
class Frame:
    """Everything in it belongs together. Without a moment, `trouble` says why, or one is coming.

    pinned: each pin's evaluation; None for one whose settings do not fit the points.
    """

    experiment: Experiment
    moment: Moment | None = None
    trouble: str = ""
    pinned: dict[Pin, Evaluation | None] = field(default_factory=dict)

    @property
    def evaluation(self) -> Evaluation | None:
        return self.moment.evaluation if self.moment else None

    @property
    def step(self) -> int:
        return self.moment.evaluation.state.step if self.moment else 0
