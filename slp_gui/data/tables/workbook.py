"""Spreadsheets: xlsx, xls and ods."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from slp_gui.core.dataset import MAX_TABLE_VALUES
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import exact
from slp_gui.data.files import unpacking
from slp_gui.data.tables.cells import marks_of, notation_of
from slp_gui.data.tables.sources import Record, Source
from slp_gui.data.tables.table import Reading

_MAX_UNPACKED = 1_000_000_000
_WIDE_COLUMN = re.compile(rb' r="([A-Z]{2,})\d')
_LONG_ROW = re.compile(rb' r="[A-Z]*(\d{4,})"')


def _refuse_huge(name: str, content: bytes) -> None:
    """The reader lays a sheet out in full, so one stray far cell could take all memory."""
    with unpacking(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED:
            raise InputError(f"{name} unpacks to over {_MAX_UNPACKED // 10**9} GB. Save it as CSV.")
        for entry in archive.namelist():
            letters, rows = {b"Z"}, 1_000
            with archive.open(entry) as stream:
                while block := stream.read(1 << 18) + stream.readline(1 << 8):
                    letters.update(_WIDE_COLUMN.findall(block))
                    rows = max([rows, *map(int, set(_LONG_ROW.findall(block)))])
            last = max(letters, key=lambda column: (len(column), column))
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(last[:-9:-1]))
            if rows * columns > MAX_TABLE_VALUES:
                raise InputError(f"A sheet of {name} spans over {MAX_TABLE_VALUES:,} cells.")


def _chosen_sheet(name: str, content: bytes, sheet: str | None) -> tuple[Any, tuple[str, ...]]:
    """The sheet named, or the first visible table; and all sheets' names."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        if sheet is not None and sheet not in names:
            raise InputError(f"{name} has no sheet “{sheet}”; it has {', '.join(names)}.")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for title in [sheet] if sheet else visible:
            found = book.get_sheet_by_name(title, load_merged_cells=False)
            if found.height > 1 and found.width > 1:
                return found, names
    except CalamineError as error:
        raise InputError(f"{name} is locked, or is no readable workbook ({error}).") from error
    raise InputError(f"There is no table in {f'the sheet “{sheet}”' if sheet else name}.")


def sheet_source(
    name: str, content: bytes, options: Reading
) -> tuple[Source, tuple[str, ...], str]:
    """One sheet's rows, all sheets' names, and its own."""
    if content.startswith(b"PK"):
        _refuse_huge(name, content)
    chosen, names = _chosen_sheet(name, content, options.sheet)
    # Numbers stored as text follow their writer's locale; real numbers are then spelt to match.
    top = zip(*islice(chosen.iter_rows(), 200), strict=False)
    texts = ([c for c in column if isinstance(c, str)] for column in top)
    numeric = (each for each in texts if 2 * sum(bool(marks_of(c)) for c in each) > len(each))
    mark = options.decimal_mark or notation_of(numeric, ",").mark

    def text_of(cell: object) -> str:
        return exact(cell).replace(".", mark) if isinstance(cell, float) else str(cell)

    def records() -> Iterator[Record]:
        return ((line, list(map(text_of, row))) for line, row in enumerate(chosen.iter_rows(), 1))

    stride = max(1, chosen.height * chosen.width // 8_000)
    spread = tuple(list(map(text_of, row)) for row in islice(chosen.iter_rows(), 0, None, stride))
    return Source(records, chosen.height, spread, decimal_mark=mark), names, chosen.name
