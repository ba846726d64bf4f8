"""Which classes take part, which neuron learns what, and how the neurons' scores become a class."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import listed, split_names
from slp_gui.core.settings import Settings

MAX_NEURONS = 2_000
NO_CLASS = -1
REST = "rest"
TIE_WINNER = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}
"""The sign that a score of exactly 0 counts as."""


@dataclass(frozen=True)
class ClassCoding:
    """Two classes share one neuron, the second being positive. More are coupled by `multiclass`."""

    classes: tuple[str, ...]
    multiclass: str = "one-vs-rest"

    @property
    def pairwise(self) -> bool:
        return len(self.classes) > 2 and self.multiclass == "pairwise"

    @property
    def joint(self) -> bool:
        return len(self.classes) > 2 and self.multiclass == "joint"

    @property
    def neurons(self) -> int:
        total = len(self.classes)
        return total * (total - 1) // 2 if self.pairwise or total == 2 else total

    @cached_property
    def sides(self) -> tuple[tuple[str, str], ...]:
        """For each neuron, the names of its negative and its positive side."""
        if self.pairwise or self.neurons == 1:
            return tuple(combinations(self.classes, 2))
        return tuple((REST, name) for name in self.classes)

    @cached_property
    def signs(self) -> Array:
        """(classes, neurons): each class's side as +1 or −1, or 0 if the neuron never sees it."""
        total = len(self.classes)
        if not (self.pairwise or self.neurons == 1):
            return 2 * np.eye(total) - 1
        signs = np.zeros((total, self.neurons))
        for neuron, (negative, positive) in enumerate(combinations(range(total), 2)):
            signs[negative, neuron], signs[positive, neuron] = -1, 1
        return signs

    def title(self, neuron: int) -> str:
        negative, positive = self.sides[neuron]
        return positive if self.joint else f"{positive} against {negative}"

    def predict(self, scores: Array, tie: str, tie_width: float = 0.0) -> Array:
        """The class for each row of (rows, neurons) scores; NO_CLASS where a tie is a mistake.

        Scores that differ by no more than `tie_width` are equal.
        """
        if self.neurons == 1:
            return sides_of(scores[:, 0], tie)
        if self.pairwise:
            return self._vote(scores, tie, tie_width)
        if not tie_width and not (self.joint and tie == "mistake"):
            return scores.argmax(axis=1)
        on_top = scores >= scores.max(axis=1, keepdims=True) - tie_width
        if self.joint and tie == "mistake":
            return np.where(on_top.sum(axis=1) > 1, NO_CLASS, on_top.argmax(axis=1))
        return on_top.argmax(axis=1)

    def _vote(self, scores: Array, tie: str, tie_width: float) -> Array:
        """The most votes win, and among those the largest sum of scores."""
        votes = np.zeros((len(self.classes), len(scores)), np.int16)
        strength = np.zeros(votes.shape, scores.dtype)
        pairs = combinations(range(len(self.classes)), 2)
        for score, (negative, positive) in zip(np.ascontiguousarray(scores.T), pairs, strict=True):
            side = sides_of(score, tie)
            votes[positive] += side == 1
            votes[negative] += side == 0
            strength[positive] += score
            strength[negative] -= score
        strength[votes < votes.max(axis=0)] = -np.inf
        return (strength >= strength.max(axis=0) - tie_width).argmax(axis=0)


_shared_coding = lru_cache(maxsize=8)(ClassCoding)


def sides_of(scores: Array, tie: str) -> Array:
    """1 on the positive side, 0 on the negative, NO_CLASS where a tie is a mistake."""
    sides = (scores >= 0 if tie == "positive" else scores > 0).view(np.int8)
    return sides - (scores == 0).view(np.int8) if tie == "mistake" else sides


def class_index(dataset: Dataset, name: str) -> int:
    if name not in dataset.classes:
        known = listed(dataset.classes)
        raise InputError(f"There is no class “{name}”; the classes are {known}.")
    return dataset.classes.index(name)


def chosen_classes(text: str, classes: tuple[str, ...]) -> tuple[str, ...]:
    """The value of the `classes` setting for a typed `A,B`, `A,rest` or `all`.

    Classes whose names are words may also be given by number, from 0.
    """
    if text.casefold() == "all":
        return ()
    spelt = {name.casefold(): name for name in classes} | {name: name for name in classes}
    if not any(name[:1].isdigit() or name.startswith("-") for name in classes):
        spelt |= {str(number): name for number, name in enumerate(classes)}
    names = [spelt.get(n, spelt.get(n.casefold().removeprefix("+"), n)) for n in split_names(text)]
    if len(names) != 2:
        raise InputError("--classes takes A,B or A,rest or all.")
    if names[1].casefold() == REST and names[1] not in classes:
        return (names[0],)
    return tuple(names)


def coding_of(dataset: Dataset, settings: Settings) -> ClassCoding:
    chosen = settings.classes or dataset.classes
    if len(dataset.classes) < 2:
        raise InputError(f"Every row is of class “{chosen[0]}”: a neuron needs two classes.")
    coding = _shared_coding((REST, *chosen) if len(chosen) == 1 else chosen, settings.multiclass)
    if coding.neurons > MAX_NEURONS:
        raise InputError(
            f"A pairwise vote of {len(chosen)} classes needs {coding.neurons:,} neurons; "
            f"the limit is {MAX_NEURONS:,}. Use one against rest."
        )
    return coding


def labels_of(dataset: Dataset, settings: Settings) -> Array:
    """(rows,) int32: each row's index into the coding's classes, or NO_CLASS if it is left out."""
    chosen = settings.classes
    if not chosen or chosen == dataset.classes:
        return dataset.y
    if len(chosen) == 1:
        labels = np.zeros(len(dataset.classes), np.int32)
    else:
        labels = np.full(len(dataset.classes), NO_CLASS, np.int32)
        labels[class_index(dataset, chosen[0])] = 0
    labels[class_index(dataset, chosen[-1])] = 1
    return labels[dataset.y]
