"""A file's rows of text cells, whatever its format."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from slp_gui.core.errors import InputError
from slp_gui.data.tables.cells import marks_of

Record = tuple[int, list[str]]
"""A row's line number, from 1, and its cells."""

COMMENT_MARKS = ("#", "%", "//", "```")
_HEAD_ROWS = 1_000
_SAMPLE_CELLS = 30_000
_BLOCK = 1 << 18
_LONGEST_LINE = 1 << 20
_BREAK = re.compile(r"\r\n?|\n")
_DELIMITERS = (",", ";", "\t", "|", " ")


@dataclass(frozen=True)
class Source:
    """records(): every row, afresh. `line_count` is for progress.
    spread: rows from all over a long file, since its first rows may be of one class.
    names: the column names, where the format declares them.
    decimal_mark: set where the format fixes it.
    """

    records: Callable[[], Iterator[Record]]
    line_count: int
    spread: tuple[list[str], ...] = ()
    delimiter: str = ""
    names: tuple[str, ...] = ()
    decimal_mark: str | None = None

    def head(self) -> list[Record]:
        """The first rows that hold anything: enough to tell the layout; few if they are wide."""
        rows: list[Record] = []
        cells = 0
        for record in islice(self.records(), 100 * _HEAD_ROWS):
            if "".join(record[1]).strip():
                rows.append(record)
                cells += len(record[1])
                if len(rows) >= _HEAD_ROWS or (cells > _SAMPLE_CELLS and len(rows) >= 30):
                    break
        return rows


def _lines(text: str, start: int) -> Iterator[str]:
    """Split a block at a time, so that a long file is never held twice."""
    while start < len(text):
        found = _BREAK.search(text, start + _BLOCK, start + _BLOCK + _LONGEST_LINE)
        if not found and len(text) - start > _BLOCK + _LONGEST_LINE:
            raise InputError(f"A line is over {_LONGEST_LINE:,} characters long.")
        end = found.end() if found else len(text)
        yield from io.StringIO(text[start:end].removesuffix("\x1a"), newline=None)
        start = end


def _records(lines: Iterator[str], delimiter: str, quote: str, first: int) -> Iterator[Record]:
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    line = first
    try:
        for row in reader:
            following = first + reader.line_num
            # A cell may span lines, but not lines that look like rows themselves.
            extra = following - line - 1
            if extra and "".join(row).count(delimiter) >= extra * max(len(row) - 1, 1):
                raise InputError(f"Line {line:,} opens a quote that it does not close.")
            yield line, row
            line = following
    except csv.Error as error:
        raise InputError(f"Line {line:,} has an overlong cell or an unclosed quote.") from error


def _fitness(lines: list[str], delimiter: str, quote: str) -> float:
    """High where most lines have the same number of cells, and those are numbers."""
    try:
        rows = [row for line in lines for _, row in _records(iter([line]), delimiter, quote, 1)]
    except InputError:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda candidate: (widths[candidate], candidate))
    cells = [cell for row in rows if len(row) == width for cell in row[:40] if cell.strip()]
    # A cell that still holds another delimiter suggests that this one cuts numbers in two.
    worth = sum(1 if marks_of(c) else -1 if ";" in c or "\t" in c else 0.3 for c in cells)
    return widths[width] * (worth / max(len(cells), 1) + 1.01)


def delimited(text: str, start: int = 0, quote: str = '"') -> Source:
    """Text from `start` on, cut at whichever delimiter gives it the shape of a table."""
    filled = (line for line in _lines(text, start) if line.strip(" \t\n,;"))
    probe = list(islice((line for line in filled if not line.startswith(COMMENT_MARKS)), 60))
    delimiter = max(_DELIMITERS, key=lambda candidate: _fitness(probe, candidate, quote))
    first = 1 + text.count("\n", 0, start)
    line_count = text.count("\n") or text.count("\r")
    spread: list[list[str]] = []
    picks = max(30, min(500, _SAMPLE_CELLS * 4 * line_count // max(len(text), 1)))
    if line_count > picks:
        for position in range(start, len(text), max(1, (len(text) - start) // picks)):
            pieces = _BREAK.split(text[position : position + 4 * len(text) // line_count + 80], 2)
            if len(pieces) == 3:
                spread += [row for _, row in _records(iter(pieces[1:2]), delimiter, quote, 1)]
    return Source(
        lambda: _records(_lines(text, start), delimiter, quote, first),
        line_count,
        tuple(spread),
        delimiter,
    )
