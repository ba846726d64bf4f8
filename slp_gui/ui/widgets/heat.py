"""Pixels, weights and edge directions as pictures."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from slp_gui.core.dataset import Array
from slp_gui.core.image_inputs import SIDES
from slp_gui.ui.widgets import theme

_CELL = 24
"""Pixels along the side of the square that holds one place's eight strokes."""
_HALF_LENGTH, _HALF_WIDTH, _OFFSET = 0.36 * _CELL, 0.07 * _CELL, 0.1 * _CELL
_STROKES_SHOWN = 2
_WITHIN_THE_SCALE = 0.99


@cache
def _colours(stops: tuple[str, ...]) -> list[int]:
    """255 shades, so that the middle one is exactly zero's."""
    ends = np.array([QColor(stop).getRgb() for stop in stops])
    places = np.linspace(0, 254, len(stops))
    red, green, blue = (np.interp(np.arange(255), places, ends[:, i]).astype(int) for i in range(3))
    return (0xFF000000 | red << 16 | green << 8 | blue).tolist()


@cache
def _stroke(direction: int) -> tuple[Array, Array]:
    """The pixels of a cell that a stroke covers, and by how much.

    It runs along the edge, a little off the middle and on the side that `SIDES` names.
    """
    down, across = np.indices((_CELL, _CELL)).reshape(2, -1) - (_CELL - 1) / 2
    angle = 2 * np.pi * direction / len(SIDES)
    along = np.abs(down * np.cos(angle) - across * np.sin(angle))
    beside = down * np.sin(angle) + across * np.cos(angle) + _OFFSET
    distance = np.hypot(np.maximum(along - _HALF_LENGTH, 0), beside)
    cover = np.clip(_HALF_WIDTH + 0.5 - distance, 0, 1)
    return np.flatnonzero(cover), cover[cover > 0, None].astype(np.float32)


def strokes(values: Array) -> Array:
    """(rows, columns, 8) values as an image of each place's strongest strokes."""
    rows, columns, directions = values.shape
    weakest_shown = np.sort(np.abs(values), axis=2)[..., [-_STROKES_SHOWN]]
    values = np.where(np.abs(values) >= weakest_shown, values, 0)
    cells = np.zeros((_CELL * _CELL, rows * columns), np.float32)
    for direction in range(directions):
        pixels, cover = _stroke(direction)
        new, old = cover * values[..., direction].ravel().astype(np.float32), cells[pixels]
        cells[pixels] = np.where(np.abs(new) > np.abs(old), new, old)
    image = cells.reshape(_CELL, _CELL, rows, columns).transpose(2, 0, 3, 1)
    return image.reshape(rows * _CELL, columns * _CELL)


def picture(image: Array, limit: float = 1.0) -> QImage:
    """uint8 in grey, and other numbers from −limit to limit; edge directions as strokes."""
    if image.ndim == 3 and image.dtype == np.uint8:
        # These inputs are square roots; squared, the faint ones do not veil the rest.
        image = (255 * strokes((image / max(image.max(), 1)) ** 2)).astype(np.uint8)
    elif image.ndim == 3:
        image, limit = strokes(image / limit), 1.0
    height, width = image.shape
    if image.dtype == np.uint8:
        return QImage(image.tobytes(), width, height, width, QImage.Format.Format_Grayscale8).copy()
    levels = np.rint(127 + 127 * np.clip(image / limit, -1, 1)).astype(np.uint8)
    result = QImage(levels.tobytes(), width, height, width, QImage.Format.Format_Indexed8).copy()
    result.setColorTable(_colours(theme.current().diverging))
    return result


def colour_limit(images: Sequence[Array]) -> float:
    """The size at which the colours end. A few weights lie beyond, or one could dim all others."""
    signed = [np.abs(image).ravel() for image in images if image.dtype != np.uint8]
    sizes = np.concatenate(signed) if signed else np.zeros(0)
    sizes = sizes[sizes > 0]
    return float(np.quantile(sizes, _WITHIN_THE_SCALE, method="lower")) if len(sizes) else 1.0
