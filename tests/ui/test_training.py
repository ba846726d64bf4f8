import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from slp_gui.core.learning.history import History
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.timescale import step_at
from slp_gui.ui.shell import failures
from slp_gui.ui.widgets.sliders import StopSlider
from tests.ui.driver import breathe, wait


def endless(user):
    """A run that would take hours, under way."""
    user.choose("Data", "XOR clouds").type("Epochs", "1e9").click("Train")
    wait(lambda: user.session.frame.step > 0)
    return user


def test_train_reproduces_the_viewer_and_the_line_is_seen_to_travel(user):
    assert (user.result("True line"), user.result("Outcome")) == (
        "The true line is y = 0.5x + 300",
        "Not trained yet",
    )
    steps = []
    user.player.framed.connect(lambda: steps.append(user.session.frame.step))
    user.click("Train").settle()
    assert user.result("Learned line") == "y = 0.5485x + 290.2"
    assert user.result("Outcome") == "Converged after 256,111 epochs, 4,109,297 updates"
    assert steps == sorted(steps)
    assert len(set(steps)) > 5
    assert user.tab.inspector.page("curves").mistakes.plot.lines[0].yData[-1] == 0


def test_pause_holds_and_train_goes_on_to_the_same_result(user):
    user.press("F5")
    wait(lambda: user.session.frame.step > 0)
    held = user.press("F6").settle().session.frame.step
    assert user.evaluation.ending is None
    user.click("Train")
    wait(lambda: user.session.frame.step != held)
    assert user.session.frame.step > held
    assert user.finish().evaluation.state.updates == 4_109_297


def test_stop_ends_the_run_where_it_is_shown_and_reset_clears_it(user):
    shown = endless(user).activate().session.frame.step
    QTest.keySequence(user.window, "Shift+F5")
    user.settle()
    assert (user.evaluation.ending, user.run.latest.step) == (Ending.STOPPED, shown)
    assert user.result("Outcome").startswith("Stopped after")
    assert user.click("Reset").settle().result("Outcome") == "Not trained yet"


@pytest.mark.parametrize(
    "interruption",
    [
        lambda user: user.type("Bias value", "2"),
        lambda user: user.choose("Data", "Moons"),
        lambda user: user.click("Add").drag(user.at(0, 0)),
        lambda user: user.press("F5"),
        lambda user: user.press("Ctrl+Z"),
    ],
)
def test_after_an_interruption_the_old_run_is_never_shown(user, interruption):
    old, shown = endless(user).run, []
    interruption(user)
    user.player.framed.connect(lambda: shown.append(user.evaluation and user.evaluation.run))
    wait(lambda: user.evaluation and user.evaluation.run is not old)
    assert old not in shown


def test_switching_tabs_and_closing_in_mid_run(user):
    plane = endless(user).player
    user.press("Ctrl+2")
    wait(lambda: user.tab)
    user.click("Train")
    wait(lambda: user.session.frame.step > 0)
    assert plane.playing
    assert user.evaluation.problem.features.images


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "ko_KR"])
def test_number_fields_read_the_same_in_any_locale(user, locale):
    user.window.setLocale(QLocale(locale))
    rates = [
        user.type("Learning rate", text).settings.learning_rate
        for text in ("1e-4", "0,001", "0.002")
    ]
    assert rates == [1e-4, 0.001, 0.002]


def test_a_bad_number_is_explained_and_the_one_in_force_comes_back(user):
    user.type("Bias value", "many")
    assert (user.text("Bias value"), user.text("Message")) == (
        "1",
        "Bias value: “many” is not a number.",
    )


def test_undo_works_while_a_field_has_the_focus(user):
    assert user.type("Bias value", "7").press("Ctrl+Z").settings.bias_value == 1


def test_a_shortcut_takes_the_number_that_is_being_typed(user):
    assert (
        user.type("Bias value", "300", enter=False).finish().evaluation.run.settings.bias_value
        == 300
    )


def test_auto_is_shown_a_typed_rate_obeyed_and_its_blow_up_cured(user):
    user.choose("Algorithm", "Adaline").finish()
    field = user.find("Learning rate")
    assert (field.text(), field.placeholderText(), user.evaluation.ending) == (
        "",
        "Auto 2.1e−7",
        Ending.EPOCH_LIMIT,
    )
    slider, safe = user.find("Rate slider"), user.find("Rate slider").value()
    assert user.tab.controls.learning.safe.text().startswith("Green is safe: below ")
    user.type("Learning rate", "0.1").finish()
    assert (user.evaluation.ending, slider.value() > safe) == (Ending.DIVERGED, True)
    assert "above the safe limit" in user.text("Diagnosis")
    assert user.click("Use a safe rate (2.1e−7)").finish().evaluation.ending is Ending.EPOCH_LIMIT


def test_one_click_speeds_the_viewer_up_and_undo_brings_the_slow_run_back(user):
    user.finish().click("Use bias value 300").finish()
    assert (user.text("Bias value"), user.result("Outcome")) == (
        "300",
        "Converged after 8 epochs, 119 updates",
    )
    user.press("Ctrl+Z").settle()
    assert (user.text("Bias value"), user.evaluation.state.updates) == ("1", 4_109_297)


def test_a_rate_changed_while_paused_takes_effect_from_there(user):
    user.choose("Data", "Adaline clusters").choose("Step by", "by epoch").press("F8", "F8").settle()
    before = user.evaluation.model.weights
    user.type("Learning rate", "0.001").settle()
    assert (user.session.frame.step, (user.evaluation.model.weights == before).all()) == (200, True)
    run = user.finish().evaluation.run
    assert run.rates == ((0, 0.05), (200, 0.001))
    assert (Run(run.problem, run.settings, run.course).train().buffer == run.latest.buffer).all()


def test_an_unexpected_error_is_shown_and_logged_and_the_window_goes_on(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", None)
        failures.report_errors(user.window)
        patch.setattr(Run, "advance", lambda *_: 1 / 0)
        user.click("Train")
        wait(lambda: any(box.isVisible() for box in user.window.findChildren(QMessageBox)))
        for _ in range(20):
            breathe()
    assert str(failures.log_path()) in user.window.findChild(QMessageBox).text()
    assert failures.log_path().read_text().count("ZeroDivisionError") == 1
    assert user.click("Reset").finish().evaluation.ending is Ending.CONVERGED


def test_the_window_is_up_before_numba_loads_and_the_app_exits_cleanly():
    script = """
import sys
from slp_gui.ui import app
from slp_gui.ui.shell import main_window
start = main_window.MainWindow.start
def check(window, path):
    print(window.isVisible(), sorted({"numba", "highspy", "scipy", "PIL"} & set(sys.modules)))
    window.workspace.session.framed.connect(window.close)
    start(window, path)
main_window.MainWindow.start = check
sys.exit(app.main())
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=os.environ, timeout=120
    )
    assert (done.returncode, done.stdout.strip()) == (0, "True []")


def test_the_collector_never_breaks_a_tuple_that_a_worker_is_building():
    script = """
import threading
from PySide6.QtCore import QCoreApplication
from slp_gui.ui.shell.collector import Collector
app = QCoreApplication([])
collector, asked, answered = Collector(app), threading.Semaphore(0), threading.Semaphore(0)
def items():
    for number in range(40):
        asked.release()
        answered.acquire()
        yield [number]
worker = threading.Thread(target=lambda: print(len(tuple(items()))))
worker.start()
def never(*_):
    raise SystemExit("It lists objects, and so holds on to the tuple.")
import gc
gc.get_objects = gc.get_referrers = never
kept = []
for _ in range(40):
    asked.acquire()
    kept.append([[] for _ in range(3_000)])
    collector._timer.timeout.emit()
    answered.release()
worker.join()
print(gc.get_freeze_count() > 100_000)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=120
    )
    assert (done.stdout.split(), done.stderr) == (["40", "True"], "")


@pytest.mark.parametrize(
    ("slider", "setting"), [("Rate slider", "learning_rate"), ("Bias slider", "bias_value")]
)
def test_with_live_on_a_slider_retrains_as_it_moves_and_is_one_undo(user, slider, setting):
    before, runs = user.choose("Data", "Blobs").click("Live").settle().settings, []
    user.drag(
        *(QPoint(x, 8) for x in (60, 80, 110, 140)),
        on=user.find(slider),
        each=lambda: runs.append(user.settle().evaluation),
    )
    values = [getattr(each.run.settings, setting) for each in runs]
    assert values[0] < values[1] < values[2]
    assert all(each.ending for each in runs)
    assert user.press("Ctrl+Z").settings == before


def test_the_rate_slider_does_nothing_before_there_is_a_run_to_take_rates_from(qapp):
    unused = StopSlider("Rate slider", "", lambda *_: pytest.fail("It has no rates yet."))
    QTest.keyClick(unused, Qt.Key.Key_End)
    assert unused.value() == 0


def test_a_dragged_timeline_ends_on_the_very_step_under_the_handle(user):
    run, slider = user.finish().run, user.find("Timeline")
    run._history, run._chunk = History(run.checkpoint(0)), 1_000
    start, end = (QPoint(round(share * slider.width()), 10) for share in (0.9, 0.7))
    seen = []
    user.drag(start, end, on=slider, each=lambda: seen.append(user.settle().session.frame.step))
    wanted = step_at(slider.value() / slider.maximum(), run.latest.step)
    assert seen[0] < wanted / 100
    assert user.settle().session.frame.step == wanted
