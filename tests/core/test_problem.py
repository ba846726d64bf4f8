from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.analysis.projection import beside_scores, overview
from slp_gui.core.classes import coding_of, labels_of
from slp_gui.core.errors import InputError
from slp_gui.core.image_inputs import deskew
from slp_gui.core.problem import Problem
from slp_gui.core.rules import RULES
from slp_gui.core.settings import SETTINGS, Settings
from tests.samples import accuracy_of, clouds, curves_of, images, points, run_of


@pytest.mark.parametrize("extras", [(), ("xx", "yy", "xy")])
def test_weights_in_own_units_give_the_neurons_scores(extras):
    dataset = clouds()
    dataset = replace(dataset, x=dataset.x * [1000, 0.01] + [5e4, -3])
    run = run_of(dataset, scale="standard", bias_value=-2, extra_inputs=extras, init="uniform")
    weights, (x, y) = run.weights(run.train()), dataset.x.T
    slopes, intercepts = run.problem.features.own_units(weights)
    inputs = np.column_stack([x, y, x * x, y * y, x * y])[:, : 2 + len(extras)]
    np.testing.assert_allclose(
        inputs @ slopes.T + intercepts, run.model(run.latest).scores(dataset.x), atol=1e-8
    )


@pytest.mark.parametrize("algorithm", RULES)
@pytest.mark.parametrize(
    "dataset", [clouds(60, 3, 3), images(60, 3, 15)], ids=["held out", "test set"]
)
def test_test_rows_influence_nothing(algorithm, dataset):
    settings = {"algorithm": algorithm, "held_out": 0.25, "scale": "standard", "epochs": 5}
    run = run_of(dataset, **settings)
    x = dataset.x.copy()
    x[run.problem.test] = 200
    other = run_of(replace(dataset, x=x), **settings)
    assert len(run.problem.test) == 15
    assert np.array_equal(run.weights(run.train()), other.weights(other.train()))
    assert 1 - curves_of(run).test_mistakes[-1] / 15 == pytest.approx(accuracy_of(run, "test"))


def test_the_held_out_share_is_taken_from_each_class_and_follows_the_seed():
    dataset = points(np.zeros((31, 2)), [0] * 20 + [1] * 10 + [2], ("a", "b", "c"))
    first, second = (Problem(dataset, Settings(held_out=0.6, seed=seed)) for seed in (1, 2))
    assert np.bincount(dataset.y[first.test], minlength=3).tolist() == [12, 6, 0]
    assert not np.array_equal(first.test, second.test)


def test_a_constant_column_is_harmless():
    dataset = clouds(gap=6)
    wider = points(np.column_stack([dataset.x, np.full(40, 0.1)]), dataset.y)
    plain, padded = (run_of(d, scale="standard") for d in (dataset, wider))
    assert np.array_equal(
        np.delete(padded.weights(padded.train()), 2), plain.weights(plain.train())[0]
    )


def test_which_class_is_positive():
    dataset = clouds(6, classes=3)
    assert labels_of(dataset, Settings(classes=("c", "a"))).tolist() == [1, -1, 0] * 2
    assert labels_of(dataset, Settings(classes=("b",))).tolist() == [0, 1, 0] * 2
    with pytest.raises(InputError, match="no class “z”; the classes are a, b, c"):
        Problem(dataset, Settings(classes=("a", "z")))


def test_a_drawn_vote_goes_to_the_largest_sum_of_scores():
    coding = coding_of(clouds(classes=3), Settings(multiclass="pairwise"))
    # The neurons are b against a, c against a, and c against b.
    assert coding.predict(
        np.array([[1, -1, 5], [5, -1, 1], [0.1, 9, -0.1]]), "positive"
    ).tolist() == [2, 1, 1]


def test_images_are_not_copied_for_a_pair():
    dataset = images()
    assert Problem(dataset, Settings(classes=("0", "2"), scale="standard")).encoded is dataset.x


def test_deskewing_sets_a_slanted_stroke_upright_in_the_middle():
    slanted = np.zeros((2, 28, 28), np.uint8)
    for row in range(4, 20):
        slanted[0, row, 20 - row // 2] = 255
    upright, blank = deskew(slanted.reshape(2, -1), (28, 28)).reshape(2, 28, 28)
    assert upright[:, 13:16].sum() > 0.98 * slanted.sum()
    assert not blank.any()


def test_the_projection_shows_the_score_against_the_widest_direction_across_it():
    dataset = clouds(200, 4, gap=0)
    problem = Problem(replace(dataset, x=dataset.x * [9, 5, 1, 1]), Settings())
    weights = np.array([1.0, 0, 0, 0, 2])
    scores = problem.fed(problem.rows) @ weights
    across, up = beside_scores(problem, weights, scores).T
    assert np.array_equal(up, scores)
    assert abs(np.corrcoef(across, dataset.x[:, 1])[0, 1]) > 0.99


def test_an_overview_shows_the_two_widest_directions():
    dataset = clouds(300, 4, 3, gap=0)
    across, up = overview(Problem(replace(dataset, x=dataset.x * [1, 9, 1, 4]), Settings())).T
    assert abs(np.corrcoef(across, dataset.x[:, 1])[0, 1]) > 0.99
    assert abs(np.corrcoef(up, dataset.x[:, 3])[0, 1]) > 0.98


OTHER_VALUES = {
    "algorithm": "adaline",
    "learning_rate": 0.3,
    "bias_value": 2.0,
    "epochs": 7,
    "classes": ("a", "b"),
    "multiclass": "pairwise",
    "order": "random",
    "init": "normal",
    "start": (1.0, 2.0, 3.0),
    "scale": "standard",
    "l2": 0.1,
    "seed": 4,
    "tie": "mistake",
    "targets": "signed",
    "arithmetic": "float",
    "held_out": 0.5,
    "extra_inputs": ("xy",),
    "batch": True,
    "deskew": True,
    "textbook": "hagan",
    "degree": 3,
    "margin": 0.5,
    "fixed_bias": True,
    "inputs": "edges",
    "normalise": True,
}


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize(
    "dataset",
    [clouds(30, 2, 3), replace(images(), classes=("a", "b", "c"))],
    ids=["points", "images"],
)
def test_a_prepared_problem_serves_other_settings_only_if_it_is_the_same(name, dataset):
    def content(problem):
        return problem.coding.sides, problem.train.tolist(), problem.fed(problem.train).tolist()

    settings = Settings(held_out=0.2)
    other = replace(settings, **{name: OTHER_VALUES[name]})
    same = content(Problem(dataset, settings)) == content(Problem(dataset, other))
    if SETTINGS[name].applies(other, dataset):
        assert Problem(dataset, settings).serves(dataset, other) == same
