"""Normalising images, and measuring the directions of their edges. Nothing here is learnt."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import types
from numpy import float32, uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.compiler import Kernel, array, compiled

DIRECTIONS = 8
_DEVIATION = 6.5 / 28
"""Of the ink along an image's longer axis, as a share of the image's side."""
_LEAST_DEVIATION = 0.3


def moments_of(image: Array) -> tuple[float, float, float, float, float]:
    """The ink's mean row and column, its variance down and across, and their covariance."""
    mass = down = across = down_down = across_across = down_across = np.int64(0)
    for row in range(image.shape[0]):
        ink = first = second = np.int64(0)
        for column in range(image.shape[1]):
            value = np.int64(image[row, column])
            ink += value
            first += value * column
            second += value * column * column
        mass += ink
        down += ink * row
        across += first
        down_down += ink * row * row
        across_across += second
        down_across += first * row
    total = np.maximum(mass, 1)
    y, x = down / total, across / total
    return (
        y,
        x,
        down_down / total - y * y,
        across_across / total - x * x,
        down_across / total - x * y,
    )


def sine(angle: float) -> float:
    """For 0 to π/2, by its series: systems' own functions differ in the last bit."""
    value = 1.0
    for power in range(14, 0, -2):
        value = 1 - value * angle * angle / (power * (power + 1))
    return value * angle


def source_steps(tall: float, wide: float, height: int, width: int) -> tuple[float, float]:
    """How far down and across in the old image one new pixel goes, given the ink's deviations."""
    tall, wide = max(tall, _LEAST_DEVIATION) / height, max(wide, _LEAST_DEVIATION) / width
    shorter = _DEVIATION * math.sqrt(sine(math.pi / 2 * min(tall, wide) / max(tall, wide)))
    if tall >= wide:
        return tall / _DEVIATION, wide / shorter
    return tall / shorter, wide / _DEVIATION


def normalise_one(image: Array, result: Array, line: Array) -> None:
    """line: scratch for one row, with a blank pixel at either end."""
    height, width = image.shape
    y, x, down, across, both = moments_of(image)
    slant = both / down if down > 1e-3 else 0.0
    step_down, step_across = source_steps(
        math.sqrt(max(down, 0.0)), math.sqrt(max(across - slant * both, 0.0)), height, width
    )
    for row in range(height):
        offset = (row - (height - 1) / 2) * step_down
        top = math.floor(y + offset)
        below = y + offset - top
        upper = float32(1 - below if 0 <= top < height else 0.0)
        lower = float32(below if 0 <= top + 1 < height else 0.0)
        first, second = min(max(top, 0), height - 1), min(max(top + 1, 0), height - 1)
        for column in range(width):
            line[column + 1] = upper * float32(image[first, column]) + lower * float32(
                image[second, column]
            )
        start = x + slant * offset - (width - 1) / 2 * step_across + 1
        for column in range(width):
            place = min(max(start + column * step_across, 0.0), width + 1.0)
            left = uint64(min(int(place), width))
            right = float32(place - left)
            value = line[left] + right * (line[left + uint64(1)] - line[left])
            result[row, column] = np.int32(value + float32(0.5))


def normalise(images: Array, results: Array, line: Array) -> None:
    for index in range(len(images)):
        normalise_one(images[index], results[index], line)


@cache
def normaliser() -> Kernel:
    """A kernel that gives each (height, width) image one centre, no slant and one size."""
    images, results = array(np.uint8, 3), array(np.uint8, 3, writable=True)
    return compiled(normalise, (), images, results, array(float32, writable=True))


class Scratch(NamedTuple):
    """framed: the image within a blank border. shares: (height, directions, width), which
    flat_shares views as (height, the rest). bands: those pooled down the image. columns: the
    same, turned. cells: those pooled across it.
    """

    framed: Array
    shares: Array
    flat_shares: Array
    bands: Array
    columns: Array
    cells: Array

    @classmethod
    def of(cls, height: int, width: int, grid: int) -> "Scratch":
        shares = np.zeros((height, DIRECTIONS, width), float32)
        return cls(
            np.zeros((height + 2, width + 2), float32),
            shares,
            shares.reshape(height, -1),
            np.zeros((grid, DIRECTIONS * width), float32),
            np.zeros((width, grid * DIRECTIONS), float32),
            np.zeros((grid, grid * DIRECTIONS), float32),
        )


def split_gradients(framed: Array, row: int, shares: Array) -> None:
    """Fill (directions, width) with one row's Sobel gradients, each split between two directions.

    Direction 0 points right, and each next one is 45° further towards down.
    """
    above, middle, below, zero = framed[row], framed[row + 1], framed[row + 2], float32(0)
    for x in range(uint64(shares.shape[1])):
        centre, right = x + uint64(1), x + uint64(2)
        sideways = middle[right] - middle[x]
        upright = below[centre] - above[centre]
        gx = above[right] - above[x] + sideways + sideways + below[right] - below[x]
        gy = below[x] - above[x] + upright + upright + below[right] - above[right]
        diagonal = float32(math.sqrt(2))
        shares[0, x] = max(gx - abs(gy), zero)
        shares[1, x] = diagonal * max(min(gx, gy), zero)
        shares[2, x] = max(gy - abs(gx), zero)
        shares[3, x] = diagonal * max(min(-gx, gy), zero)
        shares[4, x] = max(-gx - abs(gy), zero)
        shares[5, x] = diagonal * max(min(-gx, -gy), zero)
        shares[6, x] = max(-gy - abs(gx), zero)
        shares[7, x] = diagonal * max(min(gx, -gy), zero)


def pool(weights: Array, source: Array, pooled: Array) -> None:
    """pooled = weights @ source, in a fixed order."""
    for cell in range(len(weights)):
        target = pooled[cell]
        for place in range(uint64(len(target))):
            target[place] = 0
        for index in range(len(source)):
            weight, values = weights[cell, index], source[index]
            if weight != 0:
                for place in range(uint64(len(target))):
                    target[place] += weight * values[place]


def write_bytes(cells: Array, result: Array) -> None:
    """Square roots, scaled to length 1, in 255ths."""
    total = 0.0
    for row in cells:
        for value in row:
            total += value
    factor, size = float32(255 * 255 / max(total, 1e-9)), cells.shape[1]
    for row in range(len(cells)):
        for place in range(size):
            result[row * size + place] = np.int32(
                math.sqrt(cells[row, place] * factor) + float32(0.5)
            )


def measure_edges(images: Array, results: Array, down: Array, across: Array, work: Scratch) -> None:
    _, height, width = images.shape
    for index in range(len(images)):
        for row in range(height):
            for column in range(width):
                work.framed[row + 1, column + 1] = images[index, row, column]
        for row in range(height):
            split_gradients(work.framed, row, work.shares[row])
        pool(down, work.flat_shares, work.bands)
        for band in range(len(down)):
            for direction in range(DIRECTIONS):
                for column in range(width):
                    value = work.bands[band, direction * width + column]
                    work.columns[column, band * DIRECTIONS + direction] = value
        pool(across, work.columns, work.cells)
        write_bytes(work.cells, results[index])


@cache
def edge_measurer() -> Kernel:
    """A kernel that fills each result with (across, down, direction) strengths."""
    matrix = array(float32, 2, writable=True)
    work = types.NamedTuple([matrix, array(float32, 3, writable=True), *[matrix] * 4], Scratch)
    images, results = array(np.uint8, 3), array(np.uint8, 2, writable=True)
    return compiled(measure_edges, (), images, results, matrix, matrix, work)
