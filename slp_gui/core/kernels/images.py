"""Work on pixels that numpy would need large temporary arrays for."""

import math
from functools import cache

import numpy as np
from numpy import uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.compiler import Kernel, array, compiled
from slp_gui.core.kernels.scoring import AHEAD
from slp_gui.core.kernels.variant import LANES
from slp_gui.core.kernels.vectors import prefetch


def centre_and_slant(image: Array) -> tuple[float, float, float]:
    """The ink's mean row and column, and cov(row, column) / var(row)."""
    mass = down = across = down_down = down_across = 0
    for row in range(image.shape[0]):
        ink = moment = 0
        for column in range(image.shape[1]):
            ink += image[row, column]
            moment += image[row, column] * column
        mass += ink
        down += ink * row
        across += moment
        down_down += ink * row * row
        down_across += moment * row
    mean_row, mean_column = down / max(mass, 1), across / max(mass, 1)
    spread = down_down - down * mean_row
    slant = (down_across - down * mean_column) / spread if spread > 1e-3 else 0.0
    return mean_row, mean_column, slant


def fill_from(image: Array, y: float, x: float, line: Array) -> None:
    """Copy the image's row at height y from x on, between its pixels."""
    height, width = image.shape
    top, left = math.floor(y), math.floor(x)
    below, right = y - top, x - left
    previous = 0.0
    for column in range(-1, width):
        source = left + column + 1
        value = 0.0
        if 0 <= source < width:
            if 0 <= top < height:
                value += (1 - below) * image[top, source]
            if 0 <= top + 1 < height:
                value += below * image[top + 1, source]
        if column >= 0:
            line[column] = (1 - right) * previous + right * value + 0.5
        previous = value


def deskew(images: Array, upright: Array) -> None:
    _, height, width = images.shape
    for index in range(len(images)):
        mean_row, mean_column, slant = centre_and_slant(images[index])
        for row in range(height):
            y = mean_row + (row - height / 2)
            x = mean_column + slant * (row - height / 2) - width / 2
            fill_from(images[index], y, x, upright[index, row])


@cache
def deskewer() -> Kernel:
    """A kernel that shears each (height, width) image upright, its centre of mass in the middle."""
    return compiled(deskew, (), array(np.uint8, 3), array(np.uint8, 3, writable=True))


def has_ink(image: Array, first: int) -> bool:
    """Whether the vector that starts at this pixel has any."""
    ink = np.uint8(0)
    for pixel in range(uint64(first), uint64(first + LANES)):
        ink |= image[pixel]
    return ink != 0


def find_spans(images: Array, rows: Array, spans: Array) -> None:
    for position, row in enumerate(rows):
        prefetch(images, rows[min(position + AHEAD, len(rows) - 1)])
        first, last = 0, images.shape[1] // LANES * LANES
        while first < last and not has_ink(images[row], first):
            first += LANES
        while first < last and not has_ink(images[row], last - LANES):
            last -= LANES
        spans[row, 0], spans[row, 1] = first, last


@cache
def span_finder(lanes: int) -> Kernel:
    """A kernel that fills `Samples.spans` for some rows."""
    arguments = array(np.uint8, 2), array(np.uint32), array(np.uint16, 2, writable=True)
    return compiled(find_spans, (("LANES", lanes),), *arguments)
