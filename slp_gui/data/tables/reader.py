"""From a source of text cells to a table of typed columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.numbers import count
from slp_gui.data.tables import words
from slp_gui.data.tables.cells import Notation, as_word, clean, notation_of
from slp_gui.data.tables.converters import Numbers, Texts, Words, holds_numbers
from slp_gui.data.tables.layout import Layout, find_layout
from slp_gui.data.tables.scanning import MOST_CELLS, MOST_PIXEL_CELLS, Scanner
from slp_gui.data.tables.sources import NUMBER, Heading, Record, Source
from slp_gui.data.tables.table import MAX_CATEGORIES, Column, Reading, Table

_SUMMARY = re.compile(r"(?i:(grand )?totals?|sum|summe|gesamt|mean|average|합계|평균):?")
_FEWEST_PIXELS = 64
_NEVER_REPEATING = 400
_Converter = Words | Numbers


def _sample(source: Source, head: list[Record], layout: Layout) -> list[tuple[str, ...]]:
    """For each column, some cells from the top of the file and from all over it."""
    rows = [row for line, row in head if line >= layout.first_line]
    if head[-1][0] < source.line_count - 1:
        seen = {tuple(row) for _, row in head}
        width = len(layout.headings)
        rows += [row for row in source.spread if len(row) == width and tuple(row) not in seen]
    usable = [fit for row in rows if not layout.is_filler(row) and (fit := layout.fitted(row))]
    return list(zip(*usable, strict=True))


def _converter(heading: Heading, cells: Sequence[str], notation: Notation) -> _Converter:
    is_number = heading.kind == NUMBER if heading.kind else holds_numbers(cells, notation)
    return Numbers(notation) if is_number else _for_words(cells)


def _for_words(cells: Sequence[str]) -> Words:
    return Texts() if len(set(cells)) == len(cells) >= _NEVER_REPEATING else Words()


def _most_values(sample: list[tuple[str, ...]]) -> int:
    """Pixels are kept as bytes, so there may be more of them."""
    pixels = sum(all(len(c) <= 3 and c.isdecimal() for c in column[:5]) for column in sample)
    are_pixels = pixels >= max(_FEWEST_PIXELS, len(sample) - 2)
    return MOST_PIXEL_CELLS if are_pixels else MOST_CELLS


def _layout_of(source: Source, head: list[Record], options: Reading) -> Layout:
    layout = find_layout(source, head, options)
    # A heading may span lines.
    below = [line for line, _ in head if line >= layout.first_line]
    return replace(layout, first_line=min(below, default=layout.first_line))


def _notation(
    source: Source, options: Reading, layout: Layout, sample: list[tuple[str, ...]]
) -> Notation:
    if mark := source.decimal_mark or options.decimal_mark:
        return Notation(mark)
    return notation_of((sample[i] for i in sorted(layout.numeric)), source.delimiter)


def read_table(name: str, source: Source, options: Reading, watch: Watch) -> Table:
    head = source.head()
    if not head:
        raise InputError(f"{name} is empty.")
    layout = _layout_of(source, head, options)
    sample = _sample(source, head, layout)
    if not sample:
        raise InputError(f"{name} has no rows below its headings.")
    notation = _notation(source, options, layout, sample)
    converters = [
        _for_words(cells) if options.verbatim else _converter(heading, cells, notation)
        for heading, cells in zip(layout.headings, sample, strict=True)
    ]
    scanner = Scanner(source, layout, converters)
    values, lines = scanner.scan(notation.mark, _most_values(sample), watch)
    if not len(lines):
        raise InputError(f"{name} has no rows below its headings.")
    others = {} if options.verbatim else _no_samples(values, layout, converters)
    reasons = sorted([*scanner.reasons, *((int(lines[row]), why) for row, why in others.items())])
    if others:
        *values, lines = (np.delete(each, list(others)) for each in (*values, lines))
    reader = _ColumnMaker(lines, notation, options.verbatim)
    columns = map(reader.column, layout.headings, values, converters)
    headed = any(heading.name for heading in layout.headings)
    return Table(
        name,
        tuple(column for column in columns if column.heading or column.gap_count < len(lines)),
        lines,
        skipped=scanner.skipped + len(others),
        reasons=tuple(f"Line {line:,}: {why}" for line, why in reasons),
        notes=source.notes,
        only_features=layout.is_export,
        reading=Reading(
            decimal_mark=None if source.decimal_mark else notation.mark,
            has_header=None if source.headings else headed,
        ),
        notation=notation,
    )


def _no_samples(
    values: list[Array], layout: Layout, converters: list[_Converter]
) -> dict[int, str]:
    """The rows of headings or units among the others, and a last row of totals."""
    numeric = [i for i, converter in enumerate(converters) if isinstance(converter, Numbers)]
    wordy = np.full(len(values[0]), not all(isinstance(each, Texts) for each in converters))
    if len(numeric) < 2:
        for heading, codes, converter in zip(layout.headings, values, converters, strict=True):
            if isinstance(converter, Words) and not isinstance(converter, Texts):
                wordy &= codes == converter.code_of(heading.name) if heading.name else False
    for index in numeric:
        wordy &= np.isinf(values[index])
        if not wordy.any():
            break
    found = dict.fromkeys(np.flatnonzero(wordy).tolist(), "headings or notes, not a sample")
    if any(map(_ends_with_total, values, converters)):
        found[len(wordy) - 1] = "a summary of the rows above"
    return found


def _ends_with_total(values: Array, converter: _Converter) -> bool:
    """Whether the last cell says “Total”, as no other does."""
    if isinstance(converter, Numbers):
        last = converter.stray if np.isinf(values[-1]) else ""
    else:
        last = converter.spellings[values[-1]]
    return bool(_SUMMARY.fullmatch(clean(last))) and np.count_nonzero(values == values[-1]) == 1


class _ColumnMaker:
    def __init__(self, lines: Array, notation: Notation, verbatim: bool) -> None:
        self._lines, self._notation, self._verbatim = lines, notation, verbatim
        self._taken: Counter[str] = Counter()

    def column(self, heading: Heading, values: Array, converter: _Converter) -> Column:
        number = self._taken.total() + 1
        name = heading.name or f"column {number}"
        self._taken[name] += 1
        if self._taken[name] > 1:
            name += f" ({self._taken[name]})"
        if isinstance(converter, Numbers):
            unreadable = self._clear_strays(values, converter)
            return Column(name, number, values, None, heading.name, heading.role, unreadable)
        codes, names = self._categories(heading, values, converter.spellings)
        return Column(name, number, codes, names, heading.name, heading.role)

    def _clear_strays(self, values: Array, converter: Numbers) -> str:
        """Make gaps of the unreadable cells, and say so."""
        rows = np.flatnonzero(np.isinf(values))
        if not len(rows):
            return ""
        values[rows] = np.nan
        example = f", such as “{clean(converter.stray)[:40]}”," if converter.stray else ""
        first = f"line {self._lines[rows[0]]:,}"
        return f"{count(len(rows), 'cell')}{example} held no number, first on {first}"

    def _categories(
        self, heading: Heading, codes: Array, spellings: list[str]
    ) -> tuple[Array, tuple[str, ...]]:
        if self._verbatim or len(spellings) > 5 * MAX_CATEGORIES:
            return codes, tuple(spellings)
        names: Sequence[str | None]
        if heading.values is None:
            uses = np.bincount(codes, minlength=len(spellings))
            names = words.merged(spellings, uses, self._notation)
        else:
            declared = set(heading.values)
            names = [as_word(each) if each in declared else None for each in spellings]
        return words.recoded(codes, names)
