"""One moment of training: all that is needed to go on from it, in a single block of memory."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import (
    CACHE_LINE,
    RECORDS,
    ROW,
    SEEN,
    STATUS,
    STEP,
    UPDATES,
    Neurons,
    RowLayout,
    aligned_zeros,
)
from slp_gui.core.rules import Report


@dataclass(frozen=True)
class Shape:
    """The sizes of a state, and which parts of the rule keep something in it."""

    neurons: int
    layout: RowLayout
    report: Report
    batch: bool

    @property
    def matrix_rows(self) -> list[int]:
        """Of the weights, the pocket, the average's lag and the batch's gradient."""
        kept = (True, self.report is Report.BEST, self.report is Report.MEAN, self.batch)
        return [self.neurons if part else 0 for part in kept]


class State:
    """`neurons` holds views of one buffer. The order follows from the seed and the epoch.

    The clock and each neuron's counters fill a cache line, so that threads never write to the same.
    """

    def __init__(self, shape: Shape, content: bytes | Array | None = None) -> None:
        layout = shape.layout
        counts_end = CACHE_LINE * (1 + shape.neurons)
        sums_end = counts_end + CACHE_LINE * shape.neurons
        row_bytes = layout.width * np.dtype(layout.dtype).itemsize
        self.shape = shape
        self.buffer = aligned_zeros((sums_end + sum(shape.matrix_rows) * row_bytes,), np.uint8)
        if content is not None:
            self.buffer[:] = np.frombuffer(content, np.uint8)
        rest: Array = self.buffer[sums_end:].view(layout.dtype).reshape(-1, layout.width)
        matrices = []
        for rows in shape.matrix_rows:
            matrices.append(rest[:rows])
            rest = rest[rows:]
        self.clock = self.buffer[:CACHE_LINE].view(np.int64)
        self.counts = self.buffer[CACHE_LINE:counts_end].view(np.int64).reshape(shape.neurons, -1)
        self.sums = self.buffer[counts_end:sums_end].view(np.float64).reshape(shape.neurons, -1)
        self.neurons = Neurons._make([*matrices, self.counts, self.sums, self.clock])

    def copy(self) -> "State":
        return State(self.shape, self.buffer)

    @property
    def step(self) -> int:
        return int(self.clock[STEP])

    @property
    def status(self) -> int:
        return int(self.clock[STATUS])

    @property
    def row(self) -> int:
        """The data set's row that the latest step presented."""
        return int(self.clock[ROW])

    @property
    def records(self) -> int:
        """How many epochs the run's log holds by now."""
        return int(self.clock[RECORDS])

    @property
    def updates(self) -> int:
        return self.updates_of(None)

    def updates_of(self, neuron: int | None) -> int:
        """One neuron's updates, or with None those of all."""
        updates = self.counts[:, UPDATES]
        return int(updates.sum() if neuron is None else updates[neuron])

    @property
    def weights(self) -> Array:
        """(neurons, inputs + 1) float64: the weights that the rule is moving."""
        return self._unpadded(self.neurons.weights)

    @property
    def reported_weights(self) -> Array:
        """(neurons, inputs + 1) float64: the rule's answer."""
        if self.shape.report is Report.BEST:
            return self._unpadded(self.neurons.pocket)
        if self.shape.report is Report.MEAN:
            steps = np.maximum(self.counts[:, SEEN, None], 1)
            return self.weights - self._unpadded(self.neurons.lag) / steps
        return self.weights

    def _unpadded(self, matrix: Array) -> Array:
        return matrix[:, : self.shape.layout.size + 1].astype(np.float64)
