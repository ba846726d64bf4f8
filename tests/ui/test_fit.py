"""Every screen, at the smallest sizes, with all of its text whole and apart."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel, QWidget

from tests.ui.driver import breathe
from tests.ui.reading import faults, texts

TITLE_BAR = 30
SCREENS = {
    "1024 × 600": (1024, 600, False),
    "1366 × 768, large text": (1366, 768, True),
    "1920 × 1080 at 150%, above a taskbar": (1280, 672, False),
}
PENGUINS = "bill length,bill depth,flipper length,body mass,species\n" + "".join(
    f"{39 + i % 7 + 4 * k},{18 - k + i % 3},{190 + 9 * k + i % 11},{3700 + 37 * i},{name}\n"
    for i in range(20)
    for k, name in enumerate(("Adelie", "Chinstrap", "Gentoo"))
)


def pages(user, name):
    for page in user.tab.inspector.names:
        user.page(page)
        yield f"{name}, {page}"


def plane_screens(user, folder):
    yield "the first screen"
    user.finish().click("Why?", "Data recipe", "More")
    yield from pages(user, "the viewer")
    user.page("Sweep")
    user.click("Start sweep")
    yield "a sweep"
    user.click("Why?").choose("Data", "Random line").choose("Textbook", "Negnevitsky").page(
        "Repeat"
    )
    user.choose("Order", "Shuffled").type("Runs", "200")
    yield "repeats"
    user.click("Vary points", "Start repeats")
    yield "a learning curve"
    user.choose("Data", "Three blobs")
    yield "three classes"
    user.menu("XOR").settle().menu("Run every algorithm").finish()
    yield "a lesson and a comparison"
    user.choose("Data", "Blobs").choose("Algorithm", "Adaline").click("Add").press("F8").settle()
    yield from pages(user, "one step")
    (folder / "penguins.csv").write_text(PENGUINS)
    user.open(folder / "penguins.csv").type("Held-out share", "30%").finish()
    yield from pages(user, "a table")


def digit_screens(user):
    user.menu("Digits 2 and 3").settle().choose("Classes", "All: one-vs-rest")
    user.type("Epochs", "2").finish()
    yield from pages(user, "ten digits")
    user.click("Mistakes").drag(QPoint(40, 20), QPoint(45, 90), on=user.page("Draw").pad)
    yield "ten digits, their mistakes and a drawing"
    user.click("Weights").choose("Classes", "All: pairwise vote").finish().page("Sweep")
    user.type("Steps", "2").type("Seeds", "1").type("Sweep epochs", "1").click("Start sweep")
    yield "all pairs, and a sweep"


@pytest.mark.parametrize("screen", SCREENS)
def test_no_text_is_cut_or_overlaps_and_the_canvas_is_largest(user, screen, tmp_path):
    width, height, large = SCREENS[screen]
    if large:
        user.press("Ctrl+T")
    user.window.resize(width, height - TITLE_BAR)
    found = []
    for walk in (plane_screens(user, tmp_path), digit_screens(user)):
        for name in walk:
            user.settle().window.grab()
            breathe(0)
            found += [f"{name}: {fault}" for fault in faults(user.window)]
            if user.window.size().toTuple() != (width, height - TITLE_BAR):
                found.append(f"{name}: the window grows to {user.window.size().toTuple()}")
            if user.tab.stage.width() <= user.tab.inspector.width():
                found.append(f"{name}: the inspector is wider than the canvas")
    assert not found, "\n".join(found)


def test_the_reader_sees_plots_and_finds_each_kind_of_fault(user):
    assert {"Train", "true line", "400", "wrong, of 200"} <= {t.words for t in texts(user.window)}
    window = QWidget()
    for words, place in (
        ("Too long for it", (0, 0, 40, 20)),
        ("One", (0, 30, 90, 20)),
        ("Two", (5, 32, 90, 20)),
    ):
        QLabel(words, window).setGeometry(*place)
    window.show()
    assert faults(window) == ["cut off: Too long for it", "overlapping: One and Two"]
    window.deleteLater()
