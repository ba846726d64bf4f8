"""Which learning rates are safe, and which one Auto takes."""

from weakref import WeakKeyDictionary

import numpy as np

from slp_gui.core.features import blocks
from slp_gui.core.numbers import rounded
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings

_PERCEPTRON_RATE = 0.1
_EIGENVALUE_INPUTS = 200
_FLATTEST = 1e-300

_eigenvalues: WeakKeyDictionary[Problem, float] = WeakKeyDictionary()


def _largest_eigenvalue(problem: Problem) -> float:
    """Of mean(x xᵀ) over the training rows."""
    if problem not in _eigenvalues:
        size = problem.features.size + 1
        moments = np.zeros((size, size))
        for rows in blocks(problem.train, size):
            fed = problem.fed(rows)
            moments += fed.T @ fed
        _eigenvalues[problem] = float(np.linalg.eigvalsh(moments / len(problem.train))[-1])
    return _eigenvalues[problem]


def _curvature(problem: Problem, settings: Settings) -> float:
    """The most that one update can meet: max ‖x‖², or λmax for a batch of every row once.

    A batch of random draws can hold one row many times, so there only max ‖x‖² is a bound.
    """
    whole_batch = settings.batched and settings.order != "random" and not problem.coding.pairwise
    if whole_batch and problem.features.size <= _EIGENVALUE_INPUTS:
        return max(_largest_eigenvalue(problem), _FLATTEST)
    return max(problem.radius_squared, _FLATTEST)


def safe_limit(problem: Problem, settings: Settings) -> float | None:
    """The rate below which the weights cannot blow up; None if they never can."""
    if settings.rule.loss.linear:
        return 2 / settings.rate_factor / (_curvature(problem, settings) + settings.penalty)
    if settings.penalty:
        return 2 / max(settings.penalty, _FLATTEST)
    return None


def auto_rate(problem: Problem, settings: Settings) -> float:
    loss = settings.rule.loss
    if loss.mistake_driven:
        return settings.book.perceptron_rate or _PERCEPTRON_RATE
    share = loss.auto_batch_share if settings.batched else loss.auto_share
    if problem.coding.joint:
        share /= 2  # Softmax can be twice as curved as the sigmoid.
    rate = share / (_curvature(problem, settings) + max(share, 1) * settings.penalty)
    rate /= settings.rate_factor
    limit = SETTINGS["learning_rate"].limit
    return rounded(min(max(rate, limit.low), limit.high), 2)


def chosen_rate(problem: Problem, settings: Settings) -> float:
    """Where the user typed none: the experiment's own for as long as that is safe, or Auto."""
    rate = settings.learning_rate
    if rate is not None and rate < (safe_limit(problem, settings) or np.inf):
        return rate
    return auto_rate(problem, settings)
