import os
import re
import shutil
from dataclasses import replace
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from slp_gui.core.learning.run import Ending
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.presets import for_table
from slp_gui.experiment.undo import Origin
from slp_gui.ui.files.actions import recent_files
from slp_gui.ui.files.flatten import CAN_FLATTEN
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.files.recovery import abandoned
from tests.data.test_tables import CLEAN, GERMAN, X, workbook
from tests.experiment.test_storage import VERSION_1
from tests.samples import clouds, idx_folder, points
from tests.ui.driver import LEFT, Button, accept, cells, wait
from tests.ui.test_plane import colour_at, drawn


def test_the_preview_shows_guesses_and_flaws_and_lets_them_be_changed(user, tmp_path):
    (tmp_path / "t.csv").write_text(GERMAN + "oops;1;cat\n")
    seen = []

    def look(preview):
        wait(lambda: preview.loaded)
        seen.extend([preview.label.currentText(), preview.report.toPlainText()])
        user.choose("Role of a", "Unused")
        accept(preview)

    user.open(tmp_path / "t.csv", look)
    assert seen == [
        "kind",
        "7 rows; 2 features. Classes: cat, dog.\n"
        "a: 1 cell, such as “oops”, held no number, first on line 8.\n"
        "Filled with the training rows' median or commonest value: a (1).",
    ]
    assert (user.dataset.features, len(user.dataset.y)) == (("b",), 7)
    assert user.result("Outcome") == "Not trained yet · standardised · shuffled"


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
    try:
        entering = QDragEnterEvent(QPointF(500, 300), *how)
    except TypeError:  # An older Qt takes whole pixels, which a newer one warns of.
        entering = QDragEnterEvent(QPointF(500, 300).toPoint(), *how)
    QApplication.sendEvent(user.window, entering)
    QApplication.sendEvent(user.window, QDropEvent(QPointF(500, 300), *how))
    wait(lambda: user.document.origin.path == VERSION_1)


def test_a_wide_table_of_three_classes_is_drawn_truly(user, tmp_path):
    write_csv(tmp_path / "t.csv", point_rows(clouds(90, 5, 3, gap=3)))
    user.open(tmp_path / "t.csv").type("Held-out share", "20%")
    user.choose("Classes", "All: one-vs-rest").finish().choose("Neuron", "c against rest").settle()
    moment, problem = user.session.frame.moment, user.evaluation.problem
    slopes, offsets = problem.features.own_units(user.evaluation.model.weights)
    np.testing.assert_allclose(
        moment.positions[:, 1], user.dataset.x[problem.rows] @ slopes[2] + offsets[2], atol=1e-9
    )
    np.testing.assert_allclose(drawn(user, "learned")[:, 1], 0, atol=1e-9)
    assert "of 18)" in user.result("Accuracy")
    curves = user.page("Curves")
    user.settle()
    assert len(curves.accuracy.plot.lines[1].xData) > 0
    assert [row[0] for row in cells(user.page("Weights").table)][:5] == list(user.dataset.features)
    assert len(user.choose("Classes", "A pair").settle().evaluation.problem.train) == 48


def test_three_classes_on_the_plane_get_three_regions(user, tmp_path):
    write_csv(
        tmp_path / "t.csv", point_rows(points([[0, 0], [9, 0], [0, 9]] * 2, [0, 1, 2] * 2, "abc"))
    )
    user.open(tmp_path / "t.csv").click("Add").finish()
    shades = [
        colour_at(user, *place).getRgb()[:3] for place in ((-1.3, -1.3), (9.7, 0.7), (0.7, 9.7))
    ]
    assert ([np.argmax(shade) for shade in shades], user.window.width()) == ([2, 0, 1], 1366)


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
    assert (user.run.ending, user.find("Note").toPlainText()) == (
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
    assert np.array_equal(load(user.path).dataset.x, edited.x)


def test_other_data_replaces_work_only_after_asking_and_presets_at_once(user, tmp_path):
    user.choose("Data", "Moons").choose("Algorithm", "Pocket").finish().choose("Data", "Blobs")
    assert (user.messages, user.dataset.name) == ([], "Blobs")
    edited = user.click("Add").drag(user.at(1, 1)).dataset
    user.answers = [Button.Cancel]
    assert user.choose("Data", "Moons").dataset is edited
    assert user.find("Data").currentText() == "Edited: Blobs"
    user.answers, user.path = [Button.Save], tmp_path / "kept.slp"
    assert user.choose("Data", "Moons").dataset.name == "Moons"
    assert np.array_equal(load(user.path).dataset.x, edited.x)


def test_a_lesson_or_undo_asks_before_dropping_a_files_changed_settings(user, tmp_path):
    user.open(shutil.copy(VERSION_1, tmp_path / "mine.slp")).type("Bias value", "7")
    user.answers = [Button.Cancel]
    assert user.menu("XOR").settings.bias_value == 7
    assert user.messages == ["Save your changes to “mine.slp”?"]


def test_a_file_that_was_changed_elsewhere_is_not_overwritten_unasked(user, tmp_path):
    user.path = mine = tmp_path / "mine.slp"
    user.press("Ctrl+S").type("Bias value", "2").press("Ctrl+S")
    assert (user.messages, load(mine).settings.bias_value) == ([], 2)
    save(replace(load(mine), note="theirs"), mine)
    user.answers, user.path = [Button.Cancel, Button.No], tmp_path / "other.slp"
    user.type("Bias value", "3").press("Ctrl+S", "Ctrl+S")
    assert "changed by another window or program" in user.messages[0]
    assert (load(mine).note, load(user.path).settings.bias_value) == ("theirs", 3)


@pytest.fixture
def clusters(user):
    """Two epochs into the Adaline clusters."""
    return (
        user.choose("Data", "Adaline clusters")
        .choose("Step by", "by epoch")
        .press("F8", "F8")
        .settle()
    )


def test_saving_takes_a_rate_that_is_being_typed_and_keeps_the_run(clusters, tmp_path):
    clusters.path = tmp_path / "t.slp"
    clusters.press("Ctrl+S").type("Learning rate", "0.001", enter=False).press("Ctrl+S").settle()
    stored = load(clusters.path)
    assert (clusters.session.frame.step, stored.progress.position) == (200, 200)
    assert (stored.run().rates, clusters.document.unsaved) == (((0, 0.05), (200, 0.001)), False)


def test_a_pin_takes_a_rate_that_is_being_typed_and_runs_at_it(clusters):
    clusters.type("Learning rate", "0.001", enter=False).press("Ctrl+P").settle()
    (pinned,) = clusters.session.frame.pinned.values()
    assert pinned.run.rates == ((0, 0.05), (200, 0.001))


def test_the_dock_and_a_reopened_run_agree_on_the_rate(clusters, tmp_path):
    clusters.path = tmp_path / "t.slp"
    clusters.type("Learning rate", "0.001").press("F7").settle().press(
        "Shift+F5", "Ctrl+S"
    ).settle()
    clusters.open(clusters.path).click("Reset").finish()
    assert (clusters.text("Learning rate"), clusters.run.rates) == ("0.001", ((0, 0.001),))


def test_a_run_made_after_saving_is_offered_for_saving(user, tmp_path):
    user.path = tmp_path / "t.slp"
    user.choose("Data", "AND gate").settle().press("Ctrl+S").finish().answers = [Button.Save]
    assert user.window.close()
    assert load(user.path).progress.position == 24


@pytest.mark.parametrize("typed", ["1000", "1,000"])
def test_typed_epochs_survive_a_change_of_rule(user, typed):
    user.choose("Algorithm", "Adaline").type("Epochs", typed).choose("Algorithm", "Pocket")
    assert user.text("Epochs") == "1,000"


def test_undoing_an_open_never_leads_save_into_the_opened_file(user, tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "theirs.slp")
    user.open(path).press("Ctrl+Z").path = None
    user.press("Ctrl+S")
    assert path.read_bytes() == VERSION_1.read_bytes()


def crash(user):
    """Close the window, but leave its recovery files as a crash would."""
    copy = user.tab.recovery.copy
    wait(copy.path.exists)
    left = {path: path.read_bytes() for path in (copy.path, copy.label_path)}
    user.settle().quit()
    assert not copy.path.exists()
    for path, content in left.items():
        path.write_bytes(content)
    return copy.path


@pytest.mark.parametrize("host", ["", "lab-17"])
def test_unsaved_work_is_offered_again_after_a_crash_with_its_name_time_and_file(
    user, tmp_path, host
):
    user.path = tmp_path / "mine.slp"
    edited = user.press("Ctrl+S").click("Add").drag(user.at(9, 9)).dataset
    copy = crash(user)
    os.utime(copy, (0, datetime(2026, 3, 4, 15, 6).timestamp()))
    if host:
        copy.with_suffix(".lock").write_text(f"1\nslp-gui\n{host}\nits-machine\nits-boot\n")
    user.answers, user.path = [Button.Open], None
    user.launch().settle()
    assert "“mine.slp”, from 2026-03-04 15:06" in user.messages[-1]
    assert host in user.messages[-1]
    assert (np.array_equal(user.dataset.x, edited.x), user.document.unsaved) == (True, True)
    assert {path.stem for path in copy.parent.iterdir()} == {user.tab.recovery.copy.path.stem}
    user.press("Ctrl+S")
    assert np.array_equal(load(tmp_path / "mine.slp").dataset.x, edited.x)


def test_a_running_windows_copy_is_left_alone_and_comes_back_if_removed(user):
    copy = user.click("Add").drag(user.at(9, 9)).tab.recovery.copy
    wait(copy.path.exists)
    assert list(abandoned()) == []
    user.settle()
    copy.remove()
    wait(copy.path.exists)


def test_recovery_says_when_it_cannot_write(user):
    user.tab.recovery.copy.path.parent.write_text("a file where the folder should be")
    messages = []
    user.session.refused.connect(messages.append)
    user.click("Add").drag(user.at(9, 9))
    wait(lambda: messages)
    assert user.text("Message").startswith("Unsaved work would not survive a crash")


def test_svg_is_well_formed_whatever_the_names_hold_and_has_a_common_font(user):
    dataset = replace(clouds(), features=("a\x01<", "\x0b&b"), classes=("\x02", "\ufffe"))
    user.window.take_up(for_table(dataset), Origin())
    drawing = ElementTree.fromstring(user.finish().tab.stage.figure.svg())
    fonts = {each.get("font-family") for each in drawing.iter() if each.tag.endswith("text")}
    assert [font.endswith(", sans-serif") for font in fonts] == [True]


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
            for figure in user.settle().window.findChildren(Figure):
                if figure.isVisible():
                    texts |= {
                        "".join(e.itertext()).strip()
                        for e in ElementTree.fromstring(figure.svg()).iter()
                        if e.tag.endswith("text")
                    }
    assert {"<b>a", "키", "epoch", "w(scaled <b>a)"} <= texts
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
    if CAN_FLATTEN:
        assert b"non-scaling-stroke" not in (tmp_path / "p.svg").read_bytes()
    with Image.open(tmp_path / "p.png") as picture:
        # Unlike browsers, Qt's reader takes a list of typefaces for the name of one.
        drawing = re.sub(rb'(font-family="\w+)[^"]*', rb"\1", (tmp_path / "p.svg").read_bytes())
        QImage.fromData(drawing).save(str(tmp_path / "drawn.png"))
        blurred = (
            i.convert("RGB").resize((40, 40)) for i in (picture, Image.open(tmp_path / "drawn.png"))
        )
        assert np.abs(np.subtract(*blurred, dtype=int)).max() < (25 if CAN_FLATTEN else 50)
    assert "y = 0.5485x + 290.2" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size() == size * 2
    QApplication.clipboard().clear()


@pytest.mark.parametrize(("title", "size"), [("S&mall", (640, 480)), ("S&lide", (1920, 1080))])
def test_pictures_and_films_have_the_chosen_size_and_whole_captions(user, tmp_path, title, size):
    (choice,) = (a for a in user.window.findChildren(QAction) if a.text().startswith(title))
    choice.trigger()
    figure = user.choose("Data", "AND gate").finish().tab.stage.figure
    on_screen = figure.geometry()
    for name, file in (("Picture", "p.png"), ("Animation", "p.gif")):
        user.path = tmp_path / file
        user.menu(name).settle()
        with Image.open(user.path) as picture:
            assert picture.size == size
    written = " ".join("".join(ElementTree.fromstring(figure.svg()).itertext()).split())
    assert all(user.result(line) in written for line in ("Outcome", "Learned line", "Accuracy"))
    assert figure.geometry() == on_screen


def test_a_run_as_a_gif(user, tmp_path):
    user.choose("Data", "AND gate").press("F8").settle().path = tmp_path / "run.gif"
    user.menu("Animation").settle()
    with Image.open(user.path) as film:
        assert film.n_frames == user.run.latest.step + 1
    assert user.session.frame.step == 1


def test_points_curves_and_weights_as_csv(user, tmp_path):
    def exported(name):
        user.path = tmp_path / f"{name}.csv"
        user.menu(name)
        return user.path.read_text(encoding="utf-8-sig").splitlines()

    user.choose("Data", "AND gate").type("Learning rate", "1").finish()
    assert exported("Weights") == ["input,1 against 0", "x,2", "y,1", "intercept,-3"]
    assert exported("Curves")[2::5] == ["1 against 0,1,3,0.75,,2,0.5", "1 against 0,6,0,0,,0,0"]
    assert exported("Points") == ["x,y,label", "0,0,0", "0,1,0", "1,0,0", "1,1,1"]
