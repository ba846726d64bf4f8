import csv
import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

from slp_gui.experiment.format.reader import load
from slp_gui.experiment.teaching.lessons import titles
from tests.experiment.test_storage import VERSION_1
from tests.ui.driver import Button, breathe, cells, wait


def ticked(user, count):
    wait(lambda: user.tab.card.steps.done == count)


def stays_at(user, count):
    user.settle()
    QTest.qWait(260)
    assert user.tab.card.steps.done == count


@pytest.mark.parametrize("first", range(0, len(titles()), 6))
def test_every_step_of_the_course_can_be_done_for_the_reader(user, first):
    user.menu(titles()[first])
    for title in titles()[first : first + 6]:
        assert user.settle().text("Card title") == title
        if user.dataset.is_planar:
            low, high = np.transpose(user.tab.stage.canvas.box.viewRange())
            assert ((low < user.dataset.x) & (user.dataset.x < high)).all()
        for number, step in enumerate(user.session.experiment.card.steps):
            assert not user.tab.card.guide.is_done(step), step.text
            user.click("Do it")
            user.player.set_speed(float("inf"))
            ticked(user, number + 1)
            user.settle()
        assert user.click("Show the answer").text("Model answer")
        if title != titles()[-1]:
            user.click("Next lesson")
    assert user.messages == []


def test_steps_tick_as_the_reader_does_them_and_progress_is_remembered(user):
    user.click("Start the lessons")
    stays_at(user, 0)
    user.page("Points")
    ticked(user, 1)
    user.click("More").type("Start weights", "1, 1, -1")
    stays_at(user, 1)
    user.type("Start weights", "1; 1; -1,5")
    ticked(user, 2)
    user.quit()
    assert user.launch().click("Go on with lesson 2").settle().text("Card title") == titles()[1]
    assert user.click("Back").settle().text("Card title") == titles()[0]


def test_an_old_files_note_is_its_cards_text(user):
    assert user.open(VERSION_1).find("Note").toPlainText() == load(VERSION_1).note != ""


def write_card(user, editor):
    user.activate().type("Title", "<b>Bias</b>", enter=False).click("Add a step")
    user.type("Step 1 text", "Use a bias of 300", enter=False).choose(
        "Step 1 setting", "Bias value"
    )
    user.find("Step 1 value").setCurrentText("much")
    editor.accept()
    assert "Bias value" in user.text("Trouble")
    user.find("Step 1 value").setCurrentText("300")
    user.type("Question 1", "Is it separable?", enter=False)
    user.type("Model answer 1", "Yes", enter=False)
    editor.accept()


def test_a_lecturers_card_works_as_a_lessons_does(user):
    user.on_dialog = lambda editor: write_card(user, editor)
    assert user.menu("Card").activate().text("Card title") == "<b>Bias</b>"
    user.click("Do it")
    ticked(user, 1)
    assert (user.settings.bias_value, user.document.holds_work) == (300, True)
    assert user.click("Show the answer").text("Model answer") == "Yes"


def test_a_handout_is_written_answered_and_collected(user, tmp_path):
    user.on_dialog, user.path = lambda editor: write_card(user, editor), tmp_path / "handout.slp"
    user.menu("Save as handout").activate()
    assert user.text("Card title") == user.session.experiment.card.title != ""
    user.open(tmp_path / "handout.slp")
    assert user.find("Data").currentText() == "Handout: Classic viewer"
    user.type("Bias value", "300").finish()
    assert user.text("Diagnosis") == "This handout leaves the diagnosis to you."
    assert (user.session.advisor.advice, user.result("True line")) == (None, "")
    user.type("Your name", "Student A", enter=False)
    QTest.keyClicks(user.find("Answer 1"), "=yes")
    user.path = tmp_path / "a.slp"
    user.click("Save my answers…").settle()
    seen = []

    def export(marks):
        seen.extend(cells(marks.table))
        user.path = tmp_path / "marks.csv"
        user.click("Export…")

    user.on_dialog, user.path, user.folder = export, tmp_path / "handout.slp", tmp_path
    user.menu("Collect handouts").activate()
    assert seen[0][:7] == ["a.slp", "Student A", "", "=yes", "yes", "yes", "converged"]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["Q1: Is it separable?"], row["bias value"]) == ("'=yes", "300")
    user.press("Ctrl+Z")
    breathe()
    assert user.find("Answer 1").toPlainText() == user.text("Your name") == ""


def test_points_added_to_a_lesson_are_not_dropped_without_a_question(user):
    user.menu("XOR").settle().click("Add").drag(user.at(0.5, 0.5))
    user.answers = [Button.Cancel]
    assert len(user.settle().click("Next").settle().dataset.y) == 5


def test_a_lesson_begins_without_the_proof_that_the_last_one_opened(user):
    user.menu("XOR").settle().click("Why?", "Proof").menu("Curved inputs").settle()
    assert not user.session.advisor.showing_proof
    assert not user.find("Why?").isChecked()
    assert user.find("Train").hasFocus()


def test_the_bound_of_the_curved_lesson_reads_as_less_than_its_next_whole_number(user):
    user.menu("Curved inputs").settle().click("More").type("Degree", "2").finish().click("Why?")
    square, most = re.search(r"² = ([\d.]+), .* most (\d+) ", user.text("Reasons")).groups()
    assert int(most) <= float(square) < int(most) + 1
