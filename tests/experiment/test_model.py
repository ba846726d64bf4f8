"""A model stands alone: it predicts new samples, and is saved and read without its data."""

import gc
import shutil
import weakref
from dataclasses import replace

import numpy as np
import pytest

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.data.images.sets import ImageSource, read_images
from slp_gui.experiment.experiment import Progress
from slp_gui.experiment.format.reader import load_model
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.presets import for_images, for_table
from tests.experiment.test_version_1 import FOLDER
from tests.samples import clouds, finished, idx_folder


@pytest.mark.parametrize(
    "changes",
    [
        {"extra_inputs": ("xx", "xy"), "classes": ("c", "a")},
        {"multiclass": "pairwise"},
        {"multiclass": "joint", "algorithm": "logistic"},
    ],
)
def test_a_saved_model_gives_the_runs_own_answers(tmp_path, changes):
    experiment = for_table(clouds(90, 2, 3)).changed(held_out=0.3, bias_value=-2.0, **changes)
    run = finished(experiment)
    save(replace(experiment, progress=Progress.of(run)), tmp_path / "t.slp")
    answers = load_model(tmp_path / "t.slp").predict(experiment.dataset.x[run.problem.rows])
    assert np.array_equal(answers, Evaluation.of(run, run.latest).predicted)


def test_an_image_model_outlives_its_images(tmp_path):
    source = ImageSource(idx_folder(tmp_path / "set"))
    experiment = for_images(read_images(source), source).changed(deskew=True, scale="standard")
    run = finished(experiment)
    save(replace(experiment, progress=Progress.of(run)), tmp_path / "t.slp")
    shutil.rmtree(tmp_path / "set")
    answers = load_model(tmp_path / "t.slp").predict(experiment.dataset.x)
    assert np.array_equal(answers, Evaluation.of(run, run.latest).predicted)


def test_a_model_holds_none_of_the_training_data():
    experiment = for_table(clouds())
    run, samples = finished(experiment), weakref.ref(experiment.dataset.x.base)
    model = run.model(run.latest)
    del experiment, run
    gc.collect()
    assert (samples(), model.predict(np.zeros((3, 2))).shape) == (None, (3,))


def test_a_version_1_file_gives_its_model_by_replaying():
    assert load_model(FOLDER / "and-gate.slp").predict(np.array([[1.0, 1], [0, 1]])).tolist() == [
        1,
        0,
    ]
