import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core.learning.run import Ending
from slp_gui.core.learning.trace import trace
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, RULES
from slp_gui.core.settings import CHOICES
from tests import reference
from tests.samples import accuracy_of, clouds, epochs_of, images, points, run_of

VARIANTS = [*((name, False) for name in RULES), ("adaline", True), ("logistic", True)]
AND = points([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])


def presented(run):
    rows = [run.at(step).row for step in range(1, run.latest.step + 1)]
    return np.reshape(rows, (-1, run.epoch_steps)).tolist()


def naive(run, neuron=0, **options):
    """From the data set itself, not from the inputs that the engine prepared."""
    dataset, settings = run.problem.dataset, run.settings
    x = dataset.x / (255 if dataset.image_shape else 1)
    if settings.scale == "standard":
        x = (x - x.mean(axis=0)) / x.std(axis=0)
    negative, positive = run.problem.coding.sides[neuron]
    names = np.array(dataset.classes)[dataset.y]
    used = (names == positive) | (names == negative) | (negative == "rest")
    samples = [[*row, settings.bias_value] for row in x[used].tolist()]
    start, rate = run.course.start[neuron].tolist(), run.course.rates[0][1]
    return reference.learn(
        samples, (names[used] == positive).tolist(), start, rate, settings, **options
    )


@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
@given(
    seed=st.integers(0, 999),
    features=st.sampled_from([2, 2, 1, 5, 40]),
    gap=st.sampled_from([0.5, 4.0]),
    bias_value=st.sampled_from([1.0, -1.0, 0.0, 3.0]),
    choices=st.fixed_dictionaries(
        {
            name: st.sampled_from(list(CHOICES[name]))
            for name in ("order", "init", "scale", "tie", "targets")
        }
    ),
)
def test_each_rule_matches_its_naive_learner(
    algorithm, batch, seed, features, gap, bias_value, choices
):
    dataset = clouds(14, features, gap=gap, seed=seed)
    run = run_of(
        dataset,
        algorithm=algorithm,
        batch=batch,
        epochs=6,
        seed=seed,
        bias_value=bias_value,
        **choices,
    )
    state = run.train()
    expected = naive(run, orders=presented(run))
    np.testing.assert_allclose(run.weights(state)[0], expected.weights, rtol=1e-9, atol=1e-12)
    assert (epochs_of(run), state.updates) == (expected.epochs, expected.updates)
    assert (run.ending is Ending.CONVERGED) == expected.converged
    curves = run.curves(state, 0)
    assert curves.mistakes.tolist() == expected.mistakes
    np.testing.assert_allclose(curves.squared_error, expected.squared, rtol=1e-9)


@pytest.mark.parametrize("algorithm", ["perceptron", "adaline", "pocket"])
def test_on_the_plane_the_bits_are_those_of_plain_arithmetic(algorithm):
    run = run_of(clouds(50), algorithm=algorithm, init="uniform", epochs=30)
    assert run.weights(run.train())[0].tolist() == naive(run).weights


@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
@pytest.mark.parametrize("multiclass", CHOICES["multiclass"])
@pytest.mark.parametrize("dataset", [images(36, 4), clouds(36, 3, 4)], ids=["images", "table"])
def test_each_of_many_neurons_learns_as_it_would_alone(algorithm, batch, multiclass, dataset):
    run = run_of(
        dataset,
        algorithm=algorithm,
        batch=batch,
        multiclass=multiclass,
        init="normal",
        epochs=1 + (algorithm != "averaged"),
    )
    weights = run.weights(run.train())
    assert len(weights) == (6 if multiclass == "pairwise" else 4)
    for neuron, own in enumerate(weights):
        np.testing.assert_allclose(own, naive(run, neuron).weights, atol=2e-6)


def test_a_large_set_has_its_pocket_checked_after_each_epoch():
    run = run_of(clouds(POCKET_EVERY_UPDATE_ROWS + 1), algorithm="pocket", epochs=8)
    assert run.weights(run.train())[0].tolist() == naive(run, pocket_every_update=False).weights


def test_the_and_gate_by_hand():
    run = run_of(AND, learning_rate=1)
    state = run.train()
    assert run.weights(state).tolist() == [[2, 1, -3]]
    assert (run.ending, epochs_of(run), state.updates) == (Ending.CONVERGED, 6, 11)
    steps = [(s.row, s.score, s.output, s.error, s.after.tolist()) for s in trace(run, 1, 5, 0)]
    assert steps == [
        (0, 0, 1, -1, [0, 0, -1]),
        (1, -1, 0, 0, [0, 0, -1]),
        (2, -1, 0, 0, [0, 0, -1]),
        (3, -1, 0, 1, [1, 1, 0]),
        (0, 0, 1, -1, [1, 1, -1]),
    ]


def test_shuffling_is_a_fresh_fair_permutation_and_random_order_repeats_rows():
    dataset = clouds(4, gap=0)
    shuffled, drawn = (
        run_of(dataset, algorithm="adaline", order=o, epochs=720) for o in ("shuffle", "random")
    )
    shuffled.train()
    drawn.train()
    orders, counts = np.unique(presented(shuffled), axis=0, return_counts=True)
    assert (np.sort(orders) == range(4)).all()
    assert len(orders) == 24
    assert 12 < counts.min() <= counts.max() < 52
    assert any(len(set(epoch)) < 4 for epoch in presented(drawn))
    assert np.bincount(np.ravel(presented(drawn))).min() > 620


@given(st.integers(0, 10_000))
def test_with_random_order_converged_still_means_that_every_sample_is_right(seed):
    run = run_of(AND, order="random", seed=seed, epochs=10_000)
    run.train()
    assert (run.ending, accuracy_of(run)) == (Ending.CONVERGED, 1)


@pytest.mark.parametrize("score", [-800, -700, -36.5, -1e-3, 0, 0.3465, 1, 20, 699.9, 1e40])
def test_the_sigmoid_is_right_to_the_last_digits(score):
    run = run_of(points([[1, 0]], [0]), algorithm="logistic", start=(score, 0, 0), epochs=1)
    expected = np.exp(-np.logaddexp(0, -np.longdouble(score)))
    assert next(trace(run, 1, 1, 0)).output == pytest.approx(float(expected), rel=1e-13, abs=1e-303)


@pytest.mark.parametrize("rate", [1.0, 1e6])
@pytest.mark.parametrize("batch", [False, True])
def test_a_blow_up_ends_the_run_with_finite_unclipped_weights(rate, batch):
    run = run_of(clouds(gap=5), algorithm="adaline", learning_rate=rate, batch=batch)
    weights = run.weights(run.train())
    assert run.ending is Ending.DIVERGED
    assert np.isfinite(weights).all()
    assert np.abs(weights).max() > 1e4
    assert np.array_equal(weights, run.weights(run.at(run.latest.step - 1)))
