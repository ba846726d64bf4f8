"""A table model whose cells are worked out only as they come into view."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._headings: Sequence[str] = ()
        self._count = 0
        self._text: Callable[[int, int], str] = lambda row, column: ""
        self._colour: Callable[[int, int], str | None] | None = None

    def fill(
        self,
        headings: Sequence[str],
        count: int,
        text: Callable[[int, int], str],
        colour: Callable[[int, int], str | None] | None = None,
    ) -> bool:
        """Returns whether the table has a new shape; if not, its selection and scrolling stay."""
        reshaped = count != self._count or headings != self._headings
        if reshaped:
            self.beginResetModel()
        self._headings, self._count, self._text, self._colour = headings, count, text, colour
        if reshaped:
            self.endResetModel()
        elif count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(headings) - 1))
        return reshaped

    def clear(self) -> None:
        self.fill((), 0, lambda _row, _column: "")

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(index.row(), index.column())
        if role == Qt.ItemDataRole.ForegroundRole and self._colour:
            colour = self._colour(index.row(), index.column())
            return QColor(colour) if colour else None
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._headings[section]
        return None
