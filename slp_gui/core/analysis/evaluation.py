"""How well a model does on a problem's rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.dataset import Array
from slp_gui.core.features import blocks
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.threads import thread_count


@dataclass(frozen=True)
class Tally:
    wrong: int
    rows: int

    @classmethod
    def of(cls, wrong: Array) -> "Tally":
        return cls(int(np.count_nonzero(wrong)), len(wrong))

    @property
    def accuracy(self) -> float:
        return (self.rows - self.wrong) / max(self.rows, 1)


@dataclass(frozen=True, eq=False)
class Focus:
    """What is being judged: the whole model, or one of several neurons by itself.

    rows: those that concern it, the `train_count` training rows first. truth: each one's class,
    or its side for the neuron.
    """

    neuron: int | None
    rows: Array
    truth: Array
    train_count: int

    @classmethod
    def on(cls, problem: Problem, neuron: int | None) -> "Focus":
        if neuron is None or problem.neurons == 1:
            return cls(None, problem.rows, problem.truth, len(problem.train))
        signs = problem.signs(neuron, problem.rows)
        concerned = signs != 0
        train_count = int(np.count_nonzero(concerned[: len(problem.train)]))
        sides = (signs[concerned] > 0).astype(np.int32)
        return cls(neuron, problem.rows[concerned], sides, train_count)

    def part_of(self, model: Model) -> Model:
        return model if self.neuron is None else model.neuron(self.neuron)


@dataclass(frozen=True, eq=False)
class Confusion:
    """Each row's true class and its answer, as indices into `classes`, whose last may be "tie"."""

    classes: tuple[str, ...]
    rows: Array
    truth: Array
    answers: Array

    @cached_property
    def counts(self) -> Array:
        """(true class, answer)"""
        total = len(self.classes)
        cells = self.truth * total + self.answers
        return np.bincount(cells, minlength=total**2).reshape(total, total)

    @property
    def precisions(self) -> list[float | None]:
        """Of the rows that were called each class, the share that are; None if none was."""
        return self._shares_right(axis=0)

    @property
    def recalls(self) -> list[float | None]:
        """Of each class's rows, the share that were called so; None if it has none."""
        return self._shares_right(axis=1)

    def _shares_right(self, axis: int) -> list[float | None]:
        pairs = zip(self.counts.diagonal().tolist(), self.counts.sum(axis).tolist(), strict=True)
        return [right / total if total else None for right, total in pairs]

    def rows_of(self, truth: int, answer: int) -> Array:
        return self.rows[(self.truth == truth) & (self.answers == answer)]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A run at one state. `predicted` has a class for each of the focus's rows."""

    run: Run
    state: State
    focus: Focus
    model: Model
    predicted: Array
    train: Tally
    test: Tally | None

    @classmethod
    def of(
        cls, run: Run, state: State, neuron: int | None = None, scores: Array | None = None
    ) -> "Evaluation":
        """scores: the focus's, where the caller has them already."""
        focus = Focus.on(run.problem, neuron)
        model = focus.part_of(run.model(state))
        if scores is None:
            predicted = model.predict_encoded(run.problem.encoded, focus.rows, thread_count())
        else:
            predicted = model.classes_for(scores)
        wrong = predicted != focus.truth
        train, test = Tally.of(wrong[: focus.train_count]), Tally.of(wrong[focus.train_count :])
        return cls(run, state, focus, model, predicted, train, test if test.rows else None)

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @property
    def ending(self) -> Ending | None:
        return self.run.ending_at(self.state)

    @cached_property
    def wrong_rows(self) -> Array:
        return self.focus.rows[self.predicted != self.focus.truth]

    @cached_property
    def largest_class(self) -> int:
        """Among the training rows."""
        if self.focus.neuron is None:
            return int(self.problem.class_sizes.argmax())
        return int(np.bincount(self.focus.truth[: self.focus.train_count], minlength=1).argmax())

    def baseline(self, *, test: bool) -> Tally:
        """What always answering the largest class gets, on the test rows or the training rows."""
        train_truth, test_truth = np.split(self.focus.truth, [self.focus.train_count])
        truth = test_truth if test else train_truth
        return Tally.of(truth != self.largest_class)

    def confusion(self) -> Confusion:
        """Of the test rows, or of the training rows if there are none."""
        part = slice(self.focus.train_count if self.test else 0, None)
        classes, answers = self.model.coding.classes, self.predicted[part].astype(np.int32)
        if (answers == NO_CLASS).any():
            answers[answers == NO_CLASS] = len(classes)
            classes = (*classes, "tie")
        return Confusion(classes, self.focus.rows[part], self.focus.truth[part], answers)

    def loss(self) -> float:
        """The rule's own loss on the training rows, without any penalty."""
        if self.model.loss.mistake_driven:
            return 1 - self.train.accuracy
        return mean_loss(self.model, self.problem, self.focus)


def sample_losses(model: Model, scores: Array, truth: Array) -> Array:
    """For each row of (rows, neurons) scores, the loss; separate neurons' losses are averaged."""
    scores = np.clip(scores.astype(np.float64, copy=False), -1e150, 1e150)
    if model.coding.joint:
        behind = scores - scores.max(axis=1, keepdims=True)
        return np.log(np.exp(behind).sum(axis=1)) - behind[np.arange(len(truth)), truth]
    signs = model.coding.signs[truth]
    if model.coding.neurons == 1:
        return model.loss.of(scores[:, 0], signs[:, 0])
    return (model.loss.of(scores, signs) * (signs != 0)).sum(axis=1) / np.abs(signs).sum(axis=1)


def mean_loss(model: Model, problem: Problem, focus: Focus) -> float:
    total = 0.0
    for piece in blocks(np.arange(focus.train_count), len(model.weights)):
        scores = model.encoded_scores(problem.encoded, focus.rows[piece])
        total += float(sample_losses(model, scores, focus.truth[piece]).sum())
    return total / max(focus.train_count, 1)
