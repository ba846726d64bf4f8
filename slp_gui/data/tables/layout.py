"""Where in its file a table starts, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

from slp_gui.core.dataset import MAX_FEATURES
from slp_gui.core.errors import InputError
from slp_gui.data.spreadsheet import unprotected
from slp_gui.data.tables.cells import SHEET_ERROR, clean, is_missing, marks_of
from slp_gui.data.tables.columns import is_label_name
from slp_gui.data.tables.sources import COMMENT_MARKS, Record, Source


@dataclass(frozen=True)
class Layout:
    """headings: one for each cell of a row, empty where the file has none.
    numeric: the columns that mostly hold numbers.
    """

    first_line: int
    headings: tuple[str, ...]
    numeric: frozenset[int]

    def fitted(self, row: list[str]) -> list[str] | None:
        """The row with one cell for each column; None if it has values beyond them."""
        width = len(self.headings)
        if "".join(row[width:]).strip():
            return None
        return row[:width] + [""] * (width - len(row))

    def is_filler(self, row: list[str]) -> bool:
        """Whether the row is blank or a comment; a label such as `#1` does not make it one."""
        if not "".join(row).strip():
            return True
        return (
            row[0].lstrip().startswith(COMMENT_MARKS)
            and not SHEET_ERROR.match(row[0])
            and (0 in self.numeric or len(row) != len(self.headings) or not any(map(marks_of, row)))
        )


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _numeric_columns(rows: list[list[str]]) -> frozenset[int]:
    numeric = set()
    for index, column in enumerate(zip(*rows, strict=True)):
        given = [cell for cell in column if not is_missing(cell)]
        if given and 2 * sum(bool(marks_of(cell)) for cell in given) >= len(given):
            numeric.add(index)
    return frozenset(numeric)


def _is_heading(row: list[str], numeric: frozenset[int], body: list[list[str]]) -> bool:
    """Whether words stand where numbers should, or a lone name among classes that all repeat."""
    given = {i: cell for i, cell in enumerate(row[: len(body[0])]) if not is_missing(cell)}
    texts = {
        i: Counter(clean(other[i]).casefold() for other in body if other != row)
        for i in given.keys() - numeric
    }
    if any(clean(given[i]).casefold() in seen for i, seen in texts.items()):
        return False
    words = sum(not marks_of(cell) for i, cell in given.items() if i in numeric)
    named = any(len(cell) > 1 and is_label_name(clean(cell)) for cell in given.values())
    lone = len(row) == len(body[0]) and any(
        len(seen) > 1 and min(seen.values()) > 2 for seen in texts.values()
    )
    return named or lone or 2 * words > len(given) - len(texts) - (bool(texts) and words > 0)


def _counts_columns(row: list[str], body: list[list[str]]) -> bool:
    """Whether the row is 0, 1, 2, …, which pandas writes for columns without names."""
    cells = [clean(cell) for cell in row if cell.strip()]
    counting = len(cells) > 2 and cells == [str(number) for number in range(len(cells))]
    return (
        counting
        and all(clean(other[-1]) != cells[-1] for other in body)
        and any(not cell.strip().lstrip("-").isdecimal() for other in body for cell in other)
    )


def find_layout(source: Source, head: list[Record], has_header: bool | None) -> Layout:
    """`has_header` overrules the guess."""
    rows = [row for _, row in head if not row[0].lstrip().startswith(COMMENT_MARKS)]
    rows = rows or [row for _, row in head]
    widths = Counter(len(row) for row in rows if _filled(row) > 1 and any(map(marks_of, row)))
    if not widths:
        raise InputError("There is no table of numbers here: no row holds a number and a label.")
    width = len(source.names) or max(widths, key=lambda candidate: (widths[candidate], candidate))
    if width > MAX_FEATURES + 16:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_FEATURES:,}.")
    body = [row for row in rows if len(row) == width and any(map(marks_of, row))]
    if not body:
        raise InputError(f"No row has a value for each of the {width} attributes.")
    numeric = _numeric_columns(body[-200:])
    if source.names:
        return Layout(0, source.names, numeric)

    shape = Layout(0, ("",) * width, numeric)
    usual = Counter(map(_filled, body)).most_common(1)[0][0]

    def is_heading(row: list[str]) -> bool:
        return _is_heading(row, numeric, body) or _counts_columns(row, body[1:])

    def is_sample(row: list[str], *, sound: bool) -> bool:
        """A sound one has all its numbers. A flawed one could also be a line of a title."""
        if shape.is_filler(row) or _filled(row) < 2 or 2 * len(row) <= width + 1:
            return False
        whole = _filled(row) >= usual and all(i < len(row) and marks_of(row[i]) for i in numeric)
        return (whole or not sound) and not is_heading(row)

    first = next((record for record in head if is_sample(record[1], sound=False)), None)
    if first is None:
        raise InputError("The table has no rows below its headings.")
    end = next((line for line, row in head[:60] if is_sample(row, sound=True)), first[0])
    above = [(n, row) for n, row in head if n < end and (n < first[0] or is_heading(row))]
    candidates = [(line, _as_headings(row, width)) for line, row in above]
    candidates = [c for c in candidates if len(c[1]) == width and 2 * _filled(c[1]) > usual]
    # Of several, the fullest is the header rather than a title above it or units below it.
    header = max(
        reversed(candidates),
        key=lambda c: len({name for name in c[1] if name and name[0] not in "(["}),
        default=None,
    )
    if has_header and header is None:
        header = first[0], _as_headings(shape.fitted(first[1]) or first[1][:width], width)
    if header is None:
        return Layout(first[0], shape.headings, numeric)
    if has_header is False:
        return Layout(header[0], shape.headings, numeric)
    return Layout(header[0] + 1, tuple(header[1]), numeric)


def _as_headings(row: list[str], width: int) -> list[str]:
    names = [unprotected(clean(cell)) for cell in row]
    if names[0] == "#" and len(names) > width:
        del names[0]
    elif len(names[0]) > 1:
        names[0] = names[0].removeprefix("#").strip()  # numpy writes its header as a comment.
    while len(names) > width and not names[-1]:
        names.pop()
    # R leaves out the heading of its row names.
    one_short = len(names) == width - 1 > 1 and names[-1] and not all(map(marks_of, names))
    return ["", *names] if one_short else names
