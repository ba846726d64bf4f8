import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from slp_gui.core.learning.run import Ending
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.experiment import storage
from slp_gui.ui.files.documents import recent_files
from slp_gui.ui.files.pictures import Figure
from tests.data.test_tables import CLEAN, GERMAN, X, workbook
from tests.experiment.test_storage import VERSION_1
from tests.samples import clouds, idx_folder, points
from tests.ui.driver import LEFT, Button, accept, cells, wait
from tests.ui.test_plane import colour_at, drawn


def test_the_preview_shows_guesses_and_skipped_rows_and_lets_them_be_changed(user, tmp_path):
    (tmp_path / "t.csv").write_text(GERMAN + "oops;1;cat\n")
    seen = []

    def look(preview):
        wait(lambda: preview.loaded)
        seen.extend([preview.label.currentText(), preview.report.toPlainText()])
        preview.features.item(0).setCheckState(Qt.CheckState.Unchecked)
        accept(preview)

    user.open(tmp_path / "t.csv", look)
    assert seen == [
        "kind",
        "6 rows, 2 features.\nClasses: cat, dog.\n1 row will be skipped:\nLine 8: a is “oops”",
    ]
    assert (user.dataset.features, len(user.dataset.y)) == (("b",), 7)
    assert user.text("Outcome") == "Not trained yet · standardised · shuffled"


def test_the_sheet_and_an_open_decimal_mark_are_chosen_in_the_preview(user, tmp_path):
    (tmp_path / "t.xlsx").write_bytes(workbook())
    (tmp_path / "t.tsv").write_text("a\tb\tk\n1,234\t1\tx\n2,500\t2\ty\n")
    user.open(
        tmp_path / "t.xlsx",
        lambda preview: (user.choose("Sheet", "Sheet: doubled"), accept(preview)),
    )
    assert user.dataset.x[0].tolist() == [3, -4]
    user.open(
        tmp_path / "t.tsv",
        lambda preview: (user.choose("Decimal mark", "Decimal comma: 1,5"), accept(preview)),
    )
    assert user.dataset.x[0].tolist() == [1.234, 1]


def test_paste_and_drop(user, tmp_path):
    user.on_dialog = accept
    QApplication.clipboard().setText(CLEAN.replace(",", "\t"))
    assert user.press("Ctrl+V").settle().dataset.x.tolist() == X
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(VERSION_1)])
    how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(500, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *how))
    wait(lambda: user.session.path == VERSION_1)


def test_a_wide_table_of_three_classes_is_drawn_truly(user, tmp_path):
    write_csv(tmp_path / "t.csv", point_rows(clouds(90, 5, 3, gap=3)))
    user.open(tmp_path / "t.csv").click("More").type("Held-out share", "0.2").finish()
    user.choose("Neuron", "c against rest").settle()
    moment, problem = user.session.frame.moment, user.evaluation.problem
    slopes, offsets = problem.inputs.own_units(user.evaluation.weights)
    np.testing.assert_allclose(
        moment.positions[:, 1], user.dataset.x[problem.rows] @ slopes[2] + offsets[2], atol=1e-9
    )
    np.testing.assert_allclose(drawn(user, "learned")[:, 1], 0, atol=1e-9)
    assert "of 18)" in user.text("Accuracy")
    assert len(user.page("Curves").accuracy.lines[1].xData) > 0
    assert [row[0] for row in cells(user.page("Weights").table)][:5] == list(user.dataset.features)
    assert len(user.choose("Classes", "A pair").settle().evaluation.problem.train) == 48


def test_three_classes_on_the_plane_get_three_regions(user, tmp_path):
    write_csv(
        tmp_path / "t.csv", point_rows(points([[0, 0], [9, 0], [0, 9]] * 2, [0, 1, 2] * 2, "abc"))
    )
    user.open(tmp_path / "t.csv").click("Add").finish()
    shades = [colour_at(user, *place).getRgb()[:3] for place in ((-1, -1), (10, 1), (1, 10))]
    assert ([np.argmax(shade) for shade in shades], user.window.width()) == ([1, 0, 2], 1366)


def test_an_image_set_is_previewed_and_a_bad_one_changes_nothing(user, tmp_path):
    user.path, user.on_dialog = (
        idx_folder(tmp_path),
        lambda preview: (user.click("Transpose"), accept(preview)),
    )
    user.menu("Open image folder").finish()
    assert (user.dataset.image_shape, user.window.tabs.currentIndex()) == ((7, 5), 1)
    frame = user.session.frame
    (tmp_path / "train-images-idx3-ubyte").write_text("<html>")
    user.menu("Open image folder").settle()
    assert ("web page" in user.messages[0], user.session.frame) == (True, frame)


@pytest.mark.parametrize("tab", ["Ctrl+1", "Ctrl+2"])
def test_a_saved_experiment_comes_back_at_the_same_moment(user, tmp_path, tab):
    user.press(tab).settle().menu("Pin this run").type("Bias value", "30").finish().press(
        "F7", "F7"
    ).settle()
    user.menu("Note").find("Note").setPlainText("Try <b>this</b>")
    state = user.settle().evaluation.state
    user.path = tmp_path / "한글 name"
    user.press("Ctrl+S")
    assert user.window.windowTitle() == "한글 name.slp – Perceptron Lab"
    user.quit()
    user.launch(tmp_path / "한글 name.slp").settle()
    assert np.array_equal(user.evaluation.state.buffer, state.buffer)
    assert (user.player.run.ending, user.find("Note").toPlainText()) == (
        Ending.CONVERGED,
        "Try <b>this</b>",
    )
    assert [pinned.ending for pinned in user.session.frame.pinned.values()] == [Ending.CONVERGED]
    assert (recent_files(), user.messages) == ([tmp_path / "한글 name.slp"], [])


def test_unsaved_work_prompts_on_close_and_before_another_file(user, tmp_path):
    edited = user.click("Add").drag(user.at(9, 9)).dataset
    user.answers = [Button.Cancel, Button.Save, Button.Cancel]
    assert not user.window.close()
    assert not user.window.close()  # Save, but no file is chosen.
    assert user.open(VERSION_1).dataset is edited
    user.answers, user.path = [Button.Save], tmp_path / "kept.slp"
    assert user.window.close()
    assert np.array_equal(storage.load(user.path).dataset.x, edited.x)


def test_choosing_other_data_never_lets_handiwork_vanish_unasked(user):
    assert not user.choose("Data", "Moons").session.unsaved
    edited = user.click("Add").drag(user.at(1, 1)).dataset
    user.choose("Data", "Blobs").answers = [Button.Cancel]
    assert not user.window.close()
    assert user.press("Ctrl+Z").dataset is edited


def test_undoing_an_open_never_leads_save_into_the_opened_file(user, tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "theirs.slp")
    user.open(path).press("Ctrl+Z").path = None
    user.press("Ctrl+S")
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_unsaved_work_is_offered_again_after_a_crash(user):
    edited, copy = user.click("Add").drag(user.at(9, 9)).dataset, user.tab.recovery.path
    wait(copy.exists)
    content = copy.read_bytes()
    user.quit()
    assert not copy.exists()
    copy.write_bytes(content)
    user.answers = [Button.Open]
    user.launch().settle()
    assert (np.array_equal(user.dataset.x, edited.x), user.session.unsaved) == (True, True)
    assert [path.name for path in copy.parent.glob("*.slp")] == [user.tab.recovery.path.name]


def test_a_damaged_file_changes_nothing(user, tmp_path):
    (tmp_path / "t.slp").write_bytes(VERSION_1.read_bytes()[:900])
    frame = user.finish().session.frame
    assert user.open(tmp_path / "t.slp").session.frame is frame
    assert user.messages == ["t.slp is damaged or cut short."]


def test_every_figure_exports_and_names_stay_text(user, tmp_path):
    (tmp_path / "t.csv").write_text(
        CLEAN.replace("a,b", "<b>a,키").replace("cat", "<=50K").replace("dog", "=1+1")
    )
    user.open(tmp_path / "t.csv").finish()
    texts = set()
    for tab in ("Ctrl+1", "Ctrl+2"):
        for page in user.press(tab).settle().finish().tab.inspector.names:
            user.page(page)
            for figure in user.settle().tab.findChildren(Figure):
                if figure.isVisible():
                    texts |= {
                        "".join(e.itertext()).strip()
                        for e in ElementTree.fromstring(figure.svg()).iter()
                        if e.tag.endswith("text")
                    }
    assert {"<b>a", "키", "epoch", "w(<b>a)"} <= texts
    assert any("<=50K" in text for text in texts)


def test_png_svg_and_the_clipboard(user, tmp_path):
    size = user.finish().tab.stage.figure.size()
    for name in ("p.png", "p.svg"):
        user.path = tmp_path / name
        user.press("Ctrl+E")
    with Image.open(tmp_path / "p.png") as picture:
        assert picture.size == (2 * size.width(), 2 * size.height())
        assert {(255, 0, 0), (0, 255, 0), (0x26, 0x8B, 0xD2)} <= {
            c for _, c in picture.convert("RGB").getcolors(10**6)
        }
    assert b"non-scaling-stroke" not in (tmp_path / "p.svg").read_bytes()
    with Image.open(tmp_path / "p.png") as picture:
        QImage(str(tmp_path / "p.svg")).save(str(tmp_path / "drawn.png"))
        blurred = (
            i.convert("RGB").resize((40, 40)) for i in (picture, Image.open(tmp_path / "drawn.png"))
        )
        assert np.abs(np.subtract(*blurred, dtype=int)).max() < 25
    assert "y = 0.5485x + 290.2" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size() == size * 2
    QApplication.clipboard().clear()


def test_a_run_as_a_gif(user, tmp_path):
    user.choose("Data", "AND gate").press("F8").settle().path = tmp_path / "run.gif"
    user.menu("Animation").settle()
    with Image.open(user.path) as film:
        assert film.n_frames == user.player.run.latest.step + 1
    assert user.session.frame.step == 1


def test_points_curves_and_weights_as_csv(user, tmp_path):
    def exported(name):
        user.path = tmp_path / f"{name}.csv"
        user.menu(name)
        return user.path.read_text(encoding="utf-8-sig").splitlines()

    user.choose("Data", "AND gate").type("Learning rate", "1").finish()
    assert exported("Weights") == ["input,1 against 0", "x,2", "y,1", "intercept,-3"]
    assert exported("Curves")[1::5] == ["1 against 0,1,2,0.5,", "1 against 0,6,0,0,"]
    assert exported("Points") == ["x,y,label", "0,0,0", "0,1,0", "1,0,0", "1,1,1"]
