"""A data set made ready for learning: its classes, its training and test rows, and its inputs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from slp_gui.core.chance import Purpose, stable_permutation
from slp_gui.core.classes import NO_CLASS, coding_of
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.inputs import Inputs, blocks
from slp_gui.core.learning.state import aligned_zeros
from slp_gui.core.settings import Settings

WORTH_A_THREAD = 8_000_000
"""Multiplications; fewer are done sooner than a thread starts."""
MAX_WEIGHTS = 2_000_000
MAX_MOMENT_INPUTS = 1_100
"""Second moments take inputs² memory and inputs³ time; wider problems go without."""


@dataclass(frozen=True)
class Moments:
    """Means over one neuron's training rows, x being the fed inputs and t the sign."""

    xx: Array
    xt: Array


def _key(settings: Settings) -> tuple[object, ...]:
    return (
        settings.classes,
        settings.multiclass,
        settings.deskew,
        settings.extra_inputs,
        settings.scale,
        settings.bias_value,
        settings.held_out and (settings.held_out, settings.seed),
    )


class Problem:
    """All that runs with different rules, rates and orders share. It never changes.

    train, test: uint32 row numbers into the data set, in its order.
    """

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        self.coding = coding_of(dataset, settings)
        self.neurons = len(self.coding.sides)
        self._key = _key(settings)
        self._moments: dict[int, Moments] = {}
        used = self.coding.labels != NO_CLASS
        testing = _test_mask(dataset, settings)
        self.train = np.flatnonzero(used & ~testing).astype(np.uint32)
        self.test = np.flatnonzero(used & testing).astype(np.uint32)
        if not len(self.train):
            raise InputError("There are no points to learn from yet. Add some.")
        if self.neurons * len(dataset.features) > MAX_WEIGHTS:
            raise InputError(f"That needs over {MAX_WEIGHTS:,} weights. Choose fewer classes.")
        self.inputs = Inputs(dataset, settings, self.train)

    def serves(self, dataset: Dataset, settings: Settings) -> bool:
        return dataset is self.dataset and _key(settings) == self._key

    @cached_property
    def rows(self) -> Array:
        """The training rows, then the test rows."""
        return np.concatenate([self.train, self.test])

    @cached_property
    def truth(self) -> Array:
        """The class of each of `rows`."""
        return self.coding.labels.take(self.rows)

    @property
    def fixed_width(self) -> int:
        """The row width where kernels have it compiled in, as for the plain plane; otherwise 0."""
        return 3 if self.inputs.width == 3 and self.neurons == 1 else 0

    @property
    def step_cost(self) -> int:
        """Multiplications in the scores of one step."""
        concerned = len(self.coding.classes) - 1 if self.coding.pairwise else self.neurons
        return concerned * self.inputs.width

    def signs(self, neuron: int, rows: Array) -> Array:
        return self.coding.signs[:, neuron].take(self.coding.labels.take(rows))

    def rows_of(self, neuron: int) -> Array:
        """The training rows that one neuron learns from."""
        if not self.coding.pairwise:
            return self.train
        return self.train[self.signs(neuron, self.train) != 0]

    @cached_property
    def rows_per_neuron(self) -> Array:
        labels = self.coding.labels.take(self.train)
        sizes = np.bincount(labels, minlength=len(self.coding.classes))
        return np.maximum((sizes[:, None] * (self.coding.signs != 0)).sum(axis=0), 1)

    def padded(self, weights: Array) -> Array:
        """(neurons, size + 1) weights as the kernels take them."""
        padded = aligned_zeros((len(weights), self.inputs.width), self.inputs.dtype)
        padded[:, : weights.shape[1]] = weights
        return padded

    def scores(self, weights: Array, rows: Array, x: Array | None = None) -> Array:
        """(rows, neurons) scores, of the data set's samples or of others in the form of `x`."""
        from slp_gui.core.kernels.loop import scorer

        inputs = self.inputs
        scores = np.empty((len(rows), len(weights)), inputs.dtype)
        scorer(inputs.images, inputs.lanes, 3 if inputs.width == 3 else 0)(
            inputs.x if x is None else x,
            inputs.scaling,
            inputs.scratch_row(),
            rows,
            self.padded(weights),
            scores,
        )
        return scores

    def score_samples(self, weights: Array, samples: Array) -> Array:
        """Scores of new samples, given in the data's own units."""
        x = self.inputs.for_kernel(self.inputs.expand(samples))
        return self.scores(weights, np.arange(len(x), dtype=np.uint32), x)

    def predict(self, weights: Array, rows: Array, tie: str, threads: int = 1) -> Array:
        def classes(piece: Array) -> Array:
            return self.coding.predict(self.scores(weights, piece), tie)

        if len(rows) * weights.size <= WORTH_A_THREAD:
            return classes(rows)
        pieces = [p for part in np.array_split(rows, threads) for p in blocks(part, len(weights))]
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(classes, pieces)))

    def accuracy(self, weights: Array, rows: Array, tie: str, threads: int = 1) -> float | None:
        if not len(rows):
            return None
        right = self.predict(weights, rows, tie, threads) == self.coding.labels.take(rows)
        return np.count_nonzero(right) / len(rows)

    def moments(self, neuron: int) -> Moments | None:
        """None where there are too many inputs, or the neuron has no rows."""
        rows = self.rows_of(neuron)
        if self.inputs.size > MAX_MOMENT_INPUTS or not len(rows):
            return None
        if (known := self._moments.get(neuron)) is not None:
            return known
        size = self.inputs.size + 1
        xx, xt = np.zeros((size, size)), np.zeros(size)
        for piece in blocks(rows, min(size, 256)):
            fed = self.inputs.fed(piece)
            xx += fed.T @ fed
            xt += self.signs(neuron, piece) @ fed
        found = Moments(xx / len(rows), xt / len(rows))
        self._moments = {neuron: found}
        return found


def _test_mask(dataset: Dataset, settings: Settings) -> Array:
    """The source's own test set, or the held-out share of each class."""
    total = len(dataset.y)
    testing = np.zeros(total, bool)
    if dataset.test_count:
        testing[total - dataset.test_count :] = True
    elif settings.held_out:
        shuffled = stable_permutation(settings.seed, Purpose.HELD_OUT, total)
        by_class = shuffled[np.argsort(dataset.y[shuffled].astype(np.uint8), kind="stable")]
        for rows in np.split(by_class, np.cumsum(np.bincount(dataset.y))[:-1]):
            testing[rows[: min(int(settings.held_out * len(rows) + 0.5), len(rows) - 1)]] = True
    return testing
