"""The epochs that a run writes down, from which its curves are later measured."""

from functools import cache

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import Log, read_only
from slp_gui.core.problem import Problem

MAX_BYTES = 16_000_000
_DENSEST = 128
_NEVER = 2**62


@cache
def _epochs(per_doubling: int) -> Array:
    """Each of the first 4 × `per_doubling` epochs, then `per_doubling` for every doubling."""
    doublings = [np.arange(per_doubling, 2 * per_doubling) << shift for shift in range(2, 32)]
    return np.concatenate([np.arange(1, 4 * per_doubling), *doublings]).astype(np.int64)


def empty_log(problem: Problem, epochs: int) -> Log:
    """With room for a run of this many epochs. A large model is written down less often."""
    layout = problem.features.layout
    record_bytes = problem.neurons * layout.width * np.dtype(layout.dtype).itemsize
    per_doubling = _DENSEST
    records = int(_epochs(per_doubling).searchsorted(epochs, "right"))
    while per_doubling > 1 and records * record_bytes > MAX_BYTES:
        per_doubling //= 2
        records = int(_epochs(per_doubling).searchsorted(epochs, "right"))
    return Log(
        read_only(np.append(_epochs(per_doubling)[:records], _NEVER)),
        np.zeros((records, problem.neurons, 2)),
        np.zeros((records, problem.neurons, layout.width), layout.dtype),
    )
