from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slp_gui.core.analysis.margin import fed_margin, widest_line
from slp_gui.core.analysis.separability import decide
from slp_gui.core.errors import Cancelled
from slp_gui.core.learning.run import Ending
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings
from tests.samples import clouds, points, run_of

LINES = np.array(list(product(range(-8, 9), range(-8, 9), np.arange(-33, 34) / 2)))
small = st.integers(-2, 2)


def by_trying_every_line(dataset, bias, tie):
    """On so small a grid, some line with small whole coefficients works if any does."""
    scores = np.column_stack([dataset.x, np.full(len(dataset.y), bias)]) @ LINES.T
    signs = (2 * dataset.y - 1)[:, None]
    tie_is_right = signs == {"positive": 1, "negative": -1, "mistake": 0}[tie]
    return bool(((signs * scores > 0) | ((scores == 0) & tie_is_right)).all(axis=0).any())


def verdict(dataset, **chosen):
    options = Settings(**chosen)
    return decide(Problem(dataset, options), 0, options.tie, seconds=600)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(small, small, st.integers(0, 1)), min_size=1, max_size=7),
    st.sampled_from([1.0, 0.0, 0.0, -3.0]),
    st.sampled_from(list(SETTINGS["tie"].options)),
)
def test_the_verdict_is_that_of_trying_every_line(rows, bias, tie):
    dataset = points([row[:2] for row in rows], [row[2] for row in rows])
    found = verdict(dataset, bias_value=bias, tie=tie)
    assert found.separable is by_trying_every_line(dataset, bias, tie)
    if found.separable is False:
        few = points(dataset.x[found.overlap], dataset.y[found.overlap])
        assert len(found.overlap) <= 4
        assert not by_trying_every_line(few, bias, tie)


@pytest.mark.parametrize(("lift", "allowed"), [(1e-6, {True}), (1e-13, {True, None}), (0, {False})])
def test_a_hair_of_a_gap_is_never_called_an_overlap(lift, allowed):
    dataset = points([[0.1, 0.1], [0.3, 0.3], [0.2, 0.2 + lift], [0.5, -1]], [0, 0, 1, 0])
    assert verdict(dataset).separable in allowed


def test_one_bad_point_among_many_is_found():
    x = np.random.default_rng(0).uniform(0, 1e6, (200_000, 2)) + 1e9
    y = x[:, 0] > x[:, 1]
    assert verdict(points(x, y)).separable is True
    y[123_457] ^= True
    found = verdict(points(x, y))
    assert (found.separable, 123_457 in found.overlap) == (False, True)


def test_wide_tables_are_decided_too():
    assert verdict(clouds(60, 50, gap=0)).separable is True
    assert verdict(clouds(600, 50, gap=0)).separable is False


def test_deciding_gives_up_honestly_and_can_be_cancelled():
    problem = Problem(clouds(600, 50, gap=0), Settings())
    assert decide(problem, 0, "positive", seconds=0).separable is None

    def cancel_inside_the_solver(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        decide(problem, 0, "positive", cancel_inside_the_solver)


def test_the_widest_line_lies_midway_between_the_hulls():
    dataset = points([[100, 0], [100, 4], [98, 9], [106, 2], [109, 7]], [0, 0, 0, 1, 1])
    problem = Problem(dataset, Settings(bias_value=2))
    line = widest_line(problem, 0, verdict(dataset, bias_value=2).witness)
    np.testing.assert_allclose(line, [1 / 3, 0, -103 / 6], atol=1e-4)


def test_the_margin_and_bound_of_the_textbook():
    dataset = points([[3, 4], [-3, -4], [0, 10]], [1, 0, 1])
    margin = fed_margin(
        Problem(dataset, Settings(bias_value=0)), 0, verdict(dataset, bias_value=0).witness
    )
    assert (margin.width, margin.radius) == pytest.approx((5, 10))
    assert margin.mistake_bound(np.zeros(3), 0.1) == pytest.approx(4)


@given(
    st.integers(0, 999),
    st.tuples(*[st.floats(-50, 50)] * 3),
    st.sampled_from([0.01, 1.0]),
    st.sampled_from(list(SETTINGS["targets"].options)),
)
def test_no_run_exceeds_its_mistake_bound(seed, start, rate, targets):
    x = np.random.default_rng(seed).integers(-5, 6, (12, 2))
    dataset = points(x, x[:, 0] + 2 * x[:, 1] > 1)
    run = run_of(dataset, start=start, learning_rate=rate, targets=targets, epochs=10**7)
    margin = fed_margin(run.problem, 0, verdict(dataset).witness)
    assert run.train().updates <= margin.mistake_bound(
        np.array(start), rate * (2 if targets == "signed" else 1)
    )
    assert run.ending is Ending.CONVERGED
