"""A true flat picture of samples with any number of features."""

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.problem import Problem

_SAMPLE_VALUES = 100_000
_JITTER = 0.3
_IRRATIONAL = (0.754877666, 0.569840291)


def _main_direction(problem: Problem, across: Array) -> Array:
    """The direction in which the inputs vary most, among those at right angles to `across`."""
    size = problem.features.size
    sample = problem.fed(problem.train[:: 1 + len(problem.train) * size // _SAMPLE_VALUES])
    centred = sample[:, :-1] - sample[:, :-1].mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    normal = across / (np.abs(across).max() or 1.0)
    normal /= np.linalg.norm(normal) or 1.0
    # Power iteration from a fixed start, so that the picture does not flip between moments.
    direction = np.cos(np.arange(size))
    for _ in range(12):
        direction -= (direction @ normal) * normal
        direction = (centred @ direction) @ centred
        direction -= (direction @ normal) * normal
        direction /= np.linalg.norm(direction) or 1.0
    return direction


def _along(problem: Problem, *directions: Array) -> Array:
    weights = np.array([np.append(direction, 0) for direction in directions])
    return problem.features.weighted_sums(weights, problem.encoded, problem.rows)


def beside_scores(problem: Problem, weights: Array, scores: Array) -> Array:
    """(rows, 2): each sample's place along the main direction across the weights, and its score.

    The boundary is then exactly the line where the score is 0. A single feature stands as it is.
    """
    if problem.features.size == 1:
        return np.column_stack([problem.values[problem.rows, 0], scores])
    return np.column_stack([_along(problem, _main_direction(problem, weights[:-1])), scores])


def overview(problem: Problem) -> Array:
    """(rows, 2): each sample's place along the two main directions, for a model of many neurons.

    A single feature stands as it is, beside the number of its class.
    """
    if problem.features.size == 1:
        return np.column_stack([problem.values[problem.rows, 0], problem.truth + 1.0])
    first = _main_direction(problem, np.zeros(problem.features.size))
    return _along(problem, first, _main_direction(problem, first))


def two_inputs(problem: Problem, pair: tuple[int, int]) -> Array:
    """(rows, 2): two inputs as they are, but for a jitter that spreads a category's 0 and 1."""
    positions = np.column_stack([problem.values[problem.rows, index] for index in pair])
    for axis, index in enumerate(pair):
        if problem.features.columns.is_indicator[index]:
            positions[:, axis] += _JITTER * (problem.rows * _IRRATIONAL[axis] % 1 - 0.5)
    return positions
