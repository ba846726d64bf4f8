"""Weka's ARFF: declared attributes, then comma-separated or sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from slp_gui.core.errors import InputError
from slp_gui.data.tables.sources import Record, Source, delimited

_START = re.compile(r"^[ \t]*@(relation|attribute)\b", re.IGNORECASE | re.MULTILINE)
_DATA = re.compile(r"^[ \t]*@data\b.*", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*(?:\{([^,}\n]*))?""",
    re.IGNORECASE | re.MULTILINE,
)


def is_arff(text: str) -> bool:
    return bool(_START.search(text, 0, 100_000))


def _unquoted(text: str) -> str:
    text = text.strip()
    while len(text) > 1 and text[0] == text[-1] in "'\"":
        text = text[1:-1]
    return text.replace("\\'", "")


def arff_source(text: str, later_blocks: list[str]) -> Source:
    data = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text, 0, data.start()) if data else []
    if not data or not attributes:
        raise InputError("An ARFF file needs @attribute lines and then @data.")
    rows, first = text[data.end() :], 1 + text.count("\n", 0, data.end())
    plain = delimited([rows, *later_blocks], first, "'" if re.search(r",\s*'", rows) else '"')
    # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
    zeros = [_unquoted(first) or "0" for _, first in attributes]

    def dense(row: list[str]) -> list[str]:
        if not row or not row[0].lstrip().startswith("{"):
            return [_unquoted(cell) for cell in row]
        cells = zeros.copy()
        for entry in filter(str.strip, plain.delimiter.join(row).strip(" {}").split(",")):
            index, _, value = entry.strip().partition(" ")
            if not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
                return row[:1]
            cells[int(index)] = _unquoted(value)
        return cells

    def records() -> Iterator[Record]:
        return ((line, dense(row)) for line, row in plain.records())

    return replace(
        plain,
        records=records,
        spread=tuple(map(dense, plain.spread)),
        names=tuple(_unquoted(name) for name, _ in attributes),
        decimal_mark=".",
    )
