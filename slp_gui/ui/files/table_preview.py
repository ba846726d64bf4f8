"""A look at a table before it is taken up, or later, where every guess about it can be changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QStackedWidget, QWidget

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import Watch
from slp_gui.core.numbers import count, exact, listed, parse_number
from slp_gui.data.tables.building import TableUse, account, build
from slp_gui.data.tables.formats import open_table
from slp_gui.data.tables.label import Guess, guess_label
from slp_gui.data.tables.matching import with_test_set
from slp_gui.data.tables.roles import Roles, question, with_label
from slp_gui.data.tables.scanning import REASONS_KEPT
from slp_gui.data.tables.table import Reading, Table
from slp_gui.ui.files import dialogs
from slp_gui.ui.files.column_list import FEATURE, LABEL, ColumnList
from slp_gui.ui.files.reading_options import ReadingOptions
from slp_gui.ui.widgets.basic import (
    ButtonRow,
    boxed,
    button,
    column,
    described,
    label,
    progress_bar,
    row,
)
from slp_gui.ui.widgets.dialog import Dialog
from slp_gui.ui.widgets.fields import Choice, Field
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import fit_columns, table
from slp_gui.ui.worker import Worker

Read = Callable[[Reading, Watch], Table]
Loaded = tuple[Dataset, TableUse]
_VIEWS = {
    "columns": ("Columns", "Each column's type and role"),
    "rows": ("Rows", "The rows as read"),
}
_GAPS = {False: "Fill gaps", True: "Skip rows with gaps"}
_MOST_CANDIDATES = 4


def _built(shown: Table, roles: Roles, test: Path | None, watch: Watch) -> Loaded:
    if test:
        names = tuple(each.name for each in shown.columns)
        shown = with_test_set(shown, roles, open_table(test, Reading(expected=names), watch))
    return build(shown, roles)


class TablePreview(Dialog):
    """first: the table as first read, or why it could not be; or the use that it has now.
    read: reads the file in another way, where it is still at hand.
    """

    def __init__(
        self, parent: QWidget, title: str, first: Table | TableUse | str, read: Read | None = None
    ) -> None:
        super().__init__(parent, title, 900, 560)
        self.loaded: Loaded | None = None
        self._read, self._worker = read, Worker(self)
        self._table: Table | None = None
        self._roles: Roles | None = None
        self._test: Path | None = None
        self._candidates: tuple[int, ...] = ()
        self._options = ReadingOptions(self._reread)
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(lambda: self._progress.setValue(int(100 * self._worker.share)))
        self._lay_out()
        self._options.setVisible(read is not None)
        if isinstance(first, TableUse):
            self.open_button.setText("Apply")
            self._show_table(first.table)
            self._use(first.roles)
        elif isinstance(first, Table):
            self._take(first)
        else:
            self._say(first)

    def _lay_out(self) -> None:
        self.columns, self.model = ColumnList(self._retype, self._recast), GridModel(self)
        self._rows = table("Rows", "Each row under its line in the file")
        self._rows.setModel(self.model)
        views = QStackedWidget()
        views.addWidget(self.columns)
        views.addWidget(self._rows)
        switch = ButtonRow(_VIEWS, lambda name: views.setCurrentIndex(list(_VIEWS).index(name)))
        self.report = described(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Report", "What will be used"
        )
        self.report.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        self._progress = progress_bar("Reading the rows")
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Open | kinds.Cancel)
        self.open_button = self.buttons.button(kinds.Open)
        self.open_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        top, bottom = row(switch, None, self._options), row(self._progress, self.buttons)
        self.setLayout(column(top, *self._role_rows(), views, self.report, bottom, margin=10))

    def _role_rows(self) -> tuple[QWidget, QWidget]:
        self.label = Choice("Label", "The column that holds the classes", {}, self._choose_label)
        self.label.setMinimumWidth(190)
        tip = "Two classes: the numbers below this, and those from it up"
        self._threshold = Field("Threshold", tip, self._set_threshold)
        self._threshold.setPlaceholderText("none")
        self._threshold.refused.connect(self.report.setPlainText)
        self._by_threshold = boxed(row(label("by the threshold ≥"), self._threshold))
        tip = "A gap is filled with the training rows' median or commonest value"
        self._gaps = Choice("Gaps", tip, _GAPS, lambda skip: self._change(skip_gaps=skip)).widened()
        self._test_button = button(
            "Test set…", "Choose a second file to test on", self._choose_test
        )
        self._suggestions = [
            button("", "Make this column the label", partial(self._suggest, place))
            for place in range(_MOST_CANDIDATES)
        ]
        self._asking = boxed(row(label("Which column is the label?"), *self._suggestions, None))
        self._asking.hide()
        roles = row(
            label("Label"), self.label, self._by_threshold, None, self._gaps, self._test_button
        )
        return boxed(roles), self._asking

    def release(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._table = self.loaded = None
        self.deleteLater()

    def _say(self, text: str, loaded: Loaded | None = None) -> None:
        """And bring all else up to date."""
        self.loaded, shown, roles = loaded, self._table, self._roles
        self.report.setPlainText(text)
        self.open_button.setEnabled(loaded is not None)
        self._progress.setVisible(self._worker.busy)
        (self._timer.start if self._worker.busy else self._timer.stop)()
        self.columns.display(shown, roles, loaded[1] if loaded else None)
        names = {place: each.name for place, each in enumerate(shown.columns)} if shown else {}
        self.label.offer(names if roles else {None: "Choose…", **names})
        self.label.display(roles.label if roles else None)
        self._by_threshold.setVisible(
            bool(shown and roles and shown.columns[roles.label].is_number)
        )
        self._threshold.display(
            "" if not roles or roles.threshold is None else exact(roles.threshold)
        )
        self._gaps.display(bool(roles and roles.skip_gaps))
        self._gaps.setVisible(bool(shown and roles and any(c.gap_count for c in shown.columns)))
        self._test_button.setVisible(roles is not None)
        self._test_button.setText("No test set" if self._test else "Test set…")
        self._ask(names if roles is None else {})

    def _ask(self, names: dict[int, str]) -> None:
        offered = self._candidates[:_MOST_CANDIDATES] if names else ()
        self._asking.setVisible(bool(offered))
        for place, each in enumerate(self._suggestions):
            each.setVisible(place < len(offered))
        for each, position in zip(self._suggestions, offered, strict=False):
            each.setText(names[position][:24].replace("&", "&&"))
            each.setAccessibleName(names[position])

    def _reread(self) -> None:
        if self._read:
            self._worker.submit(partial(self._read, self._options.chosen), self._take, self._say)
            self._table = self._roles = None
            self.model.clear()
            self._say("Reading…")

    def _show_table(self, shown: Table) -> None:
        def text(line: int, place: int) -> str:
            return shown.columns[place - 1].text(line)[:200] if place else str(shown.lines[line])

        self._table = shown
        self.model.fill(["line", *(each.name for each in shown.columns)], len(shown.lines), text)
        fit_columns(self._rows)

    def _take(self, opened: Table) -> None:
        self._options.display(opened)
        self._show_table(opened)
        self._worker.submit(lambda _: guess_label(opened), self._guessed)
        self._say("Looking at the columns…")

    def _guessed(self, guess: Guess) -> None:
        self._candidates = guess.candidates
        if guess.label is not None:
            self._choose_label(guess.label)
        elif self._table:
            self._say(f"{question(self._table, guess.candidates)}.")

    def _suggest(self, place: int) -> None:
        self._choose_label(self._candidates[place])

    def _choose_label(self, position: int | None) -> None:
        """What the user has chosen for the other columns stays."""
        shown, before = self._table, self._roles
        if shown and position is not None:
            self._worker.submit(lambda _: with_label(shown, position, before), self._use)
            self._say("Looking at the columns…")

    def _use(self, roles: Roles) -> None:
        if self._table:
            self._roles = roles
            self._worker.submit(
                partial(_built, self._table, roles, self._test), self._tell, self._say
            )
            self._say("Reading…")

    def _change(self, **changes: Any) -> None:
        if self._roles:
            self._use(replace(self._roles, **changes))

    def _set_threshold(self, text: str) -> None:
        self._change(threshold=parse_number(text) if text.strip() else None)

    def _retype(self, position: int, as_number: bool) -> None:
        if self._table and self._roles:
            flipped = {position} if self._table.columns[position].is_number != as_number else set()
            self._change(retyped=self._roles.retyped - {position} | flipped)

    def _recast(self, position: int, role: str | None) -> None:
        if role == LABEL:
            self._choose_label(position)
        elif self._roles and position == self._roles.label:
            self._say("Choose another column as the label first.", self.loaded)
        elif self._roles:
            others = set(self._roles.features) - {position}
            self._change(features=tuple(sorted(others | {position} if role == FEATURE else others)))

    def _choose_test(self) -> None:
        self._test = None if self._test else dialogs.choose_file(self)
        self._change()

    def _tell(self, loaded: Loaded) -> None:
        data, use = loaded
        tests = f", of which {data.test_count:,} are the test set" if data.test_count else ""
        sizes = f"{count(len(data.y), 'row')}{tests}; {count(len(data.features), 'feature')}."
        lines = [f"{sizes} Classes: {listed(data.classes)}.", *account(data, use, REASONS_KEPT)]
        self._say("\n".join(lines), loaded)
