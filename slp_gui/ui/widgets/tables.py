"""Tables that only show, and their sizes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described
from slp_gui.ui.widgets.fitting import FittingDelegate

_FITTED_COLUMNS = 60


def table(name: str, tip: str) -> QTableView:
    view = described(QTableView(), name, tip)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setItemDelegate(FittingDelegate(view))
    view.setTabKeyNavigation(False)
    view.setWordWrap(False)
    view.setShowGrid(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setResizeContentsPrecision(20)
    return view


def fit_columns(view: QTableView) -> None:
    """Only the first ones, since there may be thousands."""
    for index in range(min(view.model().columnCount(), _FITTED_COLUMNS)):
        view.resizeColumnToContents(index)


def stretch_columns(view: QTableView, on: bool) -> None:
    """Stretched columns always fit, but Qt leaves a scroll bar behind when the table narrows."""
    modes, bars = QHeaderView.ResizeMode, Qt.ScrollBarPolicy
    view.horizontalHeader().setSectionResizeMode(modes.Stretch if on else modes.Interactive)
    view.setHorizontalScrollBarPolicy(bars.ScrollBarAlwaysOff if on else bars.ScrollBarAsNeeded)


def fit_height(view: QTableView, lines: int) -> None:
    """Make a table as tall as this many lines, with its heading and room for a scroll bar."""
    line = view.fontMetrics().height() + theme.GAP
    view.verticalHeader().setDefaultSectionSize(line)
    view.setFixedHeight(lines * line + view.horizontalHeader().sizeHint().height() + 12)
