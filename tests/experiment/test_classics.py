"""The three classic experiments, and ten-class MNIST, against their known figures."""

from statistics import median

import numpy as np
import pytest

from slp_gui.core.learning.run import Ending
from slp_gui.core.rules import RULES
from slp_gui.data import editing
from slp_gui.data.generators import GENERATORS, Recipe
from slp_gui.experiment.presets import classic_digits, for_table, generated
from tests.samples import accuracy_of, clouds, epochs_of, finished, points

VIEWER, CLUSTERS = generated("viewer"), generated("clusters")


@pytest.mark.parametrize(
    ("changes", "known"),
    [
        ({}, 251_000),
        ({"bias_value": 10}, 3_800),
        ({"bias_value": 100}, 80),
        ({"bias_value": 300}, 30),
        ({"scale": "standard"}, 12),
    ],
)
def test_the_viewers_median_epochs(changes, known):
    """Epochs differ a thousandfold between seeds, so medians of 40 agree within a factor of 2."""
    runs = (finished(VIEWER.changed(seed=seed, epochs=3 * known, **changes)) for seed in range(40))
    assert known / 2 < median(map(epochs_of, runs)) < 2 * known


def test_the_far_line_needs_standardising():
    far = VIEWER.with_recipe(
        Recipe("viewer", {"slope": 2, "intercept": 100_000, "y_low": 100_000, "y_high": 100_999})
    )
    assert finished(far.changed(epochs=1_000_000)).ending is Ending.EPOCH_LIMIT
    assert (
        median(epochs_of(finished(far.changed(scale="standard", seed=s))) for s in range(10)) < 37
    )


def test_the_clusters_weights_over_200_seeds():
    runs = [finished(CLUSTERS.changed(seed=seed)) for seed in range(200)]
    weights = np.array([run.weights(run.latest)[0] for run in runs])
    assert {(run.ending, run.latest.step) for run in runs} == {(Ending.EPOCH_LIMIT, 5_000)}
    # The known ranges are the extremes of 200 other seeds; a plain loop puts 95% of runs in them.
    within = (weights > [0.236, -0.264, -0.017]) & (weights < [0.262, -0.241, 0.017])
    assert within.all(axis=1).mean() > 0.9
    np.testing.assert_allclose(weights.mean(axis=0), [0.25, -0.25, 0], atol=0.002)


@pytest.mark.parametrize(
    ("rate", "batch", "ending"),
    [
        (0.07, False, "epoch-limit"),
        (0.075, False, "diverged"),
        (0.1, True, "epoch-limit"),
        (0.11, True, "diverged"),
    ],
)
def test_where_the_clusters_blow_up(rate, batch, ending):
    order = {"order": "file", "epochs": 1_000} if batch else {}
    assert finished(CLUSTERS.changed(learning_rate=rate, batch=batch, **order)).ending == ending


def test_zero_against_one():
    runs = [finished(classic_digits().changed(seed=seed)) for seed in range(9)]
    assert (len(runs[0].problem.train), len(runs[0].problem.test)) == (12_665, 2_115)
    assert {(run.ending, accuracy_of(run)) for run in runs} == {(Ending.CONVERGED, 1)}
    assert 8 <= median(map(epochs_of, runs)) <= 14
    errors = [round(2_115 * (1 - accuracy_of(run, "test"))) for run in runs]
    assert (errors[0], set(errors) <= {1, 2, 3}) == (2, True)


@pytest.mark.parametrize(
    ("changes", "most"),
    [
        ({"algorithm": "averaged"}, 8.5),
        ({"algorithm": "averaged", "deskew": True, "multiclass": "pairwise"}, 3.5),
        ({"algorithm": "logistic", "learning_rate": 0.01}, 9.0),
        ({"algorithm": "adaline", "learning_rate": 0.0005, "multiclass": "pairwise"}, 7.9),
    ],
)
def test_ten_class_test_error(changes, most):
    run = finished(
        classic_digits().changed(classes=(), epochs=10, order="shuffle", init="zeros", **changes)
    )
    assert 100 * (1 - accuracy_of(run, "test")) <= most


@pytest.mark.parametrize("kind", sorted(GENERATORS.keys() - {"empty"}))
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"bias_value": 300},
        {"batch": True},
        {"extra_inputs": ("xx", "xy")},
        {"scale": "standard"},
    ],
)
def test_changing_the_algorithm_or_the_data_never_diverges_by_default(kind, changes):
    experiment = generated(kind, CLUSTERS.settings).changed(algorithm="adaline", **changes)
    with_outlier = experiment.with_points(
        editing.added(experiment.dataset, np.array([[900.0, -900]]), 1)
    )
    assert finished(experiment).ending is finished(with_outlier).ending is Ending.EPOCH_LIMIT


def test_a_typed_rate_is_obeyed_whatever_else_changes():
    typed = VIEWER.changed(learning_rate=0.1).changed(algorithm="adaline")
    assert finished(typed).ending is Ending.DIVERGED
    assert generated("blobs", typed.settings).settings.learning_rate == 0.1


@pytest.mark.parametrize("algorithm", RULES)
def test_every_rule_does_well_on_an_opened_table_at_the_first_click(algorithm):
    dataset = clouds(300, 5, gap=3)
    by_class = np.argsort(dataset.y)
    awkward = points(dataset.x[by_class] * [1e6, 1, 1e-5, 3, 50] + 2000, dataset.y[by_class])
    assert accuracy_of(finished(for_table(awkward).changed(algorithm=algorithm))) > 0.97
