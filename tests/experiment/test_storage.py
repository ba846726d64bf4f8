import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from slp_gui.core.errors import InputError
from slp_gui.core.learning.run import Run
from slp_gui.data.images.sets import ImageSource, read_images
from slp_gui.experiment import storage
from slp_gui.experiment.experiment import Progress
from slp_gui.experiment.presets import for_images, for_table, generated
from tests.samples import clouds, finished, idx, idx_folder, image_arrays

VERSION_1 = Path(__file__).parent / "version-1.slp"


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        document = json.loads(old.read("experiment.json"))
        change(document)
        for name in old.namelist():
            new.writestr(
                name, json.dumps(document) if name == "experiment.json" else old.read(name)
            )
    return target


def test_a_version_1_file_opens_whole_and_replays_to_the_same_bits():
    """Never rewrite this file. It uses all that could differ between machines: shuffling, the
    held-out split, standardising, the sigmoid, and a change of rate."""
    experiment = storage.load(VERSION_1)
    saved, (pin,) = experiment.progress, experiment.pins
    assert (experiment.note, experiment.recipe.kind, experiment.true_line) == (
        "첫 파일: <b>=1+1</b>",
        "viewer",
        (0.5, 300),
    )
    assert (experiment.dataset.x.shape, experiment.settings.algorithm) == ((60, 2), "logistic")
    assert (saved.steps, saved.position, saved.ending) == (3_000, 1_234, "stopped")
    assert saved.course.rates == ((0, 0.3), (500, 0.05))
    assert saved.is_replayed_by(finished(experiment))
    assert Run(experiment.problem(pin.settings), pin.settings, pin.course).train().updates == 2_283


def test_other_processors_give_the_same_bits(tmp_path):
    wide = for_table(clouds(200, 40, 3)).changed(algorithm="logistic", init="normal", epochs=20)
    storage.save(replace(wide, progress=Progress.of(finished(wide))), tmp_path / "wide.slp")
    plain_processor = os.environ | {"NUMBA_CPU_NAME": "generic"}
    for path in (VERSION_1, tmp_path / "wide.slp"):
        script = "import sys; from slp_gui.cli.main import main; sys.exit(main())"
        command = [sys.executable, "-c", script, "train", path, "--json"]
        done = subprocess.run(command, env=plain_processor, capture_output=True, check=True)
        assert json.loads(done.stdout)["matches_saved"] is True


def test_saving_what_was_opened_loses_nothing(tmp_path):
    storage.save(storage.load(VERSION_1), tmp_path / "again.slp")
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(tmp_path / "again.slp") as new:
        before, after = ({name: z.read(name) for name in z.namelist()} for z in (old, new))
    documents = [
        json.loads(files.pop("experiment.json")) | {"written_by": ""} for files in (before, after)
    ]
    assert (before, documents[0]) == (after, documents[1])


def test_a_result_that_was_tampered_with_is_noticed(tmp_path):
    path = rewritten(VERSION_1, tmp_path / "t.slp", lambda d: d["settings"].update(seed=99))
    experiment = storage.load(path)
    assert not experiment.progress.is_replayed_by(finished(experiment))


def test_data_from_a_file_whose_name_is_not_unicode_opens_again(tmp_path):
    storage.save(for_table(replace(clouds(), name="caf\udce9.csv")), tmp_path / "t.slp")
    assert storage.load(tmp_path / "t.slp").dataset.name == "caf?.csv"


def test_an_empty_canvas_is_saved_too(tmp_path):
    storage.save(generated("empty"), tmp_path / "t.slp")
    assert storage.load(tmp_path / "t.slp").dataset.x.shape == (0, 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=2), "newer Perceptron Lab"),
        (lambda d: d.update(format="other"), "not a Perceptron Lab experiment"),
        (lambda d: d["settings"].update(epochs=-1), "damaged.*Epochs"),
        (lambda d: d["points"]["x"].update(shape=[5_000_000, 10_000]), "damaged.*“x”"),
        (lambda d: d["points"].update(classes=["only"]), "damaged.*“points”"),
        (lambda d: d["run"]["course"].update(rates=[]), "damaged.*“course”"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        storage.load(rewritten(VERSION_1, tmp_path / "t.slp", change))


def test_one_flipped_bit_in_the_points_is_noticed(tmp_path):
    content = bytearray(VERSION_1.read_bytes())
    content[content.index(storage.load(VERSION_1).dataset.x.tobytes()) + 5] ^= 1
    (tmp_path / "t.slp").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        storage.load(tmp_path / "t.slp")


def test_images_are_saved_by_reference_and_checksum(tmp_path):
    (course := tmp_path / "course").mkdir()
    source = ImageSource(idx_folder(course / "set"), transpose=True)
    experiment = for_images(read_images(source), source)
    storage.save(experiment, course / "t.slp")
    handed_out = Path(shutil.move(course, tmp_path / "handed out"))
    assert np.array_equal(storage.load(handed_out / "t.slp").dataset.x, experiment.dataset.x)
    (handed_out / "set" / "train-images-idx3-ubyte").write_bytes(idx(image_arrays(seed=1)[0]))
    with pytest.raises(InputError, match=r"have changed since t\.slp was saved"):
        storage.load(handed_out / "t.slp")
    shutil.rmtree(handed_out / "set")
    with pytest.raises(InputError, match=r"have moved from .*course"):
        storage.load(handed_out / "t.slp")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = Path(shutil.copy(VERSION_1, tmp_path))

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        storage.save(generated("blobs"), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (VERSION_1.read_bytes(), [path])


@pytest.mark.parametrize("pieces", [0, 3, 9])
def test_a_kill_in_mid_save_leaves_the_old_file_whole(tmp_path, pieces):
    path = Path(shutil.copy(VERSION_1, tmp_path))
    script = f"""
import itertools, pathlib, sys
from slp_gui.data.generators import Recipe
from slp_gui.experiment import presets, storage
written = itertools.count()
def watch(_):
    if next(written) == {pieces}:
        print("saving", flush=True)
        sys.stdin.read()
large = presets.generated("viewer").with_recipe(Recipe("viewer", {{"count": 600_000}}))
storage.save(large, pathlib.Path(sys.argv[1]), watch)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"saving"
        child.kill()
    assert path.read_bytes() == VERSION_1.read_bytes()
