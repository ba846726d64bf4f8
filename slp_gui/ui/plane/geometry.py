"""Boundaries, regions and hulls as coordinates. A rectangle is [[left, right], [low, high]]."""

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.settings import EXTRA_INPUTS

NOTHING = np.zeros((0, 2))
_CURVE_GRID = 140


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


def grid_axes(rectangle: Array, size: int) -> Array:
    """(2, size): the centres of the cells along x and along y."""
    shares = (np.arange(size) + 0.5) / size
    return rectangle[:, :1] + shares * (rectangle[:, 1:] - rectangle[:, :1])


def grid_scores(slopes: Array, offset: float, extras: tuple[str, ...], axes: Array) -> Array:
    """(y, x) scores of one neuron, from weights in the units of `axes`."""
    coordinates = (axes[0][None, :], axes[1][:, None])
    with np.errstate(all="ignore"):
        scores = (slopes[0] * coordinates[0] + offset) + slopes[1] * coordinates[1]
        for slope, extra in zip(slopes[2:], extras, strict=True):
            first, second = EXTRA_INPUTS[extra]
            scores += slope * coordinates[first] * coordinates[second]
    return np.nan_to_num(scores, copy=False) if extras else scores


def boundary(slopes: Array, offset: float, extras: tuple[str, ...], rectangle: Array) -> Array:
    """Pairs of points: the segments along which the score is 0, by marching squares if curved."""
    if not extras:
        return line_within(slopes, offset, rectangle)
    margin = (rectangle[:, 1:] - rectangle[:, :1]) / _CURVE_GRID * [-1, 1]
    axes = grid_axes(rectangle + margin, _CURVE_GRID)
    scores = np.clip(grid_scores(slopes, offset, extras, axes), -1e300, 1e300)
    side = scores >= 0
    cut = (side[:-1, :-1] != side[1:, 1:]) | (side[:-1, 1:] != side[1:, :-1])
    rows, columns = np.nonzero(cut | (side[:-1, :-1] != side[:-1, 1:]))
    around_rows = rows[:, None] + np.array([0, 0, 1, 1, 0])
    around_columns = columns[:, None] + np.array([0, 1, 1, 0, 0])
    values = scores[around_rows, around_columns]
    corners = np.stack([axes[0][around_columns], axes[1][around_rows]], axis=2)
    # Going round a cell crosses the curve an even number of times, so the crossings pair up.
    cell, edge = np.nonzero((values[:, :-1] >= 0) != (values[:, 1:] >= 0))
    shares = values[cell, edge] / (values[cell, edge] - values[cell, edge + 1])
    return corners[cell, edge] + shares[:, None] * (corners[cell, edge + 1] - corners[cell, edge])


def outline(points: Array) -> Array:
    """Pairs of points that join a few points into a closed figure."""
    if len(points) < 2:
        return NOTHING
    offsets = points - points.mean(axis=0)
    ring = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    return np.stack([ring, np.roll(ring, 1, axis=0)], axis=1).reshape(-1, 2)


def arrow(start: Array, direction: Array, pixel: Array, length: float = 55) -> Array:
    """Pairs of points for an arrow `length` pixels long; `pixel` is a pixel's size on each axis."""
    with np.errstate(all="ignore"):
        along = direction / np.abs(direction).max() / pixel
        along /= np.hypot(*along)
    if not np.isfinite(along).all():
        return NOTHING
    across, tip = np.array([-along[1], along[0]]), length * along
    barbs = [tip - 10 * along + 5 * across, tip - 10 * along - 5 * across]
    return start + pixel * np.array([[0, 0], tip, tip, barbs[0], tip, barbs[1]])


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
