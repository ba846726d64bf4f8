"""A run's checkpoints, thinned as they grow so that memory stays flat."""

from bisect import bisect_right

from slp_gui.core.learning.state import State

MAX_BYTES = 40_000_000
MAX_CHECKPOINTS = 16_384
_FIRST_INTERVAL = 0.008
"""Seconds of training between checkpoints, which is also the longest replay, until thinning."""


class History:
    """One thread adds; any thread may read."""

    def __init__(self, first: State) -> None:
        self._shape = first.shape
        self._saved = [(0, first.buffer.tobytes())]
        self._capacity = max(2, min(MAX_CHECKPOINTS, MAX_BYTES // first.buffer.nbytes))
        self._interval = _FIRST_INTERVAL
        self._unsaved_seconds = 0.0

    def offer(self, state: State, seconds: float) -> None:
        """Keep `state` if enough training lies behind the last checkpoint; it took `seconds`."""
        self._unsaved_seconds += seconds
        if self._unsaved_seconds < self._interval:
            return
        self._unsaved_seconds = 0.0
        if len(self._saved) >= self._capacity:
            self._saved = self._saved[::2]
            self._interval *= 2
        self._saved.append((state.step, state.buffer.tobytes()))

    def before(self, step: int) -> State:
        """A copy of the last checkpoint at or before `step`."""
        saved = self._saved
        return State(self._shape, saved[bisect_right(saved, step, key=lambda s: s[0]) - 1][1])

    def before_update(self, neuron: int | None, number: int) -> State:
        """A copy of the last checkpoint before update `number`, counted from 1."""
        saved = self._saved
        index = bisect_right(
            saved, number - 1, key=lambda each: State(self._shape, each[1]).updates_of(neuron)
        )
        return State(self._shape, saved[index - 1][1])

    def up_to(self, step: int) -> "History":
        kept = History(self.before(0))
        kept._saved = [checkpoint for checkpoint in self._saved if checkpoint[0] <= step]
        kept._interval = self._interval
        return kept
