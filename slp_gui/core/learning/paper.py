"""Paper arithmetic: making floating point give the pencil's results on short decimals.

If the inputs, the rate and the starting weights are short decimals, then on paper every weight of a
perceptron is a whole number of some smallest unit, and so is every score. Rounding errors are far
smaller than those units. So a score within half a unit of 0 is exactly 0, and rounding the weights
to their unit after each epoch keeps the errors from adding up.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import MOST_PLACES, decimal_places, rounded
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings

_NOISE = 1e-13
"""Rounding errors stay below this share of a typical score. Units that do not are no use."""
_WIDEST_TIE = 1e-10
"""Of a typical score. Averaged weights and new samples can score less than a unit."""
_STANDARDISED_PLACES = 4
"""Standardised inputs are no decimals, but tie as often. They are judged as if they were."""


@dataclass(frozen=True)
class Rounding:
    """tie_width: a score this near to 0 is 0.
    weight_places, input_places: the decimals of the weights and inputs, where both have few.
    least_weight: a smaller weight is what rounding has left of 0.
    """

    tie_width: float = 0.0
    least_weight: float = 0.0
    weight_places: int | None = None
    input_places: int = 0

    @property
    def weight_scale(self) -> float:
        return 0.0 if self.weight_places is None else 10.0**self.weight_places

    def without_residue(self, weights: Array) -> Array:
        if not self.least_weight:
            return weights
        return np.where(np.abs(weights) <= self.least_weight, 0.0, weights)

    def tidy_weights(self, weights: Array) -> Array:
        if self.weight_places is None:
            return self.without_residue(weights)
        return np.rint(weights * self.weight_scale) / self.weight_scale + 0.0

    def tidy_inputs(self, inputs: Array) -> Array:
        return inputs if self.weight_places is None else np.round(inputs, self.input_places)

    def tidy_scores(self, scores: Array) -> Array:
        if self.weight_places is not None:
            scores = np.round(scores, self.weight_places + self.input_places)
        return np.where(np.abs(scores) <= self.tie_width, 0.0, scores)


NO_ROUNDING = Rounding()


def rounding_for(
    problem: Problem, settings: Settings, start: Array, rates: Sequence[float]
) -> Rounding:
    """For a run that has used these rates so far."""
    if settings.arithmetic != "paper" or problem.features.images:
        return NO_ROUNDING
    input_places = problem.decimal_places
    are_decimals = input_places is not None
    if input_places is None:
        if not problem.features.standardised:
            return NO_ROUNDING
        input_places = _STANDARDISED_PLACES
    start_places, rate_places = decimal_places(start), decimal_places(np.array(rates))
    if start_places is None or rate_places is None:
        return NO_ROUNDING
    weight_places = max(start_places, rate_places + input_places)
    score_places = weight_places + input_places
    radius = problem.radius_squared**0.5
    typical = radius * (max(rates) * radius + float(np.linalg.norm(start, axis=1).max()))
    half_unit = 0.5 * 10.0**-score_places
    if weight_places > MOST_PLACES or not 0 < _NOISE * typical <= half_unit:
        return NO_ROUNDING
    # Two digits, so that the last bits of the sums above decide nothing.
    tie_width = rounded(min(half_unit, _WIDEST_TIE * typical), 2)
    least_weight = rounded(_NOISE * typical / radius, 2)
    if are_decimals and settings.rule.mistake_driven:
        return Rounding(tie_width, least_weight, weight_places, input_places)
    return Rounding(tie_width, least_weight)
