"""Which column is the label, which are features, and which merely number the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slp_gui.core.dataset import MAX_CLASSES, Array
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import listed
from slp_gui.data.spreadsheet import LABEL_SUFFIX
from slp_gui.data.tables.cells import clean, is_missing

_LABEL_NAMES = (
    "label", "labels", "class", "target", "species", "outcome", "diagnosis", "survived",
    "variety", "quality", "category", "output", "klasse", "classe", "레이블", "라벨", "클래스",
    "품종", "y",
)  # fmt: skip
_ID_NAME = re.compile(
    r"(?i:|#|id|idx|index|no\.?|nr\.?|num|number|row|rownames|row[ _.]?(no\.?|num|number)"
    r"|sample( code)?( number)?"
    r"|serial( no\.?)?|unnamed: ?\d+|.*[ _.-]id|id[ _.-].*|.*번호|순번|연번)|.*[a-z]I[Dd]"
)
_COORDINATE_NAME = re.compile(r"(?i:[xy]_?\d*)")


def is_label_name(heading: str) -> bool:
    return heading.endswith(LABEL_SUFFIX) or heading.casefold() in _LABEL_NAMES


@dataclass(frozen=True, eq=False)
class Column:
    """A sample of one column. `numbers` is NaN where a cell is none; `index` is the file's own."""

    index: int
    heading: str
    name: str
    cells: Sequence[str]
    numbers: Array

    @cached_property
    def _read(self) -> Array:
        return self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def _given(self) -> list[str]:
        return [clean(cell).casefold() for cell in self.cells if not is_missing(cell)]

    @property
    def is_numeric(self) -> bool:
        return len(self._read) > 0 and 2 * len(self._read) >= len(self._given)

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self._read == np.round(self._read)).all())

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self._read)) if self.is_numeric else len(set(self._given))

    @property
    def could_be_label(self) -> bool:
        few = self.distinct <= max(2, min(MAX_CLASSES, 0.7 * len(self._given)))
        discrete = self.is_whole or not self.is_numeric or self.distinct == 2
        return few and discrete and 2 * len(self._given) > len(self.cells)

    @property
    def is_serial(self) -> bool:
        """Whether it holds long whole numbers that hardly repeat."""
        return self.is_whole and self._read.min() >= 1_000 and not self.could_be_label

    @property
    def counts_rows(self) -> bool:
        """Whether it counts up from 0, 1 or a serial number, perhaps with gaps or shuffled."""
        steps = np.diff(self._read[:200])
        if (
            not self.is_whole
            or len(steps) < 2
            or not (self._read.min() in (0, 1) or self.is_serial)
        ):
            return False
        shuffled = len(steps) > 8 and (np.diff(np.sort(self._read)) == 1).all()
        return bool(shuffled or ((steps > 0).all() and np.median(steps) == 1))


@dataclass(frozen=True)
class Roles:
    """Positions in a table's list of columns."""

    label: int
    features: tuple[int, ...]


def _identifiers(columns: Sequence[Column]) -> set[int]:
    if any(column.heading.endswith(LABEL_SUFFIX) for column in columns):
        return set()  # The app's own exports hold nothing but features and the label.
    headed = any(column.heading for column in columns)
    found = {
        position
        for position, column in enumerate(columns)
        if headed
        and _ID_NAME.fullmatch(column.heading)
        and (column.is_whole or not column.is_numeric)
        and (column.heading.casefold() == "id" or not column.could_be_label)
        and (column.heading or position == 0)
    }
    first = columns[0]
    # In a few typed rows of two features, 1, 2, 3 is more likely a coordinate.
    spare = len(columns) > 3 or (len(columns) == 3 and len(first.cells) >= 10)
    if spare and not _COORDINATE_NAME.fullmatch(first.heading):
        before_label = not headed and not columns[1].is_numeric and columns[1].could_be_label
        if first.counts_rows or (before_label and first.is_serial):
            found.add(0)
    return found


def _guess_label(columns: Sequence[Column], ids: set[int]) -> int:
    headings = [column.heading.casefold() for column in columns]
    for position, heading in enumerate(headings):
        if heading.endswith(LABEL_SUFFIX):
            return position
    for name in _LABEL_NAMES:
        if name in headings and not (name == "y" and "x" in headings and len(columns) > 2):
            position = headings.index(name)
            if name == "label" or columns[position].could_be_label:
                return position
    usable = [position for position in range(len(columns)) if position not in ids] or [0]
    likely = [p for p in usable if columns[p].could_be_label and columns[p].distinct > 1]
    first, last = usable[0], usable[-1]

    def promise(position: int) -> tuple[bool, ...]:
        column = columns[position]
        end = position in (first, last)
        return (
            end and not column.is_numeric,
            end and column.distinct <= 12,
            not column.is_numeric,
            end,
        )

    return max(reversed(likely), key=promise, default=last)


def guess_roles(columns: Sequence[Column], label: int | None = None) -> Roles:
    ids = _identifiers(columns)
    label = _guess_label(columns, ids) if label is None else label
    features = tuple(
        position
        for position, column in enumerate(columns)
        if position != label
        and position not in ids
        and column.is_numeric
        and 2 * np.isnan(column.numbers).sum() <= len(column.numbers)
    )
    return Roles(label, features)


def find_column(columns: Sequence[Column], text: str) -> int:
    """The position of the column with this name, or this number from 1."""
    wanted = clean(text)
    for fold in (str, str.casefold):
        for position, column in enumerate(columns):
            if fold(column.name) == fold(wanted):
                return position
    for position, column in enumerate(columns):
        if str(column.index + 1) == wanted:
            return position
    known = listed([column.name for column in columns], 15)
    raise InputError(f"There is no column “{wanted}”; the columns are {known}.")
