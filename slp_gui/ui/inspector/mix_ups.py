"""Which classes are taken for which, with each class's precision and recall."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from slp_gui.core.analysis.evaluation import Confusion
from slp_gui.core.numbers import percent
from slp_gui.experiment.frame import Moment
from slp_gui.experiment.text.rows import Filter
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, column, heading, label
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import fit_height, table

_MOST_LINES = 10
_MEANINGS = (
    "Precision: of the rows called so, how many really are. "
    "Recall: of those that really are, how many were called so."
)


def _listing(name: str, tip: str) -> tuple[QTableView, GridModel]:
    view = table(name, tip)
    view.setModel(model := GridModel(view))
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    view.horizontalHeader().setStretchLastSection(False)
    return view, model


class MixUps(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._title = session, heading("")
        self._confusion: Confusion | None = None
        self._tested = False
        self.table, self._counts = _listing("Confusion table", "A line is a true class")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table.clicked.connect(self._list_rows)
        self.table.activated.connect(self._list_rows)
        self.shares, self._shares = _listing("Precision and recall", _MEANINGS)
        legend = "A line is a true class, a column an answer."
        if not session.experiment.images:
            legend += " Click a number to see its rows."
        hint = label(legend, wrap=True, role=FAINT)
        self.setLayout(column(self._title, hint, self.table, self.shares, gap=theme.TIGHT))

    def _list_rows(self, index: QModelIndex) -> None:
        if self._confusion and index.column():
            truth, answer = (self._confusion.classes[i] for i in (index.row(), index.column() - 1))
            title = f"Really {truth}, called {answer}{', held out' if self._tested else ''}"
            self._session.rows_wanted.emit(Filter(title, None, self._tested, truth, answer))

    def display(self, moment: Moment) -> None:
        look, confusion = theme.current(), moment.focused.confusion()
        self._confusion, self._tested = confusion, moment.focused.test is not None
        classes, counts = confusion.classes, confusion.counts
        shares = confusion.precisions, confusion.recalls
        self._title.setText("UNSEEN TEST ROWS" if self._tested else "TRAINING ROWS")

        def count(truth: int, place: int) -> str:
            return f"{counts[truth, place - 1]:,}" if place else classes[truth]

        def colour(truth: int, place: int) -> str | None:
            if not place or truth == place - 1:
                return None
            return look.warning if counts[truth, place - 1] else look.faint

        def share(line: int, place: int) -> str:
            if not place:
                return classes[line]
            value = shares[place - 1][line]
            return "–" if value is None else percent(value)

        lines = len(moment.focused.model.coding.classes)
        self._counts.fill(["", *classes], lines, count, colour)
        self._shares.fill(["", "precision", "recall"], lines, share)
        for view in (self.table, self.shares):
            fit_height(view, min(lines, _MOST_LINES))
