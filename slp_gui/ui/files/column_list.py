"""A table's columns, a line each, with their types and roles to choose."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import count
from slp_gui.data.tables.building import TableUse
from slp_gui.data.tables.roles import Roles
from slp_gui.data.tables.table import Column, Table
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import table

LABEL, FEATURE, UNUSED = "label", "feature", "unused"
_ROLES = {LABEL: "Label", FEATURE: "Feature", UNUSED: "Unused"}
_TYPES = {True: "Number", False: "Category"}
_HEADINGS = ("Column", "Type", "Role", "Range or values", "Note")
_WIDTHS = (170, 112, 104, 235)


class ColumnList(QWidget):
    """A line gets its drop-downs when it comes into view, since there may be thousands."""

    def __init__(
        self, retyped: Callable[[int, bool], object], recast: Callable[[int, str], object]
    ) -> None:
        super().__init__()
        self._retyped, self._recast = retyped, recast
        self._table: Table | None = None
        self._roles: Roles | None = None
        self._use: TableUse | None = None
        self._choices: dict[int, tuple[Choice, Choice]] = {}
        self.model, self.view = GridModel(self), table("Columns", "")
        self.view.setModel(self.model)
        self.view.setSelectionMode(self.view.SelectionMode.NoSelection)
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        self.view.verticalScrollBar().valueChanged.connect(self._furnish)
        self.setLayout(column(self.view))

    def display(self, shown: Table | None, roles: Roles | None, use: TableUse | None) -> None:
        if shown is not self._table:
            self.model.clear()
            self._choices = {}
        self._table, self._roles, self._use = shown, roles, use
        if self.model.fill(_HEADINGS, len(shown.columns) if shown else 0, self._text, self._colour):
            for index, width in enumerate(_WIDTHS):
                self.view.setColumnWidth(index, theme.scaled(width))
        self._furnish()

    def _column(self, position: int) -> Column:
        assert self._table
        try:
            return (
                self._roles.typed(self._table, position)
                if self._roles
                else self._table.columns[position]
            )
        except InputError:
            return self._table.columns[position]

    def _role(self, position: int) -> str:
        if self._roles and position == self._roles.label:
            return LABEL
        return FEATURE if self._roles and position in self._roles.features else UNUSED

    def _text(self, position: int, place: int) -> str:
        if place in (1, 2) or self._table is None:
            return ""
        each = self._table.columns[position]
        if place == 0:
            return each.name
        if place == 3:
            return self._column(position).summary()
        if self._use and each.name in self._use.unused:
            return self._use.unused[each.name]
        return count(each.gap_count, "gap") if each.gap_count else ""

    def _colour(self, position: int, _place: int) -> str | None:
        look = theme.current()
        return (
            {LABEL: look.curve, UNUSED: look.faint}.get(self._role(position))
            if self._roles
            else None
        )

    def _furnish(self) -> None:
        if self._table is None:
            return
        first = max(self.view.rowAt(0), 0)
        lines = 2 + self.height() // self.view.verticalHeader().defaultSectionSize()
        for position in range(first, min(first + lines, len(self._table.columns))):
            if position not in self._choices:
                self._add_choices(position, self._table.columns[position].name)
        for position, (kind, role) in self._choices.items():
            flipped = self._roles is not None and position in self._roles.retyped
            kind.display(self._table.columns[position].is_number != flipped)
            kind.setEnabled(self._roles is not None)
            role.offer(_ROLES if self._roles else {None: "", LABEL: _ROLES[LABEL]})
            role.display(self._role(position))

    def _add_choices(self, position: int, name: str) -> None:
        kind_tip = "A category gets one input for each of its values"
        role_tip = "The label is what is learnt; a feature is learnt from"
        self._choices[position] = (
            Choice(f"Type of {name}", kind_tip, _TYPES, partial(self._retyped, position)),
            Choice(f"Role of {name}", role_tip, {}, partial(self._recast, position)),
        )
        for place, choice in enumerate(self._choices[position], 1):
            self.view.setIndexWidget(self.model.index(position, place), choice)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._furnish()
