"""The user's own drawings among a set's training images."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.data.images.handwriting import Stroke, normalised

_SLANTS, _WIDTHS, _PENS = (0, -0.15, 0.15), (1, 0.85, 1.15), (1, 0.8, 1.25)
VARIATIONS = len(_SLANTS) * len(_WIDTHS) * len(_PENS)
"""One image would count for nothing among 60,000."""
_MOST_DRAWINGS = 500


def variations(strokes: Sequence[Stroke], shape: tuple[int, int]) -> Array:
    """(VARIATIONS, pixels): the drawing itself, and then a little slanted, stretched or thicker."""
    images = []
    for slant, width, pen in product(_SLANTS, _WIDTHS, _PENS):
        varied = [[(width * x + slant * y, y) for x, y in stroke] for stroke in strokes]
        images.append(normalised(varied, shape, pen).ravel())
    return np.array(images)


def drawn_rows(dataset: Dataset) -> slice:
    end = len(dataset.y) - dataset.test_count
    return slice(end - dataset.drawn, end)


def with_drawings(dataset: Dataset, images: Array, labels: Array) -> Dataset:
    if dataset.drawn + len(labels) > _MOST_DRAWINGS * VARIATIONS:
        raise InputError(f"Up to {_MOST_DRAWINGS} drawings can be kept.")
    end = drawn_rows(dataset).stop
    x, y = (
        np.concatenate([own[:end], new.astype(own.dtype), own[end:]])
        for own, new in ((dataset.x, images), (dataset.y, labels))
    )
    return replace(dataset, x=x, y=y, drawn=dataset.drawn + len(labels))
