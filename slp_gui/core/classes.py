"""Which classes take part, which neuron learns what, and how the neurons' scores become a class."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import listed
from slp_gui.core.settings import Settings

MAX_NEURONS = 2_000
NO_CLASS = -1
REST = "rest"
TIE_WINNER = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}
"""The sign that a score of exactly 0 counts as."""


@dataclass(frozen=True, eq=False)
class ClassCoding:
    """labels: (rows,) int32, each row's index into `classes`, or NO_CLASS where it is left out.
    signs: (classes, neurons); +1 or −1 is the class's side for the neuron, 0 that it never sees it.
    sides: for each neuron, the names of its negative and its positive side.
    """

    classes: tuple[str, ...]
    labels: Array
    signs: Array
    sides: tuple[tuple[str, str], ...]
    pairwise: bool = False

    def title(self, neuron: int) -> str:
        negative, positive = self.sides[neuron]
        return f"{positive} against {negative}"

    def neuron_like(self, side: tuple[str, str]) -> int | None:
        """The neuron to compare with another coding's: the one with its sides, or the only one."""
        if side in self.sides:
            return self.sides.index(side)
        return 0 if len(self.sides) == 1 else None

    def predict(self, scores: Array, tie: str) -> Array:
        """The class for each row of (rows, neurons) scores; NO_CLASS where a tie is a mistake."""
        if len(self.sides) == 1:
            return sides_of(scores[:, 0], tie)
        if not self.pairwise:
            return scores.argmax(axis=1)
        by_neuron = np.ascontiguousarray(scores.T)
        votes = np.zeros((len(self.classes), len(scores)), np.int16)
        strength = np.zeros(votes.shape, scores.dtype)
        for score, (negative, positive) in zip(
            by_neuron, combinations(range(len(self.classes)), 2), strict=True
        ):
            side = sides_of(score, tie)
            votes[positive] += side == 1
            votes[negative] += side == 0
            strength[positive] += score
            strength[negative] -= score
        # Among the classes with the most votes, the largest sum of scores wins.
        return np.where(votes == votes.max(axis=0), strength, -np.inf).argmax(axis=0)


def sides_of(scores: Array, tie: str) -> Array:
    """1 on the positive side, 0 on the negative, NO_CLASS where a tie is a mistake."""
    sides = (scores >= 0 if tie == "positive" else scores > 0).view(np.int8)
    return sides - (scores == 0).view(np.int8) if tie == "mistake" else sides


def class_index(dataset: Dataset, name: str) -> int:
    if name not in dataset.classes:
        known = listed(dataset.classes)
        raise InputError(f"There is no class “{name}”; the classes are {known}.")
    return dataset.classes.index(name)


def coding_of(dataset: Dataset, settings: Settings) -> ClassCoding:
    chosen = settings.classes or dataset.classes
    total = len(chosen)
    if len(dataset.classes) < 2:
        raise InputError(f"Every row is of class “{chosen[0]}”: a neuron needs two classes.")
    if total <= 2:
        mapping = np.full(len(dataset.classes), NO_CLASS if total == 2 else 0, np.int32)
        for side, name in zip((1, 0), reversed(chosen), strict=False):
            mapping[class_index(dataset, name)] = side
        pair = (chosen[0] if total == 2 else REST, chosen[-1])
        labels = dataset.y if chosen == dataset.classes else mapping[dataset.y]
        return ClassCoding(pair, labels, np.array([[-1.0], [1.0]]), (pair,))
    if settings.multiclass == "one-vs-rest":
        sides = tuple((REST, name) for name in chosen)
        return ClassCoding(chosen, dataset.y, 2 * np.eye(total) - 1, sides)
    pairs = list(combinations(range(total), 2))
    if len(pairs) > MAX_NEURONS:
        raise InputError(
            f"A pairwise vote of {total} classes needs {len(pairs):,} neurons; "
            f"the limit is {MAX_NEURONS:,}. Use one against rest."
        )
    signs = np.zeros((total, len(pairs)))
    for neuron, (negative, positive) in enumerate(pairs):
        signs[negative, neuron], signs[positive, neuron] = -1, 1
    return ClassCoding(chosen, dataset.y, signs, tuple(combinations(chosen, 2)), pairwise=True)
