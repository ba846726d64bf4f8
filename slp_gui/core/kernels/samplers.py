"""The order of an epoch's samples. It follows from the seed and the epoch alone."""

import numpy as np
from numpy import uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import FILE, RANDOM, Tuning

GOLDEN_STEP = uint64(0x9E3779B97F4A7C15)


def mix(z: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return z ^ (z >> uint64(31))


def below(choices: int, stream: np.uint64) -> np.uint64:
    return (mix(stream) >> uint64(32)) * uint64(choices) >> uint64(32)


def draw_places(order: Array, n: int, tuning: Tuning, epoch: int) -> None:
    """Random numbers: below n to draw with replacement, or up to i for a shuffle's place i."""
    stream = mix(uint64(tuning.seed) << uint64(32) | uint64(epoch))
    for i in range(n):
        stream += GOLDEN_STEP
        order[i] = below(n if tuning.order == RANDOM else i + 1, stream)


def arrange(order: Array, rows: Array, tuning: Tuning, epoch: int) -> None:
    """Put the epoch's rows into `order`, unless its last entry says that they are there."""
    n = len(rows)
    held = 1 if tuning.order == FILE else epoch + 1
    if order[n] == held:
        return
    order[n] = held
    if tuning.order == FILE:
        for i in range(n):
            order[i] = rows[i]
        return
    draw_places(order, n, tuning, epoch)
    for i in range(n):
        drawn = order[i]
        if tuning.order == RANDOM:
            order[i] = rows[drawn]
        else:  # An inside-out shuffle.
            order[i] = order[drawn]
            order[drawn] = rows[i]
