"""Each lesson's steps are taken, and what it says of them is checked."""

import numpy as np
import pytest

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.analysis.separability import decide
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending, Run
from slp_gui.data import editing
from slp_gui.experiment.changes import changed
from slp_gui.experiment.repeat.study import Repeat
from slp_gui.experiment.teaching.lessons import lesson, titles
from tests.samples import accuracy_of, epochs_of, finished, line_of

CHECKS = {}


def claims(title, *phrases):
    """The check gets the experiment as it opens, and then as each step leaves it."""

    def register(check):
        CHECKS[title] = (check, phrases)
        return check

    return register


def converges_in(experiment):
    run = finished(experiment)
    assert run.ending is Ending.CONVERGED
    return epochs_of(run)


def separable(experiment):
    return decide(experiment.run().problem, 0, experiment.settings.tie).separable


def at_start(experiment):
    run = experiment.run()
    return Evaluation.of(run, run.at(0))


def at_end(experiment):
    run = finished(experiment)
    return Evaluation.of(run, run.latest)


@claims("What a neuron computes", "x + y − 0.5", "two points wrong")
def computes(start, _, mended):
    scores = at_start(start).model.scores(start.dataset.x)[:, 0]
    assert scores.tolist() == (start.dataset.x.sum(axis=1) - 0.5).tolist()
    assert (at_start(start).train.wrong, at_start(mended).train.wrong) == (2, 0)


@claims("Place a line by hand", "nothing to mend")
def by_hand(start, placed, _):
    assert (at_start(start).train.wrong > 10, finished(placed).latest.updates) == (True, 0)


@claims("One update", "(0, 0) scores 0", "4 epochs", "only the bias weight")
def one_update(start, *_):
    run = start.run()
    assert (start.dataset.x[0].tolist(), converges_in(start)) == ([0, 0], 4)
    assert run.weights(run.at(1)).tolist() == [[0, 0, -1]]


@claims("Why a bias", "bias value is 0", "None of those separates", "sixth epoch is clean")
def why_a_bias(start, _, with_bias):
    assert (start.settings.bias_value, separable(start), converges_in(with_bias)) == (0, False, 6)


@claims("The classic viewer", "200 points", "256,111 epochs", "close to the true one but not")
def classic(start, *_):
    run = finished(start)
    assert (run.epoch_steps, converges_in(start)) == (200, 256_111)
    assert line_of(run) == pytest.approx(start.true_line, rel=0.1)
    assert line_of(run) != pytest.approx(start.true_line, rel=0.01)


@claims("The bias value matters", "1 needs 256,111", "a few thousand", "fewer than 100", "slower")
def bias_matters(start, _, large):
    assert converges_in(start.changed(bias_value=1)) == 256_111
    assert converges_in(large) < 100 < 2_000 < converges_in(start) < 6_000
    assert converges_in(start.changed(bias_value=100_000)) > 10_000


@claims("A far line and scaling", "y = 2x + 100000", "a million epochs", "fewer than 100")
def far_line(start, _, scaled):
    run = finished(start)
    assert (start.true_line, separable(start)) == ((2, 100_000), True)
    assert (run.ending, epochs_of(run)) == (Ending.EPOCH_LIMIT, 1_000_000)
    assert converges_in(scaled) < 100


@claims("More points pin the line down", "y = 2x + 3", "10 points", "near 3.8", "within 0.02 of 2")
def more_points(start, *sets):
    assert (start.true_line, [len(each.dataset.y) for each in sets]) == ((2, 3), [10, 100, 5_000])
    few, some, many = (abs(line_of(finished(each))[0] - 2) for each in sets)
    assert (few == pytest.approx(1.8, abs=0.05), many < 0.02 < some < few) == (True, True)


@claims("The convergence theorem", "starts from zero", "none breaks the bound")
def theorem(start, *_):
    repeat = Repeat(start, 1_000, new_points=True, sizes=None)
    repeat.fill(lambda _: None)
    (series,) = repeat.series
    updates = series.values("updates", series.finished)
    assert (start.is_random, at_start(start).model.weights.any()) == (False, False)
    assert updates.min() < updates.max() <= series.mistake_bound


@claims("XOR", "No straight line", "tick x·y", "converges")
def xor(start, *later):
    assert (separable(start), finished(start).ending) == (False, Ending.EPOCH_LIMIT)
    assert converges_in(later[-1])


@claims("Curved inputs", "nearly half", "converges", "x² and y² have the same sign")
def curved(start, _, squared, __):
    model = at_end(squared).model
    weights = dict(zip(model.features.names, model.own_units()[0][0], strict=True))
    assert 0.5 < at_end(start).train.accuracy < 0.6
    assert converges_in(squared)
    assert weights["x²"] * weights["y²"] > 0


@claims("Pocket", "no line is perfect", "ends at 5 mistakes", "2 mistakes", "the same updates")
def pocket(start, _, pocketed):
    plain, best = at_end(start), at_end(pocketed)
    assert (separable(start), plain.train.wrong, best.train.wrong) == (False, 5, 2)
    assert plain.state.updates == best.state.updates


@claims("The Adaline clusters", "its 5,000 steps", "near 0.25 and −0.25", "within 0.1 of its")
def clusters(start, *_):
    end = at_end(start)
    assert end.state.updates == end.state.step == 5_000
    assert end.model.weights[0, :2] == pytest.approx([0.25, -0.25], abs=0.01)
    assert end.model.scores(start.dataset.x)[:, 0] == pytest.approx(
        2 * start.dataset.y - 1, abs=0.1
    )


@claims("Too large a learning rate", "a rate of 0.071", "0.075 blows up", "0.07, which holds")
def too_large(start, _, smaller):
    run = finished(start)
    assert round(safe_limit(run.problem, run.settings), 3) == 0.071
    assert (start.settings.learning_rate, run.ending) == (0.075, Ending.DIVERGED)
    assert finished(smaller).ending is Ending.EPOCH_LIMIT


@claims("Perceptron against Adaline", "Only Adaline’s line swings")
def outlier(start, _, dragged):
    assert line_of(finished(dragged)) == line_of(finished(start))
    slopes = []
    for each in (start, dragged):
        (pin,) = each.pins
        adaline = Run(each.problem(pin.settings), pin.settings, pin.course)
        adaline.train()
        slopes.append(line_of(adaline)[0])
    assert (pin.settings.algorithm, abs(slopes[0] - slopes[1]) > 0.2) == ("adaline", True)


@claims("Logistic", "classes overlap", "far narrower")
def logistic(start, _, apart):
    gentle, steep = (np.hypot(*at_end(each).model.weights[0, :2]) for each in (start, apart))
    assert (separable(start), steep > 4 * gentle) == (False, True)


@claims("Overfitting and L2", "60 noisy", "but 18 unseen", "2 training points", "only 4 unseen")
def overfitting(_, *fits):
    tallies = [(end.train.wrong, end.test.wrong, end.test.rows) for end in map(at_start, fits)]
    assert tallies == [(0, 18, 30), (2, 4, 30)]


@claims("Many classes", "One neuron never finds a clean line", "converges in 3 epochs")
def many_classes(start, _, joint):
    problem = start.run().problem
    assert sum(not decide(problem, neuron, "positive").separable for neuron in range(3)) == 1
    assert converges_in(joint) == 3


@claims("A real table", "a quarter", "Just 1 unseen", "does not converge", "never mistaken")
def real_table(start, *later):
    end = at_end(start)
    assert (start.settings.held_out, end.test.wrong) == (0.25, 1)
    assert 0 not in {*start.dataset.y[end.wrong_rows], *end.predicted[end.focus.truth > 0]}
    assert finished(later[-1]).ending is Ending.EPOCH_LIMIT


@claims("Digits 0 and 1", "After 13 epochs", "all 12,665", "all but 2 of the 2,115", "corners")
def zero_and_one(start, *_):
    end, corners = at_end(start), [0, 27, 756, 783]
    assert (converges_in(start), end.train.rows) == (13, 12_665)
    assert (end.test.wrong, end.test.rows) == (2, 2_115)
    assert np.array_equal(end.state.weights[0, corners], end.run.at(0).weights[0, corners])


@claims("Digits 2 and 3", "After 100 epochs", "fewer than 98%", "does better")
def two_and_three(start, *later):
    run = finished(start)
    assert (epochs_of(run), accuracy_of(run) < 1) == (100, True)
    assert accuracy_of(run, "test") < min(0.98, accuracy_of(finished(later[-1]), "test"))


@claims("From pixels to edges", "about 92%", "nearly 99%", "over 99.3%", "a tenth", "below 93%")
def edges(start, *stages):
    pixels, edges, normalised = (at_end(each).test.wrong for each in stages)
    assert (750 <= pixels < 850, 100 < edges < 120, normalised < 70) == (True, True, True)
    assert 10 * normalised <= pixels
    assert at_end(start.changed(algorithm="averaged")).test.accuracy < 0.93


def after(step, experiment):
    if step.goal == "place":
        return experiment.changed(start=step.example)
    if step.goal == "drag":
        row, *place = step.example
        return experiment.with_points(editing.moved(experiment.dataset, int(row), place))
    return changed(experiment, step.changes)


@pytest.mark.parametrize("title", titles())
def test_a_lesson_does_what_it_says(title):
    written, (check, phrases) = lesson(titles().index(title)), CHECKS[title]
    stages = [written.experiment()]
    for step in written.steps:
        stages.append(after(step, stages[-1]))
    words = f"{stages[0].note} {stages[0].card}"
    assert [phrase for phrase in phrases if phrase not in words] == []
    check(*stages)


def test_no_lesson_is_missing():
    assert list(titles()) == list(CHECKS)
