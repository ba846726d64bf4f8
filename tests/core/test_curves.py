"""Curves show the reported model on all rows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core.analysis.curves import running_counts
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning import log
from slp_gui.core.learning.run import Ending
from slp_gui.experiment.presets import generated
from tests.core.test_run import DATASETS, any_settings
from tests.samples import clouds, curves_of, finished, run_of


@given(st.sampled_from(DATASETS), any_settings, st.sampled_from([None, 0]), st.integers(1, 200))
def test_each_point_is_the_model_of_that_moment(dataset, settings, neuron, stop):
    whole = run_of(dataset, held_out=0.2, **settings)
    run = whole.branch(whole.settings, whole.course.stopped(stop))
    run.train()
    neuron = None if run.problem.coding.joint else neuron
    curves = curves_of(run, neuron)
    assert (curves.epochs[0], curves.epochs[-1]) == (0, run.latest.step / run.epoch_steps)
    for index, epoch in enumerate(curves.epochs):
        then = Evaluation.of(run, run.at(round(epoch * run.epoch_steps)), neuron)
        assert (curves.mistakes[index], curves.test_mistakes[index]) == (
            then.train.wrong,
            then.test.wrong,
        )
        assert curves.loss[index] == pytest.approx(then.loss())


def test_xor_ends_at_its_two_mistakes_and_the_count_during_the_epoch_at_four():
    run = finished(generated("xor-gate"))
    assert (curves_of(run).mistakes[-1], running_counts(run, run.latest, None).mistakes[-1]) == (
        2,
        4,
    )


def test_the_pockets_curve_never_rises():
    mistakes = curves_of(finished(generated("moons").changed(algorithm="pocket"))).mistakes
    assert (np.diff(mistakes) <= 0).all()
    assert mistakes[-1] < mistakes[0]


@pytest.mark.parametrize(
    ("algorithm", "classes"), [("adaline", 2), ("logistic", 2), ("logistic", 3)]
)
def test_each_rule_has_its_own_loss(algorithm, classes):
    dataset = clouds(30, 3, classes)
    run = run_of(dataset, algorithm=algorithm, multiclass="joint" if classes > 2 else "one-vs-rest")
    scores = np.column_stack([dataset.x, np.ones(30)]) @ run.weights(run.train()).T
    if algorithm == "adaline":
        expected = (2 * dataset.y - 1 - scores[:, 0]) ** 2
    else:
        odds = np.exp(scores if classes > 2 else np.column_stack([np.zeros(30), scores]))
        expected = -np.log(odds[np.arange(30), dataset.y] / odds.sum(axis=1))
    assert curves_of(run).loss[-1] == pytest.approx(expected.mean())


def test_a_blow_up_within_the_first_epoch_is_drawn():
    run = finished(generated("clusters").changed(learning_rate=0.5))
    curves = curves_of(run)
    assert (run.ending, curves.epochs[-1] < 1, len(curves.epochs) > 5) == (
        Ending.DIVERGED,
        True,
        True,
    )
    assert curves.loss[-1] > 1e6 * curves.loss[0]


def test_curves_thin_out_but_keep_the_last_epoch():
    run = run_of(clouds(4, gap=0), algorithm="adaline", epochs=100_003)
    run.train()
    for epochs in (curves_of(run).epochs[1:], running_counts(run, run.latest, None).epochs):
        assert epochs[:512].tolist() == list(range(1, 513))
        assert (epochs[-1], len(epochs) < 1_600) == (100_003, True)


def test_the_log_of_a_large_model_stays_within_its_budget():
    run = run_of(clouds(20, 3_000, 10), multiclass="pairwise", epochs=1_000)
    assert log.MAX_BYTES / 3 < run.log.weights.nbytes <= log.MAX_BYTES
