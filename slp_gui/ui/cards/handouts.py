"""Saving a handout, and collecting the returned ones."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from slp_gui.core.numbers import count, full
from slp_gui.data.spreadsheet import Row
from slp_gui.experiment.document import Document
from slp_gui.experiment.format.schema import SUFFIX
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.teaching.handouts import as_handout
from slp_gui.experiment.teaching.marking import marked
from slp_gui.ui.cards.editor import CardEditor
from slp_gui.ui.files import dialogs
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import button, column, described, label, row, shared
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import table

_WIDEST_COLUMN = 240


def save_handout(window: QWidget, document: Document) -> None:
    """The document stays the lecturer's own, with its model answers."""
    editor = CardEditor(window, document, for_handout=True)
    if not editor.edit():
        return
    withheld = editor.withheld.isChecked()
    stem = f"{Path(document.name).stem} handout"
    path = dialogs.choose_target(window, stem, {SUFFIX: "Handout"}, "Save the students' copy")
    if path and document.origin.path and path.resolve() == document.origin.path.resolve():
        dialogs.ask(window, f"{path.name} is your own copy. Give the handout another name.")
    elif path:
        copy = as_handout(document.experiment, withheld=withheld)
        dialogs.wait_for(window, f"Saving {path.name}", partial(save, copy, path))


def _shown(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:,}" if isinstance(value, int) else full(value)


class Marks(Dialog):
    def __init__(self, parent: QWidget, rows: list[Row]) -> None:
        super().__init__(parent, "Returned handouts", 1100, 560)
        headings, self._files = [str(heading) for heading in rows[0]], rows[1:]
        self._headings = headings
        self.table, model = table("Returned handouts", "A row for each file"), GridModel(self)
        model.fill(headings, len(self._files), self._cell)
        self.table.setModel(model)
        self.table.resizeColumnsToContents()
        for place in range(len(headings)):
            self.table.setColumnWidth(place, min(self.table.columnWidth(place), _WIDEST_COLUMN))
        self.table.selectionModel().currentRowChanged.connect(lambda at: self._spell_out(at.row()))
        self.whole = described(QPlainTextEdit(readOnly=True), "Chosen file", "Its answers in full")
        troubled = sum(bool(cells[headings.index("problem")]) for cells in self._files)
        summary = label(f"{count(len(self._files), 'file')}, {troubled or 'none'} with a problem.")
        summary.setAccessibleName("Summary")
        export = button(
            "Export…", "Save the table as CSV", lambda: export_rows(self, "marks", lambda _: rows)
        )
        foot = row(summary, None, export, button("Close", "Close the table", self.accept))
        self.setLayout(shared(column(self.table, self.whole, foot, margin=theme.MARGIN), 2, 1))
        self.table.selectRow(0)

    def _cell(self, line: int, place: int) -> str:
        text = _shown(self._files[line][place])
        return Path(text).name if place == 0 else " ".join(text.split())

    def _spell_out(self, line: int) -> None:
        pairs = zip(self._headings, map(_shown, self._files[line]), strict=True)
        self.whole.setPlainText(
            "\n".join(f"{heading}  →  {text}" for heading, text in pairs if text)
        )


def collect(window: QWidget) -> None:
    handout = dialogs.choose_file(window, "First choose the handout that you gave out")
    folder = handout and dialogs.choose_folder(window, "Now choose the folder of returned files")
    if not (handout and folder):
        return
    if rows := dialogs.wait_for(window, "Replaying the runs", partial(marked, handout, [folder])):
        marks = Marks(window, rows)
        marks.exec()
        marks.deleteLater()
