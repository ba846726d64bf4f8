"""Degenerate data through every rule gives finite results or a clear message, and no warning."""

import json

import pytest

from slp_gui.cli import report
from slp_gui.core.errors import InputError
from slp_gui.core.settings import Settings
from slp_gui.experiment.experiment import Experiment
from tests.core.test_rules import VARIANTS
from tests.samples import DEGENERATE, accuracy_of, finished

OVERFLOWING = {"huge", "tiny and huge"}


@pytest.mark.parametrize("name", DEGENERATE)
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(("algorithm", "batch"), VARIANTS)
def test_every_rule(name, scale, algorithm, batch):
    for more in ({}, {"bias_value": 0.0}, {"learning_rate": 1e6, "init": "uniform"}, {"l2": 1e3}):
        experiment = Experiment(
            DEGENERATE[name], Settings(algorithm, scale=scale, batch=batch).changed(**more)
        )
        if name == "no points" or (name in OVERFLOWING and scale == "none"):
            with pytest.raises(InputError, match=r"no points|Standardise them"):
                experiment.run()
            continue
        run = finished(experiment)
        result = report.Result.of(experiment, run)
        assert (
            json.loads(json.dumps(report.summary(result), allow_nan=False))["status"] == run.ending
        )
        assert "nan" not in " ".join(report.lines(result)).lower()


@pytest.mark.parametrize("name", ["tiny", "huge"])
def test_standardised_extremes_are_learnt_like_any_data(name):
    assert accuracy_of(finished(Experiment(DEGENERATE[name], Settings(scale="standard")))) == 1
