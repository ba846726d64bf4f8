"""Turning one column's cells into numbers. A word becomes the number of its first appearance."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.data.tables.cells import Notation, as_word, is_missing

UNREADABLE = math.inf
_FEW_VALUES = 20
_STRAY_SHARE = 0.1


class Words:
    """`spellings` are the words by their numbers."""

    def __init__(self) -> None:
        self.spellings: list[str] = []
        self._codes: dict[str, int] = {}

    def code_of(self, cell: str) -> int | None:
        return self._codes.get(cell)

    def convert(self, cells: Sequence[str]) -> Array:
        for cell in dict.fromkeys(cells):
            if cell not in self._codes:
                self._codes[cell] = len(self.spellings)
                self.spellings.append(cell)
        return np.fromiter(map(self._codes.__getitem__, cells), np.int32, len(cells))


class Texts(Words):
    """For cells that hardly ever repeat, so that looking for repeats would be wasted."""

    def convert(self, cells: Sequence[str]) -> Array:
        self.spellings += cells
        return np.arange(len(self.spellings) - len(cells), len(self.spellings), dtype=np.int32)


class Numbers:
    """NaN for a gap, and UNREADABLE for other text. `stray` is the latest such text."""

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self.stray = ""

    def convert(self, cells: Sequence[str]) -> Array:
        values = self._notation.read_all(cells)
        for row in np.flatnonzero(np.isnan(values)).tolist():
            if not is_missing(cells[row]):
                values[row], self.stray = UNREADABLE, cells[row]
        return values


def holds_numbers(cells: Sequence[str], notation: Notation) -> bool:
    """Whether any words among these cells are mere slips, rather than categories or codes."""
    if not np.isnan(notation.read_all([cell for cell in cells if cell])).any():
        return True
    given = Counter(as_word(cell) for cell in cells if not is_missing(cell))
    words = {cell: times for cell, times in given.items() if math.isnan(notation.read(cell))}
    total, strays = given.total(), sum(words.values())
    if 2 * strays > total:
        return False
    if strays <= max(1, _STRAY_SHARE * total / 2):
        return True
    are_categories = len(given) <= _FEW_VALUES and 2 * len(given) <= total
    are_codes = len(words) > 2 and strays > _STRAY_SHARE * total
    return not (are_categories or are_codes)
