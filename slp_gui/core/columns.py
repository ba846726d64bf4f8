"""From a table's columns to inputs: gaps are filled, and a category becomes a 0 or 1 per value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slp_gui.core.dataset import Array, Dataset

UNSEEN = -1
"""A category's value that the model has no input for. All of that column's inputs are then 0."""
_SAMPLED_VALUES = 20_000
_FEWEST_SAMPLED = 1_000


@dataclass(frozen=True, eq=False)
class Columns:
    """categories: as a data set's. fills: what stands in for a gap in each column."""

    names: tuple[str, ...]
    categories: tuple[tuple[str, ...], ...]
    fills: Array

    @classmethod
    def fitted(cls, dataset: Dataset, rows: Array) -> "Columns":
        """The fill is the median of these rows, or their commonest value.

        Many rows are only sampled for a column without gaps, whose fill serves later rows alone.
        """
        if dataset.is_images:
            return cls(dataset.features, (), np.zeros(0))
        most = max(_FEWEST_SAMPLED, _SAMPLED_VALUES // len(dataset.features))
        sample = np.sort(dataset.x.take(rows[:: 1 + len(rows) // (most + 1)], axis=0), axis=0)
        fills = sample[(len(sample) - 1) // 2] / 2 + sample[len(sample) // 2] / 2
        for index, name in enumerate(dataset.features if dataset.lines is not None else ()):
            is_category = bool(dataset.categories and dataset.categories[index])
            if is_category or name in dataset.gap_counts:
                fills[index] = _usual(dataset.x[rows, index], is_category)
        return cls(dataset.features, dataset.categories, fills)

    def values_of(self, index: int) -> tuple[str, ...]:
        return self.categories[index] if self.categories else ()

    @cached_property
    def owners(self) -> Array:
        """The column of each input."""
        sizes = [len(names) or 1 for names in self.categories] or 1
        return np.repeat(np.arange(len(self.names)), sizes)

    @cached_property
    def is_indicator(self) -> Array:
        """Whether each input is a category's 0 or 1."""
        return np.array([bool(self.values_of(index)) for index in self.owners.tolist()])

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        names: list[str] = []
        for index, name in enumerate(self.names):
            names += [f"{name}={value}" for value in self.values_of(index)] or [name]
        return tuple(names)

    def inputs(self, samples: Array) -> Array:
        if np.isnan(samples.min(initial=0)):
            samples = np.where(np.isnan(samples), self.fills, samples)
        if not self.categories:
            return samples
        inputs = samples.take(self.owners, axis=1)
        value_numbers = np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)
        return np.where(self.is_indicator, inputs == value_numbers, inputs)


def _usual(values: Array, is_category: bool) -> float:
    given = values[~np.isnan(values)]
    if not len(given):
        return 0.0
    return float(
        np.bincount(given.astype(int)).argmax() if is_category else 2 * np.median(given / 2)
    )
