"""What is where: the first screen, folding, presenting, and the ways to help."""

import re

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QApplication

from slp_gui.experiment.teaching.lessons import titles
from slp_gui.ui.shell.help_dialogs import MANUAL_PAGES, Manual
from slp_gui.ui.widgets.focus_ring import FocusRing
from tests.ui.driver import wait
from tests.ui.reading import faults, texts
from tests.ui.test_plane import drawn


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def words(user):
    return {text.words for text in texts(user.window)}


def test_the_first_screen_shows_the_untrained_neuron_and_leads_to_the_lessons(user):
    wrong = int((user.evaluation.model.predict(user.dataset.x) != user.dataset.y).sum())
    assert user.find("Figures").figures[0] == (str(wrong), "wrong, of 200")
    assert (len(drawn(user, "mistakes")), len(drawn(user, "learned"))) == (wrong, 2)
    assert "Press Train" in user.text("Diagnosis")
    assert "epoch" not in words(user)
    assert user.click("Start the lessons").settle().text("Card title") == titles()[0]
    assert user.click("Next").settle().text("Card title") == titles()[1]


def test_train_never_shifts_and_the_four_settings_stay_in_view(user):
    user.window.resize(1024, 570)
    train = place(user.settle().find("Train"))
    for data, rule in (("Moons", "Adaline"), ("AND gate", "Pocket")):
        user.choose("Data", data).choose("Algorithm", rule).finish()
        assert place(user.find("Train")) == train
        for name in ("Algorithm", "Learning rate", "Bias value", "Epochs"):
            control = user.find(name)
            assert control.visibleRegion().boundingRect() == control.rect()
    user.choose("Data", "XOR clouds").type("Epochs", "1e9").click("Train")
    assert place(user.find("Pause")) == train
    assert not user.click("Pause").settle().player.playing


def test_the_sides_fold_away_and_come_back(user):
    before = user.tab.stage.width()
    assert user.press("Ctrl+[", "Ctrl+]").settle().tab.stage.width() > 0.97 * user.window.width()
    assert user.click("Play").finish().evaluation.ending
    assert user.click("Controls").press("Alt+3").settle().tab.stage.width() == before


def test_present_gives_the_canvas_the_screen_and_escape_gives_it_back(user):
    size, text = user.window.size(), user.find("Diagnosis").font().pointSizeF()
    stage = user.menu("XOR").settle().press("F11").settle().tab.stage
    assert user.window.isFullScreen()
    assert stage.width() * stage.height() > 0.6 * user.window.width() * user.window.height()
    assert user.find("Diagnosis").font().pointSizeF() > text
    assert (user.press("Ctrl+F").settle().session.frame.step, faults(user.window)) == (1, [])
    user.press("Esc").settle()
    assert (user.window.size(), user.find("Diagnosis").font().pointSizeF()) == (size, text)
    assert user.find("Note").toPlainText()


def test_every_function_key_has_a_twin_and_no_key_is_used_twice(user):
    keys = [[key.toString() for key in a.shortcuts()] for a in user.window.menus.actions.values()]
    for own in filter(None, keys):
        assert not all(re.search(r"F\d+$", key) for key in own), own
    every = [key for own in keys for key in own]
    assert len(every) == len(set(every))


def test_the_ring_follows_the_keyboards_focus(user):
    ring = user.window.findChild(FocusRing)
    for _ in range(30):
        user.press("Tab")
        wait(
            lambda: ring.isVisible() and ring.geometry().contains(place(QApplication.focusWidget()))
        )


def test_help_opens_every_page_of_the_manual_with_its_pictures(user):
    manual = user.menu("Manual").window.findChild(Manual)
    picture = manual.page.loadResource(2, "images/compare.png")
    assert picture.width() > 500
    for index, title in enumerate(MANUAL_PAGES.values()):
        manual.contents.setCurrentRow(index)
        assert manual.page.toPlainText().startswith(title)
    manual.close()
