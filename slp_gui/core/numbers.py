"""Numbers as people type and read them, whatever their locale."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError

MOST_PLACES = 22
"""10²² is the largest power of ten that a float holds exactly."""
_MOST_DIGITS = 1e12
_GLANCE = 64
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


def split_names(text: str) -> list[str]:
    """Comma-separated names; one that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([" ".join(text.splitlines())]), [])]


def short(value: float, digits: int = 4) -> str:
    """A number for reading: a few significant digits and a real minus sign."""
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}".replace("-", "−")
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:.{digits}g}").replace("-", "−")


def full(value: float) -> str:
    """A number as it was typed, if it is that short; otherwise to five digits."""
    for digits in range(5, 13):
        if float(f"{value:.{digits}g}") == value:
            return short(value, digits)
    return short(value, 5)


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to read in their true order."""
    for digits in range(2, 18):
        if rounded(first, digits) != rounded(second, digits):
            break
    return short(first, max(digits, 4)), short(second, digits)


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
    shown = ", ".join(names[:most])
    return f"{shown}, …" if len(names) > most else shown


def rounded(value: float, digits: int) -> float:
    """To a few significant digits, for values that the app proposes."""
    return float(f"{value:.{digits}g}")


def within(values: Array, reach: float) -> Array:
    """|values| ≤ reach, without the copy that `abs` would make of a million scores."""
    return (values <= reach) & (values >= -reach)


def _is_long(value: float) -> bool:
    """A quick way to see that a value has more digits than `decimal_places` accepts."""
    return abs(rounded(value, 13) - value) > 2e-15 * abs(value)


def decimal_places(values: Array, least: int = 0) -> int | None:
    """The fewest decimals, from `least` up, that spell all these values; None if any is long.

    A product such as 0.1 × 0.1, which comes out as 0.010000000000000002, counts as 0.01.
    """
    flat = values.ravel()
    if any(map(_is_long, flat[:2].tolist())):
        return None
    if len(flat) > _GLANCE:
        found = decimal_places(flat[:_GLANCE], least)
        if found is None:
            return None
        least = found
    largest = np.abs(flat).max(initial=0)
    for places in range(least, MOST_PLACES + 1):
        if largest * 10.0**places > _MOST_DIGITS:
            return None
        scaled = flat * 10.0**places
        if (np.abs(scaled - np.rint(scaled)) <= 1e-15 * np.abs(scaled)).all():
            return places
    return None


@dataclass(frozen=True)
class Limit:
    """The values that one number may take."""

    title: str
    low: float
    high: float
    whole: bool = False

    def check(self, value: Any) -> None:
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
