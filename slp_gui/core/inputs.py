"""What the neuron is fed: extra inputs, deskewing, scaling and the bias value."""

from collections.abc import Iterator
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.learning.state import aligned_zeros
from slp_gui.core.numbers import short
from slp_gui.core.settings import EXTRA_INPUTS, LARGEST_INPUT, Settings

_BLOCK_VALUES = 1 << 18
_NARROW = 10
"""Rows of up to this many values are summed one by one; wider rows are padded into vectors."""

_deskewed: WeakKeyDictionary[Dataset, Array] = WeakKeyDictionary()


def deskew(images: Array, shape: tuple[int, int]) -> Array:
    """(rows, pixels) uint8 images, each set upright."""
    from slp_gui.core.kernels.images import deskewer

    upright = np.empty_like(images)
    deskewer()(images.reshape(-1, *shape), upright.reshape(-1, *shape))
    return upright


def extra_input_name(extra: str, features: tuple[str, ...]) -> str:
    first, second = (features[column] for column in EXTRA_INPUTS[extra])
    return f"{first}²" if first == second else f"{first}·{second}"


def blocks(rows: Array, width: int) -> Iterator[Array]:
    """`rows` in pieces whose values fit the processor's cache."""
    size = max(1, _BLOCK_VALUES // width)
    return (rows[start : start + size] for start in range(0, len(rows), size))


class Inputs:
    """A data set as the kernels take it. Scaling is fitted on the training rows alone.

    Input j is (value − offset[j]) / spread[j], a pixel's value being its byte / 255.
    `size` counts the inputs without the bias; `width` counts the bias and padding too.
    x: tables hold their finished inputs, (rows, width); images stay bytes, (rows, size), and
    the kernels convert one at a time with `scaling`.
    """

    def __init__(self, dataset: Dataset, settings: Settings, train: Array) -> None:
        self.dataset = dataset
        self.bias_value = settings.bias_value
        self.images = dataset.image_shape is not None
        self.extras = settings.extra_inputs
        self.deskewed = settings.deskew
        if self.extras and not dataset.is_planar:
            raise InputError("Extra inputs need data with exactly two features.")
        if self.deskewed and not self.images:
            raise InputError("Only images can be deskewed.")
        self.names = dataset.features + tuple(
            extra_input_name(extra, dataset.features) for extra in self.extras
        )
        self.size = len(self.names)
        self.dtype = np.float32 if self.images else np.float64
        self.lanes = 32 if self.images else 16 if self.size >= _NARROW else 1
        self.width = -(-(self.size + 1) // self.lanes) * self.lanes
        self._train = train

        if not self.deskewed:
            self.values = self.expand(dataset.x)
        elif (known := _deskewed.get(dataset)) is not None:
            self.values = known
        else:
            self.values = _deskewed[dataset] = self.expand(dataset.x)
        self.offset, self.spread = np.zeros(self.size), np.ones(self.size)
        if settings.scale == "standard":
            self._standardise()
        self.x = self.for_kernel(self.values)
        self.scaling = np.zeros((2, 0), self.dtype)
        if self.images and settings.scale == "standard":
            self.scaling = aligned_zeros((2, self.width), self.dtype)
            self.scaling[:, : self.size] = 255 * self.offset, 1 / (255 * self.spread)
        elif not self.images:
            self._refuse_overflow(settings)

    def expand(self, samples: Array) -> Array:
        """Samples in the data's own units, with their extra inputs or deskewed."""
        if self.deskewed and self.dataset.image_shape:
            return deskew(samples, self.dataset.image_shape)
        if not self.extras:
            return samples
        pairs = [EXTRA_INPUTS[extra] for extra in self.extras]
        with np.errstate(over="ignore"):
            products = [samples[:, i] * samples[:, j] for i, j in pairs]
        return np.column_stack([samples, *products])

    def for_kernel(self, values: Array) -> Array:
        """Expanded samples in the form of `x`."""
        if self.images:
            return values
        fed = aligned_zeros((len(values), self.width), np.float64)
        # numpy is slow along short rows, so narrow data goes a column at a time.
        parts: list[int | slice] = [slice(self.size)] if self.lanes > 1 else [*range(self.size)]
        with np.errstate(over="ignore", invalid="ignore"):
            for part in parts:
                np.subtract(values[:, part], self.offset[part], out=fed[:, part])
                fed[:, part] /= self.spread[part]
        fed[:, self.size] = self.bias_value
        return fed

    def scratch_row(self) -> Array:
        """Where a kernel converts an image. Each thread needs its own."""
        row = aligned_zeros((1, self.width), self.dtype)
        row[0, self.size] = self.bias_value
        return row

    def fed(self, rows: Array) -> Array:
        """(rows, size + 1) float64: what these rows feed the neuron, the bias value last."""
        return self.fed_from(self.x.take(rows, axis=0))

    def fed_from(self, x: Array) -> Array:
        if not self.images:
            return x[:, : self.size + 1]
        fed = np.full((len(x), self.size + 1), self.bias_value, np.float64)
        fed[:, :-1] = (x / 255 - self.offset) / self.spread
        return fed

    def own_units(self, weights: Array) -> tuple[Array, Array]:
        """(slopes, intercepts) of (neurons, size + 1) weights: s = slopes · values + intercept."""
        largest = np.finfo(np.float64).max
        with np.errstate(over="ignore"):
            slopes = np.clip(weights[:, :-1] / self.spread, -largest, largest)
        shift = (weights[:, :-1] * (self.offset / self.spread)).sum(axis=1)
        return slopes, weights[:, -1] * self.bias_value - shift

    @cached_property
    def radius_squared(self) -> float:
        """The largest ‖x‖² of a training row, bias included."""
        largest = 0.0
        plain_pixels = self.images and not self.scaling.size
        for rows in blocks(self._train, self.width):
            block = self.x.take(rows, axis=0)
            block = block.astype(np.float32) if plain_pixels else self.fed_from(block)
            largest = max(largest, float(np.einsum("ij,ij->i", block, block).max()))
        return largest / 255**2 + self.bias_value**2 if plain_pixels else largest

    def _standardise(self) -> None:
        def columns() -> Iterator[Array]:
            for rows in blocks(self._train, self.size):
                block = self.values.take(rows, axis=0)
                # numpy reduces a few long rows far faster than many short ones.
                yield np.ascontiguousarray(block.T) if self.size < _NARROW else block.T

        ranges = np.array([(block.min(axis=1), block.max(axis=1)) for block in columns()], float)
        low, high = ranges[:, 0].min(axis=0), ranges[:, 1].max(axis=0)
        # Dividing by a power of two is exact, and keeps squares of 1e300 and 1e-300 in range.
        unit = np.ldexp(0.5, np.frexp(np.maximum(-low, high))[1])[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            mean = sum((block / unit).sum(axis=1) for block in columns()) / len(self._train)
            centre = np.reshape(mean, (-1, 1))
            squares = sum(np.square(block / unit - centre).sum(axis=1) for block in columns())
            deviation = np.sqrt(squares / len(self._train)) * unit[:, 0]
        constant = (low == high) | (deviation == 0)
        pixel = 255 if self.images else 1
        self.offset = np.where(constant, low, mean * unit[:, 0]) / pixel
        self.spread = np.where(constant, pixel, deviation) / pixel

    def _refuse_overflow(self, settings: Settings) -> None:
        if -self.x.min() <= LARGEST_INPUT >= self.x.max():
            return
        if self.extras and not np.isfinite(self.values).all():
            raise InputError("These values overflow when multiplied. Turn the extra inputs off.")
        advice = "Rescale the data." if settings.scale == "standard" else "Standardise them."
        raise InputError(f"Inputs beyond {short(LARGEST_INPUT)} would overflow. {advice}")
