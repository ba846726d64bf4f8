"""Which learning rates are safe, and which one Auto takes."""

import numpy as np

from slp_gui.core.numbers import rounded
from slp_gui.core.problem import Problem
from slp_gui.core.rules import ErrorTerm
from slp_gui.core.settings import LIMITS, Settings

_PERCEPTRON_RATE = 0.1
_EIGENVALUE_INPUTS = 200


def _curvature(problem: Problem, settings: Settings) -> float:
    """max ‖x‖² for single samples; for a batch λmax of mean(x xᵀ), which max ‖x‖² bounds."""
    cheap = not problem.coding.pairwise and problem.inputs.size <= _EIGENVALUE_INPUTS
    if settings.batched and cheap and (moments := problem.moments(0)):
        return max(float(np.linalg.eigvalsh(moments.xx)[-1]), 1e-300)
    return max(problem.inputs.radius_squared, 1e-300)


def safe_limit(problem: Problem, settings: Settings) -> float | None:
    """The rate below which Adaline cannot blow up. None for the other rules, which never do."""
    if settings.rule.error is not ErrorTerm.LINEAR:
        return None
    return 2 / _curvature(problem, settings)


def auto_rate(problem: Problem, settings: Settings) -> float:
    if settings.rule.mistake_driven:
        return _PERCEPTRON_RATE
    # Single samples pull against each other, so they settle only well below the limit.
    linear = settings.rule.error is ErrorTerm.LINEAR
    share = (1.0 if linear else 4.0) if settings.batched else (0.1 if linear else 1.0)
    limit = LIMITS["learning_rate"]
    return rounded(min(max(share / _curvature(problem, settings), limit.low), limit.high), 2)


def typed_rate(problem: Problem, settings: Settings) -> float | None:
    """The rate that the settings name, unless it is an experiment's and no longer safe."""
    rate = settings.learning_rate
    if rate is not None and settings.rate_is_preset:
        limit = safe_limit(problem, settings)
        if limit is not None and rate >= limit:
            return None
    return rate


def rate_for(problem: Problem, settings: Settings) -> float:
    return typed_rate(problem, settings) or auto_rate(problem, settings)
