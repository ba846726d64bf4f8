import numpy as np
import pytest

from slp_gui.core.image_inputs import SIDES, ImageInputs, edge_directions, normalise
from slp_gui.data.images.sets import mnist


def naive_edges(image):
    height, width = image.shape
    framed, cells = np.pad(image.astype(float), 1), np.zeros((7, 7, 8))
    sobel = np.outer([1, 2, 1], [-1, 0, 1])
    for row, column in np.ndindex(height, width):
        window = framed[row : row + 3, column : column + 3]
        gradient = np.array([(window * sobel).sum(), (window * sobel.T).sum()])
        first = int(np.arctan2(*gradient[::-1]) // (np.pi / 4))
        angles = np.array([first, first + 1]) * np.pi / 4
        shares = np.linalg.solve([np.cos(angles), np.sin(angles)], gradient)
        nearness = np.outer(bell(row, height), bell(column, width))
        for direction, share in zip((first, first + 1), shares, strict=True):
            cells[..., direction % 8] += nearness * max(share, 0)
    return 255 * np.sqrt(cells / cells.sum())


def bell(place, side):
    pitch = side / 7
    deviation = np.sqrt(2) * pitch / np.pi
    return np.exp(-((place + 0.5 - pitch * (np.arange(7) + 0.5)) ** 2) / (2 * deviation**2))


@pytest.mark.parametrize("shape", [(28, 28), (16, 16), (9, 31)])
def test_edge_directions_follow_their_definition(shape):
    image = np.random.default_rng(1).integers(0, 256, shape).astype(np.uint8)
    found = edge_directions(image.reshape(1, -1), shape).reshape(7, 7, 8)
    np.testing.assert_allclose(found, naive_edges(image), atol=0.6)


def test_an_edge_is_named_for_its_side_of_the_stroke():
    bar = np.zeros((28, 28), np.uint8)
    bar[4:24, 10:18] = 255
    cells = edge_directions(bar.reshape(1, -1), (28, 28)).reshape(7, 7, 8)
    places = [(3, 2), (3, 4), (0, 3), (6, 3)]
    assert [SIDES[cells[place].argmax()] for place in places] == ["left", "right", "upper", "lower"]


def test_normalised_digits_have_one_centre_no_slant_and_one_size():
    places, sizes = np.indices((28, 28)).reshape(2, -1), []
    for image in normalise(mnist().x[:50], (28, 28)):
        spread = np.cov(places, aweights=image)
        assert np.average(places, axis=1, weights=image) == pytest.approx([13.5, 13.5], abs=0.6)
        assert abs(spread[0, 1]) < 0.1 * spread.max()
        sizes.append(np.sqrt(spread.max()))
    # The frame cuts the ends off some digits, and interpolation widens all a little.
    assert np.quantile(sizes, [0.5, 1]) == pytest.approx([6.5, 6.5], abs=0.2)


@pytest.mark.parametrize("shape", [(1, 1), (2, 5), (28, 28)])
def test_a_blank_image_has_no_edges(shape):
    blank = np.zeros((2, shape[0] * shape[1]), np.uint8)
    assert not ImageInputs(shape, normalised=True, edges=True).values(blank).any()
