import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from slp_gui.core.analysis.curves import running_counts
from slp_gui.core.errors import InputError
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending
from slp_gui.core.learning.trace import trace
from slp_gui.core.rules import LOG_LOSS, POCKET_EVERY_UPDATE_ROWS, RULES, SQUARED_LOSS, Report, Rule
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.experiment.experiment import Experiment
from tests import reference
from tests.samples import accuracy_of, clouds, epochs_of, images, points, run_of

pytestmark = pytest.mark.own_loops

VARIANTS = [*((name, False) for name in RULES), ("adaline", True), ("logistic", True)]
AND = points([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])


def presented(run):
    rows = [run.at(step).row for step in range(1, run.latest.step + 1)]
    return [rows[start : start + run.epoch_steps] for start in range(0, len(rows), run.epoch_steps)]


def naive(run, neuron=0, **options):
    """From the data set itself, not from the inputs that the engine prepared."""
    dataset, settings = run.problem.dataset, run.settings
    x = dataset.x / (255 if dataset.image_shape else 1)
    if settings.scale == "standard":
        x = (x - x.mean(axis=0)) / x.std(axis=0)
    samples = np.column_stack([x, np.full(len(x), settings.bias_value)])
    rate = run.rates[0][1]
    if run.problem.coding.joint:
        judge = reference.JointClasses(settings)
        return reference.learn(
            judge, samples.tolist(), dataset.y.tolist(), run.start.tolist(), rate, **options
        )
    negative, positive = run.problem.coding.sides[neuron]
    names = np.array(dataset.classes)[dataset.y]
    used = (names == positive) | (names == negative) | (negative == "rest")
    labels, start = (names[used] == positive).tolist(), [run.start[neuron].tolist()]
    return reference.learn(
        reference.OneNeuron(settings), samples[used].tolist(), labels, start, rate, **options
    )


def assert_matches_naive(run, tolerance=1e-12):
    state = run.train()
    expected = naive(run, orders=presented(run))
    np.testing.assert_allclose(run.weights(state), expected.weights, rtol=1e-9, atol=tolerance)
    assert (epochs_of(run), state.updates) == (expected.epochs, expected.updates)
    assert (run.ending is Ending.CONVERGED) == expected.converged
    counts = running_counts(run, state, None)
    assert counts.mistakes.tolist() == expected.mistakes
    np.testing.assert_allclose(counts.squared_error, expected.squared, rtol=1e-9, atol=tolerance)


def any_of(*names):
    """The order "mistakes", which not every rule has, is tested in test_textbooks.py."""
    options = {name: [o for o in SETTINGS[name].options if o != "mistakes"] for name in names}
    return st.fixed_dictionaries({name: st.sampled_from(each) for name, each in options.items()})


@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
@given(
    seed=st.integers(0, 999),
    features=st.sampled_from([2, 2, 1, 5, 40]),
    gap=st.sampled_from([0.5, 4.0]),
    bias_value=st.sampled_from([1.0, -1.0, 0.0, 3.0]),
    choices=any_of("order", "init", "scale", "tie", "targets"),
)
def test_each_rule_matches_its_naive_learner(
    algorithm, batch, seed, features, gap, bias_value, choices
):
    # An exact fit leaves errors of mere rounding, which depend on the order of the sums.
    assume(features < 14 or choices["init"] != "least-squares")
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
    assert_matches_naive(run)


@pytest.mark.parametrize(("algorithm", "batch"), [v for v in VARIANTS if v[0] != "adaline"])
@given(
    seed=st.integers(0, 999),
    features=st.sampled_from([2, 5]),
    classes=st.integers(3, 5),
    gap=st.sampled_from([0.5, 4.0]),
    choices=any_of("order", "init", "scale", "tie", "targets"),
)
def test_joint_classes_match_their_naive_learner(
    algorithm, batch, seed, features, classes, gap, choices
):
    dataset = clouds(15, features, classes, gap, seed)
    joint = {"multiclass": "joint", "epochs": 5, "seed": seed, **choices}
    assert_matches_naive(run_of(dataset, algorithm=algorithm, batch=batch, **joint))


@pytest.mark.parametrize("algorithm", ["perceptron", "logistic"])
def test_joint_classes_on_images(algorithm):
    run = run_of(images(36, 4), algorithm=algorithm, multiclass="joint", init="normal", epochs=2)
    assert_matches_naive(run, tolerance=2e-5)


@pytest.mark.parametrize(
    ("algorithm", "batch", "classes"),
    [
        ("adaline", False, 2),
        ("adaline", True, 2),
        ("logistic", False, 2),
        ("logistic", True, 2),
        ("logistic", False, 3),
        ("logistic", True, 3),
    ],
)
@given(
    seed=st.integers(0, 999),
    features=st.sampled_from([2, 20]),
    l2=st.sampled_from([0.01, 0.5, 30]),
    bias_value=st.sampled_from([1.0, -2.0]),
    choices=any_of("order", "init", "scale"),
)
def test_l2_matches_its_naive_learner(
    algorithm, batch, classes, seed, features, l2, bias_value, choices
):
    run = run_of(
        clouds(14, features if classes == 2 else 2, classes, seed=seed),
        algorithm=algorithm,
        batch=batch,
        l2=l2,
        bias_value=bias_value,
        multiclass="joint" if classes > 2 else "one-vs-rest",
        epochs=4,
        **choices,
    )
    assert_matches_naive(run)


@pytest.mark.parametrize("algorithm", ["adaline", "logistic"])
def test_a_penalty_that_overshoots_ends_the_run_even_where_no_score_shows_it(algorithm):
    unseen = points([[0, 0], [0, 0]], [0, 1])
    run = run_of(
        unseen, algorithm=algorithm, l2=30, learning_rate=0.1, init="uniform", epochs=5_000
    )
    assert np.isfinite(run.weights(run.train())).all()
    assert (run.ending, safe_limit(run.problem, run.settings) < 0.1) == (Ending.DIVERGED, True)


@pytest.mark.parametrize("report", [Report.BEST, Report.MEAN])
@pytest.mark.parametrize(
    ("loss", "parts"),
    [
        (LOG_LOSS, {}),
        (SQUARED_LOSS, {"batch": True, "l2": 0.2}),
        (LOG_LOSS, {"multiclass": "joint", "l2": 0.2}),
    ],
)
def test_a_new_pairing_of_loss_and_report_just_works(monkeypatch, loss, report, parts):
    monkeypatch.setitem(RULES, "logistic", Rule("New", loss, report, ""))
    dataset = clouds(15, 2, 3 if "multiclass" in parts else 2)
    run = run_of(dataset, algorithm="logistic", epochs=6, **parts)
    assert_matches_naive(run)
    assert not np.array_equal(run.weights(run.latest), run.start)


def test_what_cannot_combine_is_refused():
    with pytest.raises(InputError, match="cannot be joint"):
        Settings(algorithm="adaline", multiclass="joint")
    with pytest.raises(InputError, match="L2 penalty is for adaline and logistic"):
        Experiment(AND, Settings()).changed(l2=0.1)
    assert Settings(multiclass="joint").changed(algorithm="adaline").multiclass == "one-vs-rest"


@pytest.mark.parametrize("algorithm", ["perceptron", "adaline", "pocket"])
def test_on_the_plane_the_bits_are_those_of_plain_arithmetic(algorithm):
    run = run_of(clouds(50), algorithm=algorithm, init="uniform", epochs=30)
    assert run.weights(run.train()).tolist() == naive(run).weights


@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
@pytest.mark.parametrize("multiclass", ["one-vs-rest", "pairwise"])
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
        np.testing.assert_allclose(own, naive(run, neuron).weights[0], atol=2e-6)


def test_a_large_set_has_its_pocket_checked_after_each_epoch():
    run = run_of(clouds(POCKET_EVERY_UPDATE_ROWS + 1), algorithm="pocket", epochs=8)
    assert run.weights(run.train()).tolist() == naive(run, pocket_every_update=False).weights


def test_the_and_gate_by_hand():
    run = run_of(AND, learning_rate=1)
    state = run.train()
    assert run.weights(state).tolist() == [[2, 1, -3]]
    assert (run.ending, epochs_of(run), state.updates) == (Ending.CONVERGED, 6, 11)
    steps = [(s.row, *s.scores, *s.outputs, *s.errors, *s.after.tolist()) for s in trace(run, 1, 5)]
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
    assert next(trace(run, 1, 1)).outputs[0] == pytest.approx(
        float(expected), rel=1e-13, abs=1e-303
    )


@pytest.mark.parametrize("rate", [1.0, 1e6])
@pytest.mark.parametrize("batch", [False, True])
def test_a_blow_up_ends_the_run_with_finite_unclipped_weights(rate, batch):
    run = run_of(clouds(gap=5), algorithm="adaline", learning_rate=rate, batch=batch)
    weights = run.weights(run.train())
    assert run.ending is Ending.DIVERGED
    assert np.isfinite(weights).all()
    assert np.abs(weights).max() > 1e4
    assert np.array_equal(weights, run.weights(run.at(run.latest.step - 1)))
