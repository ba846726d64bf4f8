"""A file's rows of text cells, whatever its format."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from slp_gui.core.errors import InputError
from slp_gui.data.tables.cells import marks_of
from slp_gui.data.tables.text import Text

Record = tuple[int, list[str]]
"""A row's line number, from 1, and its cells."""

COMMENT_MARKS = ("#", "%", "//", "```")
NUMBER, CATEGORY = "number", "category"
_HEAD_ROWS = 300
_FEWEST_ROWS = 12
_SAMPLE_CELLS = 4_000
_DELIMITERS = (",", ";", "\t", "|", " ")


@dataclass(frozen=True)
class Heading:
    """What a file says of a column. kind: NUMBER or CATEGORY. role: see `Column.declared`.

    values: the very categories, where the file lists them.
    """

    name: str = ""
    kind: str = ""
    role: str = ""
    values: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Source:
    """records(): every row, afresh. `line_count` is for progress.
    spread: rows from all over a long file, since its first rows may be of one class.
    text, delimiter: where the rows are plainly delimited.
    headings, decimal_mark: where the format declares them.
    """

    records: Callable[[], Iterator[Record]]
    line_count: int
    spread: tuple[list[str], ...] = ()
    text: Text | None = None
    delimiter: str = ""
    headings: tuple[Heading, ...] = ()
    decimal_mark: str | None = None
    notes: tuple[str, ...] = ()

    def head(self) -> list[Record]:
        """The first rows that hold anything: enough to tell the layout; few if they are wide."""
        rows: list[Record] = []
        cells = 0
        for record in islice(self.records(), 100_000):
            if not "".join(record[1]).strip():
                continue
            rows.append(record)
            cells += len(record[1]) * (not record[1][0].startswith(COMMENT_MARKS))
            long_enough = len(rows) >= _HEAD_ROWS and cells >= 2 * _HEAD_ROWS
            if long_enough or (cells > _SAMPLE_CELLS and len(rows) >= _FEWEST_ROWS):
                break
        return rows


def records_of(lines: Iterator[str], delimiter: str, first: int = 1) -> Iterator[Record]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line, width = first, 0
    try:
        for row in reader:
            following = first + reader.line_num
            if following > line + 1 and _swallows_rows(row, delimiter, max(width, len(row))):
                raise InputError(f"Line {line:,} opens a quote that it does not close.")
            yield line, row
            line, width = following, len(row) or width
    except csv.Error as error:
        raise InputError(f"Line {line:,} has an overlong cell or an unclosed quote.") from error


def _swallows_rows(row: list[str], delimiter: str, width: int) -> bool:
    """A cell may span lines, but not lines that look like rows themselves."""
    within = [line for cell in row for line in cell.split("\n")[1:] if line]
    like_rows = sum(line.count(delimiter) == width - 1 for line in within)
    return like_rows > 0 and 2 * like_rows >= len(within) > 1


def _cells_of(line: str, delimiter: str) -> list[str]:
    """Of one line by itself, wherever in a row it may begin."""
    try:
        return next(records_of(iter([line]), delimiter), (0, []))[1]
    except InputError:
        return []


def _worth(cell: str) -> float:
    """A cell that still holds another delimiter suggests that this one cuts numbers in two."""
    if marks_of(cell):
        return 1
    return -1 if ";" in cell or "\t" in cell else 0.3


def _fitness(lines: list[str], delimiter: str) -> float:
    """High where most lines have the same number of cells, and those are numbers."""
    rows = [_cells_of(line, delimiter) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda candidate: (widths[candidate], candidate))
    cells = [cell for row in rows if len(row) == width for cell in row[:12] if cell.strip()]
    worth = sum(map(_worth, cells))
    return widths[width] * (worth / max(len(cells), 1) + 1.01)


def delimited(text: Text, *, one_column: bool = False) -> Source:
    """Text that is cut at whichever delimiter makes a table of it."""
    filled = (line for line in text.lines() if line.strip(" \t\n,;"))
    probe = list(islice((line for line in filled if not line.startswith(COMMENT_MARKS)), 40))
    fitness = {
        d: _fitness(probe, d) if any(d in line for line in probe) else 0 for d in _DELIMITERS
    }
    if one_column:
        fitness[" "] = 0  # Its values may be several words.
    delimiter = max(fitness, key=fitness.__getitem__)
    width = max((line.count(delimiter) + 1 for line in probe), default=1)
    picks = max(_FEWEST_ROWS, min(_HEAD_ROWS, _SAMPLE_CELLS // width))
    spread = tuple(_cells_of(line, delimiter) for line in text.some_lines(picks))
    return Source(
        lambda: records_of(text.lines(), delimiter), text.line_count, spread, text, delimiter
    )
