import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from slp_gui.core.analysis.equations import boundary_of, digits_for_scores, equation, weighted_sum
from slp_gui.core.classes import sides_of
from tests.core.test_rules import any_of
from tests.samples import points, run_of


@pytest.mark.parametrize(
    ("slopes", "intercept", "text"),
    [
        ([1, -2], 600, "y = 0.5x + 300"),
        ([2, 1], -3, "y = −2x + 3"),
        ([0, 2], -3, "y = 1.5"),
        ([1, 1], 0, "y = −x"),
        ([0, 1], 0, "y = 0"),
        ([2, 0], -3, "x = 1.5 (vertical)"),
        ([1e300, 1e-300], 1e300, "x = −1 (vertical)"),
        ([0, 0], 0, "no line: all weights are zero"),
        ([0, 0], 2, "no line: the input weights are zero"),
        ([1, 0, -3], 0.5, "x − 3x·y + 0.5 = 0"),
    ],
)
def test_lines_in_words(slopes, intercept, text):
    assert equation(np.array(slopes, float), intercept, ["x", "y", "x·y"][: len(slopes)]) == text


def value_of(side, x, y):
    """One side of a printed equation, in exact fractions."""
    total = 0
    for term in side.replace(" − ", " + −").replace("−", "-").split(" + "):
        number, name = re.fullmatch(r"(.*?)·?([xy]?)", term).groups()
        total += (
            Fraction(number + "1" if number in ("", "-") else number)
            * {"x": x, "y": y, "": 1}[name]
        )
    return total


@given(
    st.lists(
        st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.integers(0, 1)), min_size=2, max_size=8
    ),
    st.sampled_from([(1, 0, 0), (1000, 126_978, 37_551), (1, 170_000, 5), (10**7, 0, 0)]),
    st.sampled_from(["perceptron", "adaline", "logistic", "averaged"]),
    any_of("scale", "tie"),
)
def test_a_printed_equation_classifies_as_the_model_does(rows, placing, algorithm, choices):
    unit, *centre = placing
    exact = [
        [Fraction(value + middle, unit) for value, middle in zip(row, centre, strict=False)]
        for row in rows
    ]
    run = run_of(points(exact, [row[2] for row in rows]), algorithm=algorithm, epochs=30, **choices)
    model, problem = run.model(run.train()), run.problem
    scores, (slopes,), (intercept,) = model.scores(problem.dataset.x)[:, 0], *model.own_units()
    text = boundary_of(model, problem, scores).text.removesuffix(" (vertical)")
    assume(slopes.any())
    left, right = text.split(" = ")
    side = np.sign(slopes["xy".index(left)]) if left in "xy" else 1
    line = [float(side * (value_of(left, *point) - value_of(right, *point))) for point in exact]
    score = weighted_sum(slopes.tolist(), "xy", intercept, digits_for_scores(model, problem))
    for printed in (line, [float(value_of(score, *point)) for point in exact]):
        assert np.array_equal(sides_of(np.array(printed), model.tie), sides_of(scores, model.tie))
