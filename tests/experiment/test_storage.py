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
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.data.images.sets import ImageSource, read_images
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.presets import classic_digits, for_images, for_table, generated
from tests.core.test_problem import OTHER_VALUES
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
    experiment = load(VERSION_1)
    saved, (pin,) = experiment.progress, experiment.pins
    assert (experiment.note, experiment.recipe.kind, experiment.true_line) == (
        "첫 파일: <b>=1+1</b>",
        "viewer",
        (0.5, 300),
    )
    assert (experiment.dataset.x.shape, experiment.settings.algorithm) == ((60, 2), "logistic")
    assert (saved.steps, saved.position, saved.ending) == (3_000, 1_234, "stopped")
    assert experiment.run().rates == ((0, 0.3), (500, 0.05))
    assert saved.is_replayed_by(finished(experiment))
    assert Run(experiment.problem(pin.settings), pin.settings, pin.course).train().updates == 2_283


def test_other_processors_give_the_same_bits(tmp_path):
    wide = for_table(clouds(200, 40, 3)).changed(algorithm="logistic", init="normal", epochs=20)
    save(replace(wide, progress=Progress.of(finished(wide))), tmp_path / "wide.slp")
    plain_processor = os.environ | {"NUMBA_CPU_NAME": "generic"}
    edges = classic_digits().changed(inputs="edges", normalise=True, algorithm="logistic", epochs=1)
    save(replace(edges, progress=Progress.of(finished(edges))), tmp_path / "edges.slp")
    for path in (VERSION_1, tmp_path / "wide.slp", tmp_path / "edges.slp"):
        script = "import sys; from slp_gui.cli.main import main; sys.exit(main())"
        command = [sys.executable, "-c", script, "train", path, "--json"]
        done = subprocess.run(command, env=plain_processor, capture_output=True, check=True)
        assert json.loads(done.stdout)["matches_saved"] is True


def test_saving_what_was_opened_loses_nothing(tmp_path):
    experiment = replace(load(VERSION_1), progress=Progress.of(finished(load(VERSION_1)), 17))
    save(experiment, tmp_path / "first.slp")
    again = load(tmp_path / "first.slp")
    save(again, tmp_path / "second.slp")
    assert (tmp_path / "first.slp").read_bytes() == (tmp_path / "second.slp").read_bytes()
    for name in ("settings", "note", "recipe", "true_line"):
        assert getattr(again, name) == getattr(experiment, name)
    assert (again.progress.position, again.pins[0].settings) == (17, experiment.pins[0].settings)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_is_saved_and_a_file_without_it_gets_the_default(tmp_path, name):
    settings = Settings(**{name: OTHER_VALUES[name]})
    save(Experiment(clouds(), settings), tmp_path / "t.slp")
    older = rewritten(tmp_path / "t.slp", tmp_path / "older.slp", lambda d: d["settings"].pop(name))
    assert (load(tmp_path / "t.slp").settings, load(older).settings) == (settings, Settings())


def test_saving_clears_what_an_earlier_crash_left_and_nothing_else(tmp_path):
    old, fresh, other = (
        tmp_path / name for name in (f".{'a' * 32}.part", f".{'b' * 32}.part", "film.part")
    )
    for path in (old, fresh, other):
        path.touch()
    for path in (old, other):
        os.utime(path, (0, 0))
    save(generated("blobs"), tmp_path / "t.slp")
    assert [path.exists() for path in (old, fresh, other)] == [False, True, True]


def test_a_result_that_was_tampered_with_is_noticed(tmp_path):
    path = rewritten(VERSION_1, tmp_path / "t.slp", lambda d: d["settings"].update(seed=99))
    experiment = load(path)
    assert not experiment.progress.is_replayed_by(finished(experiment))


def test_data_from_a_file_whose_name_is_not_unicode_opens_again(tmp_path):
    save(for_table(replace(clouds(), name="caf\udce9.csv")), tmp_path / "t.slp")
    assert load(tmp_path / "t.slp").dataset.name == "caf?.csv"


def test_an_empty_canvas_is_saved_too(tmp_path):
    save(generated("empty"), tmp_path / "t.slp")
    assert load(tmp_path / "t.slp").dataset.x.shape == (0, 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=3), "newer Perceptron Lab"),
        (lambda d: d.update(format="other"), "not a Perceptron Lab experiment"),
        (lambda d: d["settings"].update(epochs=-1), "damaged.*Epochs"),
        (lambda d: d["points"]["x"].update(shape=[5_000_000, 10_000]), "damaged.*“x.f64”"),
        (lambda d: d["points"].update(classes=["only"]), "damaged.*its points"),
        (lambda d: d["run"]["course"].update(rates=[]), "damaged.*incomplete"),
        (lambda d: d["points"].update(skipped="3"), r"damaged.*points\.skipped"),
        (lambda d: d["settings"].update(momentum=0.9), "newer.*the setting 'momentum'"),
        (lambda d: d.update(note="x" * 100_001), "100,001 characters; the limit is 100,000"),
        (
            lambda d: d["run"]["course"].update(rates=[[n, 0.05] for n in range(2_000)]),
            "length <= 1000",
        ),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        load(rewritten(VERSION_1, tmp_path / "t.slp", change))


def test_one_flipped_bit_in_the_points_is_noticed(tmp_path):
    content = bytearray(VERSION_1.read_bytes())
    content[content.index(load(VERSION_1).dataset.x.tobytes()) + 5] ^= 1
    (tmp_path / "t.slp").write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "t.slp")


def test_images_are_saved_by_reference_and_checksum(tmp_path):
    (course := tmp_path / "course").mkdir()
    source = ImageSource(idx_folder(course / "set"), transpose=True)
    experiment = for_images(read_images(source), source)
    save(experiment, course / "t.slp")
    handed_out = Path(shutil.move(course, tmp_path / "handed out"))
    assert np.array_equal(load(handed_out / "t.slp").dataset.x, experiment.dataset.x)
    (handed_out / "set" / "train-images-idx3-ubyte").write_bytes(idx(image_arrays(seed=1)[0]))
    with pytest.raises(InputError, match=r"have changed since t\.slp was saved"):
        load(handed_out / "t.slp")
    shutil.rmtree(handed_out / "set")
    with pytest.raises(InputError, match=r"have moved from .*course"):
        load(handed_out / "t.slp")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = Path(shutil.copy(VERSION_1, tmp_path))

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save(generated("blobs"), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (VERSION_1.read_bytes(), [path])


@pytest.mark.parametrize("pieces", [0, 3, 9])
def test_a_kill_in_mid_save_leaves_the_old_file_whole(tmp_path, pieces):
    path = Path(shutil.copy(VERSION_1, tmp_path))
    script = f"""
import itertools, pathlib, sys
from slp_gui.data.generators import Recipe
from slp_gui.experiment import presets
from slp_gui.experiment.format.writer import save
written = itertools.count()
def watch(_):
    if next(written) == {pieces}:
        print("saving", flush=True)
        sys.stdin.read()
large = presets.generated("viewer").with_recipe(Recipe("viewer", {{"count": 600_000}}))
save(large, pathlib.Path(sys.argv[1]), watch)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline().strip() == b"saving"
        child.kill()
    assert path.read_bytes() == VERSION_1.read_bytes()
