"""What decides a run beside its data and settings: its start, its changes of rate, its stop."""

from dataclasses import dataclass, replace

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.settings import Settings

MAX_RATE_CHANGES = 1_000

Rates = tuple[tuple[int, float], ...]
"""(step, rate) pairs in order, the first at step 0: each rate holds for the steps after its own."""


@dataclass(frozen=True, eq=False)
class Course:
    """The present learning rate is the settings' own; only those before it are here.

    start: the starting weights; None until a run has worked them out from the settings.
    earlier_rates: (last step, rate) pairs, in order.
    chosen_rate: the present rate where the user typed none, once a run has chosen it. It is kept,
    as the start is, so that a saved run does not depend on how a later release would choose.
    """

    start: Array | None = None
    earlier_rates: tuple[tuple[int, float], ...] = ()
    chosen_rate: float | None = None
    stopped_at: int | None = None

    def rates(self, present: float) -> Rates:
        steps = [0, *(step for step, _ in self.earlier_rates)]
        rates = [*(rate for _, rate in self.earlier_rates), present]
        return tuple(zip(steps, rates, strict=True))

    def with_new_rate_after(self, step: int, before: Settings) -> "Course":
        """The course up to `step`, for settings whose rate is no longer that of `before`."""
        kept = [pair for pair in self.earlier_rates if pair[0] < step]
        if len(kept) >= MAX_RATE_CHANGES:
            raise InputError(
                f"The rate can change {MAX_RATE_CHANGES:,} times in one run. Reset it."
            )
        if len(kept) < len(self.earlier_rates):
            rate: float | None = self.earlier_rates[len(kept)][1]
        else:
            rate = before.typed_rate or self.chosen_rate
        assert rate, "A run that has taken a step has a rate."
        return Course(self.start, (*kept, (step, rate)))

    def stopped(self, step: int) -> "Course":
        return replace(self, stopped_at=step)


def rate_after(rates: Rates, step: int) -> float:
    """The learning rate of the step that follows `step`."""
    return next(rate for start, rate in reversed(rates) if start <= step)


def steps_in_common(first: Rates, second: Rates) -> float:
    """For how many steps two schedules give the same rate."""
    for step in sorted({step for step, _ in (*first, *second)}):
        if rate_after(first, step) != rate_after(second, step):
            return step
    return float("inf")
