"""A table as it was read: all its columns, before any is the label or a feature."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import exact, full, listed
from slp_gui.data.tables.cells import POINT, Notation, clean
from slp_gui.data.tables.words import GAP, recoded

MAX_CATEGORIES = 2_000
LABEL, UNUSED = "label", "unused"


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers with NaN for a gap; or, if it has `words`, int32 indices into them with GAP.

    number: its place in the file, from 1. heading: empty where the file has none.
    declared: LABEL or UNUSED, where the file says so.
    unreadable: a sentence on the cells that were no numbers, and count as gaps.
    """

    name: str
    number: int
    values: Array
    words: tuple[str, ...] | None = None
    heading: str = ""
    declared: str = ""
    unreadable: str = ""

    @property
    def is_number(self) -> bool:
        return self.words is None

    @cached_property
    def gaps(self) -> Array:
        return np.isnan(self.values) if self.is_number else self.values == GAP

    @cached_property
    def gap_count(self) -> int:
        return int(np.count_nonzero(self.gaps))

    @property
    def given(self) -> Array:
        return self.values[~self.gaps] if self.gap_count else self.values

    @cached_property
    def is_whole(self) -> bool:
        given = self.given
        return self.is_number and all((part == part.round()).all() for part in (given[:50], given))

    @cached_property
    def distinct(self) -> int:
        if self.words is not None:
            return len(self.words)
        return int(np.count_nonzero(np.diff(np.sort(self.given)))) + (len(self.given) > 0)

    def text(self, row: int) -> str:
        value = self.values[row]
        if self.words is None:
            return "" if np.isnan(value) else exact(value)
        return "" if value == GAP else self.words[value]

    def summary(self) -> str:
        """Its range or its values."""
        if not len(self.given):
            return "nothing"
        if self.words is None:
            return f"{full(self.given.min())} to {full(self.given.max())}"
        return listed([word[:30] for word in self.words[:5]], 4)

    def as_category(self) -> "Column":
        if self.distinct > MAX_CATEGORIES:
            raise InputError(
                f"“{self.name}” has {self.distinct:,} different values, too many for a category."
            )
        if self.words is not None:
            return self
        levels = np.unique(self.given)
        codes = np.where(self.gaps, GAP, np.searchsorted(levels, self.values)).astype(np.int32)
        return replace(self, values=codes, words=tuple(map(exact, levels.tolist())))

    def as_number(self, notation: Notation = POINT) -> "Column":
        if self.words is None:
            return self
        numbers = np.array([*map(notation.read, self.words), np.nan])
        if np.isnan(numbers).all() and len(self.given):
            raise InputError(f"The column “{self.name}” holds no numbers.")
        return replace(self, values=numbers[self.values], words=None)

    def on_rows(self, rows: Array) -> "Column":
        """Without the words that only other rows have."""
        if self.words is None or len(self.words) > MAX_CATEGORIES:
            return replace(self, values=self.values[rows])
        values, words = recoded(self.values[rows], self.words)
        return replace(self, values=values, words=words)


@dataclass(frozen=True)
class Reading:
    """How to read a file. None leaves it to the file.

    expected: the columns that a model or a training table is looking for, which tell a header.
    verbatim: every cell is kept as text, just as it is spelt.
    """

    sheet: str | None = None
    encoding: str | None = None
    decimal_mark: str | None = None
    has_header: bool | None = None
    expected: tuple[str, ...] = ()
    verbatim: bool = False


GUESSED = Reading()


@dataclass(frozen=True, eq=False)
class Table:
    """lines: each row's line in its file.
    skipped, reasons: the number of lines that were no rows, and why for the first of them.
    notes: sentences on what else was passed over.
    test_count: the last rows are a test set.
    only_features: the format holds nothing but features and the label, so no column is an ID.
    reading: how it was read, as far as the file leaves a choice. sheets: those to choose from.
    """

    name: str
    columns: tuple[Column, ...]
    lines: Array
    skipped: int = 0
    reasons: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    test_count: int = 0
    only_features: bool = False
    reading: Reading = GUESSED
    sheets: tuple[str, ...] = ()
    notation: Notation = POINT

    @cached_property
    def is_headed(self) -> bool:
        return any(column.heading for column in self.columns)

    def position_of(self, name: str) -> int | None:
        """Of the column with this name, in whatever case."""
        return self._positions.get(name, self._positions.get(clean(name).casefold()))

    @cached_property
    def _positions(self) -> dict[str, int]:
        exactly = {column.name: position for position, column in enumerate(self.columns)}
        return {name.casefold(): position for name, position in exactly.items()} | exactly

    def find(self, text: str) -> int:
        """The position of the column with this name, or this number from 1."""
        if (position := self.position_of(text)) is not None:
            return position
        for position, column in enumerate(self.columns):
            if str(column.number) == text.strip():
                return position
        known = listed([column.name for column in self.columns], 15)
        raise InputError(f"There is no column “{clean(text)}”; the columns are {known}.")
