"""A look at an image set before it is taken up."""

import numpy as np
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from slp_gui.core.dataset import Dataset
from slp_gui.core.numbers import count, percent
from slp_gui.experiment.presets import IMAGE_HELD_OUT
from slp_gui.ui.widgets.basic import check_box, column, label, row
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.tiles import Tile, TileGrid

_COLUMNS, _ROWS = 10, 3


class ImagePreview(Dialog):
    def __init__(self, parent: QWidget, dataset: Dataset) -> None:
        super().__init__(parent, f"Open {dataset.name}", 720, 380)
        self._dataset = dataset
        height, width = dataset.image_shape or (0, 0)
        text = f"{count(len(dataset.y), 'image')} of {height} × {width} pixels "
        text += f"in {len(dataset.classes)} classes. "
        if dataset.test_count:
            text += f"{dataset.test_count:,} of them are the test set."
        else:
            text += f"There is no test set, so {percent(IMAGE_HELD_OUT)} will be held out."
        if dataset.skipped:
            text += f" {count(dataset.skipped, 'row')} could not be read."
        self.summary = label(text, wrap=True)
        self.grid = TileGrid("Sample images", colour_bar=False)
        self.transpose = check_box(
            "Transpose", "Tick this if the images lie on their side, as EMNIST's do", self._show
        )
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.setLayout(
            column(
                self.summary,
                self.grid,
                row(self.transpose, self.buttons),
                margin=10,
                grow=self.grid,
            )
        )
        self._show(False)

    def _show(self, transpose: bool) -> None:
        dataset, tiles = self._dataset, []
        rows = np.unique(np.linspace(0, len(dataset.y) - 1, _COLUMNS * _ROWS).astype(int))
        for place, index in enumerate(rows):
            image = dataset.x[index].reshape(dataset.image_shape)
            tiles.append(
                Tile(
                    *divmod(place, _COLUMNS),
                    image.T if transpose else image,
                    dataset.classes[dataset.y[index]],
                )
            )
        self.grid.display(tiles)
