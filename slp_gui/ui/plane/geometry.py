"""Boundaries, regions and hulls as coordinates. A rectangle is [[left, right], [low, high]]."""

from collections.abc import Callable

import numpy as np

from slp_gui.core import products
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model

NOTHING = np.zeros((0, 2))
_BORDER_GRID = 120
_HALVINGS = 6


def line_within(normal: Array, offset: float, rectangle: Array) -> Array:
    """The two ends of normal · p + offset = 0 inside the rectangle, or NOTHING."""
    (left, right), (low, high) = rectangle
    corners = np.array([[left, low], [right, low], [right, high], [left, high], [left, low]])
    with np.errstate(all="ignore"):
        values = corners @ normal + offset
        edges = np.flatnonzero((values[:-1] >= 0) != (values[1:] >= 0))
        if len(edges) != 2 or not np.isfinite(values).all():
            return NOTHING
        shares = values[edges] / (values[edges] - values[edges + 1])
    return corners[edges] + shares[:, None] * (corners[edges + 1] - corners[edges])


def overlap(first: Array, second: Array) -> Array:
    """Of two rectangles. Where they have none, its ends are the wrong way round."""
    starts, ends = np.maximum(first[:, 0], second[:, 0]), np.minimum(first[:, 1], second[:, 1])
    return np.column_stack([starts, ends])


def grid_axes(rectangle: Array, size: int) -> Array:
    """(2, size): the centres of the cells along x and along y."""
    shares = (np.arange(size) + 0.5) / size
    return rectangle[:, :1] + shares * (rectangle[:, 1:] - rectangle[:, :1])


def grid_points(rectangle: Array, size: int) -> Array:
    """(size², 2): the centres of the cells, row by row from the bottom."""
    across, up = grid_axes(rectangle, size)
    return np.column_stack([np.tile(across, size), np.repeat(up, size)])


def grid_scores(model: Model, rectangle: Array, size: int) -> Array:
    """(size², neurons), for `grid_points`. A polynomial needs only each axis's powers for that."""
    powers = np.array([(1, 0), (0, 1), *map(products.powers, model.features.extras), (0, 0)])
    across, up = grid_axes(rectangle, size)
    factors = np.column_stack(model.own_units())
    of_y = up[:, None, None] ** powers[:, 1] * factors
    scores = of_y @ (across ** powers[:, :1])
    return scores.transpose(0, 2, 1).reshape(size * size, -1)


def borders(classify: Callable[[Array], Array], rectangle: Array) -> Array:
    """Pairs of points: the segments along which the class of a point changes."""
    size = _BORDER_GRID
    margin = (rectangle[:, 1:] / size - rectangle[:, :1] / size) * [-1, 1]
    points = grid_points(rectangle + margin, size)
    classes = classify(points)
    grid = classes.reshape(size, size)
    mixed = (grid[:-1, :-1] != grid[1:, 1:]) | (grid[:-1, 1:] != grid[1:, :-1])
    rows, columns = np.nonzero(mixed | (grid[:-1, :-1] != grid[:-1, 1:]))
    around = (rows * size + columns)[:, None] + np.array([0, 1, size + 1, size, 0])
    cell, edge = np.nonzero(classes[around[:, :-1]] != classes[around[:, 1:]])
    if not len(cell):
        return NOTHING
    first, second = around[cell, edge], around[cell, edge + 1]
    crossings = _crossings(classify, points[first], points[second], classes[first])
    # Each crossing of a cell's edge is joined to the middle of that cell's crossings.
    shares = crossings / np.bincount(cell)[cell, None]
    middles = np.column_stack([np.bincount(cell, share) for share in shares.T])
    return np.stack([crossings, middles[cell]], axis=1).reshape(-1, 2)


def _crossings(
    classify: Callable[[Array], Array], inside: Array, outside: Array, classes: Array
) -> Array:
    """By halving: where, between each two points, the first one's class ends."""
    for _ in range(_HALVINGS):
        middle = inside / 2 + outside / 2
        same = (classify(middle) == classes)[:, None]
        inside, outside = np.where(same, middle, inside), np.where(same, outside, middle)
    return inside / 2 + outside / 2


def outline(points: Array) -> Array:
    """Pairs of points that join a few points into a closed figure."""
    if len(points) < 2:
        return NOTHING
    offsets = points - points.mean(axis=0)
    ring = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    return np.stack([ring, np.roll(ring, 1, axis=0)], axis=1).reshape(-1, 2)


def on_screen(slopes: Array, pixel: Array) -> Array:
    """(n, 2) weights as directions in pixels: each at a right angle to its line, as it is seen."""
    with np.errstate(all="ignore"):
        directions = slopes / np.abs(slopes).max() * (pixel / pixel.max())
        return np.nan_to_num(directions / np.hypot(*directions.T).max())


def arrow(start: Array, tip: Array) -> Array:
    """Pairs of points for an arrow, in pixels; NOTHING if it is too short to see."""
    length = np.hypot(*(tip - start))
    if length < 3:
        return NOTHING
    along = (tip - start) / length * min(10, length / 2)
    across = np.array([-along[1], along[0]]) / 2
    return np.array([start, tip, tip, tip - along + across, tip, tip - along - across])


def density(
    points: Array, kinds: Array, colours: Array, rectangle: Array, size: tuple[int, int]
) -> Array:
    """(height, width, 4) uint8: each cell in its points' mean colour, more opaque with more."""
    width, height = size
    counts = np.zeros((width * height + 1) * len(colours), np.int64)
    scale = np.array(size) / (rectangle[:, 1] - rectangle[:, 0])
    for start in range(0, len(points), 250_000):
        piece = slice(start, start + 250_000)
        x, y = ((points[piece, axis] - rectangle[axis, 0]) * scale[axis] for axis in (0, 1))
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        cells = np.where(inside, np.floor(y) * width + np.floor(x), width * height).astype(np.intp)
        counts += np.bincount(cells * len(colours) + kinds[piece], minlength=len(counts))
    by_kind = counts.reshape(-1, len(colours))[:-1].astype(np.float32)
    totals = by_kind @ np.ones(len(colours), np.float32)
    image = np.empty((width * height, 4), np.uint8)
    image[:, :3] = by_kind @ colours.astype(np.float32) / np.maximum(totals, 1)[:, None]
    image[:, 3] = (totals > 0) * (110 + 145 * np.log1p(totals) / np.log1p(max(totals.max(), 1)))
    return image.reshape(height, width, 4)
