"""Damaged files of every kind give a result or a clear message, under a memory and a time cap.

SLP_FUZZ_CASES sets how many are tried of each kind.
"""

import gzip
import io
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import warnings
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from slp_gui.core.errors import InputError
from slp_gui.data.images.drawings import variations, with_drawings
from slp_gui.data.images.sets import ImageSource, read_images
from slp_gui.data.tables import scanning
from slp_gui.data.tables.building import build
from slp_gui.data.tables.roles import roles_for, sure_label
from slp_gui.data.tables.table import Table
from slp_gui.experiment import presets
from slp_gui.experiment.changes import are_made, changed
from slp_gui.experiment.code.languages import LANGUAGES
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.opening import open_path
from slp_gui.experiment.prediction import Answers
from slp_gui.experiment.teaching.handouts import as_handout
from slp_gui.experiment.teaching.lessons import lesson
from tests.data.test_roles import GAPPED
from tests.data.test_tables import FORMS, open_document, table_of, workbook, zipped
from tests.experiment.test_storage import VERSION_1
from tests.samples import finished, idx_folder, image_arrays, picture_folder

MEMORY_CAP, SECONDS_CAP = 3 << 30, 30
TOKENS = [
    *b'" , ; # { } @data 1e999 -0 nan 9999999999 \xff\xff\xff\xff \xef\xbb\xbf \0'.split(),
    b"\n",
    b"\r",
    b"\t",
    b" ",
]
VALUES = [
    None,
    True,
    -1,
    0,
    1e308,
    10**30,
    0.5,
    "",
    "x",
    "\ud800",
    [],
    [[]],
    [1, 2],
    {},
    float("nan"),
]


def mangled(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at = chance.randrange(min(len(content), chance.choice([20, 10**6])) + 1)
        span = slice(at, at + chance.choice([0, 1, 1, 4, 30, 10**6]))
        content[span] = chance.choice(
            [b"", chance.choice(TOKENS), chance.randbytes(1), content[span] * 3]
        )
    return bytes(content)


def mangled_json(content, chance):
    document = parent = json.loads(content)
    while True:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.8):
            break
        parent = parent[key]
    if chance.random() < 0.2:
        del parent[key]
    else:
        parent[key] = chance.choice(VALUES)
    return json.dumps(document).encode()


def mangled_archive(content, chance):
    """Mostly inside a member, where the archive's own checksums do not catch it."""
    if chance.random() < 0.25:
        return mangled(content, chance)
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        names = old.namelist()
        victim = chance.choice(
            names + [n for n in names if n.endswith((".json", "sheet2.xml"))] * 8
        )
        for name in names:
            damage = mangled_json if name.endswith(".json") and chance.random() < 0.9 else mangled
            new.writestr(name, damage(old.read(name), chance) if name == victim else old.read(name))
    return stream.getvalue()


def from_table(table):
    return presets.for_table(*build(table, roles_for(table, sure_label(table))))


def with_drawings_of_its_own(folder):
    source = ImageSource(idx_folder(folder / "images"))
    experiment = presets.for_images(read_images(source), source).changed(epochs=1)
    drawn = variations([[(0, 0), (9, 30)]], experiment.dataset.image_shape)
    return experiment.with_points(with_drawings(experiment.dataset, drawn, np.zeros(len(drawn))))


def saved(path, chance):
    """A file of version 1; or one of today's, with a table, a card, a handout or drawings."""
    if chance.random() < 0.2:
        return VERSION_1
    taught = lesson(chance.choice([0, 3])).experiment
    makers = [
        lambda: load(VERSION_1),
        lambda: from_table(table_of(GAPPED)),
        taught,
        lambda: as_handout(taught(), withheld=True),
        lambda: with_drawings_of_its_own(path.parent),
    ]
    experiment = chance.choice(makers)()
    save(replace(experiment, progress=Progress.of(finished(experiment))), path)
    return path


def damaged_text(chance):
    text = chance.choice([*FORMS.values(), GAPPED, "+1 1:0.5 3:2\n-1 2:7\n+1 1:1\n-1 3:1e2\n"])
    return mangled(text.encode(chance.choice(["utf-8"] * 5 + ["utf-16"])), chance)


def sound_archive(kind, path, chance):
    if kind == "npz":
        pixels, labels = image_arrays()
        np.savez(path, x_train=chance.choice([pixels, pixels[:, 0]]), y_train=labels)
        return path.read_bytes()
    if kind == "slp":
        return saved(path, chance).read_bytes()
    return {"xlsx": workbook, "ods": open_document, "zip": lambda: zipped({"a.csv": GAPPED})}[
        kind
    ]()


def damaged_file(kind, folder, chance):
    path = folder / f"case.{kind}"
    if kind == "idx":
        victim = chance.choice(sorted(idx_folder(path, packed=chance.random() < 0.3).iterdir()))
        victim.write_bytes(mangled(victim.read_bytes(), chance))
    elif kind == "pictures":
        shutil.rmtree(folder / "bars", ignore_errors=True)
        path = picture_folder(folder)
        for victim in chance.sample(sorted(path.glob("*/*")), chance.choice([4, 12])):
            victim.write_bytes(mangled(victim.read_bytes(), chance))
    elif kind == "gz":
        path.write_bytes(
            mangled(gzip.compress(damaged_text(chance)), chance)
            if chance.random() < 0.5
            else gzip.compress(damaged_text(chance))
        )
    elif kind == "csv":
        scanning.LARGE_BYTES = chance.choice([0, 10**6])
        path.write_bytes(damaged_text(chance))
    else:
        path.write_bytes(mangled_archive(sound_archive(kind, path, chance), chance))
    return path


def use(experiment):
    """All that the app would do with what it has opened."""
    assert not np.isinf(experiment.dataset.x).any()
    assert experiment.dataset.gap_counts or not np.isnan(experiment.dataset.x).any()
    experiment.run().train(until=500)
    if experiment.table:
        build(experiment.table.table, experiment.table.roles)
    for step in experiment.card.steps:
        are_made(experiment, step.changes)
        changed(experiment, step.changes)
    if experiment.progress and (model := experiment.progress.model):
        blank = np.zeros((1, len(model.features.columns.names)))
        Answers.of(model, blank.astype(np.uint8) if model.features.images else blank)
        for _, source_of in () if model.features.images else LANGUAGES.values():
            source_of(model)


def fuzz(kind, folder, cases):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("error")
    outcomes = Counter()
    for case in range(cases):
        (folder / "last case").write_text(str(case))
        path = damaged_file(kind, folder, random.Random(case))
        signal.alarm(SECONDS_CAP)
        try:
            opened = open_path(path)
            if isinstance(opened, Table):
                opened = from_table(opened)
            if isinstance(opened, Experiment):
                use(opened)
            outcomes["opened"] += 1
        except InputError as error:
            assert str(error).encode()
            outcomes["refused"] += 1
    print(json.dumps(outcomes))


KINDS = ["csv", "gz", "zip", "xlsx", "ods", "idx", "npz", "pictures", "slp"]


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
@pytest.mark.parametrize("kind", KINDS)
def test_damaged_files(kind, tmp_path):
    cases = os.environ.get("SLP_FUZZ_CASES", "300")
    command = [sys.executable, "-m", "tests.test_fuzz", kind, tmp_path, cases]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[1],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert (done.returncode, done.stderr) == (0, ""), (
        f"case {(tmp_path / 'last case').read_text()}: {done.stderr}"
    )
    assert json.loads(done.stdout).keys() == {"opened", "refused"}


if __name__ == "__main__":
    fuzz(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
