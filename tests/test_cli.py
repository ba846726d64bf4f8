import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from slp_gui.cli.main import main
from slp_gui.core.settings import SETTINGS
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.experiment.format.reader import load
from tests.data.test_tables import GERMAN, KINDS, X
from tests.experiment.test_storage import VERSION_1
from tests.samples import clouds, idx_folder

COMMAND = [
    sys.executable,
    "-c",
    "import sys; from slp_gui.cli.main import main; main(); assert 'PySide6' not in sys.modules",
]


@pytest.fixture
def train(capsys):
    def call(*arguments):
        assert main(["train", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return call


def test_the_and_gate(train):
    expected = {
        "status": "converged",
        "epochs": 6,
        "updates": 11,
        "rows": 4,
        "rows_skipped": 0,
        "features": ["x", "y"],
        "classes": ["0", "1"],
        "weights": [[2, 1]],
        "intercepts": [-3],
        "train_accuracy": 1,
        "test_accuracy": None,
        "separable": True,
    }
    assert expected.items() <= train("and-gate", "--learning-rate", "1").items()


def test_the_textbooks_conventions(train):
    first_step = ("and-gate", "--learning-rate", "1", "--epochs", "1")
    assert train(*first_step, "--tie", "negative")["updates"] == 1
    assert train(*first_step, "--tie", "mistake", "--targets", "signed")["weights"] == [[2, 2]]
    assert train(*first_step, "--start", "-1,-1,0.5", "--bias", "-1e0")["intercepts"] == [0.5]


def test_the_same_seed_gives_the_same_run(train):
    first, again, other = (train("clusters", "--seed", seed) for seed in (3, 3, 4))
    assert first == again != other


def test_a_blow_up_is_a_finished_run(train):
    result = train("clusters", "--learning-rate", "0,075")
    assert (result["status"], "safe limit 0.071" in result["diagnosis"]) == ("diverged", True)


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (
            "viewer",
            [
                "True line:    y = 0.5x + 300",
                "Learned line: y = 0.5485x + 290.2",
                "Use bias value 300",
            ],
        ),
        ("clusters", ["Positive outputs (50):", "Negative outputs (50):", "s = 0.2498x − 0.2485y"]),
        ("mnist", ["epoch 13: running accuracy 100%", "Test accuracy: 99.91% (2 errors)"]),
    ],
)
def test_the_classic_printouts(capsys, source, lines):
    assert main(["train", source]) == 0
    printed = capsys.readouterr().out
    assert [line for line in lines if line not in printed] == []


def test_a_tables_weights_are_in_its_own_units_and_a_saved_run_replays(train, tmp_path):
    (tmp_path / "t.csv").write_text(GERMAN + "x;1;cat\n")
    result = train(
        tmp_path / "t.csv",
        "--features",
        "2,A",
        "--missing",
        "skip",
        "--classes",
        "dog,cat",
        "--algorithm",
        "logistic",
        "--save",
        tmp_path / "t.slp",
    )
    assert (result["features"], result["classes"], result["rows_skipped"]) == (
        ["b", "a"],
        ["dog", "cat"],
        1,
    )
    positive = np.array(X)[:, ::-1] @ result["weights"][0] + result["intercepts"][0] >= 0
    assert np.mean(positive == (np.array(KINDS) == "cat")) == result["train_accuracy"] > 0.5
    assert train(tmp_path / "t.slp") == result | {
        "matches_saved": True,
        "saved_steps": result["steps"],
    }
    assert train(tmp_path / "t.slp", "--epochs", "2")["epochs"] == 2


def test_image_sets(train, tmp_path):
    result = train(idx_folder(tmp_path), "--multiclass", "pairwise", "--deskew", "--transpose")
    assert (np.shape(result["weights"]), result["test_rows"], result["separable"]) == (
        (3, 35),
        12,
        None,
    )
    assert train(tmp_path, "--classes", "1,rest")["classes"] == ["rest", "1"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train nothing.csv", "no file or built-in source"),
        ("train viewer --epochs -1", "Epochs must be a whole number"),
        ("train viewer --learning-rate fast", "“fast” is not a number"),
        ("train viewer --algorithm svm", "invalid choice"),
        ("train viewer --classes 0,7", "no class “7”"),
        ("train viewer --start 1,2", "3 weights"),
        ("train viewer --deskew", "Only images"),
        ("train viewer --label y", "--label is for tables"),
        ("train and-gate --save data.csv", "ends in .slp"),
        ("train and-gate --save no/such/folder.slp", "Cannot write"),
        ("train viewer --l2 0.1", "L2 penalty is for adaline and logistic"),
        ("train viewer --algorithm adaline --multiclass joint", "cannot be joint"),
        ("train xor --epochs 1e9 --save no/such/folder.slp", "Cannot write"),
        ("train empty", "no points"),
        ("", "required"),
    ],
)
def test_bad_input_exits_2_with_one_line(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n"), cause in printed.err) == ("", 1, True)


def test_it_needs_no_qt_no_writable_cache_and_no_unicode_locale(tmp_path):
    (tmp_path / "file").touch()
    hostile = os.environ | {
        "SLP_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "PYTHONIOENCODING": "ascii",
    }
    done = subprocess.run(
        [*COMMAND, "train", "and-gate"], env=hostile, capture_output=True, check=True
    )
    assert ("y = −2x" in done.stdout.decode(), done.stderr) == (True, b"")


def test_joint_classes_and_l2(train, tmp_path):
    write_csv(tmp_path / "t.csv", point_rows(clouds(60, 3, 3, gap=9)))
    joint = train(tmp_path / "t.csv", "--multiclass", "joint")
    assert (joint["status"], joint["settings"]["multiclass"]) == ("converged", "joint")
    np.testing.assert_allclose(np.sum(joint["weights"], axis=0), 0, atol=1e-12)
    plain, penalised = (train("blobs", "--algorithm", "logistic", "--l2", l2) for l2 in (0, 0.5))
    assert np.linalg.norm(penalised["weights"]) < np.linalg.norm(plain["weights"]) / 3


def test_paper_arithmetic_is_the_default_and_the_theorems_figures_are_given(train):
    paper = train("and-gate")
    assert (paper["updates"], paper["weights"], paper["intercepts"]) == (11, [[0.2, 0.1]], [-0.3])
    assert [paper[key] for key in ("radius", "margin", "mistake_bound")] == pytest.approx(
        [3**0.5, 17**-0.5, 51]
    )
    assert (paper["baseline_accuracy"], paper["settings"].keys()) == (0.75, SETTINGS.keys())
    assert train("and-gate", "--arithmetic", "float")["updates"] == 8
    assert train("xor-gate")["margin"] is None


def test_save_replaces_anothers_note_and_pins_only_by_force(train, capsys, tmp_path):
    theirs = Path(shutil.copy(VERSION_1, tmp_path))
    assert main(["train", "and-gate", "--save", str(theirs)]) == 2
    assert ("--force" in capsys.readouterr().err, theirs.read_bytes()) == (
        True,
        VERSION_1.read_bytes(),
    )
    train(theirs, "--epochs", "3", "--save", theirs)
    assert load(theirs).note == load(VERSION_1).note
    train("and-gate", "--save", theirs, "--force")
    train("or-gate", "--save", theirs)
    assert load(theirs).recipe.kind == "or-gate"


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_a_broken_kernel_cache_mends_itself(tmp_path, ending):
    script = """
from slp_gui.core.kernels.scoring import scorer
print(sum(scorer(False, 1, 3).stats.cache_hits.values()))
"""

    def cache_hits():
        own = os.environ | {"SLP_CACHE_DIR": str(tmp_path)}
        return int(
            subprocess.run(
                [sys.executable, "-c", script], env=own, capture_output=True, check=True
            ).stdout
        )

    assert cache_hits() == 0
    (cached,) = tmp_path.rglob(f"*.{ending}")
    cached.write_bytes(b"")
    assert [cache_hits(), cache_hits()] == [0, 1]


def test_repeats_and_a_generators_options(train, capsys):
    homework = ("random-line", "--textbook", "LFD", "--order", "mistakes", "--points", "10")
    result = train(*homework, "--repeat", "1,000")
    repeats = result["repeats"]
    assert (result["rows"], result["learning_rate"], repeats["runs"]) == (10, 1, 1_000)
    assert repeats["train_error"] == {"mean": 0, "median": 0, "standard_error": 0}
    assert repeats["test_error"]["mean"] == pytest.approx(0.108, abs=0.01)
    assert train("semicircles", "--gap", "-5", "--epochs", "3")["separable"] is False
    assert main(["train", "and-gate", "--gap", "1"]) == 2
    assert "--gap is for generated data: semicircles" in capsys.readouterr().err


def test_iris_is_built_in(train):
    result = train("iris", "--classes", "setosa,versicolor", "--features", "1,3")
    assert (result["rows"], result["features"]) == (100, ["sepal length", "petal length"])
    assert result["status"] == "converged"


def test_a_random_line_and_its_settings_are_saved(train, tmp_path):
    path, options = tmp_path / "a.slp", ("--textbook", "raschka", "--algorithm", "adaline")
    first = train("random-line", *options, "--degree", "3", "--save", path)
    again = train(path)
    assert (again["matches_saved"], again["threshold"]) == (True, 0.5)
    assert again["weights"] == first["weights"]
    assert load(path).true_line
    assert not load(path).is_classic
