"""Changes to single points. Each returns a new data set and leaves the old one as it was."""

from dataclasses import replace
from itertools import count

import numpy as np

from slp_gui.core.dataset import MAX_ROWS, Array, Dataset
from slp_gui.core.errors import InputError


def next_class_name(dataset: Dataset) -> str:
    names = map(str, count(len(dataset.classes)))
    return next(name for name in names if name not in dataset.classes)


def added(dataset: Dataset, points: Array, label: int) -> Dataset:
    """A `label` just past the last class starts a new one."""
    if label == len(dataset.classes):
        dataset = replace(dataset, classes=(*dataset.classes, next_class_name(dataset)))
    if len(dataset.y) + len(points) > MAX_ROWS:
        raise InputError(f"The limit is {MAX_ROWS:,} points.")
    labels = np.full(len(points), label, np.int32)
    return replace(dataset, x=np.vstack([dataset.x, points]), y=np.append(dataset.y, labels))


def moved(dataset: Dataset, row: int, position: Array) -> Dataset:
    x = dataset.x.copy()
    x[row] = position
    return replace(dataset, x=x)


def relabelled(dataset: Dataset, row: int, label: int) -> Dataset:
    y = dataset.y.copy()
    y[row] = label
    return replace(dataset, y=y)


def erased(dataset: Dataset, rows: Array) -> Dataset:
    return replace(dataset, x=np.delete(dataset.x, rows, axis=0), y=np.delete(dataset.y, rows))
