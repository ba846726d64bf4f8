"""Moving a state forward: the bridge between a problem's arrays and the compiled loop."""

from bisect import bisect_right
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from slp_gui.core.classes import TIE_WINNER
from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import (
    ORDERS,
    ROW,
    RUNNING,
    STATUS,
    STEP,
    UPDATES,
    Goal,
    Log,
    Parts,
    Samples,
    Task,
    Tuning,
    aligned_zeros,
    read_only,
)
from slp_gui.core.learning.paper import Rounding
from slp_gui.core.learning.state import State
from slp_gui.core.model import WORTH_A_THREAD
from slp_gui.core.problem import Problem
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, Report
from slp_gui.core.settings import Settings

BLOW_UP = 1e6
"""A run has diverged once an error is this many times the largest that it could start with."""
_MOST_THREADS = 8


def mistake_size(problem: Problem, settings: Settings) -> float:
    """|e| when a perceptron is wrong."""
    return 2.0 if settings.targets == "signed" and not problem.coding.joint else 1.0


@dataclass(frozen=True)
class Stretch:
    """The steps after `start`, for as long as the learning rate stays the same."""

    start: int
    rate: float
    rounding: Rounding


def stretch_after(stretches: Sequence[Stretch], step: int) -> int:
    """The index of the stretch that holds the step after `step`."""
    return bisect_right(stretches, step, key=lambda stretch: stretch.start) - 1


def _blow_up(problem: Problem, settings: Settings, start: Array) -> float:
    if not settings.rule.loss.linear and not settings.penalty:
        return np.inf
    size, radius = float(np.linalg.norm(start, axis=1).max()), problem.radius_squared**0.5
    return BLOW_UP * (1 + size * radius)


def _shrink(problem: Problem, share: float) -> Array:
    layout = problem.features.layout
    kept = aligned_zeros((1, layout.width), layout.dtype)
    kept[0, : layout.size], kept[0, layout.size] = 1 - share, 1
    return kept


def _parts(problem: Problem, settings: Settings) -> Parts:
    rule = settings.rule
    return Parts(
        threshold=rule.mistake_driven,
        linear=rule.loss.linear,
        pocket=rule.report is Report.BEST,
        averaged=rule.report is Report.MEAN,
        batch=settings.batched,
        penalised=settings.penalty > 0,
        joint=problem.coding.joint,
        fixed_bias=settings.bias_stays,
        from_mistakes=settings.order == "mistakes",
    )


def _tuning(problem: Problem, settings: Settings, start: Array, stretch: Stretch) -> Tuning:
    rate, rounding = stretch.rate * settings.rate_factor, stretch.rounding
    return Tuning(
        order=ORDERS.index(settings.order),
        seed=settings.seed,
        rate=rate,
        penalty=float(settings.penalty),
        mistake_size=mistake_size(problem, settings),
        tie_winner=TIE_WINNER[settings.tie],
        tie_width=rounding.tie_width,
        clearance=settings.required_lead + rounding.tie_width,
        negative_target=settings.rule.loss.negative_target,
        threshold=settings.rule.loss.threshold,
        weight_scale=rounding.weight_scale,
        blow_up=_blow_up(problem, settings, start),
        bias=problem.features.size,
        shrink=_shrink(problem, rate * settings.penalty),
        parts=_parts(problem, settings),
    )


def _neuron_groups(problem: Problem, threads: int) -> list[tuple[int, int]]:
    """The ranges of neurons that can train side by side."""
    n = len(problem.train)
    # A pocket that is checked after every update passes over all rows, so it stays whole.
    worthwhile = n > POCKET_EVERY_UPDATE_ROWS and n * problem.step_cost > WORTH_A_THREAD
    groups = 1
    if worthwhile and not problem.coding.joint:
        groups = max(1, min(threads, problem.neurons // 2, _MOST_THREADS))
    return list(pairwise(problem.neurons * group // groups for group in range(groups + 1)))


class Learner:
    """Advances states of one run. It owns scratch memory, so one thread uses it at a time."""

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        start: Array,
        stretches: Sequence[Stretch],
        log: Log,
        threads: int,
    ) -> None:
        from slp_gui.core.kernels.trainers import trainer

        self._problem, self._stretches, self._log = problem, stretches, log
        self._tunings = [_tuning(problem, settings, start, stretch) for stretch in stretches]
        self._kernel = trainer(
            self._tunings[0].parts, problem.features.layout, single=problem.neurons == 1
        )
        if settings.order == "mistakes":
            threads = 1  # Which row comes next depends on all the neurons.
        self._shares = [self._share(*group) for group in _neuron_groups(problem, threads)]
        samples, task = self._shares[0]
        self._everyone = samples, task._replace(last=problem.neurons)

    def _share(self, first: int, last: int) -> tuple[Samples, Task]:
        """What one thread needs to train a range of neurons."""
        problem = self._problem
        order, scores = np.zeros(len(problem.train) + 1, np.uint32), np.zeros(problem.neurons)
        task = Task(
            read_only(problem.labels), read_only(problem.coding.signs), order, scores, first, last
        )
        features = problem.features
        samples = features.for_kernel(problem.encoded, problem.train)
        # A blank pixel's input is 0 only while it is not scaled, and a penalty moves every weight.
        if features.images and not features.standardised and not self._tunings[0].penalty:
            samples = samples._replace(spans=read_only(problem.ink_spans))
        return samples, task

    @property
    def is_parallel(self) -> bool:
        return len(self._shares) > 1

    def examine_start(self, state: State) -> None:
        """A run that is shown only its mistakes has converged already if it starts with none."""
        self._kernel(Goal(0), state.neurons, *self._everyone, self._tunings[0], self._log)

    def finish_on(self, state: State, rows: Array, seed: int, epochs: int) -> None:
        """Train as if these were the problem's only training rows, and this its seed."""
        samples, task = self._everyone
        task.order[len(rows)] = 0  # It holds no epoch of these rows yet.
        goal, tuning = Goal(epochs * len(rows)), self._tunings[0]._replace(seed=seed)
        self._kernel(goal, state.neurons, samples._replace(rows=rows), task, tuning, self._log)

    def advance(self, state: State, goal: Goal) -> None:
        """Go on to the goal, or to the run's ending."""
        n = len(self._problem.train)
        while state.step < goal.step and state.status == RUNNING:
            step, stop = state.step, goal.step
            index = stretch_after(self._stretches, step)
            if index + 1 < len(self._stretches):
                stop = min(stop, self._stretches[index + 1].start)
            tuning = self._tunings[index]
            if self.is_parallel and not goal.updates:
                # An epoch's last step decides the ending, for which all neurons must be in step.
                stop = min(stop, (step // n + 1) * n)
                if (stop - step) * self._problem.step_cost > WORTH_A_THREAD:
                    self._in_parallel(state, Goal(stop - 1), tuning)
            self._kernel(
                goal._replace(step=stop), state.neurons, *self._everyone, tuning, self._log
            )
            if goal.updates and state.counts[goal.first : goal.last, UPDATES].sum() >= goal.updates:
                return

    def _in_parallel(self, state: State, goal: Goal, tuning: Tuning) -> None:
        before = state.buffer.copy()
        copies = [state.neurons._replace(clock=state.clock.copy()) for _ in self._shares]

        def train(index: int) -> None:
            self._kernel(goal, copies[index], *self._shares[index], tuning, self._log)

        with ThreadPoolExecutor(len(copies) - 1) as pool:
            others = pool.map(train, range(1, len(copies)))
            train(0)
            list(others)
        if any(each.clock[STATUS] != RUNNING for each in copies):
            state.buffer[:] = before  # A neuron blew up; one thread stops them all at that step.
        else:
            state.clock[[STEP, ROW]] = copies[0].clock[[STEP, ROW]]
