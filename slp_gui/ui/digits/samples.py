"""A few training images of each class."""

from weakref import WeakKeyDictionary

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.image_inputs import ImageInputs
from slp_gui.core.problem import Problem
from slp_gui.data.images.drawings import VARIATIONS, drawn_rows

_LOOKED_AT = 5_000
_IN_A_GHOST = 20
_portraits: WeakKeyDictionary[Problem, list[tuple[Array, Array | None]]] = WeakKeyDictionary()


def samples_of(problem: Problem, label: int, count: int) -> Array:
    """(up to count, height, width): the user's latest drawing, if any, and then the first ones."""
    dataset, drawn = problem.dataset, drawn_rows(problem.dataset)
    rows = problem.train[:_LOOKED_AT]
    if np.count_nonzero(problem.labels[rows] == label) < count:
        rows = problem.train
    drawings = np.arange(drawn.start, drawn.stop, VARIATIONS)
    own = drawings[problem.labels[drawings] == label][-1:]
    chosen = np.concatenate([own, rows[problem.labels[rows] == label][:count]])[:count]
    return dataset.x[chosen].reshape(len(chosen), *dataset.image_shape or ())


def portraits(problem: Problem) -> list[tuple[Array, Array | None]]:
    """Each class's samples and their ghost. Every frame asks, so they are kept with the problem."""
    if problem not in _portraits:
        labels = range(len(problem.coding.classes))
        samples = [samples_of(problem, label, _IN_A_GHOST) for label in labels]
        inputs = problem.features.image_inputs
        _portraits[problem] = [(each, ghost_of(inputs, each)) for each in samples]
    return _portraits[problem]


def mosaic(images: Array, side: int) -> Array:
    """Up to side × side images as one."""
    height, width = images.shape[1:]
    cells = np.zeros((side * side, height, width), np.uint8)
    cells[: len(images)] = images
    return cells.reshape(side, side, height, width).swapaxes(1, 2).reshape(side * height, -1)


def ghost_of(inputs: ImageInputs | None, images: Array) -> Array | None:
    """The mean of these images as the model sees them; None where its inputs show that already."""
    if inputs is None or not inputs.edges or not len(images):
        return None
    prepared = inputs.prepared(images.reshape(len(images), -1))
    return prepared.mean(axis=0).astype(np.uint8).reshape(inputs.shape)
