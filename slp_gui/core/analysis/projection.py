"""A true flat picture of samples with any number of features."""

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.problem import Problem

_SAMPLE_VALUES = 100_000


def project(problem: Problem, weights: Array, scores: Array) -> Array:
    """(rows, 2): each sample's place along the main direction across the weights, and its score.

    The boundary is then exactly the line where the score is 0. A single feature stands as it is.
    """
    inputs = problem.inputs
    if inputs.size == 1:
        return np.column_stack([problem.dataset.x[problem.rows, 0], scores])
    sample = inputs.fed(problem.train[:: 1 + len(problem.train) * inputs.size // _SAMPLE_VALUES])
    centred = sample[:, :-1] - sample[:, :-1].mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    normal = weights[:-1] / (np.abs(weights[:-1]).max() or 1.0)
    normal /= np.linalg.norm(normal) or 1.0
    # Power iteration from a fixed start, so that the picture does not flip between moments.
    direction = np.cos(np.arange(inputs.size))
    for _ in range(12):
        direction -= (direction @ normal) * normal
        direction = (centred @ direction) @ centred
        direction -= (direction @ normal) * normal
        direction /= np.linalg.norm(direction) or 1.0
    across = problem.scores(np.append(direction, 0)[None], problem.rows)[:, 0]
    return np.column_stack([across, scores])
