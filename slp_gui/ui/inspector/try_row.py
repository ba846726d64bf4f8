"""A row to type in, which the model answers at once."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QFrame, QWidget

from slp_gui.core.columns import Columns
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.model import Model
from slp_gui.core.numbers import count, exact, parse_number, percent
from slp_gui.experiment.prediction import Answers, fill_of
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, Line, column, label, of_kind, row, shared, title_label
from slp_gui.ui.widgets.fields import Choice, Field

_MOST_FIELDS = 3


class _Entry(QWidget):
    """One column's name, and its number or category."""

    def __init__(self, entered: Callable[[float], object]) -> None:
        super().__init__()
        self.index = 0
        self._name = Line("")
        self.field = Field(
            "", "Empty means a gap", lambda t: entered(parse_number(t) if t.strip() else np.nan)
        )
        self._choice = Choice("", "The category's value", {}, entered)
        self.setLayout(shared(row(self._name, self.field, self._choice), 1, 1, 1))

    def display(self, columns: Columns, index: int, value: float) -> None:
        self.index, name, values = index, columns.names[index], columns.values_of(index)
        self._name.setText(name)
        for control in (self.field, self._choice):
            control.setAccessibleName(f"Try {name}")
        self.field.setVisible(not values)
        self._choice.setVisible(bool(values))
        if values:
            self._choice.offer(dict(enumerate(values)))
            self._choice.display(int(columns.fills[index] if np.isnan(value) else value))
        else:
            self.field.setPlaceholderText(fill_of(columns, index))
            self.field.display("" if np.isnan(value) else exact(value))


class TryRow(QFrame):
    """It offers the columns that matter most, and keeps to them once one has been changed."""

    def __init__(self) -> None:
        super().__init__()
        self._model: Model | None = None
        self._row = np.zeros(0)
        self._entries = [_Entry(partial(self._enter, place)) for place in range(_MOST_FIELDS)]
        self.answer, self._rest = title_label(), label(wrap=True, role=FAINT)
        self.answer.setAccessibleName("Answer")
        for entry in self._entries:
            entry.field.refused.connect(self.answer.setText)
        layout = column(*self._entries, self._rest, self.answer, margin=theme.GAP, gap=theme.TIGHT)
        of_kind("card", self).setLayout(layout)

    def _enter(self, place: int, value: float) -> None:
        self._row[self._entries[place].index] = value
        self._show([entry.index for entry in self._entries if not entry.isHidden()])

    def display(self, model: Model, strengths: Array) -> None:
        columns, old = model.features.columns, self._model.features.columns if self._model else None
        self._model = model
        if old is None or (old.names, old.categories) != (columns.names, columns.categories):
            self._row = np.full(len(columns.names), np.nan)
        shown = [entry.index for entry in self._entries if not entry.isHidden()]
        if np.isnan(self._row).all():
            mattering = np.bincount(columns.owners, strengths[: len(columns.owners)])
            shown = sorted(np.argsort(-mattering, kind="stable")[:_MOST_FIELDS].tolist())
        self._show(shown)

    def _show(self, shown: list[int]) -> None:
        assert self._model
        for place, entry in enumerate(self._entries):
            entry.setVisible(place < len(shown))
        for entry, index in zip(self._entries, shown, strict=False):
            entry.display(self._model.features.columns, index, self._row[index])
        others = len(self._row) - len(shown)
        self._rest.setText(f"With the usual value in {count(others, 'more column')}:")
        self._rest.setVisible(others > 0)
        try:
            answers = Answers.of(self._model, self._row[None])
        except InputError as error:
            self.answer.setText(str(error))
            return
        name, shares = answers.classes[0], answers.probabilities
        sureness = "" if shares is None else f", {percent(shares[0])} sure"
        self.answer.setText(
            f"Class {name}{sureness}" if name.lstrip("+-").isdecimal() else name + sureness
        )
