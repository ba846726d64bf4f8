"""Numbers as people type and read them, whatever their locale."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from slp_gui.core.errors import InputError

_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., ])\d{3}(\1\d{3})*")


def parse_number(text: str, *, whole: bool = False) -> float:
    """Read `1e-4`, `0.001` or `0,001`. Where a whole number is due, `1,000` is a thousand."""
    typed = " ".join(text.replace("−", "-").split())
    grouped = _GROUPED.fullmatch(typed)
    if grouped and (whole or grouped[2] or grouped[1] == " "):
        return float(typed.replace(grouped[1], ""))
    if grouped and grouped[1] == ",":
        raise InputError(
            f"“{typed}” can be read two ways: write {typed.replace(',', '')} "
            f"or {typed.replace(',', '.')}."
        )
    if not _PLAIN.fullmatch(typed):
        raise InputError(f"“{typed}” is not a number.")
    value = float(typed.replace(",", "."))
    if not math.isfinite(value):
        raise InputError(f"“{typed}” is too large.")
    return value


def split_list(text: str) -> list[str]:
    """Split `1, 2`, `1,2`, `1 2` or `0,5; 1,5` into the texts of its numbers."""
    items = [item.strip(",") for item in re.split(r"[;\s]+", text.strip(" ()[]"))]
    if len(items) == 1:
        items = items[0].split(",")
    return [item for item in items if item]


def short(value: float, digits: int = 4) -> str:
    """A number for reading: a few significant digits and a real minus sign."""
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}".replace("-", "−")
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:.{digits}g}").replace("-", "−")


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def percent(share: float) -> str:
    """A share that shows as 100% only when it is."""
    return f"{100 * share if share == 1 else min(100 * share, 99.99):.4g}%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 12) -> str:
    """The first few names, and dots if there are more."""
    return ", ".join(names[:most]) + ", …" * (len(names) > most)


def rounded(value: float, digits: int) -> float:
    """To a few significant digits, for values that the app proposes."""
    return float(f"{value:.{digits}g}")


@dataclass(frozen=True)
class Limit:
    """The values that one number may take."""

    title: str
    low: float
    high: float
    whole: bool = False

    def check(self, value: float) -> None:
        kinds = int if self.whole else (int, float)
        is_number = isinstance(value, kinds) and not isinstance(value, bool)
        if not is_number or not self.low <= value <= self.high:
            if self.whole:
                span = f"a whole number from {self.low:,.0f} to {self.high:,.0f}"
            else:
                span = f"a number from {short(self.low)} to {short(self.high)}"
            raise InputError(f"{self.title} must be {span}.")

    def parse(self, text: str) -> float:
        try:
            value = parse_number(text, whole=self.whole)
        except InputError as error:
            raise InputError(f"{self.title}: {error}") from error
        if self.whole and value.is_integer():
            value = int(value)
        self.check(value)
        return value
