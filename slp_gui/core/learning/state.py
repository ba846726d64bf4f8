"""One moment of training: all that is needed to go on from it, in a single block of memory."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from slp_gui.core.dataset import Array

# The entries of `State.clock`.
STEP, STATUS, RECORDS, ROW = range(4)
# The values of clock[STATUS].
RUNNING, CONVERGED, DIVERGED = range(3)
# The columns of `State.counts`. MISTAKES counts this epoch's; AUDIT is scratch for a full pass.
UPDATES, SEEN, MISTAKES, LAST_MISTAKES, FEWEST, AUDIT = range(6)
# The columns of `State.sums`. SCORE and ERROR are those of the latest sample.
SQUARED, LAST_SQUARED, SCORE, ERROR = range(4)

_LINE = 64
"""A cache line. Each neuron's counters fill one, so that threads never write to the same."""


def _recorded_epochs() -> Array:
    octaves = [np.arange(128, 256) << shift for shift in range(2, 24)]
    return np.concatenate([np.arange(1, 512), *octaves]).astype(np.int64)


RECORDED_EPOCHS = _recorded_epochs()
"""The epochs that curves keep: each of the first 512, then 128 for every doubling."""


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = np.dtype(dtype).itemsize
    for extent in shape:
        size *= extent
    block = np.zeros(size + _LINE, np.uint8)
    skip = -block.ctypes.data % _LINE
    return block[skip : skip + size].view(dtype).reshape(shape)


@dataclass(frozen=True)
class Shape:
    """The sizes of a state. `width` counts the inputs, the bias and any padding."""

    neurons: int
    width: int
    dtype: type
    has_memory: bool

    @cached_property
    def matrix_bytes(self) -> int:
        return self.neurons * self.width * np.dtype(self.dtype).itemsize


class State:
    """Views of one buffer. The order has no state: it follows from the seed and the epoch.

    weights: (neurons, width), in the units that the neuron is fed.
    memory: the pocket, the average's correction or the batch's gradient; like `weights`, or empty.
    """

    def __init__(self, shape: Shape, content: bytes | Array | None = None) -> None:
        counts_end = _LINE * (1 + shape.neurons)
        sums_end = counts_end + _LINE * shape.neurons
        weights_end = sums_end + shape.matrix_bytes
        buffer = aligned_zeros((weights_end + shape.has_memory * shape.matrix_bytes,), np.uint8)
        if content is not None:
            buffer[:] = np.frombuffer(content, np.uint8)
        self.shape = shape
        self.buffer = buffer
        self.clock = buffer[:_LINE].view(np.int64)
        self.counts = buffer[_LINE:counts_end].view(np.int64).reshape(shape.neurons, -1)
        self.sums = buffer[counts_end:sums_end].view(np.float64).reshape(shape.neurons, -1)
        self.weights: Array = (
            buffer[sums_end:weights_end].view(shape.dtype).reshape(-1, shape.width)
        )
        self.memory: Array = buffer[weights_end:].view(shape.dtype).reshape(-1, shape.width)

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
    def updates(self) -> int:
        return int(self.counts[:, UPDATES].sum())
