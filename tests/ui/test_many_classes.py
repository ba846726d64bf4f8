"""With three classes, all on screen is the whole model's unless one neuron is chosen."""

import numpy as np
import pytest

from slp_gui.core.learning.run import Ending
from slp_gui.experiment.presets import for_table
from slp_gui.experiment.undo import Origin
from tests.samples import clouds, points
from tests.ui.driver import cells
from tests.ui.test_plane import drawn


def wrong_on_screen(user):
    curve = user.page("Curves").mistakes.plot.lines[0]
    user.settle()
    caption = int(user.result("Accuracy").partition("(")[2].split()[0])
    return caption, curve.yData[-1], len(drawn(user, "mistakes"))


@pytest.mark.parametrize("mode", ["All: one-vs-rest", "All: pairwise vote", "All: joint"])
def test_the_caption_curve_rings_and_borders_are_one_models(user, mode):
    user.window.take_up(for_table(clouds(90, 2, 3, gap=1.5)), Origin())
    model = user.choose("Classes", mode).finish().evaluation.model
    wrong = int((model.predict(user.dataset.x) != user.dataset.y).sum())
    assert wrong_on_screen(user) == (wrong, wrong, wrong)
    assert f"{wrong} of 90 training samples wrong" in user.text("Diagnosis")
    border, reach = drawn(user, "learned")[::2], 2 * user.tab.stage.canvas.pixel
    around = [model.predict(border + reach * way) for way in ([1, 0], [-1, 0], [0, 1], [0, -1])]
    assert len(border) > 100
    assert (np.ptp(around, axis=0) > 0).all()


def test_a_chosen_neuron_takes_the_whole_screen_along(user):
    user.window.take_up(for_table(clouds(90, 2, 3, gap=1.5)), Origin())
    user.finish().choose("Neuron", "b against rest").settle()
    scores = user.evaluation.model.scores(user.dataset.x)[:, 1]
    wrong = int(((scores >= 0) != (user.dataset.y == 1)).sum())
    assert wrong_on_screen(user) == (wrong, wrong, wrong)
    assert user.text("Diagnosis").startswith("b against rest")


def test_a_joint_step_is_written_out_and_traced(user):
    dataset = points([[1, 0], [0, 2], [-1, -1]], [0, 1, 2], tuple("abc"))
    user.window.take_up(for_table(dataset).changed(scale="none", order="file"), Origin())
    page = user.choose("Classes", "All: joint").type("Learning rate", "1").settle().page("Step")
    user.click("Next update").settle()
    for line in (
        "Step 2, epoch 1: row 2, class b",
        "The top is shared, so o = 1 for a",
        "e(b) = 1 − 0 = 1",
        "w(a): (0, 0, 0) → (0, −2, −1)",
        "w(b): (0, 0, 0) → (0, 2, 1)",
    ):
        assert line in page.text.toPlainText()
    user.click("Trace table…").settle()
    assert cells(page.trace_dialog.table)[1][6:13] == ["0", "0", "1", "−1", "0", "−2", "−1"]
    page.trace_dialog.close()
    assert user.finish().evaluation.ending is Ending.CONVERGED
    assert user.choose("Algorithm", "Adaline").find("Classes").currentText() == "All: one-vs-rest"
