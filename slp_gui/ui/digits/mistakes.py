"""From the confusion matrix to a cell's images to one image's explanation."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QListView

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.numbers import count
from slp_gui.experiment.frame import Frame
from slp_gui.ui.digits.confusion import ConfusionGrid
from slp_gui.ui.digits.explanation import Explanation
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, described, label, row, shared
from slp_gui.ui.widgets.grid_model import Index
from slp_gui.ui.widgets.heat import picture

_THUMBNAIL = 42
_ROOT = QModelIndex()


class Gallery(QListView):
    """Some rows of an image set."""

    class _Model(QAbstractListModel):
        def __init__(self, parent: QObject) -> None:
            super().__init__(parent)
            self.dataset: Dataset | None = None
            self.rows = np.zeros(0, int)

        def rowCount(self, parent: Index = _ROOT) -> int:
            return 0 if parent.isValid() else len(self.rows)

        def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
            if role == Qt.ItemDataRole.DecorationRole and self.dataset:
                image = picture(
                    self.dataset.x[self.rows[index.row()]].reshape(self.dataset.image_shape)
                )
                return QPixmap.fromImage(
                    image.scaled(_THUMBNAIL, _THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio)
                )
            if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
                return f"Image {self.rows[index.row()] + 1:,}"
            return None

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True)
        described(self, name, tip)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setGridSize(QSize(_THUMBNAIL + 8, _THUMBNAIL + 6))
        self.images = self._Model(self)
        self.setModel(self.images)

    def display(self, dataset: Dataset, rows: Array) -> None:
        if dataset is not self.images.dataset or not np.array_equal(rows, self.images.rows):
            self.images.beginResetModel()
            self.images.dataset, self.images.rows = dataset, rows
            self.images.endResetModel()


class Mistakes(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.matrix, self.explanation = ConfusionGrid(), Explanation(self, colour_bar=True)
        self.heading = label(wrap=True)
        self.heading.setAccessibleName("Chosen cell")
        self.gallery = Gallery("Images of the cell", "Click an image to see its scores")
        self._cell: tuple[int, int] | None = None
        self.matrix.chosen.connect(self._choose)
        self.gallery.selectionModel().currentChanged.connect(lambda *_: self._explain())
        top = shared(row(self.matrix, column(self.heading, self.gallery), margin=4), 4, 3)
        why = self.explanation
        why.verdict.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        below = column(why.verdict, shared(row(why.grid, why.bars), 3, 1), gap=2)
        self.setLayout(shared(column(top, shared(below, 0, 1)), 3, 2))

    def _choose(self, truth: int, predicted: int) -> None:
        self._cell = (truth, predicted)
        self.redraw()

    def draw(self, frame: Frame) -> None:
        evaluation, dataset = frame.evaluation, frame.experiment.dataset
        if evaluation is None:
            self.matrix.display(np.zeros((0, 0), int), (), (0, 0))
            self.gallery.display(dataset, np.zeros(0, int))
            self.heading.clear()
            self.explanation.clear("")
            return
        problem, table = evaluation.problem, evaluation.confusion()
        classes, counts, total = table.classes, table.counts, len(table.classes)
        worst = divmod(int((counts * ~np.eye(total, dtype=bool)).argmax()), total)
        cell = self._cell if self._cell and max(self._cell) < total else worst
        self.matrix.display(counts, classes, cell)
        self.gallery.display(dataset, table.rows_of(*cell))
        kind = "test image" if len(problem.test) else "training image"
        self.heading.setText(
            f"{count(counts[cell], kind)} of {classes[cell[0]]} read as {classes[cell[1]]}"
        )
        self._explain()

    def _explain(self) -> None:
        evaluation, rows = self.session.frame.evaluation, self.gallery.images.rows
        if evaluation and len(rows) and (shape := evaluation.problem.dataset.image_shape):
            chosen, problem = rows[max(self.gallery.currentIndex().row(), 0)], evaluation.problem
            self.explanation.display(
                evaluation.model,
                problem.dataset.x[chosen].reshape(shape),
                int(problem.labels[chosen]),
            )
        else:
            self.explanation.clear("")
