"""Where in its file a table starts, and what its columns are called.

The table is as wide as most rows are. A row is a sample if it has numbers where the other rows do,
or, in a table of words alone, if its words come again in their columns. The header is the fullest
row above the first sample.
"""

from collections import Counter
from dataclasses import dataclass

from slp_gui.core.dataset import MAX_FEATURES
from slp_gui.core.errors import InputError
from slp_gui.data.spreadsheet import LABEL_SUFFIX
from slp_gui.data.tables.cells import SHEET_ERROR, as_word, clean, is_missing, marks_of
from slp_gui.data.tables.orange import orange_header
from slp_gui.data.tables.sources import COMMENT_MARKS, NUMBER, Heading, Record, Source
from slp_gui.data.tables.table import LABEL, Reading

_BODY_CELLS = 2_000
_MOST_ROWS_ABOVE = 60


@dataclass(frozen=True)
class Layout:
    """headings: one for each cell of a row. numeric: the columns that mostly hold numbers.
    is_export: the app has written it.
    """

    first_line: int
    headings: tuple[Heading, ...]
    numeric: frozenset[int]
    is_export: bool = False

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
            _is_marked(row)
            and not SHEET_ERROR.match(row[0])
            and (0 in self.numeric or len(row) != len(self.headings) or not any(map(marks_of, row)))
        )


def _is_marked(row: list[str]) -> bool:
    return row[0].lstrip().startswith(COMMENT_MARKS)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _numeric_columns(rows: list[list[str]]) -> frozenset[int]:
    numeric = set()
    for index, column in enumerate(zip(*rows, strict=True)):
        given = [cell for cell in column if not is_missing(cell)]
        if given and 2 * sum(bool(marks_of(cell)) for cell in given) >= len(given):
            numeric.add(index)
    return frozenset(numeric)


class _Body:
    """The rows of the usual width, by which the first few are judged."""

    def __init__(self, rows: list[list[str]], width: int, expected: tuple[str, ...]) -> None:
        self.rows, self.width = rows, width
        self.numeric = _numeric_columns(rows[-max(10, _BODY_CELLS // width) :])
        self.usually_filled = Counter(map(_filled, rows)).most_common(1)[0][0]
        self._expected = {name.casefold() for name in expected}

    def _recurs(self, row: list[str], index: int) -> bool | None:
        """Whether the word is met again in its column; None where no word is."""
        seen = Counter(clean(other[index]).casefold() for other in self.rows if other != row)
        if clean(row[index]).casefold() in seen:
            return True
        return False if seen and max(seen.values()) > 1 else None

    def is_header(self, row: list[str]) -> bool:
        given = [i for i, cell in enumerate(row[: self.width]) if not is_missing(cell)]
        if any(as_word(row[i]).casefold() in self._expected for i in given):
            return True
        if any(row[i].endswith(LABEL_SUFFIX) for i in given):
            return True
        words = [self._recurs(row, i) for i in given if i not in self.numeric]
        numbers = [row[i] for i in given if i in self.numeric]
        if not numbers:
            return not self.numeric and True not in words and (False in words or not self._expected)
        unlike = sum(not marks_of(cell) for cell in numbers)
        if True in words:
            return unlike == len(numbers) > 2
        return 2 * unlike + bool(words and unlike) > len(numbers) or self._counts_up(numbers, words)

    def _counts_up(self, numbers: list[str], words: list[bool | None]) -> bool:
        """Years, or the 0, 1, 2, … that pandas writes for columns without names."""
        if not all(cell.strip().isdecimal() and len(cell) < 9 for cell in numbers):
            return False
        values = [int(cell) for cell in numbers]
        counting = values == list(range(values[0], values[0] + len(values)))
        named = len(values) > 1 and values[0] > 1_000 and False in words
        from_zero = values[0] == 0 and len(values) > 2
        has_fractions = any("." in cell or "," in cell for row in self.rows[1:] for cell in row)
        return counting and (named or (from_zero and has_fractions))

    def is_sample(self, row: list[str], *, sound: bool) -> bool:
        """A sound one has all its numbers. A flawed one could also be a line of a title."""
        shape = Layout(0, (Heading(),) * self.width, self.numeric)
        too_short = _filled(row) < min(2, self.width) or 2 * len(row) <= self.width
        if shape.is_filler(row) or too_short or _tells_sizes(row, self.width):
            return False
        numbers = all(i < len(row) and marks_of(row[i]) for i in self.numeric)
        whole = _filled(row) >= self.usually_filled and numbers
        return (whole or not sound) and not self.is_header(row)


def _tells_sizes(row: list[str], width: int) -> bool:
    """scikit-learn's files begin with the numbers of rows and features, and the classes' names."""
    sizes = row[0].isdecimal() and len(row) > 3 and row[1] == str(width - 1)
    return sizes and not any(map(marks_of, row[2:]))


def _body_of(head: list[Record], expected: tuple[str, ...]) -> _Body:
    rows = [row for _, row in head if not _is_marked(row)] or [row for _, row in head]
    widths = Counter(len(row) for row in rows if _filled(row) > 1 or len(expected) == 1)
    if not widths:
        raise InputError("There is no table here: no row has more than one cell.")
    width = max(widths, key=lambda candidate: (widths[candidate], candidate))
    if width > MAX_FEATURES + 16:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_FEATURES:,}.")
    rows = [row for row in rows if len(row) == width and not _tells_sizes(row, width)] or rows
    return _Body(rows, width, expected)


def _declared(headings: list[Heading], first_line: int) -> Layout:
    numeric = frozenset(i for i, heading in enumerate(headings) if heading.kind == NUMBER)
    return Layout(first_line, tuple(headings), numeric)


def find_layout(source: Source, head: list[Record], options: Reading) -> Layout:
    if source.headings:
        return _declared(list(source.headings), 0)
    if options.has_header is not False and (declared := orange_header(head)):
        return _declared(*declared)
    body = _body_of(head, options.expected)
    unnamed = Layout(0, (Heading(),) * body.width, body.numeric)
    fallback = head[0] if options.has_header is False else None
    first = next((record for record in head if body.is_sample(record[1], sound=False)), fallback)
    if first is None:
        raise InputError("The table has no rows below its headings.")
    header = _header_above(first[0], head, body)
    if options.has_header and header is None:
        header = first[0], _as_names(unnamed.fitted(first[1]) or first[1][: body.width], body.width)
    if header is None or options.has_header is False:
        return Layout(header[0] if header else first[0], unnamed.headings, body.numeric)
    headings = tuple(map(_heading, header[1]))
    return Layout(header[0] + 1, headings, body.numeric, headings[-1].role == LABEL)


def _heading(name: str) -> Heading:
    """The app's own exports mark their label."""
    return Heading(
        name.removesuffix(LABEL_SUFFIX), role=LABEL if name.endswith(LABEL_SUFFIX) else ""
    )


def _header_above(first: int, head: list[Record], body: _Body) -> Record | None:
    """Of several rows, the fullest is the header rather than a title above or units below it."""
    top = head[:_MOST_ROWS_ABOVE]
    end = next((line for line, row in top if body.is_sample(row, sound=True)), first)
    candidates = []
    for line, row in head:
        if line < end and (line < first or body.is_header(row)):
            names = _as_names(row, body.width)
            # The row numbers that R and pandas write have no name.
            named = _filled(names) + (names[0] == "" and _filled(names) == len(names) - 1)
            fits = len(names) == body.width and 2 * named > body.usually_filled
            if fits and not _tells_sizes(row, body.width):
                candidates.append((line, names))
    return max(
        reversed(candidates),
        key=lambda record: len({name for name in record[1] if name and name[0] not in "(["}),
        default=None,
    )


def _as_names(row: list[str], width: int) -> list[str]:
    names = [as_word(cell) for cell in row]
    if names[0] == "#" and len(names) > width:
        del names[0]
    else:
        names[0] = names[0].removeprefix("# ")  # numpy writes its header as a comment.
    while len(names) > width and not names[-1]:
        names.pop()
    # R leaves out the heading of its row names.
    one_short = len(names) == width - 1 > 1 and names[-1] and not all(map(marks_of, names))
    return ["", *names] if one_short else names
