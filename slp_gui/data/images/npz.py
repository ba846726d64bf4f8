"""Images in npz files."""

import math
from pathlib import Path

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.arrays import Arrays, read_arrays
from slp_gui.data.files import reading, refuse_web_page
from slp_gui.data.images.assembly import image_dataset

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


def _pixels(images: Array, entry: str) -> Array:
    """(count, height, width) numbers; colour becomes grey."""
    if images.dtype.kind in "US":
        raise InputError(f"{entry} holds text, not pixels.")
    if images.ndim == 2 and (side := math.isqrt(images.shape[1])) ** 2 == images.shape[1]:
        images = images.reshape(-1, side, side)
    elif images.ndim == 4 and (images.shape[3] in (1, 3) or images.shape[1] in (1, 3)):
        axis = 3 if images.shape[3] in (1, 3) else 1
        images = images.squeeze(axis) if images.shape[axis] == 1 else images.mean(axis, np.float32)
    if images.ndim != 3:
        raise InputError(f"{entry} has the shape {images.shape}, which is no stack of images.")
    if not images.min() >= 0 or not images.max() <= 255:
        raise InputError(f"The pixels of {entry} must lie from 0 to 255, or from 0 to 1.")
    return images


def npz_pixels(name: str, arrays: Arrays) -> Array:
    """(count, height, width) uint8"""
    images = [_pixels(part, name) for part in arrays.samples]
    if images[0].dtype != np.uint8 or images[-1].dtype != np.uint8:
        factor = np.float32(255 if images[0].max() <= 1 else 1)
        images = [np.clip(np.rint(part * factor), 0, 255).astype(np.uint8) for part in images]
    return np.concatenate(images)


def npz_images(name: str, arrays: Arrays) -> Dataset:
    if not arrays.labels:
        raise InputError(f"{name} needs x_train and y_train; it has only one array.")
    pixels = npz_pixels(name, arrays)
    return image_dataset(name, pixels, np.concatenate(arrays.labels), arrays.test_count)
