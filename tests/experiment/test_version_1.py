"""Files that release 1.0.0 saved, with the results that it got from them. Never rewrite either."""

import hashlib
import json
from pathlib import Path

import pytest

from slp_gui.core.learning.run import Run
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save

FOLDER = Path(__file__).parent / "version-1"
RESULTS = json.loads((FOLDER / "results.json").read_text())


def result_of(run):
    state = run.train()
    return {
        "steps": state.step,
        "updates": state.updates,
        "ending": run.ending,
        "weights": hashlib.sha256(run.weights(state).tobytes()).hexdigest()[:24],
    }


def results_of(experiment):
    pinned = [Run(experiment.problem(p.settings), p.settings, p.course) for p in experiment.pins]
    return {"run": result_of(experiment.run()), "pins": [result_of(run) for run in pinned]}


@pytest.mark.parametrize("name", RESULTS)
def test_it_replays_to_the_same_bits_and_still_does_once_saved_again(name, tmp_path):
    opened = load(FOLDER / f"{name}.slp")
    save(opened, tmp_path / "again.slp")
    for experiment in (opened, load(tmp_path / "again.slp")):
        assert results_of(experiment) == RESULTS[name]
        assert experiment.progress is None or experiment.progress.is_replayed_by(experiment.run())


def test_where_the_two_rates_of_a_file_differ_it_tells_the_truth():
    stopped, pinned = (
        load(FOLDER / f"{name}.slp") for name in ("stopped-before-new-rate", "pin-with-other-rate")
    )
    assert stopped.run().rates == ((0, 0.05), (100, 0.001))
    assert pinned.pins[0].settings.learning_rate == 0.05


def test_notes_pins_and_positions_are_kept():
    pins, changed = (load(FOLDER / f"{name}.slp") for name in ("pins", "changed-rates"))
    assert (pins.note, len(pins.pins), changed.progress.position) == (
        "Which rule does best?\n둘째 줄",
        4,
        450,
    )
