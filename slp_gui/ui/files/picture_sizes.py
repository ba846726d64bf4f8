"""The sizes that exported pictures and films can have. The choice is remembered."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from slp_gui.ui import preferences


@dataclass(frozen=True)
class PictureSize:
    """layout: the size that the figure is laid out in; None for its size on screen.
    scale: pixels for each of those, in a PNG and in a film.
    """

    title: str
    layout: QSize | None
    scale: int = 2
    film_scale: int = 2


SIZES = {
    "screen": PictureSize("As on &screen", None, film_scale=1),
    "small": PictureSize("S&mall, 640 × 480", QSize(640, 480), scale=1, film_scale=1),
    "page": PictureSize("&Page, 1280 × 960", QSize(640, 480)),
    "slide": PictureSize("S&lide, 1920 × 1080", QSize(960, 540)),
}


def chosen_size() -> PictureSize:
    return SIZES.get(str(preferences.store().value("picture_size")), SIZES["screen"])


def _choose(name: str) -> None:
    preferences.store().setValue("picture_size", name)


def add_size_menu(parent: QMenu) -> QMenu:
    menu, group = parent.addMenu("Si&ze"), QActionGroup(parent)
    actions = {}
    for name, size in SIZES.items():
        actions[name] = group.addAction(menu.addAction(size.title, partial(_choose, name)))
        actions[name].setCheckable(True)

    def tick() -> None:
        for name, action in actions.items():
            action.setChecked(SIZES[name] is chosen_size())

    menu.aboutToShow.connect(tick)
    return menu
