"""CSV that opens rightly in a spreadsheet, and whose text is never taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.numbers import exact
from slp_gui.data.files import replacing

Row = Sequence[str | float | None]

LABEL_SUFFIX = " (label)"
"""Ends the heading of an exported label column, so that importing it needs no guess."""

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")


def protected(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unprotected(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_rows(
    text: TextIO, rows: Iterable[Row], decimal_mark: str = ".", end: str = "\r\n"
) -> None:
    """Where the decimal mark is a comma, spreadsheets expect semicolons between cells."""

    def cell(value: str | float | None) -> str:
        if value is None:
            return ""
        if not isinstance(value, str):
            return exact(value).replace(".", decimal_mark)
        return value.replace(".", decimal_mark) if _NUMBER.fullmatch(value) else protected(value)

    writer = csv.writer(text, delimiter=";" if decimal_mark == "," else ",", lineterminator=end)
    writer.writerows([cell(value) for value in row] for row in rows)


def write_csv(path: Path, rows: Iterable[Row], decimal_mark: str = ".") -> None:
    with replacing(path) as stream:
        # Excel reads a file as UTF-8 only if it starts with a byte order mark.
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
        try:
            write_rows(text, rows, decimal_mark)
        finally:
            text.detach()


def point_rows(dataset: Dataset, watch: Watch = unwatched) -> Iterator[Row]:
    obvious = (*dataset.features, dataset.label) == ("x", "y", "label")
    yield [*dataset.features, dataset.label + LABEL_SUFFIX * (not obvious)]
    size = max(1, 20_000 // len(dataset.features))
    for start in range(0, len(dataset.y), size):
        watch(start / len(dataset.y))
        piece = slice(start, start + size)
        for values, label in zip(cells_of(dataset, piece), dataset.y[piece].tolist(), strict=True):
            yield [*values, dataset.classes[label]]


def cells_of(dataset: Dataset, rows: slice | Array) -> list[list[str | float | None]]:
    """Categories by name, and gaps as None."""
    values = dataset.x[rows]
    if not (dataset.categories or dataset.gap_counts):
        return values.tolist()
    cells, gaps = values.astype(object), np.isnan(values)
    for index, names in enumerate(dataset.categories):
        if names:
            cells[:, index] = np.array(names, object)[np.nan_to_num(values[:, index]).astype(int)]
    cells[gaps] = None
    return cells.tolist()
