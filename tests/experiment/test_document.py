"""The document, without a window: frames are made and shown as the player would."""

from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.learning.course import MAX_RATE_CHANGES, Course
from slp_gui.core.learning.run import Ending
from slp_gui.data import editing
from slp_gui.experiment.document import Change, Document
from slp_gui.experiment.experiment import MAX_NOTE_LENGTH, Progress
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.framing import FrameRequest, make_frame
from slp_gui.experiment.moves import to_step
from slp_gui.experiment.presets import generated
from slp_gui.experiment.text.wording import run_names
from slp_gui.experiment.undo import Origin

END = 10**9


def frame_at(document, step):
    request = FrameRequest(
        document.experiment, document.progress, document.revision, moves=(to_step(step),)
    )
    return make_frame(request)


def go_to(document, step):
    frame = frame_at(document, step)
    assert document.show(frame)
    return frame


def saved(document, path):
    snapshot = document.snapshot()
    save(snapshot.experiment, path)
    document.mark_saved(snapshot, path, "")
    return load(path)


def add_point(document):
    document.edit_points("add a point", lambda old: editing.added(old, np.array([[1.0, 2]]), 1))


@pytest.fixture
def clusters():
    """Two epochs into the Adaline clusters."""
    document = Document(generated("clusters"))
    go_to(document, 200)
    return document


def test_saving_right_after_a_new_rate_keeps_the_run(clusters, tmp_path):
    clusters.change(learning_rate=0.001)
    opened = saved(clusters, tmp_path / "t.slp")
    assert (opened.progress.steps, opened.progress.position) == (200, 200)
    assert opened.progress.weights is not None
    assert opened.progress.is_replayed_by(opened.run())
    assert opened.run().rates == ((0, 0.05), (200, 0.001))


def test_a_pin_right_after_a_new_rate_runs_at_the_rates_that_it_names(clusters):
    clusters.change(learning_rate=0.001)
    clusters.pin()
    (pinned,) = go_to(clusters, 200).pinned.values()
    assert pinned.run.rates == ((0, 0.05), (200, 0.001))
    clusters.reset()
    assert (
        run_names(clusters.experiment, clusters.progress.course)[1]
        == "Adaline, learning rate 0.05 then 0.001"
    )


def test_after_reset_a_reopened_run_uses_the_rate_in_its_settings(clusters, tmp_path):
    clusters.change(learning_rate=0.001)
    go_to(clusters, 100)
    clusters.stop()
    again = Document(saved(clusters, tmp_path / "t.slp"))
    frame = go_to(again, END)
    assert (frame.step, frame.run.ending, frame.trouble) == (100, Ending.STOPPED, "")
    again.reset()
    assert (
        go_to(again, END).run.rates
        == ((0, again.experiment.settings.learning_rate),)
        == ((0, 0.001),)
    )


def test_training_changes_a_saved_file_but_no_preset(tmp_path):
    document = Document(generated("and-gate"))
    go_to(document, END)
    assert not document.unsaved
    go_to(document, 0)
    saved(document, tmp_path / "t.slp")
    assert not document.unsaved
    go_to(document, END)
    assert (document.unsaved, document.holds_work) == (True, True)


def test_typed_epochs_stay_and_suggested_ones_follow_the_rule():
    document = Document(generated("viewer"))
    epochs = []
    for change in (
        {"algorithm": "adaline"},
        {"algorithm": "pocket"},
        {"algorithm": "adaline"},
        {"epochs": 1_000},
        {"algorithm": "pocket"},
    ):
        document.change(**change)
        epochs.append(document.experiment.settings.epochs)
    assert epochs == [1_000, 3_000_000, 1_000, 1_000, 1_000]


def test_a_new_rate_before_an_earlier_change_replaces_that_change(clusters):
    clusters.change(learning_rate=None)
    go_to(clusters, 400)
    clusters.change(learning_rate=0.02)
    assert go_to(clusters, 300).run.rates == ((0, 0.05), (200, 0.0036), (400, 0.02))
    clusters.change(learning_rate=0.01)
    assert go_to(clusters, 300).run.rates == ((0, 0.05), (200, 0.0036), (300, 0.01))


def test_a_frame_for_an_earlier_state_moves_nothing(clusters):
    late = frame_at(clusters, 900)
    clusters.change(bias_value=2.0)
    assert (clusters.show(late), clusters.progress.position) == (False, 0)


def test_undo_brings_back_the_run_and_the_saved_state(clusters, tmp_path):
    saved(clusters, tmp_path / "t.slp")
    clusters.change(learning_rate=0.001)
    clusters.change(bias_value=2.0)
    for _ in range(2):
        assert clusters.unsaved
        clusters.travel(back=True)
    assert (clusters.unsaved, clusters.progress.position, go_to(clusters, 200).run.rates) == (
        False,
        200,
        ((0, 0.05),),
    )


def test_each_experiment_keeps_its_own_file_through_undo(clusters, tmp_path):
    saved(clusters, tmp_path / "first.slp")
    clusters.open(generated("moons"), Origin(tmp_path / "second.slp"))
    clusters.travel(back=True)
    assert (clusters.name, clusters.unsaved) == ("first.slp", False)


def test_what_counts_as_work():
    document = Document(generated("blobs"))
    document.change(algorithm="pocket")
    assert (document.unsaved, document.holds_work) == (True, False)
    add_point(document)
    assert document.holds_work
    document.open(generated("moons"), Origin(), unsaved=True)
    assert document.would_leave_work(back=True)


def test_work_done_while_saving_stays_unsaved(clusters, tmp_path):
    snapshot = clusters.snapshot()
    add_point(clusters)
    clusters.mark_saved(snapshot, tmp_path / "t.slp", "")
    assert clusters.unsaved


def test_typing_a_note_is_one_edit_and_leaves_the_run(clusters):
    for note in ("a", "ab", "abc"):
        clusters.set_note(note)
    assert (len(clusters.undo_stack.done), clusters.progress.position) == (1, 200)


def test_limits_are_refused_and_change_nothing():
    changes, refusals = [], []
    document = Document(generated("clusters"), changes.append, refusals.append)
    document.set_note("x" * (MAX_NOTE_LENGTH + 1))
    assert (changes, document.unsaved) == ([Change.NOTHING], False)
    course = Course(earlier_rates=tuple((step, 0.01) for step in range(1, MAX_RATE_CHANGES + 1)))
    document.open(replace(document.experiment, progress=Progress(course)), Origin())
    go_to(document, 2_000)
    document.change(learning_rate=0.02)
    assert refusals == [
        "A note holds up to 100,000 characters.",
        "The rate can change 1,000 times in one run. Reset it.",
    ]
