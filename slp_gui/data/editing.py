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
    """A `label` just past the last class starts a new one. New points are training points."""
    if label == len(dataset.classes):
        dataset = replace(dataset, classes=(*dataset.classes, next_class_name(dataset)))
    if len(dataset.y) + len(points) > MAX_ROWS:
        raise InputError(f"The limit is {MAX_ROWS:,} points.")
    end = len(dataset.y) - dataset.test_count
    x = np.insert(dataset.x, end, points, axis=0)
    y = np.insert(dataset.y, end, [label] * len(points))
    return replace(dataset, x=x, y=y, lines=None)


def moved(dataset: Dataset, row: int, position: Array) -> Dataset:
    x = dataset.x.copy()
    x[row] = position
    return replace(dataset, x=x)


def relabelled(dataset: Dataset, row: int, label: int) -> Dataset:
    y = dataset.y.copy()
    y[row] = label
    return replace(dataset, y=y)


def erased(dataset: Dataset, rows: Array) -> Dataset:
    x, y = np.delete(dataset.x, rows, axis=0), np.delete(dataset.y, rows)
    tests = dataset.test_count - np.count_nonzero(rows >= len(dataset.y) - dataset.test_count)
    return replace(dataset, x=x, y=y, test_count=int(tests), lines=None)
