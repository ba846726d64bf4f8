"""Labelled samples, whatever their source."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MAX_ROWS = 5_000_000
MAX_FEATURES = 16_384
MAX_CLASSES = 200
MAX_TABLE_VALUES = 50_000_000
MAX_IMAGE_VALUES = 1_000_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples that are never changed in place, so threads share them and identity means equality.

    x: (rows, features), C order; float64 with NaN for a gap, or the uint8 pixels of images.
    y: (rows,) int32 indices into `classes`.
    skipped: rows that the source held but that could not be used.
    test_count: the last rows are the source's own test set.
    drawn: the rows just before those are the user's drawings, and are never held out.
    categories: none at all, or for each feature the names that its values are indices of; none for
    a feature of numbers.
    lines: each row's line in its file, for as long as the rows are a file's own.
    """

    x: Array
    y: Array
    features: tuple[str, ...]
    classes: tuple[str, ...]
    name: str
    label: str = "label"
    image_shape: tuple[int, int] | None = None
    test_count: int = 0
    skipped: int = 0
    drawn: int = 0
    categories: tuple[tuple[str, ...], ...] = ()
    lines: Array | None = None

    @property
    def is_images(self) -> bool:
        return self.image_shape is not None

    @property
    def is_planar(self) -> bool:
        """Whether the samples are points that can be drawn and edited as they are."""
        return len(self.features) == 2 and not (
            self.is_images or self.categories or self.gap_counts
        )

    @property
    def input_count(self) -> int:
        """A category has an input for each of its values."""
        return sum(len(names) or 1 for names in self.categories) or len(self.features)

    @cached_property
    def gap_counts(self) -> dict[str, int]:
        """Of the features that have any. Only a table's can."""
        if self.lines is None or self.is_images or not np.isnan(self.x.min(initial=0)):
            return {}
        counts = np.count_nonzero(np.isnan(self.x), axis=0).tolist()
        return {name: gaps for name, gaps in zip(self.features, counts, strict=True) if gaps}

    def place_of(self, row: int) -> str:
        """As the user counts."""
        line = "" if self.lines is None else f" (line {self.lines[row]:,})"
        return f"{row + 1:,}{line}"

    def text(self, row: int, feature: int, spell: Callable[[float], str]) -> str:
        """Empty for a gap."""
        value = float(self.x[row, feature])
        if math.isnan(value):
            return ""
        names = self.categories[feature] if self.categories else ()
        return names[int(value)] if names else spell(value)
