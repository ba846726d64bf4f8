"""MNIST's digits as points on the plane: how much ink each has, and how symmetric it is."""

from functools import cache

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.features import blocks
from slp_gui.core.image_inputs import deskew
from slp_gui.data.images.sets import mnist
from slp_gui.data.shapes import Points, Values

FEATURES = ("intensity", "symmetry")
_SHAPE = (28, 28)


@cache
def _all_points() -> Array:
    """Intensity is the mean pixel, and symmetry minus the mean difference from the mirror image.

    Images are first set upright, or a slanted 1 would be as lopsided as a 5.
    """
    digits = mnist()
    sums = np.empty((len(digits.y), 2))
    for rows in blocks(np.arange(len(digits.y)), len(digits.features)):
        sums[rows, 0] = digits.x[rows].sum(axis=1)
        # Deskewing puts the centre of mass on column 14, which is the middle of the last 27.
        images = deskew(digits.x[rows], _SHAPE).reshape(-1, *_SHAPE)[:, :, 1:].astype(np.int16)
        sums[rows, 1] = -np.abs(images - images[:, :, ::-1]).sum(axis=(1, 2))
    return sums / (255 * len(digits.features))


@cache
def _pool(chosen: tuple[str, ...], *, test: bool) -> Points:
    digits = mnist()
    labels = np.array([chosen.index(c) if c in chosen else -1 for c in digits.classes])[digits.y]
    is_test = np.arange(len(labels)) >= len(labels) - digits.test_count
    rows = (labels >= 0) & (is_test == test)
    return _all_points()[rows], labels[rows]


def training_points(values: Values, random: np.random.Generator) -> Points:
    x, labels = _pool(values["digits"], test=False)
    if values["count"] > len(labels):
        raise InputError(f"MNIST has {len(labels):,} training images of these digits.")
    rows = random.choice(len(labels), values["count"], replace=False)
    return x[rows], labels[rows]


def test_points(values: Values, _: np.random.Generator) -> Points:
    """All that there are."""
    return _pool(values["digits"], test=True)
