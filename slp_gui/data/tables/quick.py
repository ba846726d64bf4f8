"""Reading a piece of a large file with pandas, if each of its lines is one whole row."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.data.tables.cells import GAPS
from slp_gui.data.tables.converters import Numbers, Texts, Words

_GAP_SPELLINGS = sorted({spelt for gap in GAPS for spelt in (gap, gap.upper(), "NaN")})
_COMMENT_STARTS = np.frombuffer(b"#%/`", np.uint8)


@dataclass(frozen=True, eq=False)
class Parsed:
    """lines: of the rows, counted from 0 within the piece.
    columns: an array where all is numbers, else pandas's own cells. None if it is not regular.
    """

    piece: bytes
    line_count: int
    lines: Array
    columns: list[Any] | None


def converted(cells: Any, converter: Words | Numbers) -> Array:
    """One of the parsed columns, as `converter` would have it."""
    if isinstance(cells, np.ndarray):
        return cells
    if isinstance(converter, Texts):
        return converter.convert(cells.to_numpy(object, na_value="").tolist())
    codes, distinct = cells.factorize()
    spellings = list(map(str, distinct))
    return converter.convert([*spellings, ""] if codes.min() < 0 else spellings)[codes]


def _columns(frame: Any) -> list[Any]:
    """Whole numbers are taken together, as bytes if they fit: they may be thousands of pixels."""
    whole = frame.select_dtypes("int64")
    values = whole.to_numpy(np.int64)
    are_bytes = values.view(np.uint64).max(initial=0) <= 255  # A negative one is then huge.
    found = dict(zip(whole.columns, values.astype(np.uint8 if are_bytes else float).T, strict=True))
    for index in frame.columns.difference(whole.columns):
        cells = frame[index]
        found[index] = cells.to_numpy(float) if cells.dtype.kind in "uf" else cells
    return [found[index] for index in frame.columns]


class QuickReader:
    def __init__(self, converters: Sequence[Words | Numbers], delimiter: str, mark: str) -> None:
        self._delimiter, self._width = delimiter, len(converters)
        has_numbers = any(isinstance(each, Numbers) for each in converters)
        self._options: dict[str, Any] = {
            "sep": r"\s+" if delimiter == " " else delimiter,
            "header": None,
            "decimal": "." if delimiter == "," else mark,
            "low_memory": False,
            "keep_default_na": False,
            "na_values": _GAP_SPELLINGS if has_numbers else [],
            "dtype": {
                index: object for index, each in enumerate(converters) if isinstance(each, Words)
            },
        }
        # Among commas, a decimal comma is in quotes, and a point there groups thousands.
        self._is_able = not delimiter == mark == ","

    def parse(self, piece: bytes) -> Parsed:
        """Any thread may call this. pandas lets the others run meanwhile."""
        codes = np.frombuffer(piece, np.uint8)
        ends = np.flatnonzero(codes == ord("\n"))
        if not piece.endswith(b"\n"):
            ends = np.append(ends, len(codes))
        starts = np.append(0, ends[:-1] + 1)
        lengths = ends - starts - (codes[ends - 1] == ord("\r"))
        lines = np.flatnonzero(lengths > 0)
        # A row of empty cells is no longer than its delimiters.
        irregular = (
            np.isin(codes[starts], _COMMENT_STARTS).any() or (lengths[lines] < self._width).any()
        )
        frame = None if irregular or not self._is_able else self._frame(piece, len(lines))
        return Parsed(piece, len(ends), lines, None if frame is None else _columns(frame))

    def _frame(self, piece: bytes, rows: int) -> Any:
        import pandas as pd

        padded = b" " in piece and f"{self._delimiter} ".encode() in piece
        try:
            frame = pd.read_csv(io.BytesIO(piece), skipinitialspace=padded, **self._options)
        except (ValueError, IndexError, OverflowError):
            return None
        if frame.shape != (rows, self._width):
            return None
        last = frame[self._width - 1]
        # Between spaces, a short row does not show which of its cells is missing.
        if self._delimiter == " " and (last.isna() | (last == "")).any():
            return None
        return frame
