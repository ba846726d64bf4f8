import numpy as np
import pytest

from slp_gui.experiment.text.wording import equation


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
        ([0, 0], 0, "no line: all weights are zero, so every point is class 1"),
        ([0, 0], 2, "no line: the input weights are zero, so every point is class 1"),
        ([1, 0, -3], 0.5, "x − 3x·y + 0.5 = 0"),
    ],
)
def test_lines_in_words(slopes, intercept, text):
    assert (
        equation(np.array(slopes, float), intercept, ["x", "y", "x·y"][: len(slopes)], "class 1")
        == text
    )
