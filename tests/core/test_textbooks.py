"""The books' own exercises, and the parts of the rule that they need."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core import products
from slp_gui.core.analysis.diagnosis.diagnose import diagnose
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.errors import InputError
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending
from slp_gui.core.learning.trace import trace
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.text.step import written_out
from slp_gui.experiment.text.tables import trace_rows
from tests.core.test_rules import AND, any_of, assert_matches_naive, naive, presented
from tests.samples import accuracy_of, clouds, epochs_of, finished, points, run_of

pytestmark = pytest.mark.own_loops

COUNTING = ["perceptron", "pocket", "averaged"]
REVERSED_AND = points(AND.x[::-1], AND.y[::-1])


def by_the_book(dataset, textbook, **options):
    return finished(presets.for_table(dataset).changed(textbook=textbook, **options))


def result_of(run):
    return run.weights(run.latest)[0].tolist(), run.latest.updates, epochs_of(run)


def diagnosis_of(run):
    return diagnose(run, run.train(), FactBook(run.problem, run.settings))


def test_hagans_exercise():
    data = points([[1, 2], [-1, 2], [0, -1]], [1, 0, 0])
    run = by_the_book(data, "hagan", start=(1, -0.8), bias_value=0)
    after = [step.after[0, :2].tolist() for step in trace(run, 1, 3)]
    assert after == [[2, 1.2], [3, -0.8], [3, 0.2]]
    assert result_of(run)[:2] == ([3, 0.2, 0], 3)


def test_mits_exercise_is_not_doubled():
    run = by_the_book(points([[-1, -1], [1, 0], [-1, 10]], [1, 0, 1]), "lfd", bias_value=0)
    assert result_of(run)[:2] == ([-6, 5, 0], 6)


def test_fausetts_exercise():
    assert result_of(by_the_book(REVERSED_AND, "fausett", margin=0.2)) == ([2, 3, -4], 22, 10)


def test_negnevitskys_exercise():
    run = by_the_book(AND, "negnevitsky", start=(0.3, -0.1, -0.2), learning_rate=0.1)
    assert result_of(run) == ([0.1, 0.1, -0.2], 6, 5)


def test_other_options_override_a_book_and_no_book_takes_its_conventions_back():
    chosen = Settings(learning_rate=5).changed(textbook="lfd", order="shuffle", tie="negative")
    assert (chosen.order, chosen.tie, chosen.learning_rate) == ("shuffle", "negative", None)
    assert Settings().changed(textbook="negnevitsky").changed(textbook="none") == Settings()


@pytest.mark.parametrize(
    ("textbook", "options", "lines", "headings"),
    [
        (
            "fausett",
            {"margin": 0.2},
            ["y_in is within θ = 0.2 of 0, so y = 0", "t·y_in = 1×0 = 0 ≤ θ = 0.2", "w + α·t·x"],
            ["target t", "score y_in", "output y", "t·y_in"],
        ),
        (
            "lfd",
            {},
            ["y·s = 1×0 = 0 ≤ 0", "w + η·y·x"],
            ["target y", "score s", "output h(x)", "y·s"],
        ),
        ("lfd", {"targets": "signed"}, ["w + 2η·y·x"], ["target y"]),
        (
            "hagan",
            {"algorithm": "adaline", "learning_rate": 0.1},
            ["e = t − a = 1 − 0 = 1", "W + 2α·e·p", "W(x) = 0 + 2×0.1×1×1 = 0.2"],
            ["target t", "score n", "output a", "error e", "W(x)"],
        ),
        (
            "negnevitsky",
            {"start": (0, 0, -0.2)},
            ["e = Yd − Y", "w(bias) stays −0.2"],
            ["target Yd"],
        ),
        (
            "none",
            {"margin": 1, "start": (0, 0, 0.5), "order": "file"},
            ["counts as a mistake, so o = 0"],
            [],
        ),
    ],
)
def test_the_step_and_the_trace_use_the_books_notation(textbook, options, lines, headings):
    run = by_the_book(REVERSED_AND, textbook, **options)
    steps = list(trace(run, 1, 1))
    text = " ".join(line for part in written_out(run, steps[0], 0).parts.values() for line in part)
    assert [line for line in lines if line not in text] == []
    assert next(trace_rows(run, steps, 0))[6 : 6 + len(headings)] == headings


@pytest.mark.parametrize("textbook", ["hagan", "raschka"])
@given(seed=st.integers(0, 99), batch=st.booleans(), choices=any_of("order", "init", "targets"))
def test_the_books_adalines_match_the_naive_learner(textbook, seed, batch, choices):
    chosen = {"algorithm": "adaline", "textbook": textbook, "batch": batch, **choices}
    assert_matches_naive(run_of(clouds(14, seed=seed), epochs=5, seed=seed, **chosen))


def test_raschkas_adaline_is_positive_from_a_half_and_has_half_the_safe_rate():
    run = by_the_book(AND, "raschka", algorithm="adaline", batch=True, epochs=2_000)
    model = run.model(run.latest)
    np.testing.assert_allclose(model.scores(AND.x)[:, 0], [-0.25, 0.25, 0.25, 0.75], atol=1e-6)
    assert (model.predict(AND.x).tolist(), diagnosis_of(run).finding.id) == (
        [0, 0, 0, 1],
        "arrived",
    )
    limit = safe_limit(run.problem, run.settings)
    for factor, ending in ((0.98, Ending.EPOCH_LIMIT), (1.02, Ending.DIVERGED)):
        changed = Experiment(AND, run.settings).changed(learning_rate=factor * limit)
        assert finished(changed).ending is ending


@pytest.mark.parametrize("algorithm", COUNTING)
@given(
    seed=st.integers(0, 999),
    classes=st.sampled_from([2, 3]),
    gap=st.sampled_from([0.5, 4.0]),
    margin=st.sampled_from([0.05, 2.0]),
    choices=any_of("order", "init", "tie"),
)
def test_a_margin_matches_the_naive_learner(algorithm, seed, classes, gap, margin, choices):
    chosen = {"algorithm": algorithm, "margin": margin, "multiclass": "joint", **choices}
    assert_matches_naive(run_of(clouds(12, 2, classes, gap, seed), epochs=8, seed=seed, **chosen))


@given(seed=st.integers(0, 99), margin=st.sampled_from([0, 0.5, 30]), choices=any_of("init"))
def test_the_mistake_bound_holds_with_a_margin(seed, margin, choices):
    run = run_of(clouds(10, gap=6, seed=seed), margin=margin, epochs=100_000, **choices)
    bound = diagnosis_of(run).mistake_bound
    assert run.ending is not Ending.CONVERGED or run.latest.updates <= bound + 1e-6


def test_a_fixed_threshold_has_no_mistake_bound_and_is_named_when_it_is_in_the_way():
    stuck = diagnosis_of(run_of(AND, fixed_bias=True, start=(0, 0, 0.5)))
    assert "threshold fixed at −0.5" in stuck.finding.sentence
    assert stuck.mistake_bound is None
    assert run_of(AND, start=(0, 0, 0.5), **stuck.finding.remedies[0].changes).train().updates


@pytest.mark.parametrize("algorithm", COUNTING)
@given(
    seed=st.integers(0, 999),
    classes=st.sampled_from([2, 3]),
    gap=st.sampled_from([0.5, 4.0]),
    margin=st.sampled_from([0, 0, 0.3]),
)
def test_the_order_mistakes_shows_only_rows_that_are_wrong(algorithm, seed, classes, gap, margin):
    chosen = {"algorithm": algorithm, "margin": margin, "multiclass": "joint", "seed": seed}
    run = run_of(clouds(9, 2, classes, gap, seed), order="mistakes", epochs=4, **chosen)
    state = run.train()
    orders = presented(run)
    expected = naive(run, orders=orders)
    assert state.step == state.updates == expected.updates > 0
    again = run_of(run.problem.dataset, order="mistakes", epochs=4, **chosen)
    assert np.array_equal(again.at(state.step // 2).buffer, run.at(state.step // 2).buffer)
    assert (run.ending is Ending.CONVERGED) == expected.converged
    np.testing.assert_allclose(run.weights(state), expected.weights, rtol=1e-9, atol=1e-12)


def test_each_mistake_is_drawn_equally_often():
    data = points([[1, 0], [2, 0], [3, 0], [4, 0], [5, 0]], [1, 0, 1, 0, 0])
    runs = (run_of(data, order="mistakes", seed=seed) for seed in range(900))
    drawn = Counter(run.at(1).row for run in runs)
    assert drawn.keys() == {1, 3, 4}
    assert max(drawn.values()) < 345


def test_a_start_without_mistakes_has_converged_and_gradual_rules_have_no_such_order():
    run = run_of(AND, order="mistakes", init="least-squares")
    assert (run.ending, result_of(run)) == (Ending.CONVERGED, ([1, 1, -1.5], 0, 0))
    with pytest.raises(InputError, match="mistakes"):
        run.settings.changed(algorithm="adaline", order="mistakes")
    assert run.settings.changed(algorithm="adaline").order == "shuffle"


@pytest.mark.parametrize("multiclass", SETTINGS["multiclass"].options)
@pytest.mark.parametrize(("rows", "features"), [(40, 3), (6, 9)])
def test_the_least_squares_start_is_the_pseudo_inverses(multiclass, rows, features):
    data = clouds(rows, features, classes=3)
    run = run_of(data, init="least-squares", epochs=0, multiclass=multiclass, bias_value=2)
    assert (run.ending, run.train().step) == (Ending.EPOCH_LIMIT, 0)
    inputs = np.column_stack([data.x, np.full(rows, 2)])
    for weights, signs in zip(run.start, run.problem.coding.signs[data.y].T, strict=True):
        expected = np.linalg.pinv(inputs[signs != 0]) @ signs[signs != 0]
        np.testing.assert_allclose(weights, expected, atol=1e-9)


def test_joint_classes_each_take_their_own_typed_start():
    rows = [[1, 0, 2], [0, -1, 0.5], [3, 3, 0]]
    for text in ("1,0,2; 0,-1,0.5; 3,3,0", "(1, 0, 2) (0, -1, 0,5) (3, 3, 0)"):
        start = SETTINGS["start"].parse(text)
        assert run_of(clouds(classes=3), multiclass="joint", start=start).start.tolist() == rows
    with pytest.raises(InputError, match="each of 3 neurons; 6 were given"):
        run_of(clouds(classes=3), multiclass="joint", start=start[:6])


@pytest.mark.parametrize("degree", [2, 6, 10])
def test_a_degree_feeds_every_product(degree):
    data = clouds(5)
    problem = run_of(data, degree=degree).problem
    x, y = data.x.T
    expected = [x ** (k - j) * y**j for k in range(1, degree + 1) for j in range(k + 1)]
    np.testing.assert_allclose(problem.values.T, expected, rtol=1e-13)
    assert problem.features.names[:5] == ("x", "y", "x²", "x·y", "y²")
    assert products.name("x" * 9 + "y", ("a", "b")) == "a⁹·b"


def test_regularised_logistic_regression_reaches_newtons_optimum():
    """The recipe of Ng's second exercise: raw, degree 6, batch, rate 1, with λ = 1 / rows."""
    random = np.random.default_rng(2)
    x = random.uniform(-1, 1, (118, 2))
    data = points(x, np.hypot(*x.T) + random.normal(0, 0.15, 118) < 0.75)
    chosen = {"degree": 6, "l2": 1 / 118, "learning_rate": 1, "epochs": 3_000, "batch": True}
    run = run_of(data, algorithm="logistic", **chosen)
    inputs, weights = run.problem.fed(run.problem.train), np.zeros(28)
    ridge = np.diag([1.0] * 27 + [0.0])
    for _ in range(20):
        p = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (p - data.y) + ridge @ weights
        weights -= np.linalg.solve((inputs.T * p * (1 - p)) @ inputs + ridge, slope)
    np.testing.assert_allclose(run.weights(run.train())[0], weights, atol=1e-6)


def test_overfitting_arrives_and_is_cured_and_the_diagnosis_says_so():
    moons = presets.generated("moons").changed(
        algorithm="adaline", init="least-squares", epochs=0, held_out=0.5, scale="standard"
    )
    moons = moons.with_recipe(moons.recipe.changed(count=60, spread=0.7))
    assert diagnosis_of(finished(moons)).finding.id == "start"
    wild = finished(moons.changed(degree=8))
    finding = diagnosis_of(wild).finding
    assert (finding.id, accuracy_of(wild)) == ("overfit", 1)
    assert [remedy.id for remedy in finding.remedies] == ["l2", "degree"]
    cured = [finished(moons.changed(**{"degree": 8, **r.changes})) for r in finding.remedies]
    assert all(accuracy_of(run, "test") > accuracy_of(wild, "test") + 0.1 for run in cured)
    assert diagnosis_of(cured[0]).finding.id == "cured"
