"""What all image formats share: limits, and turning arrays into a data set."""

import math
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import MAX_CLASSES, MAX_FEATURES, Array, Dataset
from slp_gui.core.errors import InputError


def pixel_names(height: int, width: int) -> tuple[str, ...]:
    return tuple(f"pixel {row},{column}" for row in range(height) for column in range(width))


def image_dataset(name: str, images: Array, labels: Array, test_count: int) -> Dataset:
    """images: (count, height, width) uint8, the test images last."""
    count, height, width = images.shape
    if height * width > MAX_FEATURES:
        raise InputError(
            f"The images have {height * width:,} pixels; the limit is {MAX_FEATURES:,}."
        )
    values, y = np.unique(labels, return_inverse=True)
    if len(values) > MAX_CLASSES:
        raise InputError(f"{name} has {len(values):,} classes; the limit is {MAX_CLASSES}.")
    return Dataset(
        np.ascontiguousarray(images).reshape(count, -1),
        y.astype(np.int32),
        pixel_names(height, width),
        tuple(str(value) for value in values.tolist()),
        name,
        image_shape=(height, width),
        test_count=test_count,
    )


def transposed(dataset: Dataset) -> Dataset:
    assert dataset.image_shape
    height, width = dataset.image_shape
    flipped = np.ascontiguousarray(dataset.x.reshape(-1, height, width).transpose(0, 2, 1))
    return replace(
        dataset,
        x=flipped.reshape(len(flipped), -1),
        features=pixel_names(width, height),
        image_shape=(width, height),
    )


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


def as_bytes(name: str, parts: list[Array]) -> Array:
    """(count, height, width) uint8, of parts whose pixels run to 255 or to 1."""
    images = [_pixels(part, name) for part in parts]
    if images[0].dtype != np.uint8 or images[-1].dtype != np.uint8:
        factor = np.float32(255 if images[0].max() <= 1 else 1)
        images = [np.clip(np.rint(part * factor), 0, 255).astype(np.uint8) for part in images]
    return np.concatenate(images)
