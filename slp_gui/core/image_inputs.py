"""From images to inputs: perhaps set upright or normalised, and then pixels or edge directions."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.settings import Settings
from slp_gui.core.threads import thread_count

GRID = 7
SIDES = (
    "left",
    "upper left",
    "upper",
    "upper right",
    "right",
    "lower right",
    "lower",
    "lower left",
)
"""Of a light stroke: the side whose edge each direction of the gradient belongs to."""
_AT_ONCE = 1_000
_DARK = 64
_FAINTEST_WEIGHT = 0.002


def deskew(images: Array, shape: tuple[int, int]) -> Array:
    """(rows, pixels) uint8 images, each set upright."""
    from slp_gui.core.kernels.images import deskewer

    upright = np.empty_like(images)
    deskewer()(images.reshape(-1, *shape), upright.reshape(-1, *shape))
    return upright


def normalise(images: Array, shape: tuple[int, int]) -> Array:
    """(rows, pixels) uint8 images, each with one centre, no slant and one size."""
    from slp_gui.core.kernels.edges import normaliser

    results, line = np.empty_like(images), np.zeros(shape[1] + 2, np.float32)
    normaliser()(images.reshape(-1, *shape), results.reshape(-1, *shape), line)
    return results


@cache
def _pooling(side: int) -> Array:
    """(GRID, side) Gaussian weights, rounded so that they are the same on every processor."""
    pitch = side / GRID
    distances = np.arange(side) + 0.5 - pitch * (np.arange(GRID)[:, None] + 0.5)
    weights = np.exp(-((distances * np.pi / pitch) ** 2) / 4).round(5)
    return np.where(weights < _FAINTEST_WEIGHT, 0, weights).astype(np.float32)


def edge_directions(images: Array, shape: tuple[int, int]) -> Array:
    """(rows, GRID × GRID × 8) uint8: by row and column of the grid, and then by direction."""
    from slp_gui.core.kernels.edges import Scratch, edge_measurer

    results = np.empty((len(images), GRID * GRID * len(SIDES)), np.uint8)
    weights = map(_pooling, shape)
    edge_measurer()(images.reshape(-1, *shape), results, *weights, Scratch.of(*shape, GRID))
    return results.reshape(-1, GRID, GRID, len(SIDES)).swapaxes(1, 2).reshape(results.shape)


def border_levels(images: Array) -> Array:
    """The median of the outermost pixels, for (rows, height, width) images."""
    sides = images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]
    return np.median(np.hstack(sides), axis=1)


@dataclass(frozen=True)
class ImageInputs:
    """dark_ground: whether the training images were light on dark, as new ones must then be."""

    shape: tuple[int, int]
    deskewed: bool = False
    normalised: bool = False
    edges: bool = False
    dark_ground: bool = False

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> "ImageInputs | None":
        if dataset.image_shape is None:
            return None
        some = dataset.x[:: 1 + len(dataset.y) // 100].reshape(-1, *dataset.image_shape)
        dark_ground = bool(np.mean(border_levels(some) < _DARK) >= 0.9)
        edges = settings.inputs == "edges"
        return cls(dataset.image_shape, settings.deskew, settings.normalise, edges, dark_ground)

    @property
    def layout(self) -> tuple[int, ...]:
        """The shape that one image's inputs have."""
        return (GRID, GRID, len(SIDES)) if self.edges else self.shape

    @property
    def size(self) -> int:
        return int(np.prod(self.layout))

    @cached_property
    def edge_names(self) -> tuple[str, ...]:
        cells = product(range(GRID), range(GRID), SIDES)
        return tuple(f"{side} edge {row},{column}" for row, column, side in cells)

    def prepared(self, images: Array) -> Array:
        """(rows, pixels): the images as the model sees them."""
        if self.deskewed:
            images = deskew(images, self.shape)
        return normalise(images, self.shape) if self.normalised else images

    def values(self, images: Array) -> Array:
        """(rows, size) uint8"""
        if not (self.deskewed or self.normalised or self.edges):
            return images
        values = np.empty((len(images), self.size), np.uint8)

        def fill(start: int) -> None:
            some = self.prepared(np.ascontiguousarray(images[start : start + _AT_ONCE]))
            values[start : start + _AT_ONCE] = (
                edge_directions(some, self.shape) if self.edges else some
            )

        fill(0)  # So that only one thread compiles.
        if len(images) > _AT_ONCE:
            with ThreadPoolExecutor(thread_count()) as pool:
                list(pool.map(fill, range(_AT_ONCE, len(images), _AT_ONCE)))
        return values
