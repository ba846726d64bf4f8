"""The canvas's tools, and the classes that new points can have."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QButtonGroup, QFrame, QSizePolicy, QToolButton, QWidget

from slp_gui.core.dataset import Dataset
from slp_gui.ui.plane.tools import TOOLS
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, of_kind, tool_button
from slp_gui.ui.widgets.fitting import fitted
from slp_gui.ui.widgets.icons import IconButton
from slp_gui.ui.widgets.key import Entry, paint_mark
from slp_gui.ui.widgets.theme import Theme


class ToolStrip(QFrame):
    def __init__(self, chosen: Callable[[str], object], fit: Callable[[], object]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {
            name: IconButton(name, title, f"{title}. {tip}", partial(chosen, name))
            for name, (title, tip) in TOOLS.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            self._group.addButton(each)
        fit_button = IconButton("fit", "Fit", "Show all the points (Ctrl+0)", fit)
        of_kind("strip", self).setLayout(
            column(*self.buttons.values(), fit_button, margin=3, gap=1)
        )

    def display(self, tool: str, *, editable: bool) -> None:
        self.buttons[tool].setChecked(True)
        for each in self.buttons.values():
            each.setVisible(editable)


def _symbol(entry: Entry) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_mark(painter, entry, QRectF(-8, -8, 64, 64))
    return QIcon(picture)


class ClassPicker(QFrame):
    """A button for each class that has a symbol of its own, and one for the next."""

    def __init__(self, parent: QWidget, chosen: Callable[[int], object]) -> None:
        super().__init__(parent)
        self._group = QButtonGroup(self)
        self._buttons: list[QToolButton] = []
        self._chosen = chosen
        self._shown: tuple[object, ...] = ()
        self._layout = column(margin=3, gap=1)
        of_kind("strip", self).setLayout(self._layout)
        self.hide()

    def _add_button(self) -> None:
        each = tool_button("", "The class of new points", partial(self._chosen, len(self._buttons)))
        each.setCheckable(True)
        each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        each.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self._group.addButton(of_kind("quiet", each))
        self._layout.addWidget(each)
        self._buttons.append(each)

    def display(self, dataset: Dataset, label: int, look: Theme) -> None:
        if (dataset.classes, look, self.font()) != self._shown:
            self._shown = (dataset.classes, look, self.font())
            self._list([*(f"Class {name}" for name in dataset.classes), "New class"], look)
        self._buttons[label].setChecked(True)

    def _list(self, titles: list[str], look: Theme) -> None:
        titles = titles[: len(theme.SYMBOLS)]
        while len(self._buttons) < len(titles):
            self._add_button()
        for index, each in enumerate(self._buttons):
            each.setVisible(index < len(titles))
        for index, (each, title) in enumerate(zip(self._buttons, titles, strict=False)):
            each.setText(fitted(self.fontMetrics(), title, theme.scaled(150)).replace("&", "&&"))
            each.setAccessibleName(title)
            each.setIcon(_symbol(Entry(theme.SYMBOLS[index], look.class_colour(index))))
        self.adjustSize()
