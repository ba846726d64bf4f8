import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from slp_gui.core.learning.run import Ending
from slp_gui.core.learning.timescale import step_at
from slp_gui.experiment.presets import for_table
from slp_gui.experiment.undo import Origin
from slp_gui.ui.widgets.fitting import fitted
from tests.samples import finished, points
from tests.ui.driver import LEFT, cells, move, wait
from tests.ui.test_plane import drawn


def and_gate(user):
    return user.choose("Data", "AND gate").type("Learning rate", "1").settle()


def test_scrubbing_shows_the_state_that_training_had(user):
    slider = user.finish().find("Timeline")
    user.drag(*(QPoint(x, 8) for x in (30, 60, slider.width() // 2)), on=slider).settle()
    step = user.session.frame.step
    assert step_at(0.45, 51_222_200) < step < step_at(0.55, 51_222_200)
    assert np.array_equal(
        user.evaluation.state.buffer, user.session.experiment.run().train(until=step).buffer
    )
    assert f"step {step:,}" in user.text("Position")


def test_stepping_by_step_update_and_epoch(user):
    def after(*keys):
        return user.press(*keys).settle().session.frame.step

    and_gate(user)
    assert [after("F8", "F8", "F8"), after("F7")] == [3, 2]
    user.choose("Step by", "by update")
    assert [after("F8"), after("F8"), after("F7", "F7")] == [4, 5, 1]
    user.choose("Step by", "by epoch")
    assert [after("F8", "F8"), after("F7"), after(*["F8"] * 9), after("Shift+F7")] == [8, 4, 24, 0]


def test_the_slowest_speed_shows_every_step_and_play_replays(user):
    and_gate(user).finish().choose("Speed", "1 step/s").press("Ctrl+[").click("Play")
    wait(lambda: user.session.frame.step == 1)
    user.click("Play").settle()
    assert (user.session.frame.step, user.run.ending) == (1, Ending.CONVERGED)


def test_the_step_is_written_out_and_drawn(user):
    page = and_gate(user).page("Step")
    user.click("Next update", "Next update", "Next update").settle()
    text = page.text.toPlainText()
    for line in (
        "Step 5, epoch 2: row 1, class 0",
        "s = 1×0 + 1×0 + 0×1 = 0",
        "s = 0 counts as positive, so o = 1",
        "e = t − o = 0 − 1 = −1",
        "w(bias) = 0 + 1×(−1)×1 = −1",
        "before: y = −x\nafter: y = −x + 1",
    ):
        assert line in text
    assert drawn(user, "sample").tolist() == [[0, 0]]
    np.testing.assert_allclose(
        [drawn(user, n).sum(axis=1) for n in ("before", "learned")], [[0, 0], [1, 1]], atol=1e-9
    )
    shaft = np.diff(drawn(user, "weight vector")[:2], axis=0)[0]
    np.testing.assert_allclose(shaft / np.hypot(*shaft), 0.5**0.5, rtol=0.01)


def test_the_trace_lists_any_range_and_exports(user, tmp_path):
    page = and_gate(user).page("Step")
    user.click("Trace table…").type("From step", "4").type("To step", "5").settle()
    assert cells(page.trace_dialog.table) == [
        ["4", "1", "4", "1", "1", "1", "1", "−1", "0", "1", "1", "1", "0"],
        ["5", "2", "1", "0", "0", "1", "0", "0", "1", "−1", "1", "1", "−1"],
    ]
    user.path = tmp_path / "trace"
    user.click("Export…")
    assert (tmp_path / "trace.csv").read_text().splitlines()[2] == "5,2,1,0,0,1,0,0,1,-1,1,1,-1"


def test_the_weights_page_follows_and_moves_the_timeline(user):
    page = user.choose("Data", "Adaline clusters").finish().page("Weights")
    user.settle()
    _, optimum, now = np.column_stack(page.surface.marks.getData())
    np.testing.assert_allclose(
        optimum, np.linalg.lstsq(user.evaluation.problem.encoded, 2.0 * user.dataset.y - 1)[0][:2]
    )
    assert np.array_equal(now, user.evaluation.model.weights[0, :2])
    user.drag(
        user.at(*user.run.at(1).weights[0, :2], page.surface), on=page.surface.viewport()
    ).settle()
    assert (user.session.frame.step, len(page.surface.path.xData)) == (1, 2)
    assert "held as at step 1." in page.caption.text()


def test_pinned_runs_show_what_differs_and_how_each_ended(user):
    page = user.finish().page("Compare")
    user.click("Pin").type("Bias value", "300").finish()
    assert cells(page.table) == [
        ["Now: Perceptron, bias value 300", "Converged\n8 epochs", "100%"],
        ["Perceptron, bias value 1", "Converged\n256,111 epochs", "100%"],
    ]
    x, y = drawn(user, "pin 0").T
    np.testing.assert_allclose(y, 0.5485 * x + 290.2, atol=0.1)
    assert [len(line.xData) > 9 for line in page.mistakes.plot.lines] == [False, True]
    user.click("Unpin").settle()
    assert (len(cells(page.table)), drawn(user, "pin 0")) == (1, None)


def test_every_algorithm_runs_from_the_same_start(user):
    user.choose("Data", "Moons").menu("Run every algorithm").settle()
    runs = [user.run, *(evaluation.run for evaluation in user.session.frame.pinned.values())]
    assert len({run.settings.algorithm for run in runs}) == 5
    assert all(
        np.array_equal(run.course.start, runs[0].course.start) and run.ending for run in runs
    )


def test_dragging_an_outlier_swings_adalines_line_only(user):
    user.menu("Perceptron against Adaline").settle().click("Live").settle()
    before = [drawn(user, name) for name in ("learned", "pin 0")]
    user.drag(user.at(12, 3), user.at(12, 0), user.at(12, -4)).settle()
    assert np.allclose(drawn(user, "learned"), before[0])
    assert not np.allclose(drawn(user, "pin 0"), before[1], atol=0.5)


def test_a_click_on_a_sweeps_cell_loads_exactly_that_run(user, tmp_path):
    page = user.page("Sweep")
    user.type("Steps", "4").type("Seeds", "3").click("Start sweep").settle()
    cell, place = page.sweep.cells("epochs")[3, 2], user.at(2, 3, page.plot)
    move(page.plot.viewport(), place)
    assert (
        f"learning rate 0.0464, bias value 1000: median {cell.median:.0f}, from"
        in page.caption.text()
    )
    QTest.mouseClick(page.plot.viewport(), LEFT, pos=place)
    assert user.finish().result("Outcome").startswith(f"Converged after {cell.median:.0f} epochs")
    assert np.array_equal(
        user.evaluation.state.buffer, finished(user.session.experiment).latest.buffer
    )
    assert (
        len(page.plot.marks.data)
        == sum(c.unfinished > 0 for c in page.sweep.cells("epochs").values())
        > 0
    )
    user.path = tmp_path / "sweep.csv"
    user.click("Export…")
    assert len(user.path.read_text().splitlines()) == 17
    user.choose("Algorithm", "Pocket")
    assert "earlier data or settings" in page.caption.text()


def test_one_setting_sweeps_as_a_curve_and_a_sweep_can_be_stopped(user):
    page = user.choose("Data", "XOR clouds").page("Sweep")
    user.click("Vary Bias value")
    user.type("Sweep epochs", "1e9").click("Start sweep")
    assert (page.running, page.sweep.shape) == (True, (1, 20))
    assert user.click("Start sweep").settle().text("Start sweep") == "Start sweep"
    user.type("Sweep epochs", "3").choose("Show", "Accuracy").click("Start sweep").settle()
    assert len(page.sweep.cells("accuracy")) == 20


def test_l2_appears_where_it_applies_and_is_written_out(user):
    page = and_gate(user).click("More").page("Step")
    assert not user.tab.controls.more.form.controls["l2"].isVisible()
    user.choose("Algorithm", "Adaline").type("Learning rate", "0.1").type("L2 penalty", "0.5")
    user.type("Start weights", "1, 2, 3").press("F8").settle()
    for line in (
        "λ = 0.5",
        "w(y) = 2 + 0.1×((−4)×0 − 0.5×2) = 1.9",
        "w(bias) = 3 + 0.1×(−4)×1 = 2.6",
    ):
        assert line in page.text.toPlainText()


def test_the_step_page_shows_the_pencils_numbers_and_marks_scaled_inputs(user):
    page = user.choose("Data", "AND gate").page("Step")
    for _ in range(24):
        assert "e−" not in user.press("F8").settle().find("The step written out").toPlainText()
    assert user.result("Outcome") == "Converged after 6 epochs, 11 updates"
    user.click("More").choose("Scaling", "Standardised").press("F8").settle()
    assert "scaled x = −1, scaled y = −1" in page.text.toPlainText()


def test_a_curve_ends_in_the_captions_number_at_any_moment(user):
    page = user.choose("Data", "Moons").choose("Algorithm", "Pocket").finish().page("Curves")
    for keys in ((), ("F7",), ("Shift+F7", "F8", "F8")):
        user.press(*keys).settle()
        assert f"({page.mistakes.plot.lines[0].yData[-1]:.0f} mistakes)" in user.result("Accuracy")
    assert not page.loss.isVisible()
    user.choose("Algorithm", "Logistic").finish()
    assert page.loss.heading.text() == "Cross-entropy"


def test_the_weight_arrow_looks_perpendicular_on_unequal_axes(user):
    stretched = points([[0, 0], [1000, 0], [0, 1], [1000, 1]], [0, 0, 0, 1])
    user.window.take_up(for_table(stretched), Origin())
    user.finish().page("Step")
    pixel = user.settle().tab.stage.canvas.pixel
    line, arrow = (
        np.diff(drawn(user, n)[:2], axis=0)[0] / pixel for n in ("learned", "weight vector")
    )
    assert abs(line @ arrow) < 0.01 * np.hypot(*line) * np.hypot(*arrow)


@pytest.mark.parametrize("text", ["−2.776e−17", "s = 123456.78 + 1,000,000", "w(x) = 0.00012345"])
def test_no_number_is_cut_into_another(user, text):
    def numbers(words):
        return [
            float(n.replace("−", "-").replace(",", "")) for n in re.findall(r"−?\d[\d,.e−]*", words)
        ]

    for width in range(5, 200, 3):
        shown = numbers(fitted(user.window.fontMetrics(), text, width, rounding=True))
        assert shown == pytest.approx(numbers(text)[: len(shown)], rel=0.05, abs=0)


def test_running_every_algorithm_shows_progress_and_can_be_stopped(user):
    user.choose("Data", "XOR clouds").type("Epochs", "1e9").menu("Run every algorithm")
    wait(lambda: user.text("Status").startswith("Comparing"))
    wait(lambda: all(each and each.state.step for each in user.session.frame.pinned.values()))
    assert user.find("Progress").value() < 100
    pinned = user.click("Stop comparing").settle().session.frame.pinned
    assert [each.ending for each in pinned.values()] == [Ending.STOPPED] * 4
