"""How much each input matters to a model."""

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.features import column_statistics
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem

_SAMPLED_VALUES = 100_000


def deviations(problem: Problem) -> Array:
    """Of each fed input, on the training rows or an even sample of very many."""
    size = problem.features.size
    rows = problem.train[:: 1 + len(problem.train) // max(1_000, _SAMPLED_VALUES // size)]
    return column_statistics(problem.encoded, rows)[3][:size]


def influences(model: Model, input_deviations: Array) -> Array:
    """(neurons, inputs): how far one deviation of an input moves a score. Units then do not matter.

    What joint classes' weights have in common speaks for none of them, and is taken away.
    """
    weights = model.weights[:, :-1]
    if model.coding.joint:
        weights = weights - weights.mean(axis=0)
    with np.errstate(over="ignore"):
        return np.nan_to_num(weights * input_deviations)
