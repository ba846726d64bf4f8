"""A run's first weights and its first state."""

import numpy as np

from slp_gui.core.chance import Purpose, generator, normal
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.kernels.layout import FEWEST
from slp_gui.core.learning.least_squares import MAX_INPUTS, Aim, least_squares_fits
from slp_gui.core.learning.state import Shape, State
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.rules import Report
from slp_gui.core.settings import LARGEST_INPUT, Settings

_LARGEST_IMAGE_WEIGHT = 1e6


def starting_weights(problem: Problem, settings: Settings, watch: Watch = unwatched) -> Array:
    """(neurons, inputs + 1) float64, the bias weight last."""
    shape = (problem.neurons, problem.features.size + 1)
    if settings.start:
        return _typed(settings, *shape)
    if settings.init == "zeros":
        return np.zeros(shape)
    if settings.init == "least-squares":
        return _least_squares(problem, Aim.of(settings), watch)
    random = generator(settings.seed, Purpose.WEIGHTS)
    return random.random(shape) if settings.init == "uniform" else normal(random, 0.001, shape)


def _typed(settings: Settings, neurons: int, size: int) -> Array:
    """One row for all, or a row for each. With bias value 0, bias weights may be left out."""
    typed = np.array(settings.start, float)
    lengths = (size, size - 1) if settings.bias_value == 0 else (size,)
    for length in lengths:
        if len(typed) in (length, neurons * length):
            weights = np.zeros((neurons, size))
            weights[:, :length] = typed.reshape(-1, length)
            return weights
    wanted = f"This neuron has {size} weights, the bias weight last"
    if neurons > 1:
        wanted = (
            f"Give {size} weights, the bias weight last, or that many for each of {neurons} neurons"
        )
    raise InputError(f"{wanted}; {len(typed)} were given.")


def _least_squares(problem: Problem, aim: Aim, watch: Watch) -> Array:
    if problem.features.size > MAX_INPUTS:
        raise InputError(f"A least-squares start takes up to {MAX_INPUTS:,} inputs.")
    everyone = list(range(problem.neurons))
    groups = [[neuron] for neuron in everyone] if problem.coding.pairwise else [everyone]
    weights = np.zeros((problem.neurons, problem.features.size + 1))
    for group in groups:
        if len(problem.rows_of(group[0])):
            weights[group] = [fit.optimum for fit in least_squares_fits(problem, group, aim, watch)]
    if np.abs(weights).max() > LARGEST_INPUT:
        raise InputError("The least-squares weights are too large to start from. Standardise.")
    return _as_on_paper(weights, problem.radius_squared**0.5)


def _as_on_paper(weights: Array, radius: float) -> Array:
    """An optimum of short decimals, such as AND's (1, 1, −1.5), without what rounding has added."""
    decimals = weights.round(6) + 0.0
    return decimals if np.abs(decimals - weights).max() * radius < 1e-12 else weights


def check_start(problem: Problem, start: Array) -> None:
    if start.shape != (problem.neurons, problem.features.size + 1):
        raise InputError("The starting weights do not fit this data.")
    if problem.features.images and np.abs(start).max() > _LARGEST_IMAGE_WEIGHT:
        raise InputError(f"For images, starting weights go up to {_LARGEST_IMAGE_WEIGHT:,.0f}.")


def first_state(problem: Problem, settings: Settings, start: Model) -> State:
    layout = problem.features.layout
    state = State(Shape(problem.neurons, layout, settings.rule.report, settings.batched))
    state.neurons.weights[:] = layout.padded(start.weights)
    if settings.rule.report is Report.BEST:
        state.neurons.pocket[:] = state.neurons.weights
        _count_first_mistakes(problem, start, state)
    return state


def _count_first_mistakes(problem: Problem, start: Model, state: State) -> None:
    if problem.coding.joint:
        predicted = start.predict_encoded(problem.encoded, problem.train)
        state.counts[0, FEWEST] = np.count_nonzero(predicted != problem.labels[problem.train])
        return
    for neuron in range(problem.neurons):
        rows = problem.rows_of(neuron)
        sides = start.neuron(neuron).predict_encoded(problem.encoded, rows)
        state.counts[neuron, FEWEST] = np.count_nonzero(sides != (problem.signs(neuron, rows) > 0))
