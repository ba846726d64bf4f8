"""A look at an image set before it is taken up: its size, its way up, and its classes' names."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from slp_gui.core.dataset import Dataset
from slp_gui.core.numbers import count, percent
from slp_gui.data.images.sets import ImageSource, is_picture_set, proposed_source, read_images
from slp_gui.experiment.opening import ImageSet
from slp_gui.experiment.presets import IMAGE_HELD_OUT
from slp_gui.ui.files.dialogs import wait_for
from slp_gui.ui.widgets.basic import WARNING, Choice, check_box, column, described, label, row
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.tiles import Tile, TileGrid

_COLUMNS, _ROWS = 8, 3
_SIDES = (16, 28, 48, 64)


def _summary(dataset: Dataset, *, pictures: bool) -> str:
    height, width = dataset.image_shape or (0, 0)
    size = f"{height} × {width} pixels"
    text = f"{count(len(dataset.y), 'image')} of {size} in {len(dataset.classes)} classes. "
    if pictures:
        text += f"Each picture is made grey and stretched to {size}. "
    if dataset.test_count:
        text += f"{dataset.test_count:,} of them are the test set."
    else:
        text += f"There is no test set, so {percent(IMAGE_HELD_OUT)} will be held out."
    if dataset.skipped:
        text += f" {count(dataset.skipped, 'picture' if pictures else 'row')} could not be used."
    return text


class ImagePreview(Dialog):
    """stored: the set as it is read. source: what the user wants made of it."""

    def __init__(self, parent: QWidget, images: ImageSet) -> None:
        super().__init__(parent, f"Open {images.dataset.name}", 860, 420)
        self.stored, self.source = images.dataset, proposed_source(images.path, images.dataset)
        self._pictures = is_picture_set(images.path)
        self.summary, self.trouble = label(wrap=True), label(role=WARNING)
        self.grid = TileGrid("Sample images", colour_bar=False)
        self.names = self._build_names()
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._open = self.buttons.button(kinds.Open)
        layout = column(
            self.summary,
            row(self.grid, self.names, grow=self.grid),
            row(*self._build_options(), None, self.trouble, self.buttons),
            margin=10,
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._change()

    def _build_options(self) -> list[QWidget]:
        transpose = check_box(
            "Transpose",
            "Tick this if the images lie on their side, as EMNIST's do",
            lambda on: self._change(transpose=on),
        )
        invert = check_box(
            "Invert",
            "Swap light and dark. Normalising and Draw expect light strokes on a dark ground",
            lambda on: self._change(invert=on),
        )
        invert.setChecked(self.source.invert)
        if not self._pictures:
            return [transpose, invert]
        height, width = self.stored.image_shape or (0, 0)
        sides = {0: f"{height} × {width}"}
        sides |= {side: f"{side} × {side}" for side in _SIDES if (side, side) != (height, width)}
        self._size = Choice("Size", "What each picture is resized to", sides, self._resize)
        return [label("Size"), self._size.widened(), transpose, invert]

    def _build_names(self) -> QTableWidget:
        names = self.source.class_names or self.stored.classes
        table = described(QTableWidget(len(names), 1), "Class names", "Type another name")
        table.setHorizontalHeaderLabels(["Class names"])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().hide()
        table.setTabKeyNavigation(False)
        table.setFixedWidth(170)
        for line, name in enumerate(names):
            table.setItem(line, 0, QTableWidgetItem(name))
        table.itemChanged.connect(self._rename)
        return table

    def _rename(self, item: QTableWidgetItem) -> None:
        names = list(self.source.class_names or self.stored.classes)
        names[item.row()] = item.text().strip()
        self._change(class_names=() if tuple(names) == self.stored.classes else tuple(names))

    def _resize(self, side: int) -> None:
        read = partial(read_images, ImageSource(self.source.path, side=side))
        if dataset := wait_for(self, "Reading the pictures", read):
            self.stored = dataset
            self._change(side=side)
        self._size.display(self.source.side)

    def _change(self, **changes: Any) -> None:
        self.source = replace(self.source, **changes)
        names = self.source.class_names or self.stored.classes
        sound = all(names) and len(set(names)) == len(names)
        self.trouble.setText("" if sound else "Each class needs a name of its own.")
        self._open.setEnabled(sound)
        self.summary.setText(_summary(self.stored, pictures=self._pictures))
        dataset, tiles = self.stored, []
        rows = np.unique(np.linspace(0, len(dataset.y) - 1, _COLUMNS * _ROWS).astype(int))
        for place, index in enumerate(rows):
            image = dataset.x[index].reshape(dataset.image_shape)
            image = image.T if self.source.transpose else image
            image = 255 - image if self.source.invert else image
            tiles.append(Tile(*divmod(place, _COLUMNS), image, names[dataset.y[index]]))
        self.grid.display(tiles)
