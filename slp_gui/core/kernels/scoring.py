"""Scores. Training and prediction share these functions, and so get the very same sums."""

from functools import cache
from typing import Any

import numpy as np
from numba import types
from numpy import uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.compiler import Kernel, array, compiled
from slp_gui.core.kernels.layout import Samples, Task
from slp_gui.core.kernels.variant import IMAGES, LANES, WIDTH
from slp_gui.core.kernels.vectors import dot, feed, prefetch, two_dots

AHEAD, IMAGES_AHEAD = 8, 4
"""How many rows ahead memory is asked for. A step on an image is long, so fewer do there."""


def span_of(samples: Samples, row: int) -> Any:
    """The columns that are worth working on; see `vectors.py`."""
    if not IMAGES:
        return None
    if len(samples.spans) == 0:
        return 0, samples.fed.shape[1] - LANES
    return np.int64(samples.spans[row, 0]), np.int64(samples.spans[row, 1])


def first_score(samples: Samples, row: int, weights: Array, k: int) -> float:
    """Begin on a row: an image is converted, in the same pass that gives neuron k's score."""
    if IMAGES:
        span = span_of(samples, row)
        return feed(samples.x, row, samples.scaling, samples.fed, weights, k, span, LANES)
    return dot(weights, k, samples.x, row, None, LANES, WIDTH)


def next_score(samples: Samples, row: int, weights: Array, k: int) -> float:
    """Another neuron's score for the row that was begun last."""
    if IMAGES:
        return dot(weights, k, samples.fed, 0, span_of(samples, row), LANES, WIDTH)
    return dot(weights, k, samples.x, row, None, LANES, WIDTH)


def score_in_turn(
    leading: float, samples: Samples, row: int, weights: Array, k: int, task: Task
) -> float:
    """Converting an image gave the `leading` score already."""
    if IMAGES and k == uint64(task.first):
        return leading
    return next_score(samples, row, weights, k)


def write_scores(
    scores: Array, samples: Samples, row: int, weights: Array, first: int, last: int
) -> None:
    """Those of the neurons from `first` to `last`."""
    k, count, one = uint64(first), uint64(last), uint64(1)
    if LANES == 1:
        for neuron in range(k, count):
            scores[neuron] = next_score(samples, row, weights, neuron)
        return
    if IMAGES:
        scores[k] = first_score(samples, row, weights, first)
        k += one
    inputs = samples.fed if IMAGES else samples.x
    j, span = 0 if IMAGES else row, span_of(samples, row)
    while k + one < count:
        scores[k], scores[k + one] = two_dots(weights, k, inputs, j, span, LANES)
        k += one + one
    if k < count:
        scores[k] = dot(weights, k, inputs, j, span, LANES, WIDTH)


def score(samples: Samples, weights: Array, scores: Array) -> None:
    rows = samples.rows
    for position in range(len(rows)):
        if IMAGES:
            prefetch(samples.x, rows[min(position + AHEAD, len(rows) - 1)])
        write_scores(scores[position], samples, rows[position], weights, 0, len(weights))


def real_type(images: bool) -> type:
    return np.float32 if images else np.float64


def samples_type(images: bool) -> Any:
    real = real_type(images)
    x = array(np.uint8 if images else real, 2)
    fed, spans = array(real, 2, writable=True), array(np.uint16, 2)
    members = (x, array(real, 2), fed, array(np.uint32), spans)
    return types.NamedTuple(members, Samples)


@cache
def scorer(images: bool, lanes: int, width: int) -> Kernel:
    """A kernel that fills scores[position, neuron]."""
    matrix = array(real_type(images), 2, writable=True)
    variant = ("IMAGES", images), ("LANES", lanes), ("WIDTH", width)
    return compiled(score, variant, samples_type(images), matrix, matrix)
