"""All of a source's rows as columns of numbers."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np

from slp_gui.core.dataset import MAX_ROWS, Array
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.threads import thread_count
from slp_gui.data.tables.converters import Numbers, Words
from slp_gui.data.tables.layout import Layout
from slp_gui.data.tables.quick import QuickReader, converted
from slp_gui.data.tables.sources import Record, Source, records_of
from slp_gui.data.tables.text import Text, lines_of

REASONS_KEPT = 200
LARGE_BYTES = 300_000
"""A smaller file is read a row at a time, in less than it takes to import pandas."""
_PIECE_BYTES, _BYTES_PER_COLUMN = 2_000_000, 8_000
_RESERVED = 80_000_000
_CHUNK_CELLS = 40_000
MOST_CELLS, MOST_PIXEL_CELLS = 75_000_000, 205_000_000


def check_size(rows: int, width: int, most_values: int) -> None:
    if rows > MAX_ROWS or rows * width > most_values:
        raise InputError(
            f"The table is over the limit of {MAX_ROWS:,} rows or {most_values:,} values."
        )


class _Store:
    """The columns so far. Numbers share one matrix, of bytes for as long as they fit."""

    def __init__(self, converters: Sequence[Words | Numbers], capacity: int) -> None:
        self._numeric = [i for i, each in enumerate(converters) if isinstance(each, Numbers)]
        self._numbers: Array = np.empty((len(self._numeric), capacity), np.uint8)
        self._codes: dict[int, list[Array]] = {
            i: [np.zeros(0, np.int32)]
            for i, each in enumerate(converters)
            if isinstance(each, Words)
        }
        self._lines = [np.zeros(0, int)]
        self.rows = 0

    def add(self, columns: list[Array], lines: Array) -> None:
        end, numbers = self.rows + len(lines), [columns[index] for index in self._numeric]
        dtype = np.result_type(self._numbers, *{each.dtype for each in numbers})
        if dtype != self._numbers.dtype or end > self._numbers.shape[1]:
            room = self._numbers.shape[1] if end <= self._numbers.shape[1] else 2 * end
            old, self._numbers = self._numbers, np.empty((len(numbers), room), dtype)
            self._numbers[:, : self.rows] = old[:, : self.rows]
        for place, values in enumerate(numbers):
            self._numbers[place, self.rows : end] = values
        for index, parts in self._codes.items():
            parts.append(columns[index])
        self._lines.append(lines)
        self.rows = end

    def whole(self) -> tuple[list[Array], Array]:
        columns = dict(zip(self._numeric, self._numbers[:, : self.rows], strict=True))
        columns |= {index: np.concatenate(parts) for index, parts in self._codes.items()}
        return [columns[index] for index in sorted(columns)], np.concatenate(self._lines)


class Scanner:
    """converters: one for each column."""

    def __init__(
        self, source: Source, layout: Layout, converters: Sequence[Words | Numbers]
    ) -> None:
        self._source, self._layout, self._converters = source, layout, converters
        self._store = _Store(converters, min(source.line_count + 1, _RESERVED // len(converters)))
        self.skipped = 0
        self.reasons: list[tuple[int, str]] = []

    def scan(self, mark: str, most_values: int, watch: Watch) -> tuple[list[Array], Array]:
        """The columns, and each row's line."""
        source, width = self._source, len(self._converters)
        # Half of the lines may be blank; the exact count is checked as the rows come.
        check_size(source.line_count // 2 - 1000, width, most_values)
        text = source.text if source.text and len(source.text.content) > LARGE_BYTES else None
        for _ in self._large(text, mark) if text else self._records(source.records()):
            rows = self._store.rows
            check_size(rows, width, most_values)
            watch(min(1.0, rows / max(source.line_count, 1)))
        return self._store.whole()

    def _large(self, text: Text, mark: str) -> Iterator[None]:
        """Pieces are parsed side by side, and their words then numbered in order."""
        reader = QuickReader(self._converters, self._source.delimiter, mark)
        line = max(self._layout.first_line, 1)
        largest = _PIECE_BYTES + _BYTES_PER_COLUMN * len(self._converters)
        rounds = 1 + len(text.content) // (largest * thread_count())
        pieces = text.pieces(line, len(text.content) // (rounds * thread_count()))
        with ThreadPoolExecutor(thread_count()) as pool:
            coming = deque(pool.submit(reader.parse, p) for p in islice(pieces, thread_count() + 1))
            while coming:
                parsed = coming.popleft().result()
                coming.extend(pool.submit(reader.parse, piece) for piece in islice(pieces, 1))
                if parsed.columns is None:
                    lines = lines_of(parsed.piece)
                    yield from self._records(records_of(lines, self._source.delimiter, line))
                else:
                    columns = list(map(converted, parsed.columns, self._converters))
                    self._store.add(columns, line + parsed.lines)
                line += parsed.line_count
                yield

    def _records(self, records: Iterable[Record]) -> Iterator[None]:
        below = (record for record in records if record[0] >= self._layout.first_line)
        while chunk := list(islice(below, max(1, _CHUNK_CELLS // len(self._converters)))):
            kept = [(line, cells) for line, row in chunk if (cells := self._cells(line, row))]
            if kept:
                lines, rows = zip(*kept, strict=True)
                columns = zip(self._converters, zip(*rows, strict=True), strict=True)
                self._store.add([each.convert(cells) for each, cells in columns], np.array(lines))
            yield

    def _cells(self, line: int, row: list[str]) -> list[str] | None:
        width = len(self._converters)
        if self._layout.is_filler(row):
            return None
        if len(row) == width:
            return row
        # In a short row, it is unknown which cell is missing unless only the last can be.
        fitted = self._layout.fitted(row)
        if fitted is None or (len(row) < width and self._source.delimiter in (" ", "")):
            self.skipped += 1
            if len(self.reasons) < REASONS_KEPT:
                self.reasons.append((line, f"{len(row)} cells instead of {width}"))
            return None
        return fitted
