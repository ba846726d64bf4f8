"""From the spellings in a column to its sorted categories."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import exact
from slp_gui.data.tables.cells import POINT, Notation, as_word, is_missing

GAP = -1
_FEW_LETTERS = 5
_DASHES = ("-", "--", "–", "—")


def _natural(name: str) -> list[tuple[int, str]]:
    """Sorts `class 2` before `class 10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part) * (index % 2), part) for index, part in enumerate(parts)]


def in_order(names: Sequence[str]) -> tuple[str, ...]:
    """Numbers first, by size."""

    def place(name: str) -> tuple[object, ...]:
        value = POINT.read(name)
        return (1, 0.0, _natural(name), name) if math.isnan(value) else (0, value, [], name)

    return tuple(sorted(names, key=place))


def key_of(word: str, notation: Notation = POINT) -> float | str:
    """`1`, `+1` and `1.0` are one category, and so are `Yes`, `yes` and `yes.`"""
    value = notation.read(word)
    if math.isnan(value):
        return unicodedata.normalize("NFKC", word).casefold().rstrip(".") or word
    return value


def merged(spellings: Sequence[str], uses: Array, notation: Notation) -> list[str | None]:
    """Each spelling's category, named as most rows spell it; None for a gap.

    Single letters keep their case where there are many: `a` and `A` are two letters to learn.
    """
    words = [None if is_missing(spelling) else as_word(spelling) for spelling in spellings]
    if "+" not in words and any(word and word[0].isalpha() for word in words):
        words = [None if word in _DASHES else word for word in words]
    totals: Counter[str] = Counter()
    for word, used in zip(words, uses.tolist(), strict=True):
        if word and used:
            totals[word] += used
    keeps_case = len({word.casefold() for word in totals if len(word) == 1}) > _FEW_LETTERS
    names: dict[str | None, str] = {}
    chosen: dict[float | str, str] = {}
    for word, _ in totals.most_common():
        key = word if keeps_case and len(word) == 1 and word.isalpha() else key_of(word, notation)
        is_plain = isinstance(key, str) or word.isdecimal() or "%" in word or "$" in word
        names[word] = chosen.setdefault(key, word if is_plain else exact(float(key)))
    return [names.get(word) for word in words]


def recoded(codes: Array, names: Sequence[str | None]) -> tuple[Array, tuple[str, ...]]:
    """For codes into `names`: codes into the sorted names that are in use, and those names."""
    used = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    words = in_order(list({name for name, use in zip(names, used, strict=True) if use and name}))
    places: dict[str | None, int] = {word: place for place, word in enumerate(words)}
    mapping = np.array([*(places.get(name, GAP) for name in names), GAP], np.int32)
    return mapping[codes], words
