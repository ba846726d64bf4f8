import hashlib

import numpy as np
import pytest

from slp_gui.core.errors import InputError
from slp_gui.data.generators import GENERATORS, Draw, Recipe


def test_the_viewers_recipe():
    dataset = Recipe("viewer", {"count": 20_000}).generate(1)
    x, y = dataset.x.T
    assert np.array_equal(np.unique(dataset.x), np.arange(500))
    assert np.array_equal(dataset.y, 0.5 * x + 300 >= y)
    noisy = Recipe("viewer", {"count": 20_000, "label_noise": 0.1}).generate(1)
    assert np.count_nonzero(noisy.y != dataset.y) == 2_000


def test_the_clusters_recipe():
    dataset = Recipe("clusters", {"count": 2_000}).generate(1)
    assert dataset.y.tolist() == [1, 0] * 1_000
    np.testing.assert_allclose(
        [dataset.x[::2].mean(0), dataset.x[1::2].mean(0)], [[5, 1], [1, 5]], atol=0.01
    )
    np.testing.assert_allclose(dataset.x[::2].std(0), 0.05, rtol=0.1)


@pytest.mark.parametrize("kind", [kind for kind, source in GENERATORS.items() if source.defaults])
def test_the_seed_fixes_the_points(kind):
    first, again, other = (Recipe(kind).generate(seed).x for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_backwards_range_is_refused():
    with pytest.raises(InputError, match="range"):
        Recipe("viewer", {"x_low": 600}).generate(0)


def test_generated_points_have_the_same_bits_whatever_the_processor_can_do():
    """These digests also come with numpy's and the C library's vector code turned off."""
    digests = {
        kind: hashlib.sha256(Recipe(kind, {"count": 20_000}).generate(1).x.tobytes()).hexdigest()[
            :12
        ]
        for kind in ("moons", "circles", "blobs")
    }
    assert digests == {"moons": "97f3d238fd49", "circles": "be1cc15ff396", "blobs": "4a37a1b1613b"}


def test_circles_are_round():
    radii = np.hypot(*Recipe("circles", {"count": 2_000, "spread": 0}).generate(0).x.T)
    np.testing.assert_allclose(radii, [1.5, 3.5] * 1_000, rtol=1e-14)


def test_a_narrow_range_gets_decimals_unless_whole_numbers_are_asked_for():
    narrow = Recipe("viewer", {"count": 5_000, "x_low": -1, "x_high": 1, "y_low": -1, "y_high": 1})
    assert np.array_equal(np.unique(narrow.generate(0).x), np.arange(-100, 101) / 100)
    assert np.unique(narrow.changed(places=0).generate(0).x).tolist() == [-1, 0, 1]


def test_a_random_line_labels_its_own_points_and_the_fresh_ones():
    draws = [Draw(Recipe("random-line"), seed) for seed in (1, 2)]
    assert draws[0].true_line != draws[1].true_line
    for draw in draws:
        slope, intercept = draw.true_line
        for data in (draw.dataset, draw.fresh(500)):
            assert np.array_equal(data.y, slope * data.x[:, 0] + intercept >= data.x[:, 1])
            assert 0.9 < np.abs(data.x).max() <= 1


@pytest.mark.parametrize("gap", [5, -5])
def test_the_double_semicircle_has_its_gap(gap):
    data = Recipe("semicircles", {"gap": gap}).generate(0)
    upper, lower = data.x[data.y == 0], data.x[data.y == 1] - [12.5, -gap]
    assert upper[:, 1].min() == pytest.approx(0, abs=0.1) == lower[:, 1].max()
    for radii in (np.hypot(*upper.T), np.hypot(*lower.T)):
        assert (radii.min(), radii.max()) == pytest.approx((10, 15), abs=0.1)


def test_any_digits_become_points_and_ones_are_faint_and_symmetric():
    draw = Draw(Recipe("digit-points", {"digits": ("1", "5", "8")}), 0)
    data = draw.dataset
    assert (data.classes, data.features) == (("1", "5", "8"), ("intensity", "symmetry"))
    ones, fives, eights = (data.x[data.y == k].mean(axis=0) for k in range(3))
    assert ones[0] < fives[0] < eights[0]
    assert fives[1] < 2 * ones[1] < 0
    assert len(draw.fresh(10).y) == 1135 + 892 + 974
