"""Moving a state forward: the bridge between a problem's arrays and the compiled loop."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from slp_gui.core.chance import Purpose, generator
from slp_gui.core.classes import TIE_WINNER, sides_of
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.learning.state import (
    FEWEST,
    ROW,
    RUNNING,
    SEEN,
    STATUS,
    STEP,
    UPDATES,
    Shape,
    State,
)
from slp_gui.core.problem import WORTH_A_THREAD, Problem
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, ErrorTerm, Report
from slp_gui.core.settings import Settings

Rates = tuple[tuple[int, float], ...]
"""(step, rate) pairs in order, the first at step 0: each rate holds for the steps after its own."""

Update = tuple[int, int]
"""A neuron and the number of one of its updates, from 1."""
NO_UPDATE = (-1, 0)

BLOW_UP = 1e6
"""Adaline has diverged once an error is this many times the largest that it could start with."""

_LARGEST_IMAGE_WEIGHT = 1e6


def thread_count() -> int:
    return os.cpu_count() or 1


def starting_weights(problem: Problem, settings: Settings) -> Array:
    """(neurons, inputs + 1) float64, the bias weight last."""
    shape = (problem.neurons, problem.inputs.size + 1)
    if settings.start:
        if len(settings.start) != shape[1]:
            raise InputError(
                f"This neuron has {shape[1]} weights, the bias weight last; "
                f"{len(settings.start)} were given."
            )
        return np.tile(np.array(settings.start, float), (shape[0], 1))
    if settings.init == "zeros":
        return np.zeros(shape)
    random = generator(settings.seed, Purpose.WEIGHTS)
    return random.random(shape) if settings.init == "uniform" else random.normal(0, 0.001, shape)


def first_state(problem: Problem, settings: Settings, start: Array) -> State:
    inputs, report = problem.inputs, settings.rule.report
    if start.shape != (problem.neurons, inputs.size + 1):
        raise InputError("The starting weights do not fit this data.")
    if inputs.images and np.abs(start).max() > _LARGEST_IMAGE_WEIGHT:
        raise InputError(f"For images, starting weights go up to {_LARGEST_IMAGE_WEIGHT:,.0f}.")
    has_memory = report is not Report.LAST or settings.batched
    state = State(Shape(problem.neurons, inputs.width, inputs.dtype, has_memory))
    state.weights[:, : inputs.size + 1] = start
    if report is Report.BEST:
        state.memory[:] = state.weights
        for neuron in range(problem.neurons):
            rows = problem.rows_of(neuron)
            sides = sides_of(problem.scores(start[neuron : neuron + 1], rows)[:, 0], settings.tie)
            state.counts[neuron, FEWEST] = np.count_nonzero(
                sides != (problem.signs(neuron, rows) > 0)
            )
    return state


def current_weights(problem: Problem, state: State) -> Array:
    """(neurons, inputs + 1) float64: the weights that the rule is moving."""
    return state.weights[:, : problem.inputs.size + 1].astype(np.float64)


def reported_weights(problem: Problem, settings: Settings, state: State) -> Array:
    """(neurons, inputs + 1) float64: the rule's answer."""
    weights = current_weights(problem, state)
    memory = state.memory[:, : weights.shape[1]].astype(np.float64)
    match settings.rule.report:
        case Report.BEST:
            return memory
        case Report.MEAN:
            # An update at step t is missing from the first t − 1 terms of the sum over steps.
            return weights - memory / np.maximum(state.counts[:, SEEN, None], 1)
        case Report.LAST:
            return weights


class Learner:
    """Advances states of one run. It owns scratch memory, so one thread uses it at a time.

    curves: (recorded epochs, neurons, 2); the kernel writes mistakes and summed squared error.
    """

    def __init__(
        self,
        problem: Problem,
        settings: Settings,
        start: Array,
        rates: Rates,
        curves: Array,
        threads: int,
    ) -> None:
        from slp_gui.core.kernels.loop import ORDERS, trainer

        inputs, rule = problem.inputs, settings.rule
        self._problem, self._rates, self._curves = problem, rates, curves
        self._kernel = trainer(
            rule.error,
            rule.report,
            settings.batched,
            inputs.images,
            inputs.lanes,
            problem.fixed_width,
        )
        error_limit = np.inf
        if rule.error is ErrorTerm.LINEAR:
            reach = float(np.linalg.norm(start, axis=1).max()) * inputs.radius_squared**0.5
            error_limit = BLOW_UP * (1 + reach)
        self._constants = (
            ORDERS.index(settings.order),
            settings.seed,
            TIE_WINNER[settings.tie],
            settings.mistake_size,
            error_limit,
        )
        self._work = problem.step_cost
        # A pocket that is checked after every update passes over all rows, so it stays whole.
        n = len(problem.train)
        divisible = n > POCKET_EVERY_UPDATE_ROWS and n * self._work > WORTH_A_THREAD
        groups = max(1, min(threads, problem.neurons // 2, 8)) if divisible else 1
        edges = [problem.neurons * group // groups for group in range(groups + 1)]
        self._groups = list(pairwise(edges))
        self._scratch = [
            (inputs.scratch_row(), np.zeros(len(problem.train) + 1, np.uint32))
            for _ in self._groups
        ]

    @property
    def is_parallel(self) -> bool:
        return len(self._groups) > 1

    def advance(self, state: State, until: int, update: Update = NO_UPDATE) -> None:
        """Go on to step `until`, the run's ending or the step that makes `update`."""
        n = len(self._problem.train)
        everyone = (0, self._problem.neurons)
        watched, number = update
        while state.step < until and state.status == RUNNING:
            step = state.step
            stop = min([until, *(start for start, _ in self._rates if start > step)])
            if self.is_parallel and watched < 0:
                # An epoch's last step decides the ending, for which all neurons must be in step.
                stop = min(stop, (step // n + 1) * n)
                if (stop - step) * self._work > WORTH_A_THREAD:
                    self._in_parallel(state, stop - 1)
            self._call(state, state.clock, stop, everyone, 0, update)
            if watched >= 0 and state.counts[watched, UPDATES] >= number:
                return

    def _in_parallel(self, state: State, until: int) -> None:
        before = state.buffer.copy()
        clocks = [state.clock.copy() for _ in self._groups]
        with ThreadPoolExecutor(len(self._groups) - 1) as pool:
            others = [
                pool.submit(self._call, state, clocks[index], until, group, index, NO_UPDATE)
                for index, group in enumerate(self._groups)
                if index
            ]
            self._call(state, clocks[0], until, self._groups[0], 0, NO_UPDATE)
        for other in others:
            other.result()
        if any(clock[STATUS] != RUNNING for clock in clocks):
            state.buffer[:] = before  # A neuron blew up; one thread stops them all at that step.
        else:
            state.clock[[STEP, ROW]] = clocks[0][[STEP, ROW]]

    def _call(
        self,
        state: State,
        clock: Array,
        until: int,
        neurons: tuple[int, int],
        thread: int,
        update: Update,
    ) -> None:
        problem = self._problem
        fed, order = self._scratch[thread]
        self._kernel(
            problem.inputs.x,
            problem.inputs.scaling,
            fed,
            problem.train,
            state.weights,
            state.memory,
            state.counts,
            state.sums,
            clock,
            problem.coding.labels,
            problem.coding.signs,
            order,
            self._curves,
            self._constants,
            rate_after(self._rates, int(clock[STEP])),
            until,
            neurons,
            update,
        )


def rate_after(rates: Rates, step: int) -> float:
    """The learning rate of the step that follows `step`."""
    return next(rate for start, rate in reversed(rates) if start <= step)
