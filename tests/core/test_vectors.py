"""The vector operations, each compiled by itself and held against plain numpy."""

import numba
import numpy as np
import pytest

from slp_gui.core.kernels.vectors import (
    add,
    dot,
    feed,
    local_row,
    prefetch,
    shrink_and_add,
    two_dots,
)

LAYOUTS = [
    (np.float64, 1, 0, 7),
    (np.float64, 1, 3, 3),
    (np.float64, 16, 0, 48),
    (np.float32, 32, 0, 96),
]


def matrix(dtype, width, seed):
    return np.random.default_rng(seed).normal(size=(3, width)).astype(dtype)


def in_lanes(products, lanes):
    """The promised order: each lane sums its own columns, then the lanes are folded in halves."""
    total = products[:lanes]
    for start in range(lanes, len(products), lanes):
        total = total + products[start : start + lanes]
    while len(total) > 1:
        total = total[: len(total) // 2] + total[len(total) // 2 :]
    return total[0]


@pytest.mark.parametrize(("dtype", "lanes", "known", "width"), LAYOUTS)
def test_dot_sums_in_its_fixed_order(dtype, lanes, known, width):
    a, b = matrix(dtype, width, 1), matrix(dtype, width, 2)
    kernel = numba.njit(lambda a, b: dot(a, 2, b, 1, None, lanes, known))
    assert kernel(a, b) == in_lanes(a[2] * b[1], lanes)


@pytest.mark.parametrize(("dtype", "lanes", "known", "width"), LAYOUTS)
def test_add_changes_one_row_and_no_other(dtype, lanes, known, width):
    a, b = matrix(dtype, width, 1), matrix(dtype, width, 2)
    expected = a.copy()
    expected[1] += dtype(0.3) * b[2]
    numba.njit(lambda a, b: add(a, 1, 0.3, b, 2, None, lanes, known))(a, b)
    assert np.array_equal(a, expected)


@pytest.mark.parametrize(("dtype", "lanes", "known", "width"), LAYOUTS)
def test_two_dots_are_the_dots_of_two_rows(dtype, lanes, known, width):
    a, b = matrix(dtype, width, 1), matrix(dtype, width, 2)
    expected = tuple(in_lanes(row * b[0], lanes) for row in a[1:])
    assert numba.njit(lambda a, b: two_dots(a, 1, b, 0, None, lanes))(a, b) == expected


@pytest.mark.parametrize(("dtype", "lanes", "known", "width"), LAYOUTS)
def test_each_column_shrinks_by_its_own_share(dtype, lanes, known, width):
    a, b, shares = (matrix(dtype, width, seed) for seed in (1, 2, 3))
    expected = a.copy()
    expected[1] = shares[0] * a[1] + dtype(0.3) * b[2]
    numba.njit(lambda a, b, s: shrink_and_add(a, 1, s, 0.3, b, 2, lanes, known))(a, b, shares)
    assert np.array_equal(a, expected)


FEED = numba.njit(
    lambda pixels, scaling, fed, weights, span: feed(pixels, 1, scaling, fed, weights, 2, span, 32)
)


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("size", [1, 15, 16, 31, 32, 35, 53, 64, 784])
def test_feed_converts_every_pixel_leaves_the_bias_and_scores(size, scaled):
    width = (size // 32 + 1) * 32
    pixels = np.random.default_rng(size).integers(0, 256, (3, size), np.uint8)
    scaling, weights = (
        matrix(np.float32, width if scaled else 0, 3)[:2],
        matrix(np.float32, width, 4),
    )
    fed = np.zeros((1, width), np.float32)
    fed[0, size] = 7
    expected = fed[0].copy()
    if scaled:
        expected[:size] = (pixels[1] - scaling[0, :size]) * scaling[1, :size]
    else:
        expected[:size] = pixels[1] * np.float32(1 / 255)
    assert FEED(pixels, scaling, fed, weights, (0, width - 32)) == in_lanes(
        weights[2] * expected, 32
    )
    assert np.array_equal(fed[0], expected)


def test_a_local_row_holds_its_values_and_prefetching_changes_none():
    @numba.njit
    def doubled_sum(a):
        row = local_row(3)
        for column in range(3):
            row[0, column] = 2 * a[1, column]
        prefetch(a, 2)
        return row.shape, dot(row, 0, a, 0, None, 1, 3)

    a = np.arange(9.0).reshape(3, 3)
    assert doubled_sum(a) == ((1, 3), 28)
    assert a.ravel().tolist() == list(range(9))
