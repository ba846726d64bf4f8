"""A course's exercises through the window: textbooks, curves, Repeat and Sweep."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slp_gui.core.learning.run import Ending
from tests.ui.driver import LEFT, accept, cells, wait
from tests.ui.test_plane import drawn


def test_a_pasted_exercise_keeps_the_textbook_and_the_step_is_in_its_notation(user):
    user.click("More").choose("Textbook", "LFD, MIT, Cornell").type("Bias value", "0")
    QApplication.clipboard().setText("-1,-1,1\n1,0,-1\n-1,10,1")
    user.on_dialog = accept
    user.menu("Paste a table").settle().press("F8").settle()
    assert "w ← w + η·y·x, with η = 1" in user.page("Step").text.toPlainText()
    user.finish()
    assert user.evaluation.model.weights.tolist() == [[-6, 5, 0]]
    QApplication.clipboard().clear()


def test_joint_classes_have_a_start_field_each(user):
    user.choose("Data", "Three blobs").click("More").type("Start of 1", "1, 0, 2").settle()
    assert user.run.start.tolist() == [[0, 0, 0], [1, 0, 2], [0, 0, 0]]
    user.type("Start of 2", "1, 2")
    assert "A class has 3 weights" in user.tab.diagnosis.message.text()


def test_overfitting_is_drawn_named_and_cured_in_a_click(user):
    user.choose("Data", "Moons").click("Data recipe", "More").type("Points", "60")
    user.type("Spread", "0.7").choose("Algorithm", "Adaline").choose("Start from", "Least squares")
    user.type("Epochs", "0").type("Degree", "8").type("Held-out share", "50%")
    user.choose("Scaling", "Standardised").settle()
    border, model = drawn(user, "learned"), user.evaluation.model
    near = border[:, None] + 0.1 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
    sides = model.predict(near.reshape(-1, 2)).reshape(-1, 4)
    assert len(border) > 200
    assert np.mean(sides.min(axis=1) < sides.max(axis=1)) > 0.95
    assert user.tab.diagnosis.sentence.text().startswith("Overfitting: 100% right")
    user.click("Use L2 0.1").settle()
    assert "has cured overfitting" in user.tab.diagnosis.sentence.text()
    page = user.page("Sweep")
    user.click("Vary L2 penalty", "Vary Degree").type("Steps", "4").type("Sweep epochs", "0")
    user.click("Start sweep").settle()
    assert (page.sweep.across.setting, page.sweep.up.values) == ("l2", (1, 4, 7, 10))
    assert len(page.sweep.cells("accuracy")) == 16


def test_repeat_sums_up_loads_a_run_and_exports(user, tmp_path):
    user.choose("Data", "Random line").click("More").choose("Order", "Mistakes only")
    page = user.page("Repeat")
    user.type("Runs", "200").settle()
    (series,) = page.repeat.series
    updates = series.values("updates", series.finished)
    assert abs(float(cells(page.table)[0][1].split()[0]) - updates.mean()) <= 0.5
    assert float(cells(page.table)[0][2]) == np.median(updates)
    pick = page.plot.picks[2]
    QTest.mouseClick(
        page.plot.viewport(), LEFT, pos=user.at(pick.place, 1, page.plot) - QPoint(0, 5)
    )
    user.finish()
    assert (user.evaluation.state.updates, user.run.ending) == (updates[pick.run], Ending.CONVERGED)
    assert user.text("About the runs") == "200 runs on 100 points."
    user.path = tmp_path / "runs.csv"
    user.click("Export…").settle()
    assert len(user.path.read_text().splitlines()) == 201
    user.type("Bias value", "2").settle()
    assert "of earlier data or settings" in user.text("About the runs")


def test_repeat_draws_a_cloud_on_fixed_points_and_a_learning_curve(user):
    user.choose("Data", "Random line").click("More").choose("Order", "Shuffled")
    page = user.page("Repeat")
    user.click("New points for each run").type("Runs", "30").settle()
    assert len(drawn(user, "cloud")) == 2 * 30
    assert "The mistake bound is" in user.text("About the runs")
    user.click("New data").settle()
    assert not user.tab.stage.canvas.marks.lines["cloud"].isVisible()
    user.click("New points for each run", "Vary points", "Start repeats").settle()
    assert [entry.text for entry in page.plot.key] == ["training error", "unseen error"]
    assert len(page.plot.picks) == 8


def test_repeats_can_be_stopped(user):
    page = user.page("Repeat")
    user.type("Runs", "100,000")
    wait(lambda: page.repeat.share_done > 0)
    user.click("Start repeats").settle()
    assert user.text("Repeat caption").startswith("Stopped.")
    assert 0 < page.repeat.share_done < 1
