"""Typed or pasted rows, or a file, and the model's answers for them."""

import io
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from slp_gui.core.errors import Watch
from slp_gui.core.model import Model
from slp_gui.core.numbers import count, percent
from slp_gui.data.spreadsheet import write_rows
from slp_gui.data.tables.formats import open_table, table_from_text
from slp_gui.data.tables.table import Reading
from slp_gui.experiment.prediction import Prediction, predict, reading_for
from slp_gui.ui.files.dialogs import choose_file
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.reading_options import ReadingOptions
from slp_gui.ui.widgets.basic import button, column, described, label, row, shared
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import fit_columns, table
from slp_gui.ui.worker import Worker

_INVITATION = "Type or paste rows below the names, or choose a file. Columns are matched by name."


def _answered(model: Model, rows: str | Path, options: Reading, watch: Watch) -> Prediction:
    reading = reading_for(model, options)
    if isinstance(rows, Path):
        return predict(model, open_table(rows, reading, watch))
    return predict(model, table_from_text("The text", rows, reading, watch))


class PredictDialog(Dialog):
    def __init__(self, parent: QWidget, model: Model) -> None:
        super().__init__(parent, "Predict", 860, 520)
        self._model, self._worker = model, Worker(self)
        self.prediction: Prediction | None = None
        self._file: Path | None = None
        names = io.StringIO()
        write_rows(names, [model.features.columns.names], end="\n")
        self._names = names.getvalue()
        self.text = described(
            QPlainTextEdit(self._names, tabChangesFocus=True), "Rows", _INVITATION
        )
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)
        self.text.textChanged.connect(self._typed)
        self._options = ReadingOptions(self._ask)
        self._options.hide()
        self.grid, self.table = GridModel(self), table("Answers", "Each row after its answer")
        self.table.setModel(self.grid)
        self.notes = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Notes", "")
        self.notes.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 14)
        choose = button("Choose a file…", "Predict every row of a table", self._choose_file)
        self._export = button("Export…", "Save the rows and their answers as CSV", self._save)
        buttons = row(choose, self._options, None, self._export, button("Close", "", self.reject))
        layout = column(label(_INVITATION), self.text, self.table, self.notes, buttons, margin=10)
        self.setLayout(shared(layout, 0, 1, 3))
        self._refuse("")

    def release(self) -> None:
        self._worker.close()
        self.deleteLater()

    def _typed(self) -> None:
        self._file = None
        self._ask()

    def _choose_file(self) -> None:
        if path := choose_file(self):
            self._file = path
            self._ask()

    def _rows(self) -> str:
        """Pasted rows may bring their own names and their own separator."""
        text = self.text.toPlainText()
        below = text.removeprefix(self._names)
        first = below.strip().partition("\n")[0]
        has_own_form = (
            "\t" in first or ";" in first or self._model.features.columns.names[0] in first
        )
        return below if has_own_form or not first else text

    def _ask(self) -> None:
        self._options.setVisible(self._file is not None)
        rows = self._file or self._rows()
        options = self._options.chosen if self._file else Reading()
        self._worker.cancel()
        self._refuse("Working…" if str(rows).strip() else "")
        if str(rows).strip():
            self._worker.submit(
                partial(_answered, self._model, rows, options), self._show, self._refuse
            )

    def _refuse(self, reason: str) -> None:
        self.prediction = None
        self.notes.setPlainText(reason)
        self.grid.clear()
        self._export.setEnabled(False)

    def _show(self, prediction: Prediction) -> None:
        self.prediction, answers, columns = prediction, prediction.answers, prediction.table.columns
        own = len(answers.headings)

        def text(line: int, place: int) -> str:
            if place >= own:
                return columns[place - own].text(line)[:200]
            if place and answers.probabilities is not None:
                return percent(answers.probabilities[line])
            return answers.classes[line]

        self.grid.fill([*answers.headings, *(c.name for c in columns)], len(answers.classes), text)
        fit_columns(self.table)
        self._options.display(prediction.table)
        summary = f"{prediction.table.name}: {count(len(answers.classes), 'row')}."
        self.notes.setPlainText("\n".join([summary, *prediction.notes]))
        self._export.setEnabled(True)

    def _save(self) -> None:
        if prediction := self.prediction:
            export_rows(self, "predictions", lambda _watch: prediction.rows())
