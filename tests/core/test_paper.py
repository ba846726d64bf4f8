"""Paper arithmetic is the pencil's: every rule that counts mistakes, against exact fractions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.trace import trace
from tests import reference
from tests.core.test_rules import AND, any_of
from tests.samples import curves_of, epochs_of, points, run_of


def exactly(number):
    return Fraction(repr(float(number)))


def floats(fractions):
    return [[float(value) for value in row] for row in fractions]


def pencil(run):
    """The naive learner's judge, its pairs of sample and label, and its result."""
    dataset, chosen = run.problem.dataset, run.settings
    samples = []
    for row in dataset.x.tolist():
        x = [*map(exactly, row)]
        products = [x[0] * x[1]] if chosen.extra_inputs else []
        samples.append([*x, *products, exactly(chosen.bias_value)])
    judge = (reference.JointClasses if run.problem.coding.joint else reference.OneNeuron)(chosen)
    start = [[*map(exactly, row)] for row in run.start.tolist()]
    result = reference.learn(judge, samples, dataset.y.tolist(), start, exactly(run.rates[0][1]))
    return judge, list(zip(samples, dataset.y.tolist(), strict=True)), result


@st.composite
def exercises(draw):
    unit = draw(st.sampled_from([1, 1, 10, 10, 100, 0.1]))
    classes = draw(st.sampled_from([2, 2, 3]))
    small = st.integers(-3, 3)
    rows = draw(
        st.lists(st.tuples(small, small, st.integers(0, classes - 1)), min_size=2, max_size=6)
    )
    offset = draw(st.sampled_from([0, 0, 0, 20]))
    x = [[float(Fraction(value + offset) / exactly(unit)) for value in row[:2]] for row in rows]
    extras = draw(st.sampled_from([(), (), ("xy",)]))
    weights = 3 + len(extras)
    start = draw(st.just(()) | st.tuples(*[st.integers(-9, 9).map(lambda n: n / 10)] * weights))
    chosen = {
        "learning_rate": draw(st.sampled_from([0.1, 0.1, 0.2, 0.3, 0.05, 0.7, 1, 0.001])),
        "bias_value": draw(st.sampled_from([1, 1, -1, 0, 0.1])),
        "start": start,
        "extra_inputs": extras,
        "multiclass": "joint",
        "margin": draw(st.sampled_from([0, 0, 0.1, 0.3, 1])),
        "fixed_bias": draw(st.sampled_from([False, False, False, True])),
        **draw(any_of("tie", "targets")),
    }
    return points(x, [row[2] for row in rows], tuple("abc"[:classes])), chosen


@pytest.mark.parametrize("algorithm", ["perceptron", "pocket", "averaged"])
@settings(max_examples=150)
@given(exercises())
def test_runs_traces_and_accuracy_equal_exact_fractions(algorithm, exercise):
    dataset, chosen = exercise
    run = run_of(dataset, algorithm=algorithm, epochs=12, **chosen)
    state = run.train()
    judge, pairs, expected = pencil(run)
    assert (state.updates, epochs_of(run)) == (expected.updates, expected.epochs)
    if algorithm == "averaged":
        np.testing.assert_allclose(run.weights(state), floats(expected.weights), 1e-9, 1e-12)
    else:
        assert run.weights(state).tolist() == floats(expected.weights)
    assert [step.scores.tolist() for step in trace(run, 1, state.step)] == floats(expected.scores)
    wrong = [reference.count_wrong(judge, weights, pairs) for weights in expected.after]
    assert curves_of(run).mistakes[1:].tolist() == wrong
    assert Evaluation.of(run, state).train.wrong == wrong[-1]


def test_rounding_does_not_add_up_in_a_long_run():
    xor = points([[0.1, 0.3], [0.1, 0.7], [0.9, 0.3], [0.9, 0.7], [0.5, 0.5]], [0, 1, 1, 0, 1])
    run = run_of(xor, learning_rate=0.3, epochs=4_000, start=(0.7, -0.1, 0.2))
    expected = pencil(run)[2]
    assert (run.train().updates, run.weights(run.latest).tolist()) == (
        expected.updates,
        floats(expected.weights),
    )


def test_the_and_gate_on_paper_and_in_floating_point():
    paper, floating = (run_of(AND, arithmetic=kind) for kind in ("paper", "float"))
    assert (paper.train().updates, paper.weights(paper.latest).tolist()) == (11, [[0.2, 0.1, -0.3]])
    assert floating.train().updates == 8


@pytest.mark.parametrize("algorithm", ["perceptron", "adaline", "logistic"])
def test_a_start_that_passes_through_a_point_is_a_tie_for_every_rule(algorithm):
    run = run_of(
        points([[1, 1]], [0]),
        algorithm=algorithm,
        start=(0.1, 0.2, -0.3),
        tie="negative",
        learning_rate=0.1,
    )
    assert Evaluation.of(run, run.latest).train.wrong == 0
    assert next(trace(run, 1, 1)).scores.tolist() == [0]


def test_standardised_inputs_tie_as_they_do_on_paper():
    """x = 0, 1, 2 is fed as ∓√1.5 and 0, so from zero weights each score is a multiple of η/2."""
    run = run_of(points([[0], [1], [2]] * 2, [0, 1, 0, 1, 0, 1]), scale="standard", epochs=50)
    scores = np.array([step.scores[0] for step in trace(run, 1, 300)])
    assert (scores == 0).sum() == (np.abs(scores) < 0.01).sum() > 10


@pytest.mark.parametrize("size", [1e-9, 1e12])
def test_a_score_that_is_tiny_beside_the_inputs_is_no_tie(size):
    dataset = points([[size, 0], [size, 0], [0, size], [size, size]], [1, 0, 1, 0])
    run = run_of(dataset, learning_rate=1, bias_value=float(size > 1), epochs=9)
    assert run.train().updates == pencil(run)[2].updates
