"""Opening a table far enough to preview it: its columns, and a sample of its rows."""

import io
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from slp_gui.core.errors import InputError
from slp_gui.data.files import reading, refuse_web_page
from slp_gui.data.spreadsheet import LABEL_SUFFIX
from slp_gui.data.tables.arff import arff_source, is_arff
from slp_gui.data.tables.cells import Notation, notation_of
from slp_gui.data.tables.columns import Column
from slp_gui.data.tables.layout import Layout, find_layout
from slp_gui.data.tables.sources import Source, delimited
from slp_gui.data.tables.text import blocks_of, decoded
from slp_gui.data.tables.workbook import sheet_source

MAX_FILE_BYTES = 500_000_000
_HEAD_BLOCKS = 4
"""Enough for the declarations of the widest ARFF file."""


@dataclass(frozen=True)
class Reading:
    """How to read a file. None leaves it to the file."""

    sheet: str | None = None
    encoding: str | None = None
    decimal_mark: str | None = None
    has_header: bool | None = None


GUESSED = Reading()


@dataclass(frozen=True, eq=False)
class Table:
    """`reading` says how the file was read. The columns' first `head_rows` cells are in order."""

    name: str
    source: Source
    layout: Layout
    notation: Notation
    columns: tuple[Column, ...]
    head_rows: int
    reading: Reading
    sheets: tuple[str, ...] = ()


def open_table(path: Path, options: Reading = GUESSED) -> Table:
    with reading(path) as stream:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
        content = stream.read()
    refuse_web_page(path.name, content[:200])
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path.name} is an old or locked Excel file. Save it as xlsx or CSV.")
    if content.startswith(b"\x1f\x8b"):
        raise InputError(f"{path.name} is gzipped, and no IDX file. If it is a table, unpack it.")
    if content.startswith(b"PK\x03\x04"):
        source, sheets, sheet = sheet_source(path.name, content, options.sheet)
        return _table(path.name, source, options, sheets, sheet)
    return _text_table(path.name, *decoded(path.name, content, options.encoding), options)


def table_from_text(name: str, text: str, options: Reading = GUESSED) -> Table:
    return _text_table(name, blocks_of(io.StringIO(text, newline=None)), None, options)


def _text_table(name: str, blocks: list[str], encoding: str | None, options: Reading) -> Table:
    head = "".join(blocks[:_HEAD_BLOCKS])
    if "\0" in head:
        raise InputError(f"{name} is not a text table: it holds NUL characters.")
    source = arff_source(head, blocks[_HEAD_BLOCKS:]) if is_arff(head) else delimited(blocks)
    return _table(name, source, options, encoding=encoding)


def _table(
    name: str,
    source: Source,
    options: Reading,
    sheets: tuple[str, ...] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    head = source.head()
    if not head:
        raise InputError(f"{name} is empty.")
    layout = find_layout(source, head, options.has_header)

    def usable(rows: list[list[str]]) -> list[list[str]]:
        return [fit for row in rows if not layout.is_filler(row) and (fit := layout.fitted(row))]

    sample = usable([row for line, row in head if line >= layout.first_line])
    head_rows = len(sample)
    if head[-1][0] < source.line_count - 1:
        seen = {tuple(row) for _, row in head}
        sample += usable([row for row in source.spread if tuple(row) not in seen])
    if not sample:
        raise InputError(f"{name} has no rows below its headings.")
    cells = list(zip(*sample, strict=True))
    if mark := source.decimal_mark or options.decimal_mark:
        notation = Notation(mark, grouped=source.decimal_mark is None)
    else:
        notation = notation_of((cells[i] for i in sorted(layout.numeric)), source.delimiter)

    columns = []
    taken: Counter[str] = Counter()
    for index, (heading, column) in enumerate(zip(layout.headings, cells, strict=True)):
        if heading or "".join(column).strip():
            title = heading.removesuffix(LABEL_SUFFIX) or f"column {index + 1}"
            taken[title] += 1
            title += f" ({taken[title]})" * (taken[title] > 1)
            columns.append(Column(index, heading, title, column, notation.read_all(column)))
    used = Reading(sheet, encoding, notation.mark, any(layout.headings))
    return Table(name, source, layout, notation, tuple(columns), head_rows, used, sheets)
