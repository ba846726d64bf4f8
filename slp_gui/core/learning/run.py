"""A run: a problem, its settings and its checkpoints. Any moment is a checkpoint plus a replay."""

import copy
import threading
import time
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.history import History
from slp_gui.core.learning.learner import (
    NO_UPDATE,
    Learner,
    Rates,
    Update,
    first_state,
    reported_weights,
    starting_weights,
    thread_count,
)
from slp_gui.core.learning.rates import rate_for
from slp_gui.core.learning.state import (
    CONVERGED,
    DIVERGED,
    LAST_MISTAKES,
    LAST_SQUARED,
    RECORDED_EPOCHS,
    RECORDS,
    UPDATES,
    State,
)
from slp_gui.core.problem import Problem
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, Report
from slp_gui.core.settings import Settings

_CHUNK_SECONDS = 0.005
_FIRST_CHUNK_COST = 2_000_000


class Ending(StrEnum):
    CONVERGED = "converged"
    EPOCH_LIMIT = "epoch-limit"
    DIVERGED = "diverged"
    STOPPED = "stopped"


@dataclass(frozen=True, eq=False)
class Course:
    """What, beside the data and the settings, decides a run: enough to replay it."""

    start: Array
    rates: Rates
    stopped_at: int | None = None


@dataclass(frozen=True)
class Curves:
    """One value for each recorded epoch, taken as its samples were presented.

    `test_accuracy` is that of the reported weights at the end of each of `test_epochs`.
    """

    epochs: Array
    mistakes: Array
    squared_error: Array
    test_epochs: Array
    test_accuracy: Array


class Run:
    """Any thread may call any method. The states handed out must not be changed.

    Making a run may compile its kernel. Without `rewindable`, a replay starts from step 0.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        course: Course | None = None,
        *,
        rewindable: bool = True,
        threads: int | None = None,
    ) -> None:
        self.problem, self.settings = problem, settings
        self.epoch_steps = len(problem.train)
        self._rewindable = rewindable
        self._threads = threads or thread_count()
        course = course or Course(
            starting_weights(problem, settings), ((0, rate_for(problem, settings)),)
        )
        records = int(RECORDED_EPOCHS.searchsorted(settings.epochs, "right"))
        self._curves = np.zeros((records, problem.neurons, 2))
        self._test_accuracy: list[float] = []
        first = first_state(problem, settings, course.start)
        self._history = History(first)
        self._take_up(course, first)

    def _take_up(self, course: Course, state: State) -> None:
        self.course = course
        self.latest = self._recent = state
        self._training, self._replaying = threading.Lock(), threading.Lock()
        self._trainer = self._learner()
        self._replayer: Learner | None = None
        cost = self.problem.step_cost
        if (
            self.settings.rule.report is Report.BEST
            and self.epoch_steps <= POCKET_EVERY_UPDATE_ROWS
        ):
            cost *= self.epoch_steps
        self._chunk = max(1, _FIRST_CHUNK_COST // cost)

    def _learner(self) -> Learner:
        start, rates = self.course.start, self.course.rates
        return Learner(self.problem, self.settings, start, rates, self._curves, self._threads)

    @property
    def step_limit(self) -> int:
        limit = self.settings.epochs * self.epoch_steps
        return limit if self.course.stopped_at is None else min(limit, self.course.stopped_at)

    def ending_at(self, state: State) -> Ending | None:
        if state.status == CONVERGED:
            return Ending.CONVERGED
        if state.status == DIVERGED:
            return Ending.DIVERGED
        if state.step >= self.settings.epochs * self.epoch_steps:
            return Ending.EPOCH_LIMIT
        return Ending.STOPPED if state.step >= self.step_limit else None

    @property
    def ending(self) -> Ending | None:
        return self.ending_at(self.latest)

    @property
    def history_bytes(self) -> int:
        return self._history.nbytes + self._curves.nbytes

    def epoch_of(self, step: int) -> int:
        """The epoch, counted from 1, that `step` belongs to; 0 before the first step."""
        return -(-step // self.epoch_steps)

    def weights(self, state: State) -> Array:
        return reported_weights(self.problem, self.settings, state)

    def squared_error(self, state: State) -> float:
        """The mean of e² over the last whole epoch, and over the neurons."""
        means = state.sums[:, LAST_SQUARED] / self.problem.rows_per_neuron
        return float(means.sum()) / len(means)

    def advance(self, until: int | None = None) -> None:
        """Train for a few milliseconds, but not past step `until`."""
        with self._training:
            begin = self.latest.step
            stop = min(begin + self._chunk, self.step_limit)
            stop = stop if until is None else min(stop, until)
            test_step = int(RECORDED_EPOCHS[self.latest.clock[RECORDS]]) * self.epoch_steps
            testing = self._rewindable and len(self.problem.test) and stop >= test_step
            stop = test_step if testing else stop
            if stop <= begin or self.ending:
                return
            state = self.latest.copy()
            started = time.perf_counter()
            self._trainer.advance(state, stop)
            seconds = time.perf_counter() - started
            if 4 * (stop - begin) >= self._chunk:
                pace = min(4.0, _CHUNK_SECONDS / max(seconds, 1e-9))
                self._chunk = max(1, int((stop - begin) * pace))
            if testing and state.clock[RECORDS] > len(self._test_accuracy):
                weights, problem = self.weights(state), self.problem
                self._test_accuracy.append(
                    problem.accuracy(weights, problem.test, self.settings.tie, self._threads) or 0.0
                )
            if self._rewindable:
                self._history.offer(state, seconds)
            self.latest = state

    def train(
        self, watch: Watch = unwatched, until: int | None = None, seconds: float = np.inf
    ) -> State:
        """Train to the ending, to step `until` or for about `seconds`; return the latest state."""
        deadline = time.perf_counter() + seconds
        goal = self.step_limit if until is None else until
        while not self.ending and self.latest.step < goal:
            watch(self.latest.step / goal)
            self.advance(goal)
            if time.perf_counter() >= deadline:
                break
        return self.latest

    def at(self, step: int, watch: Watch = unwatched) -> State:
        """The state after `step` steps, or the last one if the run ends sooner."""
        latest = self.train(watch, step)
        if step >= latest.step:
            return latest
        state = self._history.before(step)
        recent = self._recent
        return self._replay(recent.copy() if state.step < recent.step <= step else state, step)

    def checkpoint(self, step: int) -> State:
        """A state at or before `step` that costs no replay."""
        return self._history.before(step)

    def _replay(self, state: State, until: int, update: Update = NO_UPDATE) -> State:
        with self._replaying:
            self._replayer = self._replayer or self._learner()
            self._replayer.advance(state, until, update)
        self._recent = state
        return state

    def after_update(self, neuron: int, number: int, watch: Watch = unwatched) -> State:
        """The state just after the neuron's update `number`; the last state if there is none."""
        if number <= 0:
            return self.at(0)
        while not self.ending and self.latest.counts[neuron, UPDATES] < number:
            watch(0.0)
            self.advance()
        latest = self.latest
        if latest.counts[neuron, UPDATES] < number:
            return latest
        state = self._history.before_update(neuron, number)
        return self._replay(state, latest.step, (neuron, number))

    def stopped(self, state: State) -> "Run":
        """This run, ended by the user at one of its states."""
        rates = tuple(pair for pair in self.course.rates if pair[0] < max(state.step, 1))
        return self._branch(state, Course(self.course.start, rates, state.step))

    def with_rate(self, state: State, settings: Settings) -> "Run":
        """This run up to one of its states, going on with the learning rate of `settings`."""
        rates = [pair for pair in self.course.rates if pair[0] < state.step]
        rates.append((state.step, rate_for(self.problem, settings)))
        stop = state.step if state.step == self.course.stopped_at else None
        branch = self._branch(state, Course(self.course.start, tuple(rates), stop))
        branch.settings = settings
        return branch

    def _branch(self, state: State, course: Course) -> "Run":
        branch = copy.copy(self)
        branch._curves = self._curves.copy()
        branch._test_accuracy = self._test_accuracy[: state.clock[RECORDS]]
        branch._history = self._history.up_to(state.step)
        branch._take_up(course, state)
        return branch

    def curves(self, state: State, neuron: int) -> Curves:
        """The curves up to `state`, with its last whole epoch whether that was recorded or not."""
        records = int(state.clock[RECORDS])
        epochs, values = RECORDED_EPOCHS[:records], self._curves[:records, neuron]
        whole = (state.step - (state.status == DIVERGED)) // self.epoch_steps
        if records and whole > epochs[-1]:
            last = state.counts[neuron, LAST_MISTAKES], state.sums[neuron, LAST_SQUARED]
            epochs, values = np.append(epochs, whole), np.vstack([values, last])
        tested = np.array(self._test_accuracy[:records])
        mean_squares = values[:, 1] / self.problem.rows_per_neuron[neuron]
        return Curves(epochs, values[:, 0].copy(), mean_squares, epochs[: len(tested)], tested)
