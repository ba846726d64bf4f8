"""The arrays that Python and the kernels share, and what their entries mean. It needs no numba."""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from slp_gui.core.dataset import Array

CACHE_LINE = 64
NARROW = 10
"""Rows of up to this many values are summed one by one; wider rows are padded into vectors."""

# The entries of `Neurons.clock`, and the values of its STATUS.
STEP, STATUS, RECORDS, ROW = range(4)
RUNNING, CONVERGED, DIVERGED = range(3)
# The columns of `Neurons.counts`. MISTAKES counts this epoch's, SEEN all the neuron's steps and
# IN_BATCH those of this batch. FEWEST is the pocket's mistakes; AUDIT is scratch for a full pass.
UPDATES, SEEN, IN_BATCH, MISTAKES, LAST_MISTAKES, FEWEST, AUDIT = range(7)
# The columns of `Neurons.sums`. SQUARED sums this epoch's e²; ERROR is the latest e worked out.
SQUARED, LAST_SQUARED, ERROR = range(3)
# The values of `Tuning.order`.
ORDERS = ("file", "shuffle", "random", "mistakes")
FILE, RANDOM = ORDERS.index("file"), ORDERS.index("random")


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    if shape[-1] <= NARROW:
        return np.zeros(shape, dtype)
    size = math.prod(shape) * np.dtype(dtype).itemsize
    block = np.zeros(size + CACHE_LINE, np.uint8)
    skip = -block.__array_interface__["data"][0] % CACHE_LINE
    return block[skip : skip + size].view(dtype).reshape(shape)


def read_only(array: Array) -> Array:
    """Within a tuple, numba takes a writable array for another type than a read-only one."""
    view = array.view()
    view.setflags(write=False)
    return view


@dataclass(frozen=True)
class RowLayout:
    """A row of `size` inputs or weights, then the bias's entry, then zeros up to `width`."""

    size: int
    images: bool

    @cached_property
    def dtype(self) -> type:
        return np.float32 if self.images else np.float64

    @cached_property
    def lanes(self) -> int:
        if self.images:
            return 32
        return 16 if self.size >= NARROW else 1

    @cached_property
    def width(self) -> int:
        return math.ceil((self.size + 1) / self.lanes) * self.lanes

    @property
    def fixed_width(self) -> int:
        """The width where kernels have it compiled in, as for the plain plane; otherwise 0."""
        return 3 if self.width == 3 else 0

    def padded(self, rows: Array) -> Array:
        padded = aligned_zeros((len(rows), self.width), self.dtype)
        padded[:, : rows.shape[1]] = rows
        return padded


row_layout = cache(RowLayout)


class Samples(NamedTuple):
    """x: a table's finished inputs, (rows, width), or the bytes of images, (rows, size).
    scaling: (2, width) offsets and factors for standardised images; otherwise no columns.
    fed: (1, width), where one image at a time is converted. Each thread needs its own.
    rows: the uint32 row numbers to work on.
    spans: (rows of x, 2), the columns that hold each image's ink; or no rows, to use all columns.
    """

    x: Array
    scaling: Array
    fed: Array
    rows: Array
    spans: Array


class Task(NamedTuple):
    """labels: each row's class. signs: each class's side for each neuron, or 0.
    order: scratch for one epoch's rows, and one more entry for the epoch that it holds.
    scores: scratch for one sample's score from each neuron.
    first, last: the range of neurons to train.
    """

    labels: Array
    signs: Array
    order: Array
    scores: Array
    first: int
    last: int


class Neurons(NamedTuple):
    """A row for each neuron. A part that the rule lacks has no rows.

    pocket: the best weights so far.
    lag: the sum over all steps of how far the weights then were behind the present ones.
    gradient: the sum of e·x over this batch.
    counts: joint classes count their mistakes and updates together, in the first row.
    """

    weights: Array
    pocket: Array
    lag: Array
    gradient: Array
    counts: Array
    sums: Array
    clock: Array


class Parts(NamedTuple):
    """What a run's rule is made of.

    threshold, linear: the loss is one of these, or else the sigmoid's.
    pocket, averaged: the report is at most one of these.
    from_mistakes: each step draws one of the rows that would move the weights.
    """

    threshold: bool
    linear: bool
    pocket: bool
    averaged: bool
    batch: bool
    penalised: bool
    joint: bool
    fixed_bias: bool
    from_mistakes: bool


class Tuning(NamedTuple):
    """mistake_size: |e| when a perceptron is wrong.
    tie_winner: the sign that a tie counts as, or 0 if it is a mistake.
    tie_width: a score this near to 0, or to another class's, is a tie.
    clearance: the margin plus a tie's width. A perceptron ignores a sample that leads by more.
    negative_target, threshold: those of Adaline's loss.
    weight_scale: if not 0, every weight is a whole number of 1 / weight_scale.
    blow_up: the error, or under a penalty the weight, at which the run has diverged.
    bias: the column of the bias weight.
    shrink: (1, width), the share of each weight that the penalty leaves.
    """

    order: int
    seed: int
    rate: float
    penalty: float
    mistake_size: float
    tie_winner: float
    tie_width: float
    clearance: float
    negative_target: float
    threshold: float
    weight_scale: float
    blow_up: float
    bias: int
    shrink: Array
    parts: Parts


class Goal(NamedTuple):
    """Stop at `step`, or once the neurons from `first` to `last` have made `updates` updates."""

    step: int
    updates: int = 0
    first: int = 0
    last: int = 0


class Log(NamedTuple):
    """What is written down at the end of each of `epochs`, which closes with one never reached.

    running: (records, neurons, 2): the epoch's mistakes and summed e², as samples were presented.
    weights: (records, neurons, width): the reported weights.
    """

    epochs: Array
    running: Array
    weights: Array
