"""Weka's ARFF: declared attributes, then rows that are dense or sparse, and perhaps weighted.

Its one Python library has had no release since 2020, and refuses weights and dates.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from slp_gui.core.errors import InputError
from slp_gui.data.tables.scanning import MOST_PIXEL_CELLS, check_size
from slp_gui.data.tables.sources import CATEGORY, NUMBER, Heading, Record, Source
from slp_gui.data.tables.table import LABEL, UNUSED
from slp_gui.data.tables.text import Text

_START = re.compile(r"^[ \t]*@(relation|attribute)\b", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_WEIGHTED = re.compile(rb",[ \t]*\{[\d.eE+-]+\}[ \t\r]*(%.*)?$", re.MULTILINE)


def is_arff(text: str) -> bool:
    return bool(_START.search(text))


def _tokens(line: str) -> list[str]:
    """Commas and spaces only part them, and a comment ends them."""
    tokens = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _value(token: str) -> str:
    """Empty for the missing value."""
    if token[0] in "'\"" and len(token) > 1 and token[-1] == token[0]:
        return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), token[1:-1])
    return "" if token == "?" else token


def _attribute(number: int, tokens: list[str]) -> Heading:
    if len(tokens) < 3:
        raise InputError(f"The @attribute on line {number:,} needs a name and a type.")
    name, kind = _value(tokens[1]), tokens[2].casefold()
    if kind == "{":
        return Heading(name, CATEGORY, values=tuple(_value(t) for t in tokens[3:] if t != "}"))
    if kind.startswith(("numeric", "real", "integer")):
        return Heading(name, NUMBER)
    if kind in ("string", "date"):
        return Heading(name, CATEGORY, UNUSED)
    raise InputError(f"The attribute “{name}” is of the type {tokens[2]}, which is not read.")


def _with_label(headings: list[Heading]) -> tuple[Heading, ...]:
    """The attribute called class, or else the last, as in Weka; if it is nominal."""
    named = [place for place, each in enumerate(headings) if each.name.casefold() == "class"]
    place = named[0] if named else len(headings) - 1
    if headings[place].values is not None:
        headings[place] = replace(headings[place], role=LABEL)
    return tuple(headings)


def _header(text: Text) -> tuple[tuple[Heading, ...], int]:
    """The attributes, and the line of @data."""
    headings = []
    for number, line in enumerate(text.lines(), 1):
        tokens = _tokens(line)
        keyword = tokens[0].casefold() if tokens else ""
        if keyword == "@attribute":
            headings.append(_attribute(number, tokens))
        elif keyword == "@data" and headings:
            return _with_label(headings), number
    raise InputError("An ARFF file needs @attribute lines and then @data.")


def _sparse(tokens: list[str], zeros: list[str]) -> list[str]:
    """A row that makes no sense comes back too long, and so is skipped and named."""
    cells = zeros.copy()
    entries = tokens[1 : tokens.index("}")] if "}" in tokens else ["unclosed"]
    for index, token in zip(entries[::2], [*entries[1::2], ""], strict=False):
        if not (token and index.isdecimal() and len(index) < 9 and int(index) < len(cells)):
            return [*zeros, index]
        cells[int(index)] = _value(token)
    return cells


def arff_source(text: Text) -> Source:
    headings, data_line = _header(text)
    check_size(text.fewest_rows, len(headings), MOST_PIXEL_CELLS)
    # A sparse row leaves out zeros, and a nominal attribute's zero is its first value.
    zeros = [heading.values[0] if heading.values else "0" for heading in headings]

    def records() -> Iterator[Record]:
        for number, line in islice(enumerate(text.lines(), 1), data_line, None):
            tokens = _tokens(line)
            if tokens[:1] == ["{"]:
                yield number, _sparse(tokens, zeros)
            elif tokens:
                unweighted = tokens[:-3] if tokens[-3::2] == ["{", "}"] else tokens
                yield number, list(map(_value, unweighted))

    weighted = _WEIGHTED.search(text.content)
    return Source(
        records,
        text.line_count,
        headings=headings,
        decimal_mark=".",
        notes=("The rows' weights are not used.",) if weighted else (),
    )
