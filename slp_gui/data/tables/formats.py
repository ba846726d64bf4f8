"""Opening a table, whatever its format and its packing."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.data.arrays import read_arrays
from slp_gui.data.files import reading, refuse_web_page, unpacking
from slp_gui.data.tables.arff import arff_source, is_arff
from slp_gui.data.tables.libsvm import is_libsvm, libsvm_table
from slp_gui.data.tables.matrix import table_of_arrays
from slp_gui.data.tables.reader import read_table
from slp_gui.data.tables.sources import delimited
from slp_gui.data.tables.table import GUESSED, Reading, Table
from slp_gui.data.tables.text import Text, decoded
from slp_gui.data.tables.workbook import sheet_source

MAX_FILE_BYTES = 500_000_000
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".xlsx", ".xls", ".ods")
_PACKINGS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_AS_CSV = "Save it as CSV."
_NOT_READ = {
    rb"\x80[\x02-\x05]|\(.{0,2}c(numpy|copy_reg)": "a Python pickle. Pickles can run code, so they "
    "are never opened. Save its arrays with numpy.savez.",
    rb"MATLAB \d|# Created by Octave": "a MATLAB file. Save it as CSV: writematrix(A, 'a.csv').",
    rb"\x93NUMPY": "a single NumPy array. Save it with numpy.savez(file, X=X, y=y).",
    rb"PAR1": f"a Parquet file. {_AS_CSV}",
    rb"ARROW1|FEA1": f"a Feather file. {_AS_CSV}",
    rb"\x89HDF": f"an HDF5 file. {_AS_CSV}",
    rb"SQLite format": f"an SQLite database. {_AS_CSV}",
    rb"RD[AX]\d\n|X\n\x00\x00\x00[\x02\x03]": f"an R data file. {_AS_CSV}",
    rb"\$FL[23]": f"an SPSS file. {_AS_CSV}",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00": f"a Stata file. {_AS_CSV}",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*": f"a SAS file. {_AS_CSV}",
    rb"%PDF": "a PDF document, not a table.",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "one picture. Open a folder with a subfolder for each class.",
    rb"7z\xbc\xaf|Rar!|.{257}ustar": "a 7z, rar or tar archive. Unpack it first.",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Download the file itself.",
    rb"(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*\")": f"JSON. {_AS_CSV}",
    rb"(\xef\xbb\xbf)?\s*<\?xml": f"XML. {_AS_CSV}",
}


def _limited(name: str, stream: Any) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(1 << 24):
        pieces.append(piece)
        size += len(piece)
        _check_bytes(name, size)
    return b"".join(pieces)


def _check_bytes(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")


def open_table(path: Path, options: Reading = GUESSED, watch: Watch = unwatched) -> Table:
    with reading(path) as stream:
        _check_bytes(path.name, size := path.stat().st_size)
        # Cutting a byte order mark off later would copy the whole file, and stall the window.
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        content = stream.read(size)
    for start, unpack in _PACKINGS.items():
        if content.startswith(start):
            with unpacking(path.name), unpack(io.BytesIO(content)) as packed:
                content = _limited(path.name, packed)
    if content.startswith(b"PK\x03\x04"):
        return _zipped(path.name, content, options, watch)
    return _unpacked(path.name, content, options, watch)


def _zipped(name: str, content: bytes, options: Reading, watch: Watch) -> Table:
    """Of several tables in a zip the largest is read, and the others are offered as sheets are."""
    with unpacking(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: -entry.file_size)
        names = [e.filename for e in entries if not e.is_dir() and "__MACOSX" not in e.filename]
        if _WORKBOOK_PARTS.intersection(names):
            return _workbook(name, content, options, watch)
        if names and all(each.endswith(".npy") for each in names):
            return table_of_arrays(name, read_arrays(name, io.BytesIO(content), watch))
        tables = [each for each in names if PurePosixPath(each).suffix.casefold() in SUFFIXES]
        tables = tables or (names if len(names) == 1 else [])
        if not tables or options.sheet not in (None, *tables):
            raise InputError(f"{name} holds no table{f' “{options.sheet}”' if tables else ''}.")
        member = options.sheet or tables[0]
        _check_bytes(name, archive.getinfo(member).file_size)
        inner = archive.read(member)
    table = _unpacked(PurePosixPath(member).name, inner, replace(options, sheet=None), watch)
    if len(tables) == 1:
        return table
    return _one_of(table, tuple(tables), member, f"Of the tables in {name}")


def _one_of(table: Table, sheets: tuple[str, ...], sheet: str, among: str) -> Table:
    notes = (*table.notes, f"{among}, “{sheet}” is read.") if len(sheets) > 1 else table.notes
    return replace(table, sheets=sheets, notes=notes, reading=replace(table.reading, sheet=sheet))


def _workbook(name: str, content: bytes, options: Reading, watch: Watch) -> Table:
    source, sheets, sheet = sheet_source(name, content, options)
    return _one_of(read_table(name, source, options, watch), sheets, sheet, "Of the sheets")


def _unpacked(name: str, content: bytes, options: Reading, watch: Watch) -> Table:
    refuse_web_page(name, content[:200])
    for start, what in _NOT_READ.items():
        if re.match(start, content[:300], re.DOTALL):
            raise InputError(f"{name} is {what}")
    if content.startswith((b"\xd0\xcf\x11\xe0", b"PK\x03\x04")):
        return _workbook(name, content, options, watch)
    text, encoding = decoded(name, content, options.encoding)
    table = _text_table(name, text, options, watch)
    return replace(table, reading=replace(table.reading, encoding=encoding))


def table_from_text(
    name: str, text: str, options: Reading = GUESSED, watch: Watch = unwatched
) -> Table:
    return _text_table(name, Text(text.encode(errors="replace")), options, watch)


def _text_table(name: str, text: Text, options: Reading, watch: Watch) -> Table:
    head = text.start
    if "\0" in head:
        raise InputError(f"{name} is not a text table: it holds NUL characters.")
    if is_libsvm(head):
        return libsvm_table(name, text, options.expected, watch)
    if is_arff(head):
        return read_table(name, arff_source(text), options, watch)
    return read_table(name, delimited(text, one_column=len(options.expected) == 1), options, watch)
