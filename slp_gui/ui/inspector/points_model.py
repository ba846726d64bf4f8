"""The Points page's table: which rows it lists, in what order, and typing into it."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt

from slp_gui.core.classes import class_index
from slp_gui.core.dataset import Dataset
from slp_gui.core.numbers import exact, parse_number, short
from slp_gui.data import editing
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.text.rows import ALL_ROWS, Field, Rows
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.grid_model import GridModel, Index

HEADING = -1


class PointsModel(GridModel):
    """rows: the data set's, as listed; HEADING where a group starts, under one of `titles`.
    order: the column that they are sorted by and whether downwards, if the user has chosen one.
    """

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.all = Rows(Frame(session.experiment))
        self.rows = np.zeros(0, int)
        self.titles: dict[int, str] = {}
        self.filter = ALL_ROWS
        self.order: tuple[int | Field, bool] | None = None

    def display(self, frame: Frame) -> bool:
        self.all, self.titles = Rows(frame), {}
        self.rows = self.all.passing(self.filter)
        if self.order and self.order[0] in self.all.columns:
            self.rows = self.all.in_order(self.rows, self.order[0], descending=self.order[1])
        elif frame.moment and frame.has_result and not frame.experiment.is_real_table:
            self._group_by_side(frame.moment)
        headings = list(map(self.all.heading, self.all.columns))
        return self.fill(headings, len(self.rows), self._cell, self._colour_of)

    def _group_by_side(self, moment: Moment) -> None:
        if self.all.scores is None:
            return
        model, scores = moment.focused.model, self.all.scores[self.rows]
        positive = model.sides_for(scores) == 1
        above, below = self.rows[positive], self.rows[~positive & ~np.isnan(scores)]
        self.rows = np.concatenate([[HEADING], above, [HEADING], below])
        signs = ("≥", "<") if model.tie == "positive" else (">", "≤")
        level = short(model.loss.threshold)
        self.titles = {
            0: f"Score {signs[0]} {level}: {len(above):,}",
            len(above) + 1: f"Score {signs[1]} {level}: {len(below):,}",
        }

    def _cell(self, position: int, place: int) -> str:
        if self.rows[position] == HEADING:
            return "" if place else self.titles[position]
        return self.all.text(int(self.rows[position]), self.all.columns[place])

    def _colour_of(self, position: int, place: int) -> str | None:
        row, look = self.rows[position], theme.current()
        if row == HEADING:
            return look.curve
        is_mark = self.all.columns[place] is self.all.marked
        return look.warning if is_mark and self.all.wrong[row] else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        typed = index.isValid() and self.all.dataset.is_planar and 1 <= index.column() <= 3
        if typed and self.rows[index.row()] != HEADING:
            return super().flags(index) | Qt.ItemFlag.ItemIsEditable
        return super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.EditRole:
            return super().data(index, role)
        if isinstance(column := self.all.columns[index.column()], int):
            return exact(self.all.dataset.x[self.rows[index.row()], column])
        return super().data(index)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        row, column = int(self.rows[index.row()]), self.all.columns[index.column()]

        def retyped(dataset: Dataset) -> Dataset:
            if not isinstance(column, int):
                return editing.relabelled(dataset, row, class_index(dataset, value.strip()))
            point = dataset.x[row].copy()
            point[column] = parse_number(value)
            return editing.moved(dataset, row, point)

        is_current = self.all.dataset is self._session.experiment.dataset
        if is_current and value != self.data(index, role):
            self._session.typed.emit()
            self._session.document.edit_points("type a point", retyped)
        return True
