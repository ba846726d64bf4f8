"""The kinds of value that a setting can take: how each is checked, read and written."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import Limit, exact, short, split_list, split_names


class Kind:
    """`title` is the setting's, for messages. `example` shows the form of typed text."""

    example = ""

    def check(self, title: str, value: Any) -> None:
        """Raise `InputError` unless the setting may have this value."""

    def parse(self, title: str, text: str) -> Any:
        return text

    def describe(self, value: Any) -> str:
        """For reading."""
        return str(value)

    def spell(self, value: Any) -> str:
        """For a field: text that `parse` reads back as this very value."""
        return self.describe(value)


class Switch(Kind):
    def describe(self, value: bool) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class Number(Kind):
    """auto: it may also be None, for the app to choose."""

    low: float
    high: float
    whole: bool = False
    auto: bool = False
    example = "N"

    def limit(self, title: str) -> Limit:
        return Limit(title, self.low, self.high, self.whole)

    def check(self, title: str, value: float | None) -> None:
        if value is None and self.auto:
            return
        self.limit(title).check(value)

    def parse(self, title: str, text: str) -> float | None:
        typed = text.strip().casefold()
        if self.auto and (not typed or typed.startswith("auto")):
            return None
        return self.limit(title).parse(text)

    def describe(self, value: float | None) -> str:
        if value is None:
            return "Auto"
        return f"{value:,}" if self.whole else short(value)

    def spell(self, value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:,}" if self.whole else exact(value)


class Share(Number):
    """From 0 to 1, typed as `0.3` or `30%`. A bare `30` can only mean per cent too."""

    example = "0.3|30%"

    def check(self, title: str, value: float | None) -> None:
        try:
            super().check(title, value)
        except InputError as error:
            raise InputError(f"{title} must be from 0 to {self.describe(self.high)}.") from error

    def parse(self, title: str, text: str) -> float:
        number = Limit(title, -math.inf, math.inf).parse(text.strip().removesuffix("%"))
        share = float(f"{number / 100:.15g}") if "%" in text or number > 1 else number
        self.check(title, share)
        return share

    def describe(self, value: float | None) -> str:
        return f"{100 * (value or 0):.12g}%"

    def spell(self, value: float | None) -> str:
        return self.describe(value)


@dataclass(frozen=True)
class OneOf(Kind):
    """options: the title of each id."""

    options: Mapping[str, str]

    def check(self, title: str, value: str) -> None:
        if value not in self.options:
            raise InputError(f"{title} must be one of {', '.join(self.options)}.")

    def describe(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True)
class SomeOf(Kind):
    """A tuple of ids, in the order of `options`."""

    options: Mapping[str, str]
    example = "A,B,...|none"

    def check(self, title: str, value: tuple[str, ...]) -> None:
        if value != tuple(option for option in self.options if option in value):
            raise InputError(f"{title} are any of {', '.join(self.options)}, each once.")

    def parse(self, title: str, text: str) -> tuple[str, ...]:
        named = set(split_names(text)) - {"none"}
        known = [option for option in self.options if option in named]
        return (*known, *named.difference(known))

    def describe(self, value: tuple[str, ...]) -> str:
        return ", ".join(self.options[option] for option in value) or "none"


@dataclass(frozen=True)
class Weights(Kind):
    """Any number of numbers. Rows, typed as `1, 0, 2; 0, 1, 3` or in brackets, are run together."""

    limit: Limit
    example = "w1, w2, bias"

    def check(self, title: str, value: tuple[float, ...]) -> None:
        for weight in value:
            self.limit.check(weight)

    def parse(self, title: str, text: str) -> tuple[float, ...]:
        items = []
        for item in split_list(re.sub(r"[][()]", " ", text)):
            # One comma is a decimal comma; more can only part a row's numbers.
            items += item.split(",") if item.count(",") > 1 else [item]
        return tuple(self.limit.parse(item) for item in items)

    def describe(self, value: tuple[float, ...]) -> str:
        return ", ".join(map(short, value)) or "none"

    def spell(self, value: tuple[float, ...]) -> str:
        return ", ".join(map(exact, value))


class ClassChoice(Kind):
    """() for all classes, (A, B) with B positive, or (A,) for A against the rest.

    Typed names are matched to the data's by `classes.chosen_classes`.
    """

    example = "A,B|A,rest|all"

    def check(self, title: str, value: tuple[str, ...]) -> None:
        if len(value) > 2 or len(set(value)) < len(value):
            raise InputError("Choose two different classes, one against the rest, or all.")

    def describe(self, value: tuple[str, ...]) -> str:
        if not value:
            return "all"
        return " against ".join([*value, "rest"][:2])


class Digits(Kind):
    """Two or more of the ten digits, in the order typed."""

    example = "1,5"

    def check(self, title: str, value: tuple[str, ...]) -> None:
        are_digits = isinstance(value, tuple) and set(value) <= set("0123456789")
        if not are_digits or not 2 <= len(value) == len(set(value)):
            raise InputError(f"{title} must be two or more different digits, such as 1, 5.")

    def parse(self, title: str, text: str) -> tuple[str, ...]:
        digits = tuple(re.findall(r"[^,;\s]", text))
        self.check(title, digits)
        return digits

    def describe(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)
