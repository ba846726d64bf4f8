"""Each finding is made for its case, and each remedy cures the case that it is offered for."""

from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.analysis.diagnosis import diagnose
from slp_gui.core.analysis.facts import Facts
from slp_gui.core.learning.run import Ending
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
    return diagnose(run, run.latest, Facts(run.problem, run.settings, 0))


def cures(experiment, words, titles, trained=True):
    diagnosis = diagnosed(experiment, trained)
    assert words in diagnosis.sentence
    assert [remedy.title for remedy in diagnosis.remedies] == titles
    return [experiment.changed(**remedy.changes) for remedy in diagnosis.remedies]


@pytest.mark.parametrize(
    ("experiment", "words", "titles", "most_epochs"),
    [
        (VIEWER, "the intercept is far away", ["Use bias value 300", "Standardise"], 100),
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
    (cured,) = cures(cut_off, "Separable, but", ["Allow 100 epochs"])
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
    sentence = diagnosed(generated("xor-gate").changed(extra_inputs=("xx",))).sentence
    assert sentence.startswith("No boundary made of x, y, x² can separate")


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
        (BLOBS.changed(learning_rate=0.17), "Oscillating", "Use a safe rate (0.0045)"),
        (CLUSTERS.changed(learning_rate=1e-6), "needlessly small", "Raise the rate to 0.0036"),
        (FAR.changed(algorithm="adaline", order="shuffle"), "far from zero", "Standardise"),
        (
            CLUSTERS.changed(learning_rate=None, batch=True, epochs=1, order="file"),
            "Still on its way",
            "Allow 10 epochs",
        ),
    ],
)
def test_adalines_troubles_are_told_apart_and_cured(experiment, words, title):
    (cured,) = cures(experiment, words, [title])
    assert diagnosed(cured).sentence.startswith("Adaline has arrived")


def test_a_safe_rate_that_still_bounces_is_lowered():
    dataset = clouds(3000, 1, gap=0.3)
    by_class = np.argsort(dataset.y)
    experiment = Experiment(points(dataset.x[by_class], dataset.y[by_class]), CLUSTERS.settings)
    experiment = experiment.changed(learning_rate=None, order="file")
    for _ in range(2):
        if remedies := diagnosed(experiment).remedies:
            assert remedies[0].title.startswith("Lower the rate")
            experiment = experiment.changed(**remedies[0].changes)
    assert experiment.settings.learning_rate is not None
    assert diagnosed(experiment).sentence.startswith("Adaline has arrived")


def test_logistic_on_raw_coordinates_is_cured_by_standardising():
    slow = FAR.changed(algorithm="logistic")
    (cured,) = cures(slow, "learns very slowly", ["Standardise"])
    assert accuracy_of(finished(slow)) < 0.85 < 0.98 < accuracy_of(finished(cured))


def test_the_optimum_is_numpys_least_squares():
    run = for_table(clouds(80, 4)).changed(algorithm="adaline").run()
    fed, signs = run.problem.inputs.fed(run.problem.train), run.problem.signs(0, run.problem.train)
    fit, weights = Facts(run.problem, run.settings, 0).fit, np.arange(5.0)
    np.testing.assert_allclose(fit.optimum, np.linalg.lstsq(fed, signs)[0], atol=1e-12)
    assert fit.error(weights) == pytest.approx(np.mean((fed @ weights - signs) ** 2))


def test_a_large_set_is_not_decided_unless_the_run_proves_it():
    digits = classic_digits()
    assert diagnosed(digits).separable is True
    undecided = diagnosed(replace(digits).changed(classes=("2", "3"), epochs=2))
    assert (undecided.separable, "not decided" in undecided.sentence) == (None, True)
