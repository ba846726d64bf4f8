import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from slp_gui.core.learning.run import Ending
from slp_gui.core.rules import RULES
from slp_gui.core.settings import Settings
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.undo import Origin
from slp_gui.ui.plane.labels import Labels
from tests.samples import DEGENERATE
from tests.ui.driver import LEFT, cells


def colour_at(user, x, y):
    return user.tab.stage.canvas.viewport().grab().toImage().pixelColor(user.at(x, y))


def uncovered_point(user, of_class):
    """A label keeps its place from frame to frame, so what it covers depends on the frames seen."""
    (labels,) = (i for i in user.tab.stage.canvas.scene().items() if isinstance(i, Labels))
    points = user.dataset.x[user.dataset.y == of_class]
    return next(p for p in points if not any(a.contains(user.at(*p)) for _, a in labels.placed))


def drawn(user, name):
    marks = user.tab.stage.canvas.marks
    item = marks.lines.get(name) or marks.rings[name]
    return np.column_stack(item.getData()) if item.isVisible() else None


def test_the_classic_colours_and_the_shading(user):
    user.finish()
    red, green = uncovered_point(user, 1), uncovered_point(user, 0)
    assert [colour_at(user, *p).name() for p in (red, green, (-50, 500))] == [
        "#ff0000",
        "#00ff00",
        "#000000",
    ]
    assert 0 < colour_at(user, 30, 350).green() < 60
    assert 0 < colour_at(user, 330, 80).red() < 60
    assert user.tab.stage.canvas.marks.lines["true"].opts["pen"].color() == QColor("#268BD2")
    x, y = drawn(user, "learned").T
    np.testing.assert_allclose(y, 0.5485 * x + 290.2, atol=0.1)


def test_mistakes_are_ringed_and_listed(user):
    user.choose("Data", "Moons").finish()
    w = user.evaluation.model.weights[0]
    wrong = (user.dataset.x @ w[:2] + w[2] >= 0) != user.dataset.y
    assert np.array_equal(drawn(user, "mistakes"), user.dataset.x[wrong])
    listed = [int(row[0]) - 1 for row in cells(user.page("Points").table) if row[4].endswith("✗")]
    assert sorted(listed) == np.flatnonzero(wrong).tolist() != []


def test_vertical_lines_and_zero_weights(user):
    user.choose("Data", "AND gate").settle()
    assert user.result("Learned line") == "no line: all weights are zero, so every point is class 1"
    assert not len(drawn(user, "learned"))
    user.click("More").type("Start weights", "2, 0, -1").settle()
    assert user.result("Learned line") == "x = 0.5 (vertical)"
    np.testing.assert_allclose(drawn(user, "learned")[:, 0], 0.5)


def test_each_tool_edits_and_each_gesture_is_one_undo(user):
    user.choose("Data", "Empty canvas").settle()
    assert "no points" in user.text("Diagnosis")
    user.drag(user.at(1, 2))
    user.click("Class 0").drag(user.at(-3, -1)).settle()
    np.testing.assert_allclose(user.dataset.x, [[1, 2], [-3, -1]], atol=0.05)
    assert user.dataset.y.tolist() == [1, 0]
    history = [user.dataset]
    for tool, path in (
        ("Move", [(1, 2), (2, 2), (3, 3)]),
        ("Relabel", [(3, 3)]),
        ("Spray", [(0, -3), (1, -3), (2, -3)]),
        ("Erase", [(3, 3), (4, 4), (-3, -1)]),
    ):
        history.append(user.click(tool).drag(*(user.at(*p) for p in path)).settle().dataset)
    np.testing.assert_allclose(history[1].x[0], [3, 3], atol=0.05)
    assert [history[2].y.tolist(), len(history[3].y), len(history[4].y)] == [[0, 0], 8, 6]
    assert [user.press("Ctrl+Z").dataset for _ in range(4)] == history[-2::-1]
    assert [user.press("Ctrl+Y").dataset for _ in range(4)] == history[1:]


def test_pan_zoom_and_fit(user):
    box = user.tab.stage.canvas.box
    fitted = np.array(box.viewRange())
    user.drag(user.at(-50, 450), user.at(-50, 450) + QPoint(60, 0))
    assert box.viewRange()[0][0] < fitted[0, 0] - 30
    user.tab.stage.canvas.setFocus()
    user.press("=")
    assert np.ptp(box.viewRange()[1]) == pytest.approx(0.8 * np.ptp(fitted[1]))
    user.click("Fit")
    np.testing.assert_allclose(box.viewRange(), fitted)
    assert not user.document.unsaved


def test_with_live_on_the_line_retrains_in_mid_drag(user):
    user.choose("Data", "AND gate").click("Live").settle()
    seen = []
    path = [user.at(1, y) for y in (1, 1.2, 0.7, 0.4)]
    user.drag(
        *path,
        each=lambda: seen.append((user.settle().evaluation.ending, user.result("Learned line"))),
    )
    assert {ending for ending, _ in seen} == {Ending.CONVERGED}
    assert len(set(seen)) == 3


def test_the_starting_line_can_be_drawn_and_dragged(user):
    user.click("Line").drag(user.at(0, 100), user.at(200, 200), user.at(400, 300)).settle()
    x, y = drawn(user, "learned").T
    np.testing.assert_allclose(y, 0.5 * x + 100, atol=4)
    assert user.settings.start[1] > 0
    user.click("Move").drag(user.at(-60, 70), user.at(-60, 170)).settle()
    x, y = drawn(user, "learned").T
    np.testing.assert_allclose(y, 0.5 * x + 200, atol=5)


def test_the_recipe_and_new_data(user):
    user.click("Data recipe").type("Slope", "-1").type("Points", "50").settle()
    assert (user.result("True line"), len(user.dataset.y)) == ("The true line is y = −x + 300", 50)
    before = user.dataset.x
    assert not np.array_equal(user.click("New data").dataset.x, before)


def test_outputs_are_grouped_by_sign_and_linked_to_the_canvas(user):
    table = user.choose("Data", "Adaline clusters").finish().page("Points").table
    rows = cells(table)
    assert (rows[0][0], rows[51][0]) == ("Score ≥ 0: 50", "Score < 0: 50")
    assert all(0.9 < float(row[4]) < 1.1 for row in rows[1:51])
    assert all(row[4].startswith("−") for row in rows[52:])
    QTest.mouseClick(
        table.viewport(), LEFT, pos=table.visualRect(table.model().index(3, 1)).center()
    )
    assert np.array_equal(drawn(user, "selected"), user.dataset.x[[4]])
    user.drag(user.at(*user.dataset.x[1]))
    assert rows[table.currentIndex().row()][0] == str(user.session.selected_row + 1)
    assert user.dataset.y[user.session.selected_row] == 0


def test_homework_is_typed_in_and_matches_the_hand_calculation(user):
    table = user.choose("Data", "Empty canvas").page("Points").table
    for x, y, label in ("000", "010", "100", "191"):
        user.choose("New point's class", label).type("New point's x", x, enter=False).type(
            "New point's y", y
        ).settle()
    table.setFocus()
    table.setCurrentIndex(table.model().index(3, 2))
    user.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "1")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    user.settle().type("Learning rate", "1").finish()
    assert (user.evaluation.model.weights.tolist(), user.result("Outcome")) == (
        [[2, 1, -3]],
        "Converged after 6 epochs, 11 updates",
    )


def test_the_proof_is_the_widest_line_or_the_overlapping_hulls(user):
    user.choose("Data", "AND gate").settle().click("Why?", "Proof")
    np.testing.assert_allclose(drawn(user, "widest").sum(axis=1), 1.5, atol=1e-4)
    user.choose("Data", "XOR gate").settle()
    assert (drawn(user, "widest"), len(drawn(user, "overlap"))) == (None, 4)


def test_with_extra_inputs_the_boundary_is_a_curve(user):
    user.choose("Data", "Circles").click("More", "x²", "y²").finish()
    radii = np.hypot(*drawn(user, "learned").T)
    assert (user.evaluation.ending, len(radii) > 100) == (Ending.CONVERGED, True)
    assert 1.5 < radii.min() < radii.max() < 3.5


def test_many_points_become_a_density_image(user):
    user.click("Data recipe").type("Points", "60000").settle()
    assert user.tab.stage.canvas.dots.is_dense
    below, above = ([colour_at(user, x, y) for x in range(100, 130, 3)] for y in (100, 480))
    assert sum(c.red() for c in below) > 100 > sum(c.red() for c in above)
    assert sum(c.green() for c in above) > 100 > sum(c.green() for c in below)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_data_through_every_rule_and_page(user, name):
    user.session.advisor.show_proof(True)
    for scale in ("none", "standard"):
        user.window.take_up(Experiment(DEGENERATE[name], Settings(scale=scale, epochs=3)), Origin())
        for rule in RULES.values():
            user.choose("Algorithm", rule.title).finish()
            for page in user.tab.inspector.names:
                user.page(page)
                user.settle().window.grab()
            frame = user.session.frame
            assert frame.trouble or frame.evaluation.ending
            assert "nan" not in (user.text("Diagnosis") + user.result("Learned line")).lower()


def test_a_handle_turns_the_starting_line_and_its_mistakes_are_counted(user):
    grabbed, pivot = user.choose("Data", "Blobs").settle().tab.stage.canvas.handles
    counts = []

    def count():
        wrong = user.settle().evaluation.model.predict(user.dataset.x) != user.dataset.y
        counts.append(user.find("Figures").figures[0][0])
        assert counts[-1] == str(wrong.sum())

    user.drag(user.at(*grabbed), user.at(-3, 0), user.at(-3, 2), each=count)
    assert len(set(counts)) == 2
    scores = user.evaluation.model.scores(np.array([pivot, [-3, 2]]))
    np.testing.assert_allclose(scores, 0, atol=0.05)
    assert user.press("Ctrl+Z").settings.start == (-3, 1, 2)


def test_a_third_and_a_fourth_class_are_one_click_each(user):
    user.choose("Data", "Empty canvas").settle().drag(user.at(1, 1))
    for button, place in (("Class 0", (-1, -1)), ("New class", (3, -3)), ("New class", (-3, 3))):
        user.settle().click(button).drag(user.at(*place))
    assert (user.dataset.y.tolist(), user.dataset.classes) == ([1, 0, 2, 3], tuple("0123"))
    assert user.finish().find("Figures").figures[0] == ("0", "wrong, of 4")


def test_logistic_shades_by_probability_and_the_perceptron_evenly(user):
    def shades():
        return [colour_at(user.finish(), x, 0.27).red() for x in (0.57, 0.77, 1.27)]

    user.choose("Data", "AND gate").click("More").type("Start weights", "4, 0, -2")
    user.type("Learning rate", "1e-9").type("Epochs", "1")
    assert len(set(shades())) == 1
    user.choose("Algorithm", "Logistic").type("Learning rate", "1e-9").type("Epochs", "1")
    near, further, far = shades()
    assert near < further < far


def test_an_update_is_drawn_as_a_sum_of_vectors(user):
    user.choose("Data", "Blobs").type("Learning rate", "0.5").press("F8").settle()
    old, change, new = (drawn(user, n)[:2] for n in ("old weights", "change", "weight vector"))
    np.testing.assert_allclose([old[0], old[1], change[1]], [new[0], change[0], new[1]], atol=1e-9)
    scale = np.diff(old, axis=0)[0] / [-3, 1]
    np.testing.assert_allclose(np.diff(change, axis=0)[0] / scale, 0.5 * user.dataset.x[0])
