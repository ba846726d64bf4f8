"""A table of any range of steps."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from slp_gui.core.errors import InputError, Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.trace import trace
from slp_gui.core.numbers import Limit, full
from slp_gui.data.spreadsheet import Row
from slp_gui.experiment.text.tables import trace_rows
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import button, column, label, row
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.fields import Field
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import fit_columns, table
from slp_gui.ui.worker import Worker

MOST_STEPS = 20_000
_STEP = Limit("A step", 1, 10**16, whole=True)


def _rows(run: Run, first: int, last: int, neuron: int | None, watch: Watch) -> Iterator[Row]:
    return trace_rows(run, trace(run, first, last, watch), neuron)


class TraceDialog(Dialog):
    """It stays open beside the window and follows the run; a double click goes to a step."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Trace table", 860, 440)
        self._session = session
        first = max(1, session.frame.step - 49)
        self._range = [first, first + 99]
        self._subject: tuple[Run, int | None] | None = None
        self.rows: list[Row] = []
        self._worker = Worker(self)
        self.fields = [
            Field(name, "Counted from 1", partial(self._enter, end))
            for end, name in enumerate(("From step", "To step"))
        ]
        self.message = label()
        for field in self.fields:
            field.refused.connect(self.message.setText)
        self.model = GridModel(self)
        self.table = table("Trace", "Weights are those after the step. Double-click to go there.")
        self.table.setModel(self.model)
        self.table.activated.connect(
            lambda index: session.player.seek(int(str(self.rows[index.row() + 1][0])))
        )
        self.export = button("Export…", "Save these steps as CSV", self._export)
        top = row(
            label("From step"),
            self.fields[0],
            label("to"),
            self.fields[1],
            self.message,
            self.export,
            grow=self.message,
        )
        self.setLayout(column(top, self.table, margin=8))
        session.framed.connect(self._follow)

    def showEvent(self, _event: object) -> None:
        self._follow()

    def _enter(self, end: int, text: str) -> None:
        """The other end moves along if it must."""
        step = int(_STEP.parse(text))
        first, last = self._range
        if end == 0:
            self._range = [step, last if 0 <= last - step < MOST_STEPS else step + last - first]
        elif step - first >= MOST_STEPS:
            raise InputError(f"Up to {MOST_STEPS:,} steps are listed at a time.")
        else:
            self._range = [first if first <= step else max(1, step - last + first), step]
        self._list()

    def _follow(self) -> None:
        moment = self._session.frame.moment
        subject = (moment.run, moment.neuron) if moment else None
        if self.isVisible() and (subject != self._subject or not subject):
            self._subject = subject
            self._list()

    def _list(self) -> None:
        for field, step in zip(self.fields, self._range, strict=True):
            field.display(f"{step:,}")
        self._worker.cancel()
        self._take([[]])
        if self._subject:
            (run, neuron), (first, last) = self._subject, self._range
            self.message.setText("Working…")
            self._worker.submit(
                lambda watch: list(_rows(run, first, last, neuron, watch)), self._take
            )

    def _take(self, rows: list[Row]) -> None:
        self.rows = rows

        def text(position: int, index: int) -> str:
            value = rows[position + 1][index]
            if value is None:
                return ""
            return f"{value:,}" if isinstance(value, int) else full(float(value))

        self.model.fill([str(name) for name in rows[0]], len(rows) - 1, text)
        self.table.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("0" * 9)
        )
        fit_columns(self.table)
        self.export.setEnabled(len(rows) > 1)
        self.message.clear()
        cut_short = rows[0] and len(rows) - 1 <= self._range[1] - self._range[0]
        if self._subject and cut_short:
            self.message.setText(f"The run ends at step {self._subject[0].latest.step:,}.")

    def _export(self) -> None:
        rows = self.rows
        export_rows(self, "trace", lambda _watch: rows)
