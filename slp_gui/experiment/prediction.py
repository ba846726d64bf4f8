"""A model's answers for the rows of another table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.columns import UNSEEN, Columns
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.features import blocks
from slp_gui.core.model import Model
from slp_gui.core.numbers import count, full, listed, rounded
from slp_gui.data.spreadsheet import Row
from slp_gui.data.tables.cells import clean, is_missing
from slp_gui.data.tables.matching import columns_called, known_as
from slp_gui.data.tables.table import GUESSED, Column, Reading, Table

TIE = "tie"
_OWN_HEADINGS = ("predicted", "probability")


@dataclass(frozen=True, eq=False)
class Answers:
    """probabilities: of each row's answer, where the rule has them."""

    classes: list[str]
    probabilities: Array | None

    @classmethod
    def of(cls, model: Model, samples: Array) -> "Answers":
        pieces = blocks(np.arange(len(samples)), model.features.size)
        with np.errstate(all="ignore"):
            scores = np.concatenate([model.scores(samples[rows]) for rows in pieces])
        if not np.isfinite(scores).all():
            row = int(np.flatnonzero(~np.isfinite(scores).all(axis=1))[0])
            raise InputError(f"The numbers of row {row + 1:,} are too large for this model.")
        names = [
            TIE if i == NO_CLASS else model.coding.classes[i]
            for i in model.classes_for(scores).tolist()
        ]
        return cls(names, model.sureness(scores))

    @property
    def headings(self) -> tuple[str, ...]:
        return _OWN_HEADINGS[: 1 if self.probabilities is None else 2]

    def cells(self, row: int) -> Row:
        if self.probabilities is None:
            return [self.classes[row]]
        return [self.classes[row], rounded(float(self.probabilities[row]), 4)]


@dataclass(frozen=True, eq=False)
class Prediction:
    """notes: what was filled in, unknown or skipped."""

    table: Table
    answers: Answers
    notes: list[str]

    def rows(self) -> Iterator[Row]:
        """Each row as it was, and its answer; the headings first."""
        names = [column.name for column in self.table.columns]
        own = self.answers.headings
        yield [*(f"{name} (earlier)" if name in own else name for name in names), *own]
        for row in range(len(self.table.lines)):
            yield [*(column.text(row) for column in self.table.columns), *self.answers.cells(row)]


def reading_for(model: Model, options: Reading = GUESSED) -> Reading:
    return replace(options, expected=model.features.columns.names, verbatim=True)


def predict(model: Model, table: Table) -> Prediction:
    """For a table that was read as `reading_for` says."""
    columns = model.features.columns
    samples, notes = np.empty((len(table.lines), len(columns.names))), [*table.notes]
    for index, column in enumerate(columns_called(columns.names, table)):
        read = _categories if columns.values_of(index) else _numbers
        samples[:, index], remark = read(column, columns, index, table)
        name, gaps = columns.names[index], int(np.count_nonzero(np.isnan(samples[:, index])))
        if remark:
            notes.append(f"{name}: {remark}.")
        if gaps:
            notes.append(f"{name}: {count(gaps, 'gap')} filled with {fill_of(columns, index)}.")
    notes += [f"Skipped. {reason}" for reason in table.reasons]
    return Prediction(table, Answers.of(model, samples), notes)


def fill_of(columns: Columns, index: int) -> str:
    names, fill = columns.values_of(index), columns.fills[index]
    return names[int(fill)] if names else full(fill)


def _quoted(words: list[str]) -> str:
    return listed([f"“{clean(word)[:30]}”" for word in words[:5]], 4)


def _numbers(column: Column, columns: Columns, index: int, table: Table) -> tuple[Array, str]:
    if column.words is None:
        return column.values, ""
    numbers = np.array(list(map(table.notation.read, column.words)))
    unread = [column.words[code] for code in np.flatnonzero(np.isnan(numbers)).tolist()]
    strays = [word for word in unread if not is_missing(word)]
    if strays and np.isnan(numbers).all():
        raise InputError(
            f"“{columns.names[index]}” must hold numbers, but holds {_quoted(strays)}."
        )
    return numbers[column.values], f"no number, and so a gap: {_quoted(strays)}" if strays else ""


def _categories(column: Column, columns: Columns, index: int, table: Table) -> tuple[Array, str]:
    column = column.as_category() if column.is_number else column
    known = columns.values_of(index)
    places: dict[str | None, float] = {name: place for place, name in enumerate(known)}
    places[None] = np.nan
    names = known_as(column, known, table)
    unseen = list(dict.fromkeys(name for name in names if name and name not in places))
    codes = np.array([*(places.get(name, UNSEEN) for name in names), np.nan])
    remark = f"not seen in training, and so counted as none of its values: {_quoted(unseen)}"
    return codes[column.values], remark if unseen else ""
