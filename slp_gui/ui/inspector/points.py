"""Each sample with its score or answer, in a table where points can also be typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import parse_number
from slp_gui.data import editing
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.rows import ALL_ROWS, Filter
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.inspector.points_model import HEADING, PointsModel
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, button, column, described, row, shared
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.tables import stretch_columns, table

_FEW_COLUMNS, _FITTED_COLUMNS = 5, 40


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
        self.label = Choice("New point's class", "The class of the new point", {})
        self.add = button("Add", "Add a point with these coordinates", self._add)
        self._entry = boxed(
            shared(row(*self.fields, self.label, self.add, gap=theme.TIGHT), 1, 1, 1)
        )
        self.filter = Choice("Show rows", "Which rows are listed", {}, self.show_only)
        export = button("Export…", "Save the listed rows and their answers as CSV", self._export)
        header = self.table.horizontalHeader()
        header.setToolTip("Click a heading to sort by it")
        header.setSortIndicatorClearable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._sort)
        self.setLayout(column(row(self.filter, export, grow=self.filter), self.table, self._entry))
        session.replaced.connect(self._list_all)
        self._following = False
        session.selected.connect(self._follow_selection)

    def show_only(self, wanted: Filter) -> None:
        self.model.filter = wanted
        self.redraw()

    def _list_all(self) -> None:
        self.model.filter = ALL_ROWS
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        columns, descending = self.model.all.columns, order == Qt.SortOrder.DescendingOrder
        self.model.order = (columns[place], descending) if 0 <= place < len(columns) else None
        self.redraw()

    def _export(self) -> None:
        listed = self.model.rows[self.model.rows != HEADING]
        export_rows(self, "rows", partial(self.model.all.exported, listed))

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
            self.session.select(None if row_ == HEADING else row_)

    def _follow_selection(self) -> None:
        selected, current = self.session.selected_row, self.table.currentIndex()
        wanted = HEADING if selected is None else selected
        is_there = current.isValid() and self.model.rows[current.row()] == wanted
        if is_there or not self.isVisible():
            return
        index = QModelIndex()
        if selected is not None and len(found := np.flatnonzero(self.model.rows == selected)):
            index = self.model.index(int(found[0]), max(current.column(), 0))
        self._following = True
        self.table.setCurrentIndex(index)
        self._following = False

    def draw(self, frame: Frame) -> None:
        dataset = frame.experiment.dataset
        # The rows must not regroup under a cell that is being typed in.
        typing = self.table.state() == QAbstractItemView.State.EditingState
        if typing and self.model.all.dataset is dataset:
            return
        self._entry.setVisible(dataset.is_planar)
        self.label.offer(dict(enumerate(dataset.classes)))
        for field, name in zip(self.fields, dataset.features, strict=False):
            field.setPlaceholderText(name)
        self.table.clearSpans()
        if self.model.display(frame):
            self._size_columns()
        for position in self.model.titles:
            self.table.setSpan(position, 0, 1, 4)
        filters = [*self.model.all.filters(), self.model.filter]
        self.filter.offer({each: each.title for each in filters})
        self.filter.display(self.model.filter)
        self._follow_selection()

    def _size_columns(self) -> None:
        dataset, header = self.model.all.dataset, self.table.horizontalHeader()
        width_of = self.fontMetrics().horizontalAdvance
        stretched = header.count() <= _FEW_COLUMNS and dataset.is_planar
        stretch_columns(self.table, stretched)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(0, width_of(f"{len(dataset.y):04}00"))
        longest = max(width_of(f"{name} ✗") for name in dataset.classes)
        least = min(max(longest + 16, theme.scaled(80)), theme.scaled(150))
        for index in range(1, 0 if stretched else min(header.count(), _FITTED_COLUMNS)):
            header.resizeSection(index, max(header.sectionSizeHint(index), least))
