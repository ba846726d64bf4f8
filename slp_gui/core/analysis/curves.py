"""How the reported model did on all rows, epoch by epoch.

Training only writes down the weights. They are measured here, later and only if someone looks.
"""

import threading
from dataclasses import dataclass, replace

import numpy as np

from slp_gui.core.analysis.evaluation import Focus, sample_losses
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.features import blocks
from slp_gui.core.kernels.layout import DIVERGED, LAST_MISTAKES, LAST_SQUARED
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State

_BATCH_SCORES = 100_000
_QUICK_WORK = 4_000_000
_BLOW_UP_POINTS = 30
_EARLY_EPOCHS = 10


@dataclass(frozen=True, eq=False)
class Curves:
    """The reported model at the start, after each logged epoch and at the run's end.

    epochs: fractions stand for moments within an epoch. mistakes, loss: on the training rows.
    """

    epochs: Array
    mistakes: Array
    loss: Array
    test_mistakes: Array
    train_rows: int
    test_rows: int


@dataclass(frozen=True, eq=False)
class RunningCounts:
    """Taken while each epoch's samples were presented, as the weights were moving."""

    epochs: Array
    mistakes: Array
    squared_error: Array


def running_counts(run: Run, state: State, neuron: int | None) -> RunningCounts | None:
    """Up to the last whole epoch of `state`. Separate neurons have no count in common."""
    problem = run.problem
    if neuron is None and problem.neurons > 1 and not problem.coding.joint:
        return None
    tally = neuron or 0
    epochs, values = run.log.epochs[: state.records], run.log.running[: state.records, tally]
    last_step = state.step - 1 if state.status == DIVERGED else state.step
    whole_epochs = last_step // run.epoch_steps
    if len(epochs) and whole_epochs > epochs[-1]:
        last = state.counts[tally, LAST_MISTAKES], state.sums[tally, LAST_SQUARED]
        epochs, values = np.append(epochs, whole_epochs), np.vstack([values, last])
    return RunningCounts(epochs, values[:, 0].copy(), values[:, 1] / problem.rows_per_neuron[tally])


class CurveMeter:
    """Measures one run's curves, as far as it has come. Any thread may read `curves`."""

    def __init__(self, run: Run, neuron: int | None) -> None:
        self.run, self.neuron = run, neuron
        self._focus = Focus.on(run.problem, neuron)
        self._points = np.zeros((0, 4))
        self._records = -1
        self._has_end = False
        self._measuring = threading.Lock()

    @property
    def curves(self) -> Curves:
        steps, mistakes, loss, test_mistakes = self._points.T
        train_rows = self._focus.train_count
        test_rows = len(self._focus.rows) - train_rows
        epochs = steps / self.run.epoch_steps
        return Curves(epochs, mistakes, loss, test_mistakes, train_rows, test_rows)

    @property
    def is_behind(self) -> bool:
        if self.run.ending:
            return not self._has_end
        return self._records < self.run.latest.records

    @property
    def _scores_per_point(self) -> int:
        neurons = self.run.problem.neurons if self.neuron is None else 1
        return max(len(self._focus.rows), 1) * neurons

    def catch_up_if_quick(self) -> None:
        points = self.run.latest.records - self._records + 1
        work = points * self._scores_per_point * self.run.problem.features.layout.width
        if work <= _QUICK_WORK and not self._measuring.locked():
            self.catch_up()

    def catch_up(self, watch: Watch = unwatched) -> Curves:
        with self._measuring:
            latest = self.run.latest
            if self._records < 0:
                self._measure_states([self.run.checkpoint(0)], watch)
                self._records = 0
            while self._records < latest.records:
                watch(self._records / latest.records)
                self._measure_records(latest.records, watch)
            if self.run.ending_at(latest) and not self._has_end:
                self._measure_states(self._last_states(latest), watch)
                self._has_end = True
        return self.curves

    def _last_states(self, last: State) -> list[State]:
        """A blow-up within a few epochs shows only in moments between their ends."""
        run = self.run
        if run.ending is not Ending.DIVERGED or run.epoch_of(last.step) > _EARLY_EPOCHS:
            return [last]
        steps = np.unique(np.linspace(0, last.step, _BLOW_UP_POINTS).round().astype(int))
        return [run.at(step) for step in steps.tolist()]

    def _measure_states(self, states: list[State], watch: Watch) -> None:
        for state in states:
            self._measure(np.array([state.step]), self.run.weights(state)[None], watch)

    def _measure_records(self, available: int, watch: Watch) -> None:
        """The next few, which share one pass over the rows and one way of judging ties."""
        run, first = self.run, self._records
        last = min(available, first + max(1, _BATCH_SCORES // self._scores_per_point))
        steps = run.log.epochs[first:last] * run.epoch_steps
        later_changes = [start for start, _ in run.rates if start >= steps[0]]
        if later_changes:
            steps = steps[steps <= later_changes[0]]
        logged = run.log.weights[first : first + len(steps), :, : run.problem.features.size + 1]
        self._measure(steps, run.tidied(logged.astype(np.float64), int(steps[0])), watch)
        self._records += len(steps)

    def _measure(self, steps: Array, weights: Array, watch: Watch) -> None:
        """weights: (steps, neurons, inputs + 1)"""
        focus, count = self._focus, len(steps)
        model = focus.part_of(self.run.model_with(weights[0], int(steps[0])))
        if focus.neuron is not None:
            weights = weights[:, focus.neuron]
        stacked = replace(model, weights=weights.reshape(-1, weights.shape[-1]))
        totals = np.zeros((3, count))
        for piece in blocks(np.arange(len(focus.rows)), len(stacked.weights)):
            watch(0.0)
            scores = stacked.encoded_scores(self.run.problem.encoded, focus.rows[piece])
            scores, truth = scores.reshape(len(piece) * count, -1), focus.truth[piece].repeat(count)
            wrong = (model.classes_for(scores) != truth).reshape(-1, count)
            training = int(np.searchsorted(piece, focus.train_count))
            totals[0] += np.count_nonzero(wrong[:training], axis=0)
            totals[2] += np.count_nonzero(wrong[training:], axis=0)
            if not model.loss.mistake_driven:
                part = slice(training * count)
                losses = sample_losses(model, scores[part], truth[part])
                totals[1] += losses.reshape(-1, count).sum(axis=0)
        if model.loss.mistake_driven:
            totals[1] = totals[0]
        totals[1] /= max(focus.train_count, 1)
        points = np.vstack([self._points, np.column_stack([steps, totals.T])])
        self._points = points[np.unique(points[:, 0], return_index=True)[1]]
