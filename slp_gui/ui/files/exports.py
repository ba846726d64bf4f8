"""Tables out, as CSV."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from slp_gui.core.errors import Watch
from slp_gui.data.spreadsheet import Row, write_csv
from slp_gui.ui.files.dialogs import choose_target, wait_for


def export_rows(parent: QWidget, stem: str, rows: Callable[[Watch], Iterable[Row]]) -> None:
    """Numbers are written as this computer's spreadsheets expect them."""
    if path := choose_target(parent, stem, {".csv": "CSV table"}):
        mark = "," if QLocale().decimalPoint() == "," else "."
        wait_for(parent, f"Saving {path.name}", lambda watch: write_csv(path, rows(watch), mark))
