"""Seeded random numbers, in streams that never disturb each other."""

from enum import IntEnum

import numpy as np

from slp_gui.core.dataset import Array


class Purpose(IntEnum):
    DATA = 0
    WEIGHTS = 1
    HELD_OUT = 2


def generator(seed: int, purpose: Purpose) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64([seed, purpose.value]))


def stable_permutation(seed: int, purpose: Purpose, size: int) -> Array:
    """One that saved files can rely on: numpy keeps only its raw bits the same in every release."""
    return np.argsort(generator(seed, purpose).bit_generator.random_raw(size))


def normal(random: np.random.Generator, deviation: float, shape: tuple[int, ...]) -> Array:
    """The same bits on every processor: numpy's far tails use the system's logarithm."""
    values = random.standard_normal(shape)
    far = np.abs(values) > 3.65
    values[far] = values[far].round(9)
    return deviation * values
