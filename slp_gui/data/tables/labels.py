"""From the label cells as typed to sorted classes."""

import math
import re
import unicodedata
from collections import Counter

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import exact
from slp_gui.data.spreadsheet import unprotected
from slp_gui.data.tables.cells import Notation, clean


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts `class 2` before `class 10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part) * (index % 2), part) for index, part in enumerate(parts)]


def classes_of(
    spellings: list[str], codes: Array, notation: Notation
) -> tuple[tuple[str, ...], Array]:
    """Class names and each row's class, given each row's index into `spellings`.

    `1`, `+1` and `1.0` are one class, and so are `Yes` and `yes`, named as most rows spell it.
    Single letters keep their case where both are common: `a` and `A` are two letters to learn.
    """
    uses = np.bincount(codes, minlength=len(spellings)).tolist()
    names = [unicodedata.normalize("NFC", unprotected(clean(text))) for text in spellings]
    totals: Counter[str] = Counter()
    for name, used in zip(names, uses, strict=True):
        totals[name] += used
    letters = {name.casefold() for name in +totals if len(name) == 1}
    keeps_case = len(letters) > 5

    def key(name: str) -> float | str:
        value = notation.read(name)
        if not math.isnan(value):
            return value
        return name if len(name) == 1 and keeps_case else name.casefold()

    chosen: dict[float | str, str] = {}
    for name, _ in (+totals).most_common():
        value = key(name)
        chosen.setdefault(
            value, name if isinstance(value, str) or name.isdecimal() else exact(value)
        )
    ordered = sorted(
        chosen, key=lambda k: (1, 0.0, _natural(k), k) if isinstance(k, str) else (0, k, [], "")
    )
    index = {value: position for position, value in enumerate(ordered)}
    mapping = np.array([index.get(key(name), 0) for name in names], np.int32)
    return tuple(chosen[value] for value in ordered), mapping[codes]
