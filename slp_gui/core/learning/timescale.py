"""The timeline's scale. Most happens early in a run, so its start is stretched."""

import math


def _power(total: int) -> float:
    """However long the run, the first tenth of the scale holds total^0.4 steps."""
    return max(1.0, 0.6 * math.log10(max(total, 1)))


def step_at(share: float, total: int) -> int:
    return round(total * share ** _power(total))


def share_at(step: int, total: int) -> float:
    return min(1.0, step / total) ** (1 / _power(total)) if total else 0.0
