"""Each finding is made for its case, and each remedy cures the case that it is offered for."""

from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.analysis import margin
from slp_gui.core.analysis.diagnosis.diagnose import diagnose
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.learning.least_squares import Aim, least_squares_fit
from slp_gui.core.learning.run import Ending
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings
from slp_gui.data.generators import Recipe
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.presets import classic_digits, for_table, generated
from tests.samples import accuracy_of, clouds, epochs_of, finished, points

VIEWER, CLUSTERS = generated("viewer"), generated("clusters")
FAR = VIEWER.with_recipe(
    Recipe("viewer", {"slope": 2, "intercept": 100_000, "y_low": 100_000, "y_high": 100_999})
)
NOISY = VIEWER.with_recipe(Recipe("viewer", {"label_noise": 0.05})).changed(epochs=300)


def diagnosed(experiment, trained=True):
    run = finished(experiment) if trained else experiment.run()
    return diagnose(run, run.latest, FactBook(run.problem, run.settings))


def cures(experiment, words, titles, trained=True):
    diagnosis = diagnosed(experiment, trained).finding
    assert words in diagnosis.text
    assert [remedy.title for remedy in diagnosis.remedies] == titles
    return [experiment.changed(**remedy.changes) for remedy in diagnosis.remedies]


@pytest.mark.parametrize(
    ("experiment", "words", "titles", "most_epochs"),
    [
        (VIEWER, "bias value is too small", ["Use bias value 300", "Standardise"], 100),
        (
            VIEWER.changed(bias_value=1e5),
            "bias value is too large",
            ["Use bias value 300", "Standardise"],
            100,
        ),
        (FAR, "far from zero", ["Standardise"], 100),
        (
            VIEWER.changed(bias_value=0.0),
            "pins the line to the origin",
            ["Use bias value 300"],
            100,
        ),
        (
            generated("and-gate").changed(start=(-1e4, 0, 0), learning_rate=0.01),
            "starting weights are large",
            ["Start from zeros"],
            20,
        ),
    ],
)
def test_slowness_is_explained_before_training_and_cured(experiment, words, titles, most_epochs):
    assert finished(experiment.changed(epochs=20_000)).ending is Ending.EPOCH_LIMIT
    for cured in map(finished, cures(experiment, words, titles, trained=False)):
        assert cured.ending is Ending.CONVERGED
        assert epochs_of(cured) < most_epochs


def test_an_epoch_limit_is_no_evidence_against_a_line():
    cut_off = generated("and-gate").changed(epochs=2)
    (cured,) = cures(cut_off, "A line exists, but was not found in 2 epochs", ["Allow 100 epochs"])
    assert finished(cured).ending is Ending.CONVERGED


def test_inseparable_data_is_named_at_once_and_pocket_and_logistic_do_better():
    before = accuracy_of(finished(NOISY))
    for cured in cures(
        NOISY, "No line can separate", ["Use pocket", "Use logistic"], trained=False
    ):
        assert accuracy_of(finished(cured)) > max(before, 0.88)


@pytest.mark.parametrize(
    ("kind", "title"), [("xor", "Add x·y"), ("xor-gate", "Add x·y"), ("circles", "Add x² and y²")]
)
def test_extra_inputs_are_offered_where_they_separate(kind, title):
    cured = cures(generated(kind), "No line", ["Use pocket", "Use logistic", title])[-1]
    assert finished(cured).ending is Ending.CONVERGED
    assert diagnosed(cured).separable


def test_the_sentence_names_the_inputs_in_use():
    sentence = diagnosed(generated("xor-gate").changed(extra_inputs=("xx",))).finding.sentence
    assert "No boundary made of x, y, x² can separate" in sentence


BLOBS = generated("blobs").changed(algorithm="adaline", order="shuffle")


@pytest.mark.parametrize(
    ("experiment", "words", "title"),
    [
        (CLUSTERS.changed(learning_rate=0.075), "Diverged at step", "Use a safe rate (0.0036)"),
        (
            CLUSTERS.changed(learning_rate=0.2, batch=True, order="file"),
            "Diverged",
            "Use a safe rate (0.053)",
        ),
        (BLOBS.changed(learning_rate=0.17), "has not settled", "Use a safe rate (0.0045)"),
        (CLUSTERS.changed(learning_rate=1e-6), "needlessly small", "Raise the rate to 0.0036"),
        (FAR.changed(algorithm="adaline", order="shuffle"), "far from zero", "Standardise"),
        (
            CLUSTERS.changed(learning_rate=None, batch=True, epochs=1, order="file"),
            "still on its way",
            "Allow 10 epochs",
        ),
    ],
)
def test_adalines_troubles_are_told_apart_and_cured(experiment, words, title):
    (cured,) = cures(experiment, words, [title])
    assert diagnosed(cured).finding.sentence.startswith("Adaline has arrived")


def test_a_safe_rate_that_still_bounces_is_lowered():
    by_class = np.arange(3000) // 1500
    x = np.random.default_rng(0).normal(1.5 * by_class)
    experiment = Experiment(points(x, by_class), CLUSTERS.settings)
    experiment = experiment.changed(learning_rate=None, order="file")
    for _ in range(2):
        if remedies := diagnosed(experiment).finding.remedies:
            assert remedies[0].title.startswith("Lower the rate")
            experiment = experiment.changed(**remedies[0].changes)
    assert experiment.settings.learning_rate is not None
    assert diagnosed(experiment).finding.sentence.startswith("Adaline has arrived")


def test_logistic_on_raw_coordinates_is_cured_by_standardising():
    slow = FAR.changed(algorithm="logistic")
    (cured,) = cures(slow, "Learning is very slow", ["Standardise"])
    assert accuracy_of(finished(slow)) < 0.85 < 0.98 < accuracy_of(finished(cured))


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize("bias_value", [1.0, -2.0, 0.0])
def test_the_optimum_is_numpys_least_squares(l2, bias_value):
    run = Experiment(clouds(80, 4), Settings("adaline", bias_value=bias_value)).run()
    fed, signs = run.problem.fed(run.problem.train), run.problem.signs(0, run.problem.train)
    fit, pull = least_squares_fit(run.problem, 0, Aim(l2)), np.sqrt(80 * l2) * np.eye(5)[:4]
    best = np.linalg.lstsq(np.vstack([fed, pull]), np.append(signs, np.zeros(4)))[0]
    np.testing.assert_allclose(fit.optimum, best, atol=1e-12)
    assert fit.least == pytest.approx(np.mean((fed @ best - signs) ** 2) + l2 * best[:4] @ best[:4])


TIMES = points(1_700_000_000 + 10 * np.arange(10), [0] * 5 + [1] * 5)


@pytest.mark.parametrize("size", [1, 1e-30, 1e-290, 1e30])
def test_the_optimum_is_right_on_offset_and_tiny_data(size):
    problem = Problem(replace(TIMES, x=TIMES.x * size), Settings())
    assert least_squares_fit(problem, 0, Aim()).least == pytest.approx(8 / 33)


@pytest.mark.parametrize("algorithm", ["perceptron", "adaline", "logistic"])
def test_time_stamps_are_cured_by_standardising(algorithm):
    (cured,) = cures(Experiment(TIMES, Settings(algorithm)), "far from zero", ["Standardise"])
    assert accuracy_of(finished(cured)) == 1


def test_the_and_gates_bound_is_the_textbooks():
    diagnosis = diagnosed(generated("and-gate"))
    assert diagnosis.mistake_bound == pytest.approx(51)
    for words in (
        "(x, y and the bias value 1)",
        "R = 1.732",
        "γ = 0.2425",
        "(R/γ)² = 51,",
        "at most 51 updates",
    ):
        assert words in diagnosis.finding.why


@pytest.mark.parametrize("features", [300, 1_000])
def test_the_margin_of_wide_data_is_the_true_one(features):
    """With so few rows in so many dimensions all lie on the margin, where it has a closed form."""
    dataset = clouds(30, features, gap=0)
    z = np.column_stack([dataset.x, np.ones(30)]) * (2 * dataset.y - 1)[:, None]
    multipliers = np.linalg.solve(z @ z.T, np.ones(30))
    found = diagnosed(Experiment(dataset, Settings())).margin
    assert (multipliers > 0).all()
    assert (found.exact, found.width) == (True, pytest.approx(multipliers.sum() ** -0.5))


def test_a_margin_that_was_not_reached_is_called_a_bound(monkeypatch):
    experiment = Experiment(clouds(30, 300, gap=0), Settings())
    widest = diagnosed(experiment).margin.width
    monkeypatch.setattr(margin, "_MOST_ROUNDS", 3)
    cut_short = diagnosed(experiment)
    assert (cut_short.margin.width < widest, cut_short.mistake_bound) == (True, None)
    assert "γ ≥" in cut_short.finding.why


def test_an_outlier_that_ruins_a_run_is_named_and_the_remedies_work():
    ages = np.append(np.random.default_rng(1).integers(20, 80, 200), 9_999)
    experiment = for_table(points(ages, ages >= 47)).changed(algorithm="logistic")
    finding = diagnosed(experiment).finding
    assert finding.sentence.startswith("A poor result: ")
    assert "Row 201 is an outlier (f0 = 9999)" in finding.sentence
    assert finding.remedies
    for remedy in finding.remedies:
        assert accuracy_of(finished(experiment.changed(**remedy.changes))) > 0.75


def test_slow_exponential_growth_is_called_growth():
    creeping = CLUSTERS.changed(learning_rate=0.107, batch=True, order="file", epochs=100)
    (cured,) = cures(creeping, "The error has grown", ["Use a safe rate (0.053)"])
    assert diagnosed(cured).finding.id == "arrived"


@pytest.mark.parametrize(
    "experiment", [VIEWER.changed(epochs=5), classic_digits().changed(init="zeros", epochs=1)]
)
def test_an_underflowing_rate_is_named(experiment):
    cures(experiment.changed(learning_rate=1e-60), "its updates underflow", ["Use the Auto rate"])


def test_a_converged_average_that_still_errs_is_explained():
    (cured,) = cures(
        generated("and-gate").changed(algorithm="averaged", start=(-0.9, -0.9, 0.5)),
        "the average of its weights still gets",
        ["Use the last weights"],
    )
    assert accuracy_of(finished(cured)) == 1


def test_with_three_classes_the_diagnosis_is_the_whole_models():
    in_a_row = points(
        [[0, 0], [0, 1], [2, 0], [2, 1], [4, 0], [4, 1]], [0, 0, 1, 1, 2, 2], tuple("abc")
    )
    cured = cures(
        Experiment(in_a_row, Settings()),
        "No line can separate b from the other classes",
        ["Use a pairwise vote", "Use logistic"],
    )
    assert [accuracy_of(finished(each)) for each in cured] == [1, 1]
    assert diagnosed(cured[0]).finding.id == "converged"


def test_a_large_set_is_not_decided_unless_the_run_proves_it():
    digits = classic_digits()
    assert diagnosed(digits).separable is True
    undecided = diagnosed(replace(digits).changed(classes=("2", "3"), epochs=2))
    assert (undecided.separable, "not decided" in undecided.finding.sentence) == (None, True)
