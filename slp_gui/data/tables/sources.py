"""A file's rows of text cells, whatever its format."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from slp_gui.core.errors import InputError
from slp_gui.data.tables.cells import marks_of

Record = tuple[int, list[str]]
"""A row's line number, from 1, and its cells."""

COMMENT_MARKS = ("#", "%", "//", "```")
_HEAD_ROWS = 1_000
_SAMPLE_CELLS = 30_000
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


def _lines(blocks: Sequence[str]) -> Iterator[str]:
    return chain.from_iterable(map(io.StringIO, blocks))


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


def delimited(blocks: Sequence[str], first: int = 1, quote: str = '"') -> Source:
    """Text that starts at line `first`, cut at whichever delimiter makes a table of it."""
    filled = (line for line in _lines(blocks) if line.strip(" \t\n,;"))
    probe = list(islice((line for line in filled if not line.startswith(COMMENT_MARKS)), 60))
    delimiter = max(_DELIMITERS, key=lambda candidate: _fitness(probe, candidate, quote))
    line_count = sum(block.count("\n") for block in blocks)
    picks = max(30, min(500, _SAMPLE_CELLS * 4 * line_count // max(sum(map(len, blocks)), 1)))
    chosen = blocks[:: 1 + len(blocks) // 30]
    stride = 1 + sum(block.count("\n") for block in chosen) // picks
    spread = tuple(
        row
        for line in islice(_lines(chosen), 0, None, stride)
        for _, row in _records(iter([line]), delimiter, quote, 1)
    )
    return Source(
        lambda: _records(_lines(blocks), delimiter, quote, first),
        first - 1 + line_count,
        spread,
        delimiter,
    )
