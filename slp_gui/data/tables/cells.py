"""What the text of a cell means. The decimal mark is decided for a file, never for a cell."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Unclear
from slp_gui.data.spreadsheet import unprotected

GAPS = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "."})
SHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")
_HUNDREDS = re.compile(r"\D*[1-9]\d\d\D*")
_PLAIN = re.compile(r"-?[0-9]{1,300}(\.([0-9]{1,2}|[0-9]{4,}))?")
_ACCOUNTING = re.compile(r"\((.+)\)|(.+)-")
_LOOK_ALIKES = str.maketrans("−–－＋．，", "---+.,")
_UNITS = "%$€£¥₩'\" "
_SPACES = " \u00a0\u202f\u2009'’"


def clean(cell: str) -> str:
    return " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())


def as_word(cell: str) -> str:
    """A cell's text without what only wraps it: spaces, quotes, a spreadsheet's apostrophe."""
    text = clean(cell)
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        text = text[1:-1].strip()
    return unicodedata.normalize("NFC", unprotected(text))


def is_missing(cell: str) -> bool:
    return cell.strip(" \t'\"").casefold() in GAPS or bool(SHEET_ERROR.match(cell))


@dataclass(frozen=True)
class Notation:
    """`grouped`: digits may be grouped in thousands, which is safe only once `mark` is certain."""

    mark: str = "."
    grouped: bool = True

    @cached_property
    def _separators(self) -> str:
        return _SPACES + ("," if self.mark == "." else ".") * self.grouped

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{self._separators}]\d{{3}})+)"
        mark = re.escape(self.mark)
        return re.compile(rf"[+-]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?")

    @cached_property
    def _plain(self) -> dict[int, int | None]:
        return str.maketrans(self.mark, ".", self._separators)

    def read(self, cell: str) -> float:
        """NaN if the cell holds no finite number. `12%` is 12, and `$5` is 5."""
        text = cell.strip() if cell.isascii() else cell.strip().translate(_LOOK_ALIKES)
        if text.endswith((")", "-")) and (negative := _ACCOUNTING.fullmatch(text)):
            text = f"-{negative[1] or negative[2]}"
        sign = "-" if text.startswith("-") else ""
        text = sign + text.removeprefix("-").strip(_UNITS)
        value = float(text.translate(self._plain)) if self._pattern.fullmatch(text) else math.nan
        return value if math.isfinite(value) else math.nan

    def read_all(self, cells: Sequence[str]) -> Array:
        """As `read` for each cell, but far sooner where all are plain numbers."""
        joined = "\0".join(cells)
        allowed = f"0123456789eE+- \0{self.mark}".encode()
        if not joined.encode(errors="replace").translate(None, allowed):
            plain = cells if self.mark == "." else joined.replace(",", ".").split("\0")
            with suppress(ValueError):
                values = np.fromiter(map(float, plain), float, len(cells))
                return np.where(np.isfinite(values), values, np.nan)
        known = {cell: self.read(cell) for cell in set(cells)}
        return np.fromiter(map(known.__getitem__, cells), float, len(cells))


POINT, COMMA = Notation("."), Notation(",")


@lru_cache(maxsize=20_000)
def marks_of(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    if plain := _PLAIN.fullmatch(cell):
        return "." if plain[1] else ".,"
    return "".join(n.mark for n in (POINT, COMMA) if not math.isnan(n.read(cell)))


def notation_of(columns: Iterable[Sequence[str]], delimiter: str) -> Notation:
    """The decimal mark that the cells show; `Unclear` where they leave it open."""
    votes: Counter[str] = Counter()
    sure_columns: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    grouping: set[str] = set()
    for column in columns:
        own: Counter[str] = Counter()
        has_hundreds = any(map(_HUNDREDS.fullmatch, column))
        for cell in column:
            if "," in cell or "." in cell:
                marks = marks_of(cell)
                own[marks] += 1
                if len(marks) == 2:
                    mark = "," if "," in cell else "."
                    doubtful.setdefault(mark, cell.strip())
                    if has_hundreds:
                        grouping.add(mark)
                elif marks and 2 * own[marks] > len(column):
                    sure_columns.setdefault(marks, cell.strip())
        votes += own
    advice = "Choose the decimal mark (--decimal point or comma)."
    if len(sure_columns) == 2:
        examples = " and ".join(f"“{cell}”" for cell in sure_columns.values())
        raise Unclear(f"The columns use different decimal marks: {examples}. {advice}")
    if votes["."] or votes[","]:
        return COMMA if votes[","] > votes["."] else POINT
    usual = "," if delimiter == ";" else "."
    for mark, cell in doubtful.items():
        if mark != usual and mark in grouping:  # Beside 902, 1,718 is no fraction.
            return Notation(usual)
        if mark != usual:
            readings = f"{cell.replace(mark, '.')} or {cell.replace(mark, '')}"
            raise Unclear(f"“{cell}” could mean {readings}. {advice}")
    return Notation(usual, grouped=False)
