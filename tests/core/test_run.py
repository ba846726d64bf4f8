import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slp_gui.core.learning import history, learner
from slp_gui.core.learning.history import History
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.timescale import share_at, step_at
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.experiment import moves
from tests.core.test_rules import VARIANTS
from tests.samples import clouds, curves_of, images, run_of

DATASETS = [clouds(23), clouds(23, 3, 4), images(23, 3, test_count=5)]
any_settings = st.builds(
    lambda variant, **more: {"algorithm": variant[0], "batch": variant[1], "epochs": 12, **more},
    st.sampled_from(VARIANTS),
    order=st.sampled_from(["file", "shuffle", "random"]),
    multiclass=st.sampled_from(list(SETTINGS["multiclass"].options)),
    seed=st.integers(0, 99),
).filter(lambda chosen: (chosen["algorithm"], chosen["multiclass"]) != ("adaline", "joint"))


@pytest.fixture
def crowded_history(monkeypatch):
    """A checkpoint after every chunk, and room for few, so that short runs thin theirs too."""
    monkeypatch.setattr(history, "_FIRST_INTERVAL", 1e-9)
    monkeypatch.setattr(history, "MAX_CHECKPOINTS", 6)


@given(
    st.sampled_from(DATASETS), any_settings, st.lists(st.integers(0, 280), min_size=2, max_size=14)
)
def test_any_moment_is_exactly_what_an_uninterrupted_run_had(
    crowded_history, dataset, settings, steps
):
    run = run_of(dataset, **settings)
    for pause in sorted(steps)[::2]:
        run.train(until=pause)
    run.train()
    for step in steps:
        uninterrupted = run_of(dataset, **settings).train(until=step)
        assert run.at(step).buffer.tobytes() == uninterrupted.buffer.tobytes()


@given(st.sampled_from(DATASETS), any_settings, st.sampled_from([None, -1]))
def test_stepping_by_update_visits_each_update_forwards_and_backwards(
    crowded_history, dataset, settings, neuron
):
    run = run_of(dataset, **settings | {"epochs": 3})
    neuron = None if neuron is None else run.problem.neurons - 1
    counts = [run.at(step).updates_of(neuron) for step in range(run.train().step + 1)]
    expected = (np.flatnonzero(np.diff(counts)) + 1).tolist()
    state, visited = run.at(0), []
    for forward in [True] * len(expected) + [False] * len(expected):
        state = moves.by_one("update", forward, neuron)(run, state, lambda _: None)
        visited.append(state.step)
    assert visited == [*expected, *expected[-2::-1], 0][: 2 * len(expected)]


@pytest.mark.parametrize("rate", [None, 0.9])
@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
def test_threads_never_change_a_result(monkeypatch, algorithm, batch, rate):
    monkeypatch.setattr(learner, "WORTH_A_THREAD", 100)
    settings = Settings(
        algorithm, rate, batch=batch, order="shuffle", multiclass="pairwise", epochs=9
    )
    problem = Problem(clouds(600, 3, 5), settings)
    one, three = (Run(problem, settings, threads=threads) for threads in (1, 3))
    assert three._trainer.is_parallel
    assert one.train().buffer.tobytes() == three.train().buffer.tobytes()
    assert np.array_equal(one.log.running, three.log.running)
    assert np.array_equal(one.log.weights, three.log.weights)


def test_a_new_rate_goes_on_from_the_pause_and_replay_honours_it():
    dataset = clouds()
    run = run_of(dataset, algorithm="adaline", learning_rate=0.01, epochs=5)
    run.train()
    branch = run.branch(
        run.settings.changed(learning_rate=0.05), run.course.with_new_rate_after(80, run.settings)
    )
    middle = tuple(run.weights(run.at(80))[0])
    by_hand = run_of(dataset, algorithm="adaline", learning_rate=0.05, epochs=3, start=middle)
    assert np.array_equal(branch.train().weights, by_hand.train().weights)
    assert np.array_equal(branch.at(33).buffer, run.at(33).buffer)
    assert np.array_equal(branch.at(133).weights, by_hand.at(53).weights)
    replayed = Run(run.problem, branch.settings, branch.course)
    assert np.array_equal(replayed.train().buffer, branch.latest.buffer)
    assert (curves_of(run).loss == curves_of(branch).loss).tolist() == [True] * 3 + [False] * 3


def test_a_stopped_run_ends_there_when_replayed():
    run = run_of(clouds(gap=0))
    run.at(90)
    stopped = run.branch(run.settings, run.course.stopped(57))
    replayed = Run(run.problem, run.settings, stopped.course)
    assert (replayed.train().step, replayed.ending, stopped.ending) == (
        57,
        Ending.STOPPED,
        Ending.STOPPED,
    )


def test_history_stays_within_its_budget(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 5_000)
    run = run_of(clouds(), algorithm="adaline", epochs=10**9)
    kept = history.History(run.at(0))
    for step in range(1, 3_000):
        kept.offer(run.at(step), 0.01)
        assert sum(len(content) for _, content in kept._saved) <= 5_000
    assert kept.before(2_000).step > 1_500
    assert len(run.log.epochs) < 4_000


@given(st.integers(1, 10**12), st.floats(0, 1))
def test_the_time_scale_maps_there_and_back(total, share):
    step = step_at(share, total)
    assert 0 <= step <= total
    assert step_at(share_at(step, total), total) == step


def test_the_time_scale_stretches_the_start():
    assert step_at(0.1, 10**9) < 10_000


def test_a_rough_seek_replays_only_a_little_and_is_a_true_moment():
    run = run_of(clouds(200, gap=0), epochs=5_000)
    last = run.train().step
    run._history, run._chunk = History(run.checkpoint(0)), 1_000
    assert [run.near(step).step for step in (0, 1, 3_999, last)] == [0, 1, 3_999, last]
    rough = run.near(last - 1)
    assert 0 < rough.step < last / 100
    assert np.array_equal(
        rough.buffer, run_of(run.problem.dataset, epochs=5_000).at(rough.step).buffer
    )


def test_the_step_before_the_one_sought_costs_no_second_replay(monkeypatch):
    run = run_of(clouds(200, gap=0), epochs=50)
    run.train()
    assert run.at(7_777).step == 7_777
    monkeypatch.setattr(run, "_replay", pytest.fail)
    assert run.at(7_776).step == 7_776
