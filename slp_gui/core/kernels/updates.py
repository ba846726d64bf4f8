"""Moving one neuron's weights: w += η·(e·x − λ·w), at once or at the end of a batch."""

from typing import Any

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import IN_BATCH, SEEN, Neurons, Samples, Tuning
from slp_gui.core.kernels.scoring import span_of
from slp_gui.core.kernels.variant import (
    AVERAGED,
    BATCH,
    FIXED_BIAS,
    IMAGES,
    LANES,
    PENALISED,
    WIDTH,
)
from slp_gui.core.kernels.vectors import add, shrink_and_add


def add_but_for_bias(
    target: Array, k: int, factor: float, source: Array, j: int, span: Any, tuning: Tuning
) -> None:
    bias = WIDTH - 1 if WIDTH else tuning.bias
    kept = target[k, bias]
    add(target, k, factor, source, j, span, LANES, WIDTH)
    target[k, bias] = kept


def add_inputs(
    target: Array, k: int, factor: float, source: Array, j: int, span: Any, tuning: Tuning
) -> None:
    if FIXED_BIAS:
        add_but_for_bias(target, k, factor, source, j, span, tuning)
    else:
        add(target, k, factor, source, j, span, LANES, WIDTH)


def move(
    neurons: Neurons, k: int, factor: float, source: Array, j: int, span: Any, tuning: Tuning
) -> None:
    """w += factor · source[j] − η·λ·w"""
    weights = neurons.weights
    if AVERAGED:
        # The change is missing from the weights of all the earlier steps.
        earlier = neurons.counts[k, SEEN] - 1
        add_inputs(neurons.lag, k, earlier * factor, source, j, span, tuning)
        if PENALISED:
            share = earlier * tuning.rate * tuning.penalty
            add_but_for_bias(neurons.lag, k, -share, weights, k, None, tuning)
    if PENALISED:
        shrink_and_add(weights, k, tuning.shrink, factor, source, j, LANES, WIDTH)
    else:
        add_inputs(weights, k, factor, source, j, span, tuning)


def learn(
    neurons: Neurons, k: int, error: float, samples: Samples, row: int, tuning: Tuning
) -> bool:
    """Take in the error on the row that was scored last. Returns whether that was an update."""
    inputs = samples.fed if IMAGES else samples.x
    j, span = 0 if IMAGES else row, span_of(samples, row)
    if BATCH:
        add(neurons.gradient, k, error, inputs, j, span, LANES, WIDTH)
        neurons.counts[k, IN_BATCH] += 1
        return False
    if error == 0.0 and not PENALISED:
        return False
    move(neurons, k, tuning.rate * error, inputs, j, span, tuning)
    return True


def finish_batch(neurons: Neurons, k: int, tuning: Tuning) -> bool:
    """Move by the batch's mean gradient. Returns whether the neuron had any samples."""
    size = neurons.counts[k, IN_BATCH]
    if size == 0:
        return False
    move(neurons, k, tuning.rate / size, neurons.gradient, k, None, tuning)
    for column in range(neurons.gradient.shape[1]):
        neurons.gradient[k, column] = 0.0
    neurons.counts[k, IN_BATCH] = 0
    return True


def penalty_blows_up(weights: Array, k: int, tuning: Tuning) -> bool:
    """Above η·λ = 2 the penalty itself overshoots, even in weights that no score shows."""
    if tuning.rate * tuning.penalty <= 2.0:
        return False
    size = 0.0
    for column in range(WIDTH - 1 if WIDTH else tuning.bias):
        size = max(size, abs(weights[k, column]))
    return size >= tuning.blow_up


def round_to_decimals(weights: Array, k: int, tuning: Tuning) -> None:
    """Take away what rounding has added to weights that are short decimals on paper."""
    scale = tuning.weight_scale
    for column in range(WIDTH if WIDTH else weights.shape[1]):
        weights[k, column] = np.rint(weights[k, column] * scale) / scale
