"""Strokes of the mouse, prepared as MNIST's digits were."""

from collections.abc import Sequence

import numpy as np

from slp_gui.core.dataset import Array

Stroke = Sequence[tuple[float, float]]

_BOX = 20 / 28
_PEN_RADIUS = 1.25 / 28
_MOST_POINTS = 60


def _ink(starts: Array, ends: Array, shape: tuple[int, int], radius: float) -> Array:
    """Each pixel's cover by a round pen along the segments, 0 to 1."""
    rows, columns = np.indices(shape)
    offsets = np.column_stack([columns.ravel(), rows.ravel()])[:, None] - starts
    along = ends - starts
    share = (offsets * along).sum(axis=2) / np.maximum((along**2).sum(axis=1), 1e-12)
    gaps = offsets - np.clip(share, 0, 1)[..., None] * along
    distance = np.sqrt((gaps**2).sum(axis=2).min(axis=1))
    return np.clip(radius + 0.5 - distance, 0, 1).reshape(shape)


def normalised(strokes: Sequence[Stroke], shape: tuple[int, int], pen: float = 1.0) -> Array:
    """(height, width) uint8: the drawing fitted into 20 of 28 pixels and centred by its mass.

    The strokes are scaled before they are inked, so a small drawing gets no thicker a pen.
    Points are (x, y), with y downward. `pen` is its width as a multiple of the usual one.
    """
    stride = 1 + sum(map(len, strokes)) // _MOST_POINTS
    lines = [np.array([*stroke[::stride], stroke[-1]], float) for stroke in strokes if stroke]
    if not lines:
        return np.zeros(shape, np.uint8)
    starts = np.vstack([line[:-1] for line in lines])
    ends = np.vstack([line[1:] for line in lines])
    low, high = np.minimum(starts, ends).min(axis=0), np.maximum(starts, ends).max(axis=0)
    size = np.array(shape[::-1], float)
    radius = pen * _PEN_RADIUS * size.min()
    scale = ((_BOX * size - 2 * radius) / np.maximum(high - low, 1e-9)).min()
    starts, ends = ((points - (low + high) / 2) * scale + size / 2 for points in (starts, ends))
    ink = _ink(starts, ends, shape, radius)
    rows, columns = np.indices(shape)
    centre = np.array([(ink * columns).sum(), (ink * rows).sum()]) / max(ink.sum(), 1e-9)
    shift = size / 2 - centre
    return np.rint(255 * _ink(starts + shift, ends + shift, shape, radius)).astype(np.uint8)
