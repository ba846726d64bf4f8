from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
    QTextBrowser,
    QWidget,
)

from slp_gui.experiment.teaching.lessons import titles
from slp_gui.ui.widgets import style, theme
from slp_gui.ui.widgets.basic import BoldLabel
from tests.ui.test_plane import colour_at

LIGHT = "Light, for projectors and print"


def controls(user):
    kinds = QAbstractButton | QComboBox | QLineEdit | QSlider | QAbstractItemView
    return [
        widget
        for widget in user.window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and widget.isVisible()
        and widget.isEnabled()
        and not isinstance(widget, QHeaderView)
        and not isinstance(widget.parent(), QTabBar)
    ]


def every_screen(user):
    for tab in ("Ctrl+1", "Ctrl+2"):
        user.press(tab).settle().click("More").finish()
        for page in user.tab.inspector.names:
            user.page(page)
            yield user.settle()


def test_every_control_has_a_name_a_tooltip_and_a_keyboard_route(user):
    for _ in every_screen(user):
        reached = set()
        for _ in range(90):
            user.press("Tab")
            reached.add(QApplication.focusWidget())
        for control in controls(user):
            assert control.accessibleName() and control.toolTip(), control
            # Of a group of which one is down, Tab reaches one and the arrow keys the others.
            group = (
                control.group().buttons()
                if isinstance(control, QAbstractButton) and control.group()
                else [control]
            )
            assert reached.intersection(group), control.accessibleName()


def test_the_light_theme_reaches_the_canvas_and_exports_and_is_remembered(user):
    user.menu(LIGHT).settle()
    assert colour_at(user, *user.dataset.x[user.dataset.y == 1][0]).name() == "#ff0000"
    user.choose("Data", "AND gate").settle()
    assert colour_at(user, 1, 1).name() == "#d55e00"
    assert user.tab.stage.figure.image().pixelColor(3, 3).name() == "#ffffff"
    handle = user.window.columns.splitter.handle(1)
    user.drag(QPoint(1, 9), QPoint(-150, 9), on=handle)
    assert user.tab.side.width() > 500
    sizes = user.window.columns.splitter.sizes()
    user.quit()
    user.launch().choose("Data", "AND gate").settle()
    assert user.tab.stage.figure.image().pixelColor(3, 3).name() == "#ffffff"
    assert user.window.columns.splitter.sizes() == pytest.approx(sizes, abs=40)


def test_large_text_reaches_every_control(user):
    before = {control: control.font().pointSizeF() for control in controls(user)}
    user.press("Ctrl+T").settle()
    assert [c.accessibleName() for c, size in before.items() if c.font().pointSizeF() <= size] == []


def test_each_lesson_opens_whole_in_a_panel_that_covers_nothing(user):
    for title in titles():
        note = user.menu(title).settle().find("Card text")
        assert note.text() == user.session.experiment.note != ""
        assert user.tab.card.scroller.verticalScrollBar().maximum() == 0, title
        assert user.tab.card.geometry().bottom() < user.tab.inspector.geometry().top()
        assert (user.document.origin.path, user.session.frame.trouble) == (None, "")


def test_about_credits_mnist_and_the_shortcuts_are_listed(user):
    lists = []
    user.on_dialog = lambda dialog: lists.append(dialog.findChild(QTextBrowser).toPlainText())
    user.menu("About").menu("Shortcuts")
    assert "Yann LeCun, Corinna Cortes and Christopher J. C. Burges" in user.messages[0]
    assert all(
        words in lists[0] for words in ("Train\nF5", "Pause\nF6", "Stop\nShift+F5", "Reset\nCtrl+R")
    )


def test_the_theme_follows_the_system_until_one_is_chosen(user, monkeypatch):
    def turn_system(name):
        monkeypatch.setattr(style, "system_theme", lambda: name)
        QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Unknown)
        return theme.current()

    assert [turn_system("light"), turn_system("dark")] == [
        theme.THEMES[n] for n in ("light", "dark")
    ]
    user.menu(LIGHT)
    assert turn_system("dark") == theme.THEMES["light"]


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
# fmt: off
EYES = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# fmt: on


def least_difference(colours, eye):
    """Between any two, as that eye sees them, on a scale where black to white is 1.7."""
    linear = np.array([QColor(colour).getRgbF()[:3] for colour in colours]) ** 2.2
    seen = np.clip(linear @ np.transpose(eye), 0, 1) ** (1 / 2.2)
    return min(np.linalg.norm(a - b) for a, b in combinations(seen, 2))


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize("name", theme.THEMES)
def test_the_first_classes_stay_apart_with_colour_blindness(name, eye):
    look = theme.THEMES[name]
    assert least_difference(look.classes[:2], EYES[eye]) > 0.6
    assert least_difference([*look.classes[:4], look.canvas], EYES[eye]) > 0.15


def test_headings_and_titles_grow_with_the_text(user):
    def sizes():
        return np.array([each.font().pointSizeF() for each in user.window.findChildren(BoldLabel)])

    usual = sizes()
    user.press("Ctrl+T")
    assert len(set(usual)) == 2
    np.testing.assert_allclose(sizes(), theme.LARGE_TEXT * usual)
