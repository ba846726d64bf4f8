"""A run: a problem, its settings and its checkpoints. Any moment is a checkpoint plus a replay."""

import threading
import time
from dataclasses import replace
from enum import StrEnum

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.kernels.layout import CONVERGED, DIVERGED, Goal
from slp_gui.core.learning.course import Course, steps_in_common
from slp_gui.core.learning.history import History
from slp_gui.core.learning.learner import Learner, Stretch, stretch_after
from slp_gui.core.learning.log import empty_log
from slp_gui.core.learning.paper import rounding_for
from slp_gui.core.learning.rates import chosen_rate
from slp_gui.core.learning.start import check_start, first_state, starting_weights
from slp_gui.core.learning.state import State
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, Report
from slp_gui.core.settings import Settings
from slp_gui.core.threads import thread_count

_CHUNK_SECONDS = 0.005
_QUICK_CHUNKS = 4
_FIRST_CHUNK_COST = 2_000_000
_PLAIN_COURSE = Course()


class Ending(StrEnum):
    CONVERGED = "converged"
    EPOCH_LIMIT = "epoch-limit"
    DIVERGED = "diverged"
    STOPPED = "stopped"


class Run:
    """Any thread may call any method. The states handed out must not be changed.

    Making a run may compile its kernel. Without `rewindable`, a replay starts from step 0; without
    `logged`, it has no curves. Its `course` is the given one, with the start and rate filled in.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        course: Course = _PLAIN_COURSE,
        *,
        rewindable: bool = True,
        logged: bool = True,
        threads: int | None = None,
        watch: Watch = unwatched,
    ) -> None:
        self.problem, self.settings = problem, settings
        self.epoch_steps = len(problem.train)
        start = course.start
        self.start = starting_weights(problem, settings, watch) if start is None else start
        check_start(problem, self.start)
        rate = settings.typed_rate or course.chosen_rate or chosen_rate(problem, settings)
        self.course = replace(
            course, start=self.start, chosen_rate=None if settings.typed_rate else rate
        )
        self.rates = course.rates(rate)
        self.log = empty_log(problem, settings.epochs if logged else 0)
        self._stretches = self._find_stretches()
        self._rewindable, self._threads = rewindable, threads or thread_count()
        self.latest = self._recent = first_state(problem, settings, self.model_with(self.start, 0))
        self._training, self._replaying = threading.Lock(), threading.Lock()
        self._trainer = self.new_learner()
        if settings.order == "mistakes":
            self._trainer.examine_start(self.latest)
        self._history = History(self.latest)
        self._replayer: Learner | None = None
        self._chunk = max(1, _FIRST_CHUNK_COST // self.most_step_cost)

    @classmethod
    def quick(cls, problem: Problem, settings: Settings, watch: Watch) -> "Run":
        """One of many, of which only the end matters."""
        return cls(problem, settings, rewindable=False, logged=False, threads=1, watch=watch)

    def _find_stretches(self) -> list[Stretch]:
        stretches, rates_so_far = [], []
        for step, rate in self.rates:
            rates_so_far.append(rate)
            rounding = rounding_for(self.problem, self.settings, self.start, rates_so_far)
            stretches.append(Stretch(step, rate, rounding))
        return stretches

    def new_learner(self) -> Learner:
        return Learner(
            self.problem, self.settings, self.start, self._stretches, self.log, self._threads
        )

    @property
    def most_step_cost(self) -> int:
        pocket = self.settings.rule.report is Report.BEST
        eager_pocket = pocket and self.epoch_steps <= POCKET_EVERY_UPDATE_ROWS
        if eager_pocket or self.settings.order == "mistakes":
            return self.problem.step_cost * self.epoch_steps
        return self.problem.step_cost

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

    def epoch_of(self, step: int) -> int:
        """The epoch, counted from 1, that `step` belongs to; 0 before the first step."""
        return (step + self.epoch_steps - 1) // self.epoch_steps

    def stretch_at(self, step: int) -> Stretch:
        """The one that `step` belongs to; before the first step, the first."""
        return self._stretches[stretch_after(self._stretches, max(step - 1, 0))]

    def rates_until(self, step: int) -> list[float]:
        """The learning rates that the first `step` steps use."""
        return [rate for start, rate in self.rates if start < max(step, 1)]

    def weights(self, state: State) -> Array:
        """(neurons, inputs + 1) float64: the rule's answer."""
        return self.tidied(state.reported_weights, state.step)

    def tidied(self, reported: Array, step: int) -> Array:
        """Reported weights without what rounding has added to them."""
        rounding = self.stretch_at(step).rounding
        if self.settings.rule.report is Report.MEAN:  # A mean of short decimals is none itself.
            return rounding.without_residue(reported)
        return rounding.tidy_weights(reported)

    def model(self, state: State) -> Model:
        return self.model_with(self.weights(state), state.step)

    def model_with(self, weights: Array, step: int) -> Model:
        """A model that judges ties as the run does at this step."""
        problem, settings = self.problem, self.settings
        tie_width = self.stretch_at(step).rounding.tie_width
        return Model(
            problem.features, problem.coding, weights, settings.rule.loss, settings.tie, tie_width
        )

    def advance(self, until: int | None = None) -> None:
        """Train for a few milliseconds, but not past step `until`."""
        with self._training:
            begin = self.latest.step
            stop = min(begin + self._chunk, self.step_limit)
            if until is not None:
                stop = min(stop, until)
            if stop <= begin or self.ending:
                return
            state = self.latest.copy()
            started = time.perf_counter()
            self._trainer.advance(state, Goal(stop))
            seconds = time.perf_counter() - started
            if 4 * (stop - begin) >= self._chunk:
                pace = min(4.0, _CHUNK_SECONDS / max(seconds, 1e-9))
                self._chunk = max(1, int((stop - begin) * pace))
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
        state, recent = self._history.before(step), self._recent
        if state.step < recent.step <= step:
            state = recent.copy()
        if state.step < step:
            # Whoever shows a step asks next for the state before it, which is then at hand.
            self._recent = self._replay(state, Goal(step - 1))
            state = self._replay(state.copy(), Goal(step))
        return state

    def near(self, step: int) -> State:
        """The state at `step`, or one before it where that would take a long replay."""
        latest = self.latest
        if step >= latest.step:
            return latest
        return self.at(min(step, self.checkpoint(step).step + _QUICK_CHUNKS * self._chunk))

    def checkpoint(self, step: int) -> State:
        """A state at or before `step` that costs no replay."""
        return self._history.before(step)

    def _replay(self, state: State, goal: Goal) -> State:
        with self._replaying:
            self._replayer = self._replayer or self.new_learner()
            self._replayer.advance(state, goal)
        return state

    def after_update(self, neuron: int | None, number: int, watch: Watch = unwatched) -> State:
        """The state just after update `number` of one neuron or of all; else the last state."""
        if number <= 0:
            return self.at(0)
        while not self.ending and self.latest.updates_of(neuron) < number:
            watch(0.0)
            self.advance()
        latest = self.latest
        if latest.updates_of(neuron) < number:
            return latest
        first, last = (0, self.problem.neurons) if neuron is None else (neuron, neuron + 1)
        goal = Goal(latest.step, number, first, last)
        state = self._recent = self._replay(self._history.before_update(neuron, number), goal)
        return state

    def branch(self, settings: Settings, course: Course, known: State | None = None) -> "Run":
        """The run for another rate or stop, which keeps the steps that both have in common.

        The settings may differ from this run's in their learning rate alone. A `known` state of
        this run saves a replay, if that is where the two part.
        """
        course = replace(course, start=self.start)
        branch = Run(self.problem, settings, course, rewindable=self._rewindable)
        shared = min(steps_in_common(self.rates, branch.rates), branch.step_limit, self.latest.step)
        state = known if known and known.step == shared else self.at(int(shared))
        branch.log.running[: state.records] = self.log.running[: state.records]
        branch.log.weights[: state.records] = self.log.weights[: state.records]
        branch._history = self._history.up_to(state.step)
        branch.latest = branch._recent = state
        return branch
