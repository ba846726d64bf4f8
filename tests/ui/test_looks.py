import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QSlider,
    QTabBar,
    QTextBrowser,
    QWidget,
)

from slp_gui.experiment.lessons import lessons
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


@pytest.mark.parametrize("large", [False, True])
def test_it_fits_1366_by_768_with_the_canvas_largest(user, large):
    if large:
        user.press("Ctrl+T")
    user.menu("The classic viewer")
    for _ in every_screen(user):
        assert user.window.size().toTuple() == (1366, 740)
        assert user.tab.stage.width() > user.tab.inspector.width()
        for control in controls(user):
            if isinstance(control, QPushButton):
                assert control.width() > control.fontMetrics().horizontalAdvance(control.text()), (
                    control.text()
                )


def test_the_light_theme_reaches_the_canvas_and_exports_and_is_remembered(user):
    point = user.dataset.x[user.dataset.y == 1][0]
    user.menu(LIGHT).settle()
    assert [colour_at(user, *p).name() for p in (point, (-50, 500))] == ["#d55e00", "#ffffff"]
    assert user.tab.stage.figure.image().pixelColor(3, 3).name() == "#ffffff"
    user.tab.splitter.setSizes([500, 600])
    sizes = user.tab.splitter.sizes()
    user.quit()
    assert user.launch().settle().tab.stage.figure.image().pixelColor(3, 3).name() == "#ffffff"
    assert user.tab.splitter.sizes() == pytest.approx(sizes, abs=40)


def test_large_text_reaches_every_control(user):
    before = {control: control.font().pointSizeF() for control in controls(user)}
    user.press("Ctrl+T").settle()
    assert [c.accessibleName() for c, size in before.items() if c.font().pointSizeF() <= size] == []


def test_each_lesson_opens_whole_in_a_panel_that_covers_nothing(user):
    for title in lessons():
        note = user.menu(title).settle().find("Note")
        assert note.toPlainText() == user.session.experiment.note != ""
        assert note.verticalScrollBar().maximum() == 0, title
        assert user.tab.note.geometry().bottom() < user.tab.splitter.geometry().top()
        assert (user.document.origin.path, user.session.frame.trouble) == (None, "")


def test_about_credits_mnist_and_the_shortcuts_are_listed(user):
    lists = []
    user.on_dialog = lambda dialog: lists.append(dialog.findChild(QTextBrowser).toPlainText())
    user.menu("About").menu("Shortcuts")
    assert "Yann LeCun, Corinna Cortes and Christopher J. C. Burges" in user.messages[0]
    assert all(
        words in lists[0] for words in ("Train\nF5", "Pause\nF6", "Stop\nShift+F5", "Reset\nCtrl+R")
    )
