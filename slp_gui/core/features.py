"""From samples to what a neuron is fed: its inputs, their scaling and the bias value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from slp_gui.core import products
from slp_gui.core.columns import Columns
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.image_inputs import ImageInputs
from slp_gui.core.kernels.layout import (
    NARROW,
    RowLayout,
    Samples,
    aligned_zeros,
    read_only,
    row_layout,
)
from slp_gui.core.settings import Settings

_BLOCK_VALUES = 1 << 18
_NO_SPANS = read_only(np.zeros((0, 2), np.uint16))


def blocks(rows: Array, width: int) -> Iterator[Array]:
    """`rows` in pieces whose values fit the processor's cache."""
    size = max(1, _BLOCK_VALUES // width)
    return (rows[start : start + size] for start in range(0, len(rows), size))


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """It is fitted on training rows, and keeps none of them. A sample goes through three forms:

    values: (rows, size), in the data's own units: gaps filled, categories as 0 and 1, with any
    extra inputs. For images they are bytes.
    encoded: as the kernels take it; see `Samples.x`.
    fed: (rows, size + 1) float64, (value − offset) / spread and then the bias value. A pixel's
    value is its byte / 255.
    """

    columns: Columns
    image_inputs: ImageInputs | None
    extras: tuple[str, ...]
    bias_value: float
    standardised: bool
    offset: Array
    spread: Array

    @classmethod
    def unscaled(cls, dataset: Dataset, settings: Settings, rows: Array) -> "FeatureMap":
        extras = products.chosen(settings) if dataset.is_planar else ()
        images = ImageInputs.of(dataset, settings)
        size = images.size if images else dataset.input_count + len(extras)
        return cls(
            Columns.fitted(dataset, rows),
            images,
            extras=extras,
            bias_value=settings.bias_value,
            standardised=False,
            offset=np.zeros(size),
            spread=np.ones(size),
        )

    def standardised_on(self, values: Array, rows: Array) -> "FeatureMap":
        """With the mean and deviation of these rows. A constant column becomes 0.

        A category keeps its 0 and 1: scaled, a rare value would become a huge input.
        """
        low, high, mean, deviation = column_statistics(values, rows)
        constant = (low == high) | (deviation == 0)
        unit = 255 if self.images else 1
        offset = np.where(constant, low, mean) / unit
        spread = np.where(constant, unit, deviation) / unit
        if self.columns.categories:
            offset[self.columns.is_indicator], spread[self.columns.is_indicator] = 0, 1
        return replace(self, standardised=True, offset=offset, spread=spread)

    @property
    def images(self) -> bool:
        return self.image_inputs is not None

    @property
    def size(self) -> int:
        """The number of inputs, without the bias."""
        return len(self.offset)

    @property
    def layout(self) -> RowLayout:
        return row_layout(self.size, self.images)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of the values."""
        if self.image_inputs and self.image_inputs.edges:
            return self.image_inputs.edge_names
        return (
            *self.columns.input_names,
            *(products.name(e, self.columns.names) for e in self.extras),
        )

    @cached_property
    def fed_names(self) -> tuple[str, ...]:
        """Of what is fed, which must not pass for the data's own numbers once it is scaled."""
        plain = self.columns.is_indicator if self.columns.categories else np.zeros(self.size, bool)
        scaled = zip(self.names, ~plain & self.standardised, strict=True)
        return (*(f"scaled {name}" if marked else name for name, marked in scaled), "bias")

    def values(self, samples: Array) -> Array:
        if self.image_inputs:
            return self.image_inputs.values(samples)
        inputs = self.columns.inputs(samples)
        return products.beside(inputs, self.extras) if self.extras else inputs

    def encode(self, values: Array) -> Array:
        if self.images:
            return values
        encoded = aligned_zeros((len(values), self.layout.width), np.float64)
        # numpy is slow along short rows, so narrow data goes a column at a time.
        for part in [slice(self.size)] if self.size >= NARROW else range(self.size):
            encoded[:, part] = self._scaled(values[:, part], part)
        encoded[:, self.size] = self.bias_value
        return encoded

    def _scaled(self, values: Array, columns: int | slice) -> Array:
        if not self.standardised:
            return values
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = values - self.offset[columns]
            scaled /= self.spread[columns]
        return scaled

    def fed(self, encoded: Array) -> Array:
        if not self.images:
            return encoded[:, : self.size + 1]
        fed = np.full((len(encoded), self.size + 1), self.bias_value, np.float64)
        fed[:, :-1] = (encoded / 255 - self.offset) / self.spread
        return fed

    def own_units(self, weights: Array) -> tuple[Array, Array]:
        """(slopes, intercepts) of (neurons, size + 1) weights: s = slopes · values + intercept."""
        largest = np.finfo(np.float64).max
        with np.errstate(over="ignore"):
            slopes = np.clip(weights[:, :-1] / self.spread, -largest, largest)
        shift = (weights[:, :-1] * (self.offset / self.spread)).sum(axis=1)
        return slopes, weights[:, -1] * self.bias_value - shift

    @cached_property
    def _pixel_scaling(self) -> Array:
        if not (self.images and self.standardised):
            return np.zeros((2, 0), self.layout.dtype)
        return self.layout.padded(np.array([255 * self.offset, 1 / (255 * self.spread)]))

    def for_kernel(self, encoded: Array, rows: Array) -> Samples:
        fed = aligned_zeros((1, self.layout.width), self.layout.dtype)
        fed[0, self.size] = self.bias_value
        scaling = read_only(self._pixel_scaling)
        return Samples(read_only(encoded), scaling, fed, read_only(rows), _NO_SPANS)

    def weighted_sums(self, weights: Array, encoded: Array, rows: Array) -> Array:
        """(rows, neurons): the very sums that training computes, for unpadded weights."""
        from slp_gui.core.kernels.scoring import scorer

        layout = self.layout
        sums: Array = np.empty((len(rows), len(weights)), layout.dtype)
        kernel = scorer(layout.images, layout.lanes, layout.fixed_width)
        kernel(self.for_kernel(encoded, rows), layout.padded(weights), sums)
        return sums


def column_statistics(values: Array, rows: Array) -> tuple[Array, Array, Array, Array]:
    """Each column's least and greatest value, mean and deviation over these rows."""
    size = values.shape[1]

    def turned() -> Iterator[Array]:
        return (values.take(piece, axis=0).T for piece in blocks(rows, size))

    # numpy reduces a few long rows far faster than many short ones.
    kept = list(map(np.ascontiguousarray, turned())) if size < NARROW else []

    def columns() -> Iterable[Array]:
        return kept or turned()

    ranges = np.array([(block.min(axis=1), block.max(axis=1)) for block in columns()], float)
    low, high = ranges[:, 0].min(axis=0), ranges[:, 1].max(axis=0)
    # Dividing by a power of two is exact, and keeps squares of 1e300 and 1e-300 in range.
    unit = np.ldexp(0.5, np.frexp(np.maximum(-low, high))[1])[:, None]
    with np.errstate(over="ignore", invalid="ignore"):
        mean = sum((block / unit).sum(axis=1) for block in columns()) / len(rows)
        centre = np.reshape(mean, (-1, 1))
        squares = sum(np.square(block / unit - centre).sum(axis=1) for block in columns())
        return low, high, mean * unit[:, 0], np.sqrt(squares / len(rows)) * unit[:, 0]
