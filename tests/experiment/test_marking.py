import csv
import io
import zipfile
from dataclasses import replace

import pytest

from slp_gui.cli.main import main
from slp_gui.core.errors import InputError
from slp_gui.data import editing
from slp_gui.experiment import presets
from slp_gui.experiment.card import Card, Question, Step
from slp_gui.experiment.experiment import Progress
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.teaching.handouts import as_handout, filled_in
from tests.samples import finished

CARD = Card("Homework", (Step("Train"),), (Question("Separable?", "SECRET"), Question("Why?")))


def answered(handout, name, *replies):
    experiment = handout.with_card(filled_in(handout.card, name, list(replies)))
    return replace(experiment, progress=Progress.of(finished(experiment)))


def test_the_students_copy_holds_no_answer_run_or_true_line(tmp_path):
    own = presets.generated("viewer").changed(bias_value=300).with_card(CARD)
    own = replace(own, progress=Progress.of(finished(own)))
    save(as_handout(own, withheld=True), tmp_path / "h.slp")
    document = zipfile.ZipFile(tmp_path / "h.slp").read("experiment.json")
    copy = load(tmp_path / "h.slp")
    assert b"SECRET" not in document
    assert (copy.progress, copy.true_line, copy.recipe, copy.withholds) == (None, None, None, True)
    assert as_handout(own, withheld=False).true_line == (0.5, 300)


def test_new_points_do_not_bring_a_withheld_line_back():
    copy = as_handout(presets.generated("random-line").with_card(CARD), withheld=True)
    assert copy.changed(seed=9).true_line is None


def test_a_card_that_could_not_be_opened_again_is_refused():
    with pytest.raises(InputError, match="10,000 in an answer"):
        presets.generated("xor").with_card(filled_in(CARD, "", ["x" * 10_001, ""]))


def test_every_returned_file_gets_its_row(tmp_path, capsys):
    handout = as_handout(presets.generated("and-gate").with_card(CARD), withheld=True)
    honest = answered(handout, "Student A", "yes", "two\nlines, “quoted”")
    moved = handout.with_points(editing.moved(handout.dataset, 0, [-1, 0]))
    endless = handout.changed(algorithm="logistic", learning_rate=0.1, epochs=10**9)
    forged = replace(honest.progress, weights=honest.progress.weights + 1, model=None)
    returned = {
        "a": honest,
        "b": answered(moved.changed(order="shuffle"), "=1+1", " @SUM(A1)", ""),
        "c": replace(honest, progress=forged),
        "d": replace(endless, progress=Progress(steps=4 * 10**9)),
        "e": presets.generated("xor"),
        "handout": handout,
    }
    for name, experiment in returned.items():
        save(experiment, tmp_path / f"{name}.slp")
    (tmp_path / "f.slp").write_bytes((tmp_path / "a.slp").read_bytes()[:200])
    assert main(["mark", str(tmp_path / "handout.slp"), str(tmp_path)]) == 0
    a, b, c, d, e, f = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (a["name"], a["Q1: Separable?"], a["Q2: Why?"]) == (
        "Student A",
        "yes",
        "two\nlines, “quoted”",
    )
    result = [a[key] for key in ("problem", "status", "epochs run", "updates", "training accuracy")]
    assert result == ["", "converged", "6", "11", "1"]
    assert (b["name"], b["Q1: Separable?"]) == ("'=1+1", "'@SUM(A1)")
    assert b["other changes"] == "Order: Shuffled"
    checks = [(row["same points"], row["replays"]) for row in (a, b, c, d)]
    assert checks == [("yes", "yes"), ("no", "yes"), ("yes", "no"), ("yes", "unknown")]
    assert "too long to replay" in d["problem"]
    assert (e["problem"], e["status"]) == ("It is no handout.", "not trained")
    assert "f.slp" in f["problem"]
