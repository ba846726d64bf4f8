"""Each lesson is run, and does what its note says."""

import numpy as np
import pytest

from slp_gui.core.analysis.separability import decide
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending, Run
from slp_gui.data import editing
from slp_gui.data.generators import Recipe
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.lessons import lessons
from tests.samples import accuracy_of, epochs_of, finished, line_of

CHECKS = {}


def claims(title, *phrases):
    def register(check):
        CHECKS[title] = (check, phrases)
        return check

    return register


def converges_in(experiment):
    run = finished(experiment)
    assert run.ending is Ending.CONVERGED
    return epochs_of(run)


def separable(run):
    return decide(run.problem, 0, run.settings.tie).separable


@claims(
    "The classic viewer", "200 points", "256,111 epochs", "close to the true one but not the same"
)
def classic(lesson, run):
    assert (run.epoch_steps, converges_in(lesson)) == (200, 256_111)
    assert line_of(run) == pytest.approx(lesson.true_line, rel=0.1)
    assert line_of(run) != pytest.approx(lesson.true_line, rel=0.01)


@claims("Why a bias", "bias value is 0", "None of those separates", "sixth epoch is clean")
def why_a_bias(lesson, run):
    assert (lesson.settings.bias_value, separable(run)) == (0, False)
    assert converges_in(lesson.changed(bias_value=1)) == 6


@claims("The bias value matters", "1 needs 256,111", "10 needs a few thousand", "fewer than 100")
def bias_matters(lesson, _):
    assert converges_in(lesson.changed(bias_value=1)) == 256_111
    assert 2_000 < converges_in(lesson) < 6_000
    assert converges_in(lesson.changed(bias_value=300)) < 100


@claims(
    "A far line and scaling", "y = 2x + 100000", "a million epochs are not enough", "fewer than 100"
)
def far_line(lesson, run):
    assert (lesson.true_line, separable(run)) == ((2, 100_000), True)
    assert (run.ending, epochs_of(run)) == (Ending.EPOCH_LIMIT, 1_000_000)
    assert converges_in(lesson.changed(scale="standard")) < 100


@claims(
    "More points pin the line down",
    "y = 2x + 3",
    "10 points",
    "within 0.02 of 2",
    "within 0.5 of 3",
)
def more_points(lesson, run):
    assert (lesson.true_line, run.epoch_steps, run.ending) == ((2, 3), 10, Ending.CONVERGED)
    assert abs(line_of(run)[1] - 3) > 2
    slope, intercept = line_of(
        finished(lesson.with_recipe(Recipe("viewer", {**lesson.recipe.changes, "count": 5_000})))
    )
    assert (abs(slope - 2) < 0.02, abs(intercept - 3) < 0.5) == (True, True)


@claims("XOR", "No straight line", "tick x·y", "converges")
def xor(lesson, run):
    assert (separable(run), run.ending) == (False, Ending.EPOCH_LIMIT)
    assert converges_in(lesson.changed(extra_inputs=("xy",)))


@claims(
    "The Adaline clusters",
    "every one of its 5,000 steps",
    "near 0.25 and −0.25",
    "within 0.1 of its target",
)
def clusters(_, run):
    weights, problem = run.weights(run.latest), run.problem
    assert run.latest.updates == run.latest.step == 5_000
    assert weights[0, :2] == pytest.approx([0.25, -0.25], abs=0.01)
    assert (
        np.abs(
            run.model(run.latest).scores(problem.dataset.x)[:, 0] - problem.signs(0, problem.train)
        ).max()
        < 0.1
    )


@claims("Too large a learning rate", "a rate of 0.071", "0.075 blows up", "0.07, which holds")
def too_large(lesson, run):
    assert round(safe_limit(run.problem, run.settings), 3) == 0.071
    assert (lesson.settings.learning_rate, run.ending) == (0.075, Ending.DIVERGED)
    assert finished(lesson.changed(learning_rate=0.07)).ending is Ending.EPOCH_LIMIT


@claims(
    "Perceptron against Adaline",
    "up and down on its own side",
    "Adaline's line swings; the perceptron's stays put",
)
def outlier(lesson, run):
    dragged = lesson.with_points(
        editing.moved(lesson.dataset, lesson.dataset.x[:, 0].argmax(), [12, -4])
    )
    assert line_of(finished(dragged)) == line_of(run)
    slopes = []
    for each in (lesson, dragged):
        (pin,) = each.pins
        adaline = Run(each.problem(pin.settings), pin.settings, pin.course)
        adaline.train()
        slopes.append(line_of(adaline)[0])
    assert (pin.settings.algorithm, abs(slopes[0] - slopes[1]) > 0.2) == ("adaline", True)


@claims(
    "Digits 0 and 1",
    "After 13 epochs",
    "all 12,665",
    "all but 2 of the 2,115",
    "corners never change",
)
def zero_and_one(lesson, run):
    assert (converges_in(lesson), run.epoch_steps, accuracy_of(run, "test")) == (
        13,
        12_665,
        2_113 / 2_115,
    )
    assert np.array_equal(
        run.latest.weights[0, [0, 27, 756, 783]], run.at(0).weights[0, [0, 27, 756, 783]]
    )


@claims(
    "Digits 2 and 3", "After 100 epochs", "fewer than 98%", "Averaged algorithm, which does better"
)
def two_and_three(lesson, run):
    assert (epochs_of(run), accuracy_of(run) < 1, accuracy_of(run, "test") < 0.98) == (
        100,
        True,
        True,
    )
    assert accuracy_of(finished(lesson.changed(algorithm="averaged")), "test") > accuracy_of(
        run, "test"
    )


@pytest.mark.parametrize("title", lessons())
def test_a_lesson_does_what_it_says(title):
    lesson, (check, phrases) = load(lessons()[title]), CHECKS[title]
    assert [
        phrase for phrase in ("Try: ", "Question: ", *phrases) if phrase not in lesson.note
    ] == []
    check(lesson, finished(lesson))


def test_no_lesson_is_missing():
    assert list(lessons()) == list(CHECKS)
