"""A data set made ready for learning: its classes, its training and test rows, and its inputs."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from slp_gui.core.chance import Purpose, stable_permutation
from slp_gui.core.classes import NO_CLASS, coding_of, labels_of
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.features import FeatureMap, blocks
from slp_gui.core.image_inputs import ImageInputs
from slp_gui.core.numbers import decimal_places, short
from slp_gui.core.settings import LARGEST_INPUT, Settings

MAX_WEIGHTS = 2_000_000

_image_values: WeakKeyDictionary[Dataset, tuple[ImageInputs, Array]] = WeakKeyDictionary()


class Problem:
    """All that runs with different rules, rates and orders share. It never changes.

    labels: each of the data set's rows as an index into the coding's classes, or NO_CLASS.
    train, test: uint32 row numbers into the data set, in its order.
    values, encoded: all of the data set's samples, in these two forms of the feature map.
    """

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        self.coding = coding_of(dataset, settings)
        self.labels = labels_of(dataset, settings)
        self.neurons = self.coding.neurons
        self._key = settings.inputs_key
        used, testing = self.labels != NO_CLASS, _test_mask(dataset, settings)
        self.train = np.flatnonzero(used & ~testing).astype(np.uint32)
        self.test = np.flatnonzero(used & testing).astype(np.uint32)
        if not len(self.train):
            raise InputError("There are no points to learn from yet. Add some.")
        if self.neurons * dataset.input_count > MAX_WEIGHTS:
            raise InputError(f"That needs over {MAX_WEIGHTS:,} weights. Choose fewer classes.")
        self.features = FeatureMap.unscaled(dataset, settings, self.train)
        self.values = _values(dataset, self.features)
        if settings.scale == "standard":
            self.features = self.features.standardised_on(self.values, self.train)
        self.encoded = self.features.encode(self.values)
        if not dataset.is_images:
            self._refuse_overflow()

    def _refuse_overflow(self) -> None:
        if -self.encoded.min() <= LARGEST_INPUT >= self.encoded.max():
            return
        if self.features.extras and not np.isfinite(self.values).all():
            raise InputError("These values overflow when multiplied. Use fewer extra inputs.")
        advice = "Rescale the data." if self.features.standardised else "Standardise them."
        raise InputError(f"Inputs beyond {short(LARGEST_INPUT)} would overflow. {advice}")

    def serves(self, dataset: Dataset, settings: Settings) -> bool:
        return dataset is self.dataset and settings.inputs_key == self._key

    def suited_to(self, settings: Settings) -> "Problem":
        """Itself, unless these settings prepare its data in another way."""
        return self if self.serves(self.dataset, settings) else Problem(self.dataset, settings)

    @cached_property
    def rows(self) -> Array:
        """The training rows, then the test rows."""
        return np.concatenate([self.train, self.test])

    @cached_property
    def truth(self) -> Array:
        """The class of each of `rows`."""
        return self.labels.take(self.rows)

    @cached_property
    def class_sizes(self) -> Array:
        """The number of training rows in each class."""
        return np.bincount(self.labels.take(self.train), minlength=len(self.coding.classes))

    @property
    def step_cost(self) -> int:
        """Multiplications in the scores of one step."""
        concerned = len(self.coding.classes) - 1 if self.coding.pairwise else self.neurons
        return concerned * self.features.layout.width

    def fed(self, rows: Array) -> Array:
        """(rows, inputs + 1) float64: what these rows feed a neuron, the bias value last."""
        return self.features.fed(self.encoded.take(rows, axis=0))

    def signs(self, neuron: int, rows: Array) -> Array:
        return self.coding.signs[:, neuron].take(self.labels.take(rows))

    def rows_of(self, neuron: int) -> Array:
        """The training rows that one neuron learns from."""
        if not self.coding.pairwise:
            return self.train
        return self.train[self.signs(neuron, self.train) != 0]

    @cached_property
    def rows_per_neuron(self) -> Array:
        if not self.coding.pairwise:
            return np.full(self.neurons, len(self.train))
        return np.maximum(self.class_sizes @ (self.coding.signs != 0), 1)

    @cached_property
    def radius_squared(self) -> float:
        """The largest ‖x‖² of a training row, bias included."""
        features, largest = self.features, 0.0
        plain_pixels = features.images and not features.standardised
        for rows in blocks(self.train, features.layout.width):
            block = self.encoded.take(rows, axis=0)
            block = block.astype(np.float32) if plain_pixels else features.fed(block)
            largest = max(largest, float(np.einsum("ij,ij->i", block, block).max()))
        return largest / 255**2 + features.bias_value**2 if plain_pixels else largest

    @cached_property
    def ink_spans(self) -> Array:
        """`Samples.spans` for the training images."""
        from slp_gui.core.kernels.images import span_finder

        spans = np.zeros((len(self.encoded), 2), np.uint16)
        span_finder(self.features.layout.lanes)(self.encoded, self.train, spans)
        return spans

    @cached_property
    def largest_values(self) -> Array:
        """The largest size of each of a table's values."""
        return np.array([max(-column.min(), column.max()) for column in self.values.T])

    @cached_property
    def decimal_places(self) -> int | None:
        """How many decimals a table's training rows are fed with; None if they are not short."""
        places: int | None = 0
        for rows in blocks(self.train, self.features.layout.width):
            if places is not None:
                places = decimal_places(self.fed(rows), places)
        return places


def _values(dataset: Dataset, features: FeatureMap) -> Array:
    """The inputs last made of a set of images are kept for as long as the set is."""
    if features.image_inputs is None:
        return features.values(dataset.x)
    known = _image_values.get(dataset)
    if known is None or known[0] != features.image_inputs:
        known = features.image_inputs, features.values(dataset.x)
        if known[1] is not dataset.x:
            _image_values[dataset] = known
    return known[1]


def _test_mask(dataset: Dataset, settings: Settings) -> Array:
    """The source's own test set, or the held-out share of each class."""
    total = len(dataset.y)
    testing = np.zeros(total, bool)
    if dataset.test_count:
        testing[total - dataset.test_count :] = True
    elif settings.held_out:
        shuffled = stable_permutation(settings.seed, Purpose.HELD_OUT, total - dataset.drawn)
        by_class = shuffled[np.argsort(dataset.y[shuffled].astype(np.uint8), kind="stable")]
        for rows in np.split(by_class, np.cumsum(np.bincount(dataset.y[: len(shuffled)]))[:-1]):
            testing[rows[: min(int(settings.held_out * len(rows) + 0.5), len(rows) - 1)]] = True
    return testing
