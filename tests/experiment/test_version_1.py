"""Files that release 1.0.0 saved, with the results that it got from them. Never rewrite either."""

import hashlib
import json
from pathlib import Path

import pytest

from slp_gui.core.learning.run import Run
from slp_gui.experiment import storage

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
    opened = storage.load(FOLDER / f"{name}.slp")
    storage.save(opened, tmp_path / "again.slp")
    for experiment in (opened, storage.load(tmp_path / "again.slp")):
        assert results_of(experiment) == RESULTS[name]
