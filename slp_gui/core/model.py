"""What a run has learnt. It needs no training data, and every prediction goes through it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from slp_gui.core.classes import ClassCoding, sides_of
from slp_gui.core.dataset import Array
from slp_gui.core.features import FeatureMap, blocks
from slp_gui.core.numbers import within
from slp_gui.core.rules import LOG_LOSS, Loss

WORTH_A_THREAD = 8_000_000
"""Multiplications; fewer are done sooner than a thread starts."""


@dataclass(frozen=True, eq=False)
class Model:
    """weights: (neurons, inputs + 1) float64, on the fed inputs, the bias weight last.
    tie: what a score of 0 counts as. tie_width: how much of a score may be mere rounding.
    """

    features: FeatureMap
    coding: ClassCoding
    weights: Array
    loss: Loss
    tie: str = "positive"
    tie_width: float = 0.0

    @property
    def is_straight(self) -> bool:
        """Whether its boundary is one flat surface."""
        return self.coding.neurons == 1 and not self.features.extras

    def scores(self, samples: Array) -> Array:
        """(rows, neurons), for (rows, columns) samples as a data set would hold them."""
        encoded = self.features.encode(self.features.values(samples))
        return self.encoded_scores(encoded, np.arange(len(encoded), dtype=np.uint32))

    def predict(self, samples: Array) -> Array:
        """Each sample's index into `coding.classes`; NO_CLASS where a tie is a mistake."""
        return self.classes_for(self.scores(samples))

    def classes_for(self, scores: Array) -> Array:
        return self.coding.predict(self.above_threshold(scores), self.tie, self.tie_width)

    def above_threshold(self, scores: Array) -> Array:
        """Scores as seen from the boundary, where they are then 0."""
        return scores - self.loss.threshold if self.loss.threshold else scores

    def sides_for(self, scores: Array) -> Array:
        """Each separate score's side: 1, 0, or NO_CLASS where a tie is a mistake."""
        return sides_of(self.above_threshold(scores), self.tie)

    def sureness(self, scores: Array) -> Array | None:
        """The probability of each row's answer, where the model has probabilities."""
        if self.loss is not LOG_LOSS or not (self.coding.joint or self.coding.neurons == 1):
            return None
        if self.coding.neurons == 1:
            return 1 / (1 + np.exp(-np.abs(scores[:, 0])))
        return 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)

    def encoded_scores(self, encoded: Array, rows: Array) -> Array:
        """`scores`, for some rows of samples that the feature map has encoded already."""
        scores = self.features.weighted_sums(self.weights, encoded, rows)
        if self.tie_width:
            np.putmask(
                scores, within(self.above_threshold(scores), self.tie_width), self.loss.threshold
            )
        return scores

    def predict_encoded(self, encoded: Array, rows: Array, threads: int = 1) -> Array:
        def classes(piece: Array) -> Array:
            return self.classes_for(self.encoded_scores(encoded, piece))

        if len(rows) * self.weights.size <= WORTH_A_THREAD:
            return classes(rows)
        shares = np.array_split(rows, threads)
        pieces = [piece for share in shares for piece in blocks(share, len(self.weights))]
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(classes, pieces)))

    def own_units(self) -> tuple[Array, Array]:
        """(slopes, intercepts): each neuron's score is slopes · values + intercept."""
        return self.features.own_units(self.weights)

    def boundaries(self) -> tuple[Array, Array]:
        """(slopes, offsets): each neuron's boundary is slopes · values + offset = 0."""
        slopes, intercepts = self.own_units()
        return slopes, self.above_threshold(intercepts)

    def neuron(self, index: int) -> "Model":
        """One neuron by itself, telling its negative side from its positive one."""
        coding = ClassCoding(self.coding.sides[index])
        weights = self.weights[index : index + 1]
        return Model(self.features, coding, weights, self.loss, self.tie, self.tie_width)
