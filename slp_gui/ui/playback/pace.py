"""How fast a run is shown. Training itself always goes flat out, ahead of what is on show."""

import math
import time

from slp_gui.core.learning.run import Run
from slp_gui.core.learning.timescale import share_at, step_at

WATCHABLE = 0.0
FLAT_OUT = math.inf
SPEEDS = {
    WATCHABLE: "Watchable",
    1.0: "1 step/s",
    5.0: "5 steps/s",
    50.0: "50 steps/s",
    1e3: "1,000/s",
    1e5: "100,000/s",
    FLAT_OUT: "Flat out",
}


def _watchable_seconds(run: Run) -> float:
    """Many image neurons take long enough to be watched as they really train."""
    if run.problem.features.images:
        return 2.5 if run.problem.neurons == 1 else 0.4
    return 4.0


class Pace:
    """Tells which step to show now, for a playing that starts at `step`."""

    def __init__(self, run: Run, step: int, speed: float) -> None:
        self._run, self._step, self._speed = run, step, speed
        self._share = share_at(step, run.latest.step)
        self._started = time.perf_counter()

    def step_now(self) -> int:
        seconds, known = time.perf_counter() - self._started, self._run.latest.step
        if self._speed == FLAT_OUT:
            return known
        if self._speed == WATCHABLE:
            if self._share == 1 and not self._run.ending:
                return known  # It was paused while following the training itself.
            share = min(1.0, self._share + seconds / _watchable_seconds(self._run))
            return max(self._step, step_at(share, known))
        return min(known, self._step + int(seconds * self._speed))
