"""Images in npz files."""

import math
from pathlib import Path

import numpy as np

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.arrays import Arrays, read_arrays
from slp_gui.data.files import reading, refuse_web_page
from slp_gui.data.images.assembly import as_bytes, image_dataset

_SHORTEST_SIDE = 8


def is_npz(path: Path) -> bool:
    if path.suffix.casefold() == ".npz":
        return True
    with reading(path) as stream:
        head = stream.read(300)
    return head.startswith(b"PK\x03\x04") and b".npy" in head


def read_npz(path: Path, watch: Watch) -> Arrays:
    with reading(path) as stream:
        refuse_web_page(path.name, stream.read(200))
        return read_arrays(path.name, stream, watch)


def holds_images(arrays: Arrays) -> bool:
    """Flat rows are images only if they are square, not tiny, and could be pixels."""
    samples = arrays.samples[0]
    if samples.ndim != 2 or samples.dtype.kind in "US":
        return samples.ndim > 2
    side = math.isqrt(samples.shape[1])
    is_square = side >= _SHORTEST_SIDE and side**2 == samples.shape[1]
    return is_square and bool(samples.min() >= 0 and samples.max() <= 255)


def npz_images(name: str, arrays: Arrays) -> Dataset:
    if not arrays.labels:
        raise InputError(f"{name} needs x_train and y_train; it has only one array.")
    pixels = as_bytes(name, arrays.samples)
    return image_dataset(name, pixels, np.concatenate(arrays.labels), arrays.test_count)
