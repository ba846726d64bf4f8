"""A look at a table before it is taken up, where every guess about it can be changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QPlainTextEdit, QWidget

from slp_gui.core.numbers import count, listed
from slp_gui.data.tables.columns import Roles, guess_roles
from slp_gui.data.tables.loading import Loaded, load_table
from slp_gui.data.tables.table import Reading, Table
from slp_gui.data.tables.text import ENCODINGS
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    Choice,
    check_box,
    column,
    described,
    label,
    progress_bar,
    row,
    shared,
    table,
)
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.worker import Worker

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_FITTED_COLUMNS = 30


class TablePreview(Dialog):
    """All rows load in the background as it is shown, so that it can say what would be skipped.

    `first` is the table as first read, or why it could not be.
    """

    def __init__(
        self, parent: QWidget, name: str, read: Callable[[Reading], Table], first: Table | str
    ) -> None:
        super().__init__(parent, f"Open {name}", 900, 540)
        self.loaded: Loaded | None = None
        self._read, self._options = read, Reading()
        self._table: Table | None = None
        self._worker = Worker(self)

        def option(key: str) -> Callable[[object], None]:
            return lambda value: self._reread(replace(self._options, **{key: value}))  # type: ignore[arg-type]

        self.sheet = Choice("Sheet", "The sheet to read", {}, option("sheet")).widened()
        self.encoding = Choice(
            "Encoding",
            "Change it if the names look garbled",
            {None: "Encoding: guess", **ENCODINGS},
            option("encoding"),
        ).widened()
        marks = {None: "Decimal mark: guess", ".": "Decimal point: 1.5", ",": "Decimal comma: 1,5"}
        self.decimal = Choice(
            "Decimal mark", "How numbers are written", marks, option("decimal_mark")
        ).widened()
        self.header = check_box(
            "Has column names", "Whether a row of names heads the table", option("has_header")
        )
        self.label = Choice("Label", "The column that holds the classes", {}, self._choose_label)
        self.features = described(QListWidget(), "Features", "The columns to learn from")
        self.features.setUniformItemSizes(True)
        self.features.itemChanged.connect(lambda _: self._load())
        self.model, self.rows = GridModel(self), table("First rows", "Unused columns are greyed")
        self.rows.setModel(self.model)
        self.report = described(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Report", "What will be read"
        )
        self.report.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self.progress = progress_bar("Reading the rows")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.open_button = self.buttons.button(kinds.Open)
        self.open_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(lambda: self.progress.setValue(int(100 * self._worker.share)))

        middle = shared(
            row(column(label("Label"), self.label, label("Features"), self.features), self.rows),
            1,
            3,
        )
        options = row(self.sheet, self.encoding, self.decimal, self.header, None)
        self.setLayout(
            column(options, middle, self.report, row(self.progress, self.buttons), margin=10)
        )
        self.sheet.hide()
        if isinstance(first, Table):
            self._take(first)
        else:
            self._refuse(first)

    def release(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._table = self.loaded = None
        self.deleteLater()

    def _await(self, text: str, *, working: bool) -> None:
        self.loaded = None
        self.report.setPlainText(text)
        self.open_button.setEnabled(False)
        self.progress.setVisible(working)
        (self._timer.start if working else self._timer.stop)()

    def _refuse(self, reason: str) -> None:
        self._await(reason, working=False)

    def _reread(self, options: Reading) -> None:
        self._options, self._table = options, None
        self._await("Reading…", working=True)
        self.model.fill((), 0, lambda *_: "")
        self.features.clear()
        self.label.offer({})
        self._worker.submit(lambda _watch: self._read(options), self._take, self._refuse)

    def _take(self, opened: Table) -> None:
        self._table, used = opened, opened.reading
        self.sheet.offer({name: f"Sheet: {name}" for name in opened.sheets})
        self.sheet.display(used.sheet)
        self.sheet.setVisible(len(opened.sheets) > 1)
        self.encoding.display(used.encoding)
        self.encoding.setVisible(used.encoding is not None)
        self.decimal.display(used.decimal_mark)
        self.decimal.setVisible(opened.source.decimal_mark is None)
        self.header.setChecked(bool(used.has_header))
        self.header.setVisible(not opened.source.names)
        self.label.offer({i: each.name for i, each in enumerate(opened.columns)})
        self._choose_label(None)

    def _choose_label(self, position: int | None) -> None:
        if self._table is None:
            return
        columns, roles = self._table.columns, guess_roles(self._table.columns, position)
        self.label.display(roles.label)
        self.features.blockSignals(True)
        self.features.clear()
        self.features.addItems([each.name for each in columns])
        chosen = set(roles.features)
        for index, each in enumerate(columns):
            item = self.features.item(index)
            item.setCheckState(_CHECKED if index in chosen else _UNCHECKED)
            if index == roles.label or not each.is_numeric:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        self.features.blockSignals(False)
        self._load()

    def _load(self) -> None:
        if (opened := self._table) is None:
            return
        ticked = [
            i
            for i in range(self.features.count())
            if self.features.item(i).checkState() == _CHECKED
        ]
        roles, look, used = Roles(self.label.value, tuple(ticked)), theme.current(), set(ticked)
        self.model.fill(
            [each.name for each in opened.columns],
            opened.head_rows,
            lambda r, c: opened.columns[c].cells[r].strip()[:200],
            lambda _, c: look.curve if c == roles.label else None if c in used else "#80858c",
        )
        for index in range(min(len(opened.columns), _FITTED_COLUMNS)):
            self.rows.resizeColumnToContents(index)
        self._await("Reading…", working=True)
        self._worker.submit(partial(load_table, opened, roles), self._report, self._refuse)

    def _report(self, loaded: Loaded) -> None:
        data = loaded.dataset
        classes = listed(data.classes)
        lines = [
            f"{count(len(data.y), 'row')}, {count(len(data.features), 'feature')}.",
            f"Classes: {classes}.",
        ]
        if data.skipped:
            more = ["…"] if data.skipped > len(loaded.reasons) else []
            lines += [f"{count(data.skipped, 'row')} will be skipped:", *loaded.reasons, *more]
        self._await("\n".join(lines), working=False)
        self.loaded = loaded
        self.open_button.setEnabled(True)
