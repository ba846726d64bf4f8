"""Answers for new rows: from the saved model, and from its Python and C."""

import csv
import io
import json
import runpy
import shutil
import subprocess

import numpy as np
import pytest

from slp_gui.cli.main import main
from slp_gui.experiment.format.reader import load, load_model
from slp_gui.experiment.prediction import Answers
from tests.ui.test_fit import PENGUINS

AWKWARD = ['a"b\\', "*/ ??/ %s", "'); import os #", "키'"]


def write_table(path, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows(rows)
    return path


def mixed_rows(count=90, classes=3):
    random = np.random.default_rng(0)
    yield ["id", AWKWARD[0], AWKWARD[1], "height", "label"]
    for n in range(count):
        k = n % classes
        town = AWKWARD[(k + (random.random() < 0.3)) % 4] if n % 11 else ""
        height = f"{1e9 + k + random.normal():.2f}" if n % 7 else "NA"
        yield [f"00{n}", town, round(random.normal(k), 2), height, AWKWARD[1 + k]]


@pytest.fixture
def slp(capsys):
    def call(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        return capsys.readouterr()

    return call


def answers(output):
    return [row["predicted"].removeprefix("'") for row in csv.DictReader(io.StringIO(output.out))]


def test_predicting_the_training_file_gives_the_runs_own_answers_and_the_rows_unchanged(
    slp, tmp_path
):
    rows, saved = write_table(tmp_path / "rows.csv", mixed_rows()), tmp_path / "m.slp"
    options = ("--algorithm", "logistic", "--multiclass", "joint", "--save", saved, "--json")
    result = json.loads(slp("train", rows, *options).out)
    assert (result["label"], result["unused"]) == ("label", {"id": "an ID or a row number"})
    output = slp("predict", saved, rows)
    table = list(csv.DictReader(io.StringIO(output.out)))
    right = [row["predicted"] == row["label"] for row in table]
    assert np.mean(right) == result["train_accuracy"] > 0.7
    assert [table[7]["id"], table[7]["height"]] == ["007", "NA"]
    assert all(1 / 3 <= float(row["probability"]) <= 1 for row in table)
    assert "height: 13 gaps filled" in output.err


@pytest.fixture
def penguins(slp, tmp_path):
    lines = PENGUINS.splitlines()
    text = "\n".join(
        f"{line},{'island' if not n else 'AB'[n % 2] + 'x'}" for n, line in enumerate(lines)
    )
    (tmp_path / "p.csv").write_text(text)
    slp("train", tmp_path / "p.csv", "--algorithm", "averaged", "--save", tmp_path / "p.slp")

    def predict(text, code=0):
        (tmp_path / "new.csv").write_text(text)
        return slp("predict", tmp_path / "p.slp", tmp_path / "new.csv", code=code)

    return predict


@pytest.mark.parametrize(
    "text",
    [
        "bill length,bill depth,flipper length,body mass,island\n"
        "39,20,190,3700,Ax\n52,16,215,4000,Bx",
        "ISLAND;body mass;x;flipper length;bill depth;bill length\n"
        "ax;3700;;190;20,0;39\nBx;4000;;215;16;52",
        "39 20 190 3700 Ax\n52 16 215 4000 Bx",
    ],
)
def test_columns_match_by_name_or_without_names_by_order(penguins, text):
    output = penguins(text)
    assert (answers(output), output.err) == (["Adelie", "Gentoo"], "")


def test_a_gap_and_an_unseen_category_are_reported_and_a_missing_column_is_named(penguins):
    output = penguins("39,20,190,,Atlantis")
    assert answers(output) == ["Adelie"]
    assert "body mass: 1 gap filled with 4051.5" in output.err
    assert "island: not seen in training" in output.err
    assert (
        "no column “body mass”"
        in penguins("bill length,bill depth,flipper length,island\n1,2,3,Ax", 2).err
    )


def test_a_saved_table_keeps_its_columns_but_not_the_ids_and_names_that_were_left_out(
    slp, tmp_path
):
    rows = [["name", "a", "b", "c", "label"]]
    rows += [[f"Private {n}", n % 7, n % 5 / 2, "xyz"[n % 3], n % 2] for n in range(30)]
    saved = tmp_path / "m.slp"
    slp("train", write_table(tmp_path / "t.csv", rows), "--features", "a,b", "--save", saved)
    assert b"Private" not in saved.read_bytes()
    assert load(saved).dataset.lines.tolist() == list(range(2, 32))
    again = json.loads(slp("train", saved, "--label", "c", "--json").out)
    assert (again["classes"], again["features"]) == (["x", "y", "z"], ["a", "b", "label"])


MODELS = {
    "softmax": ("table", "--algorithm", "logistic", "--multiclass", "joint"),
    "one-vs-rest": ("table", "--algorithm", "averaged"),
    "vote": ("table", "--multiclass", "pairwise", "--bias", "-2"),
    "curve": ("moons", "--degree", "4", "--scale", "standard", "--algorithm", "logistic"),
    "ties": ("and-gate",),
    "ties are negative": ("and-gate", "--tie", "negative", "--epochs", "2"),
    "ties are mistakes": ("xor-gate", "--textbook", "lfd"),
    "joint ties": ("three-blobs", "--init", "zeros", "--epochs", "0", "--tie", "mistake"),
    "from a half": ("or-gate", "--textbook", "raschka", "--algorithm", "adaline"),
}


def c_answers(source, model, samples, folder):
    rows = ",".join(
        "{" + ",".join(map(repr, row)).replace("nan", "NAN") + "}" for row in samples.tolist()
    )
    (folder / "m.c").write_text(
        f"#include <stdio.h>\n{source}\nconst double rows[][COLUMN_COUNT] = {{{rows}}};\n"
        f"int main(void) {{ for (int i = 0; i < {len(samples)}; i++) puts(predict(rows[i]));\n"
        + ("return category(0, VALUES[1]) != 1;" if model.features.columns.categories else "")
        + "}"
    )
    flags = ("-std=c99", "-Wall", "-Werror", "-ffp-contract=off")
    subprocess.run(["cc", *flags, "m.c", "-o", "m"], cwd=folder, check=True)
    ran = subprocess.run([folder / "m"], capture_output=True, check=True, encoding="utf-8")
    return ran.stdout.splitlines()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("language", ["python", "c"])
def test_the_source_answers_as_the_app_does(slp, tmp_path, name, language):
    source, *options = MODELS[name]
    if source == "table":
        source = write_table(tmp_path / "rows.csv", mixed_rows())
    saved = tmp_path / "m.slp"
    slp("train", source, *options, "--save", saved)
    model, dataset = load_model(saved), load(saved).dataset
    expected, code = (
        Answers.of(model, dataset.x).classes,
        slp("code", saved, "--language", language).out,
    )
    if language == "python":
        (tmp_path / "m.py").write_text(code, encoding="utf-8")
        predict = runpy.run_path(tmp_path / "m.py")["predict"]
        rows = [
            {name: dataset.text(row, i, repr) for i, name in enumerate(dataset.features)}
            for row in range(len(dataset.y))
        ]
        assert list(map(predict, rows)) == expected
    elif shutil.which("cc"):
        assert c_answers(code, model, dataset.x, tmp_path) == expected
    else:
        pytest.skip("There is no C compiler.")
