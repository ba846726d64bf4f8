"""A run's first weights and its first state."""

import numpy as np

from slp_gui.core.chance import Purpose, generator, normal
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.kernels.layout import FEWEST
from slp_gui.core.learning.state import Shape, State
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.rules import Report
from slp_gui.core.settings import Settings

_LARGEST_IMAGE_WEIGHT = 1e6


def starting_weights(problem: Problem, settings: Settings) -> Array:
    """(neurons, inputs + 1) float64, the bias weight last."""
    shape = (problem.neurons, problem.features.size + 1)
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
    return random.random(shape) if settings.init == "uniform" else normal(random, 0.001, shape)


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
