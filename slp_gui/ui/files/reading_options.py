"""The choices that a table's file leaves open: its sheet, encoding, decimal mark and header."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from slp_gui.data.tables.table import Reading, Table
from slp_gui.data.tables.text import ENCODINGS
from slp_gui.ui.widgets.basic import check_box, row
from slp_gui.ui.widgets.fields import Choice

_MARKS = {None: "Decimal mark: guess", ".": "Decimal point: 1.5", ",": "Decimal comma: 1,5"}


class ReadingOptions(QWidget):
    """`chosen` holds the user's own choices, and none of the guesses on show."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__()
        self.chosen, self._changed = Reading(), changed
        self._sheet = Choice("Sheet", "The sheet to read", {}, partial(self._choose, "sheet"))
        self._encoding = Choice(
            "Encoding",
            "Change it if the names look garbled",
            {None: "Encoding: guess", **ENCODINGS},
            partial(self._choose, "encoding"),
        ).widened()
        self._decimal = Choice(
            "Decimal mark", "How numbers are written", _MARKS, partial(self._choose, "decimal_mark")
        ).widened()
        self._header = check_box(
            "Has column names",
            "Whether a row of names heads the table",
            partial(self._choose, "has_header"),
        )
        self._sheet.setMinimumWidth(170)
        self.setLayout(row(self._sheet, self._encoding, self._decimal, self._header))
        self._sheet.hide()

    def _choose(self, option: str, value: Any) -> None:
        self.chosen = replace(self.chosen, **{option: value})
        self._changed()

    def display(self, table: Table) -> None:
        used = table.reading
        self._sheet.offer({name: f"Sheet: {name}" for name in table.sheets})
        self._sheet.display(used.sheet)
        self._sheet.setVisible(len(table.sheets) > 1)
        for choice, value in ((self._encoding, used.encoding), (self._decimal, used.decimal_mark)):
            choice.display(value)
            choice.setVisible(value is not None)
        self._header.setChecked(bool(used.has_header))
        self._header.setVisible(used.has_header is not None)
