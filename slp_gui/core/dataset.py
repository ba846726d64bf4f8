"""Labelled samples, whatever their source."""

from dataclasses import dataclass
from typing import Any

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

    x: (rows, features), C order; finite float64, or uint8 pixels when `image_shape` is set.
    y: (rows,) int32 indices into `classes`.
    test_count: the last rows are the source's own test set.
    skipped: rows that the source held but that could not be used.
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

    @property
    def is_images(self) -> bool:
        return self.image_shape is not None

    @property
    def is_planar(self) -> bool:
        """Whether the samples are points that can be drawn and edited as they are."""
        return self.image_shape is None and len(self.features) == 2
