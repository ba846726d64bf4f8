"""Each sample's score, grouped by sign, in a table where points can also be typed."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit

from slp_gui.core.classes import NO_CLASS, class_index
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import exact, full, parse_number, short
from slp_gui.data import editing
from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import Choice, boxed, button, column, described, row, shared, table
from slp_gui.ui.widgets.grid_model import GridModel, Index

_HEADING = -1
_FITTED_COLUMNS = 40


class PointsModel(GridModel):
    """Columns: row number, features, class, score. `rows` is _HEADING where a group starts."""

    def __init__(self, session: Session, page: View) -> None:
        super().__init__(page)
        self._session = session
        self.rows = np.zeros(0, int)
        self._dataset = session.experiment.dataset
        self._scores: Array | None = None
        self._answers: Array | None = None
        self.titles: dict[int, str] = {}
        self._wrong = np.zeros(0, bool)

    def shows(self, dataset: Dataset) -> bool:
        return dataset is self._dataset

    def display(self, frame: Frame) -> bool:
        dataset, moment = frame.experiment.dataset, frame.moment
        self._dataset, self._scores, self.titles = dataset, None, {}
        self.rows, self._wrong = np.arange(len(dataset.y)), np.zeros(len(dataset.y), bool)
        if moment and moment.scores is not None:
            used = moment.problem.rows
            self._scores = np.full(len(dataset.y), np.nan)
            self._scores[used] = moment.scores
            if frame.has_result:
                model = moment.focused.model
                tie, level = model.tie, short(model.loss.threshold)
                positive = model.sides_for(moment.scores) == 1
                above, below = used[positive], used[~positive]
                self.rows = np.concatenate([[_HEADING], above, [_HEADING], below])
                signs = ("≥", "<") if tie == "positive" else (">", "≤")
                self.titles = {
                    0: f"Score {signs[0]} {level}: {len(above):,}",
                    len(above) + 1: f"Score {signs[1]} {level}: {len(below):,}",
                }
        self._answers = None
        if moment:
            self._wrong[moment.focused.wrong_rows] = True
        if moment and moment.neuron is None:
            self._answers = np.full(len(dataset.y), NO_CLASS)
            self._answers[moment.problem.rows] = moment.evaluation.predicted
        ends = [dataset.label, "score" if self._answers is None else "answer"]
        names = [*dataset.features, *ends] if dataset.is_planar else [*ends, *dataset.features]
        return self.fill(["row", *names], len(self.rows), self._cell, self._colour_of)

    def _meaning(self, column: int) -> int | str:
        """A feature's index, or what else the column holds."""
        if self._dataset.is_planar:
            return ("row", 0, 1, "class", "score")[column]
        return ("row", "class", "score")[column] if column < 3 else column - 3

    def _cell(self, position: int, column: int) -> str:
        row_, meaning = self.rows[position], self._meaning(column)
        if row_ == _HEADING:
            return "" if column else self.titles[position]
        if isinstance(meaning, int):
            return full(self._dataset.x[row_, meaning])
        if meaning == "score":
            return self._result(row_) + (" ✗" if self._wrong[row_] else "")
        return f"{row_ + 1}" if meaning == "row" else self._dataset.classes[self._dataset.y[row_]]

    def _result(self, row_: int) -> str:
        """One neuron's score, or the whole model's answer."""
        if self._answers is not None:
            answer = self._answers[row_]
            return "a tie" if answer == NO_CLASS else self._dataset.classes[answer]
        if self._scores is None or np.isnan(self._scores[row_]):
            return ""
        return short(self._scores[row_])

    def _colour_of(self, position: int, column: int) -> str | None:
        row_, look = self.rows[position], theme.current()
        if row_ == _HEADING:
            return look.curve
        return look.warning if self._meaning(column) == "score" and self._wrong[row_] else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        typed = index.isValid() and self._dataset.is_planar and 1 <= index.column() <= 3
        return (
            flags | Qt.ItemFlag.ItemIsEditable
            if typed and self.rows[index.row()] != _HEADING
            else flags
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.EditRole:
            return super().data(index, role)
        meaning = self._meaning(index.column())
        if isinstance(meaning, int):
            return exact(self._dataset.x[self.rows[index.row()], meaning])
        return super().data(index)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        row_, meaning = int(self.rows[index.row()]), self._meaning(index.column())

        def retyped(dataset: Dataset) -> Dataset:
            if not isinstance(meaning, int):
                return editing.relabelled(dataset, row_, class_index(dataset, value.strip()))
            point = dataset.x[row_].copy()
            point[meaning] = parse_number(value)
            return editing.moved(dataset, row_, point)

        if self._dataset is self._session.experiment.dataset and value != self.data(index, role):
            self._session.typed.emit()
            self._session.document.edit_points("type a point", retyped)
        return True


class PointsPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = PointsModel(session, self)
        self.table = table("Points", "Double-click a value to change it; Delete erases the point")
        self.table.setModel(self.model)
        self.table.selectionModel().currentRowChanged.connect(self._picked)
        self.table.itemDelegate().closeEditor.connect(
            self.redraw, Qt.ConnectionType.QueuedConnection
        )
        erase = QShortcut(QKeySequence.StandardKey.Delete, self.table, session.erase_selected)
        erase.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.fields = [
            described(QLineEdit(), f"New point's {axis}", "Enter adds the point") for axis in "xy"
        ]
        for field in self.fields:
            field.returnPressed.connect(self._add)
        self.label = Choice("New point's class", "The class of the new point", {}, lambda _: None)
        self.add = button("Add", "Add a point with these coordinates", self._add)
        self._entry = boxed(
            shared(row(*self.fields, self.label, self.add, gap=theme.TIGHT), 1, 1, 1)
        )
        self.setLayout(column(self.table, self._entry))
        self._following = False
        session.selected.connect(self._follow_selection)

    def _add(self) -> None:
        try:
            point = np.array([[parse_number(field.text()) for field in self.fields]])
        except InputError as error:
            self.session.refused.emit(f"A new point needs both coordinates. {error}")
            return
        label = self.label.value
        self.session.typed.emit()
        self.document.edit_points("add a point", lambda d: editing.added(d, point, label))
        for field in self.fields:
            field.clear()
        self.fields[0].setFocus()

    def _picked(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            row_ = int(self.model.rows[index.row()])
            self.session.select(None if row_ == _HEADING else row_)

    def _follow_selection(self) -> None:
        selected, current = self.session.selected_row, self.table.currentIndex()
        if not self.isVisible() or (
            current.isValid()
            and self.model.rows[current.row()] == (_HEADING if selected is None else selected)
        ):
            return
        found = np.flatnonzero(self.model.rows == selected) if selected is not None else np.zeros(0)
        self._following = True
        self.table.setCurrentIndex(
            self.model.index(int(found[0]), max(current.column(), 0))
            if len(found)
            else QModelIndex()
        )
        self._following = False

    def draw(self, frame: Frame) -> None:
        dataset = frame.experiment.dataset
        # The rows must not regroup under a cell that is being typed in.
        if self.table.state() == QAbstractItemView.State.EditingState and self.model.shows(dataset):
            return
        self._entry.setVisible(dataset.is_planar)
        self.label.offer(dict(enumerate(dataset.classes)))
        for field, name in zip(self.fields, dataset.features, strict=False):
            field.setPlaceholderText(name)
        self.table.clearSpans()
        if self.model.display(frame):
            modes = QHeaderView.ResizeMode
            header = self.table.horizontalHeader()
            header.setSectionResizeMode(modes.Stretch if dataset.is_planar else modes.Interactive)
            header.setSectionResizeMode(0, modes.Fixed)
            header.resizeSection(0, self.fontMetrics().horizontalAdvance(f"{len(dataset.y):04}00"))
            longest = max(self.fontMetrics().horizontalAdvance(f"{c} ✗") for c in dataset.classes)
            least = min(max(longest + 16, theme.scaled(80)), theme.scaled(150))
            for index in range(1, 0 if dataset.is_planar else min(header.count(), _FITTED_COLUMNS)):
                header.resizeSection(index, max(header.sectionSizeHint(index), least))
        for position in self.model.titles:
            self.table.setSpan(position, 0, 1, 4)
        self._follow_selection()
