"""What all image formats share: limits, and turning arrays into a data set."""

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
