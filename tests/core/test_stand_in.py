"""The general loop, which stands in while another process compiles a run's own."""

import multiprocessing
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from slp_gui.core.errors import InputError
from slp_gui.core.kernels import background, compiler, trainers, warm_up
from slp_gui.core.kernels.loop import train
from slp_gui.core.problem import Problem
from slp_gui.core.rules import RULES
from slp_gui.data.images.sets import mnist
from tests.core.test_rules import assert_matches_naive
from tests.samples import clouds, images, run_of

pytestmark = pytest.mark.own_loops


@contextmanager
def general_loop():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            trainers,
            "trainer",
            lambda _parts, layout, single: trainers.compiled_loop(trainers.general_variant(layout)),
        )
        yield


def bits(dataset, **settings):
    return run_of(dataset, epochs=4, init="normal", **settings).train().buffer.tobytes()


@given(
    algorithm=st.sampled_from(list(RULES)),
    features=st.sampled_from([1, 2, 20]),
    classes=st.sampled_from([2, 3]),
    batch=st.booleans(),
    l2=st.sampled_from([0, 0.3]),
    seed=st.integers(0, 999),
)
def test_the_general_loop_matches_the_naive_learners(algorithm, features, classes, seed, **parts):
    parts |= {"multiclass": "joint" if classes > 2 else "one-vs-rest", "epochs": 4}
    with general_loop():
        try:
            run = run_of(clouds(15, features, classes, seed=seed), algorithm=algorithm, **parts)
        except InputError:
            assume(False)
        assert_matches_naive(run)


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        *((clouds(30), {"algorithm": name}) for name in RULES),
        (clouds(30), {"order": "mistakes"}),
        (clouds(30), {"fixed_bias": True}),
        (clouds(30, 20), {"algorithm": "adaline", "batch": True, "l2": 0.1}),
        (clouds(30, 3, 4), {"algorithm": "pocket", "multiclass": "pairwise"}),
        (images(36, 4), {"algorithm": "averaged"}),
        (images(36, 4), {"algorithm": "logistic", "multiclass": "joint"}),
        (images(36, 2), {}),
    ],
)
def test_the_general_loop_gives_the_bits_of_a_runs_own(dataset, settings):
    own = bits(dataset, **settings)
    with general_loop():
        assert bits(dataset, **settings) == own


@given(
    algorithm=st.sampled_from(list(RULES)),
    multiclass=st.sampled_from(["one-vs-rest", "pairwise", "joint"]),
    batch=st.booleans(),
    l2=st.sampled_from([0, 0, 0.1]),
    scale=st.sampled_from(["none", "standard"]),
)
def test_leaving_out_an_images_blank_rows_changes_no_bit(**settings):
    digits = mnist()
    some = replace(digits, x=digits.x[:60].copy(), y=digits.y[:60], test_count=0)
    some.x[0], some.x[1], some.x[2, -1] = 0, 255, 9
    with general_loop(), pytest.MonkeyPatch.context() as patch:
        try:
            skipping = bits(some, **settings)
        except InputError:
            assume(False)
        assert np.ptp(run_of(some).problem.ink_spans[2:], axis=1).mean() < 640
        patch.setattr(Problem, "ink_spans", np.zeros((0, 2), np.uint16))
        assert bits(some, **settings) == skipping


def test_a_long_run_starts_on_the_general_loop_and_goes_on_with_its_own(monkeypatch, tmp_path):
    dataset, settings = clouds(200), {"algorithm": "adaline", "epochs": 2_000}
    expected = run_of(dataset, **settings).train().buffer
    general = trainers.general_variant(run_of(dataset).problem.features.layout)
    trainers.compiled_loop(general)
    used, compiled_loop = [], trainers.compiled_loop

    def is_on_disk(function, variant):
        return variant == general or (tmp_path / "compiled").exists()

    def offer(_job, variant):
        assert compiler.is_on_disk(train, variant)
        real_offer((tmp_path / "compiled").touch)

    real_offer = background.offer
    monkeypatch.setattr(background, "allowed", True)
    monkeypatch.setattr(background, "offer", offer)
    monkeypatch.setattr(trainers, "is_on_disk", is_on_disk)
    monkeypatch.setattr(trainers, "compiled_loop", lambda v: used.append(v) or compiled_loop(v))
    monkeypatch.setattr(trainers, "_stood_in", defaultdict(float))
    monkeypatch.setattr(trainers, "_WORTH_COMPILING", 0)
    run = run_of(dataset, **settings)
    run.train(until=1_001)
    assert used == [general]
    for process in multiprocessing.active_children():
        process.join()
    assert np.array_equal(run.train().buffer, expected)
    assert used[-1] != general


def test_warming_up_leaves_a_general_loop_for_every_kind_of_data(monkeypatch):
    warm_up.compile_all()
    for dataset in (clouds(9, 1), clouds(9, 2), clouds(9, 9), clouds(9, 10), images(9, 2)):
        layout = run_of(dataset).problem.features.layout
        assert compiler.is_on_disk(train, trainers.general_variant(layout))
    monkeypatch.setattr(background, "offer", pytest.fail)
    warm_up.warm_up()
