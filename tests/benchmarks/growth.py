"""Each import, save, export, diagnosis and sweep at a usual size and at ten times it."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
from PIL import Image

from slp_gui.core.analysis.diagnosis.diagnose import diagnose
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.analysis.sweep import Axis, Sweep
from slp_gui.core.learning.trace import trace
from slp_gui.data.generators import Recipe
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.data.tables.building import build
from slp_gui.data.tables.roles import roles_for, sure_label
from slp_gui.data.tables.table import Table
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Progress
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.opening import open_path
from slp_gui.experiment.teaching.handouts import as_handout
from slp_gui.experiment.teaching.marking import marked
from slp_gui.experiment.text import tables
from tests.benchmarks.timing import row, side_by_side, table
from tests.samples import clouds, finished, idx, image_arrays

VIEWER = presets.generated("viewer")


def opening(path):
    def work():
        if isinstance(opened := open_path(path), Table):
            build(opened, roles_for(opened, sure_label(opened)))

    return work


def text_table(features, mark=".", preamble=""):
    def prepare(path, size):
        write_csv(path, point_rows(clouds(size, features)), mark)
        if preamble:
            path.write_text(preamble + path.read_text(encoding="utf-8").partition("\n")[2])
        return opening(path)

    return prepare


def workbook(path, size):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in point_rows(clouds(size, 5)):
        sheet.append(cells)
    book.save(path)
    return opening(path)


def image_set(kind):
    def prepare(path, size):
        pixels, labels = image_arrays(size, (28, 28))
        if kind == "idx":
            path.mkdir()
            for name, array in (("images", pixels), ("labels", labels)):
                (path / name).write_bytes(idx(array, packed=True))
        elif kind == "npz":
            np.savez(path := path.with_suffix(".npz"), x=pixels, y=labels)
        else:
            np.savetxt(path, np.column_stack([labels, pixels.reshape(size, -1)]), "%d", ",")
        return opening(path)

    return prepare


def points(size):
    return VIEWER.with_recipe(Recipe("viewer", {"count": size}))


def saving(path, size):
    experiment = points(size)
    return lambda: save(experiment, path)


def reopening(path, size):
    save(points(size), path := path.with_suffix(".slp"))
    return opening(path)


def exporting(rows):
    def prepare(path, size):
        make = rows(size)
        return lambda: write_csv(path, make())

    return prepare


def point_export(size):
    dataset = points(size).dataset
    return lambda: point_rows(dataset)


def trace_export(size):
    run = finished(VIEWER)
    return lambda: tables.trace_rows(run, trace(run, 10**7, 10**7 + size), 0)


def curve_export(size):
    run = finished(VIEWER.changed(epochs=size))
    return lambda: tables.curve_rows(run, run.latest)


def weight_export(size):
    run = presets.for_table(clouds(20, size)).run()
    return lambda: tables.weight_rows(run, run.latest)


def diagnosis(make):
    def prepare(_path, size):
        run = make(size).run()
        return lambda: diagnose(run, run.latest, FactBook(run.problem, run.settings))

    return prepare


def sweeping(_path, seeds):
    axes = Axis.between("learning_rate", 1e-4, 1, 20), Axis.between("bias_value", 0.1, 1000, 20)
    return lambda: Sweep(
        VIEWER.dataset_for, replace(VIEWER.settings, epochs=1000), *axes, seeds
    ).fill()


def marking(path, size):
    path.mkdir()
    handout = as_handout(VIEWER, withheld=True)
    save(handout, path / "handout.slp")
    returned = replace(handout, progress=Progress.of(finished(handout)))
    for number in range(size):
        save(returned, path / f"{number}.slp")
    return lambda: marked(path / "handout.slp", [path])


def pictures(path, size):
    for number, (image, label) in enumerate(zip(*image_arrays(size, (64, 64)), strict=True)):
        (path / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(path / str(label) / f"{number}.png")
    return opening(path)


ARFF = "@relation r\n@attribute a real\n@attribute b real\n@attribute c {a,b}\n@data\n"
JOBS = {
    "import CSV, 2 features": ("rows", 100_000, text_table(2)),
    "import CSV, decimal commas": ("rows", 100_000, text_table(2, ",")),
    "import CSV, 100 features": ("rows", 10_000, text_table(100)),
    "import ARFF": ("rows", 20_000, text_table(2, preamble=ARFF)),
    "import xlsx, 5 features": ("rows", 10_000, workbook),
    "import IDX, gzipped": ("images", 6_000, image_set("idx")),
    "import npz": ("images", 6_000, image_set("npz")),
    "import CSV of pixels": ("images", 4_000, image_set("csv")),
    "import PNG files": ("images", 1_000, pictures),
    "mark handouts of the classic run": ("files", 30, marking),
    "save .slp": ("points", 100_000, saving),
    "open .slp": ("points", 100_000, reopening),
    "export points": ("points", 100_000, exporting(point_export)),
    "export a trace": ("steps", 2_000, exporting(trace_export)),
    "export curves": ("epochs", 20_000, exporting(curve_export)),
    "export weights": ("features", 1_000, exporting(weight_export)),
    "diagnosis, separable": ("points", 100_000, diagnosis(points)),
    "diagnosis, 30 features, inseparable": (
        "rows",
        10_000,
        diagnosis(lambda size: presets.for_table(clouds(size, 30, gap=0.4))),
    ),
    "sweep, 20 × 20": ("seeds", 5, sweeping),
}


def main():
    table("work", "usual size", "time", "at 10 ×", "growth")
    for title, (unit, size, prepare) in JOBS.items():
        with tempfile.TemporaryDirectory() as folder:
            small, large = side_by_side(
                *(prepare(Path(folder, str(n)), n) for n in (size, 10 * size)), rounds=1
            )
        row(
            title,
            f"{size:,} {unit}",
            f"{small * 1e3:,.0f} ms",
            f"{large * 1e3:,.0f} ms",
            f"{large / small:.1f} ×",
        )


if __name__ == "__main__":
    main()
