"""What can be known about a task before it is trained. Each fact is worked out once."""

from functools import cached_property

import numpy as np

from slp_gui.core.analysis.margin import Margin, fed_margin
from slp_gui.core.analysis.separability import SECONDS, UNDECIDED, Verdict, decide, is_large
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.features import column_statistics
from slp_gui.core.learning.least_squares import Aim, LeastSquaresFit, least_squares_fit
from slp_gui.core.numbers import rounded
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings

PATIENT_SECONDS = 60.0
_UNEQUAL = 10
_MOST_KEPT = 6


class Facts:
    """About one neuron's task."""

    def __init__(self, problem: Problem, settings: Settings, neuron: int, patient: bool) -> None:
        self.problem, self.settings, self.neuron, self.patient = problem, settings, neuron, patient
        self._verdict: Verdict | None = None
        self._margins: dict[tuple[float, str], Margin | None] = {}
        self._others: dict[Settings, bool] = {}
        self._fits: dict[Aim, LeastSquaresFit | None] = {}

    def verdict(self, watch: Watch) -> Verdict:
        if self._verdict is None:
            if is_large(self.problem, self.neuron) and not self.patient:
                self._verdict = UNDECIDED
            else:
                seconds = PATIENT_SECONDS if self.patient else SECONDS
                self._verdict = decide(self.problem, self.neuron, self.settings.tie, watch, seconds)
        return self._verdict

    def separable_with(self, watch: Watch, **changes: object) -> bool:
        """Whether other settings would make the task separable."""
        settings = self.settings.changed(**changes)
        if settings not in self._others:
            other = self._variant(settings)
            found = other and decide(other, self.neuron, settings.tie, watch).separable
            self._others[settings] = bool(found)
        return self._others[settings]

    def margin(self, watch: Watch, **changes: object) -> Margin | None:
        """The margin as things are, or with another bias value or scaling."""
        settings = self.settings.changed(**changes)
        key = (settings.bias_value, settings.scale)
        if key not in self._margins:
            witness, found = self.verdict(watch).witness, None
            if witness is not None and (other := self._variant(settings)):
                found = fed_margin(other, self.neuron, self._refed(witness, other), watch)
            self._margins[key] = found
        return self._margins[key]

    def _variant(self, settings: Settings) -> Problem | None:
        try:
            return self.problem.suited_to(settings)
        except InputError:
            return None

    def _refed(self, weights: Array, other: Problem) -> Array:
        """The same line, as weights on another problem's inputs."""
        if other is self.problem:
            return weights
        slopes, intercepts = self.problem.features.own_units(weights[None])
        features = other.features
        with np.errstate(all="ignore"):
            bias_weight = (intercepts[0] + slopes[0] @ features.offset) / features.bias_value
            return np.append(slopes[0] * features.spread, bias_weight)

    @cached_property
    def fitting_bias(self) -> float:
        """A round bias value of about the size of the other inputs."""
        rows = self.problem.train
        fed = self.problem.fed(rows[:: 1 + len(rows) // 1_000])[:, :-1]
        size = float(np.sqrt(np.mean(fed**2)))
        if 0.2 < size < 3 or not size:
            return 1.0
        return rounded(min(size, SETTINGS["bias_value"].limit.high), 1)

    @cached_property
    def one_sided(self) -> bool:
        signs = self.problem.signs(self.neuron, self.problem.rows_of(self.neuron))
        return not ((signs > 0).any() and (signs < 0).any())

    @cached_property
    def badly_scaled(self) -> bool:
        """Whether some raw input varies little beside the largest input or the bias value."""
        features = self.problem.features
        if features.images or features.standardised:
            return False
        low, high, mean, deviation = column_statistics(self.problem.values, self.problem.train)
        varying = low < high
        largest = max(float(np.maximum(np.abs(mean), deviation).max()), abs(features.bias_value))
        if not varying.any():
            return False
        least = min(float(deviation[varying].min()), abs(features.bias_value) or np.inf)
        return largest > _UNEQUAL * least

    def fit(self, aim: Aim, watch: Watch) -> LeastSquaresFit | None:
        if aim not in self._fits:
            self._fits = {aim: least_squares_fit(self.problem, self.neuron, aim, watch)}
        return self._fits[aim]


class FactBook:
    """The facts about each of a problem's neurons. One thread uses it at a time.

    patient: the user has asked to wait for a large set to be decided.
    """

    def __init__(self, problem: Problem, settings: Settings, patient: bool = False) -> None:
        self.problem, self.settings, self.patient = problem, settings, patient
        self._facts: dict[int, Facts] = {}

    def serves(self, problem: Problem, settings: Settings) -> bool:
        return problem is self.problem and settings.tie == self.settings.tie

    def about(self, neuron: int) -> Facts:
        if neuron not in self._facts:
            if len(self._facts) >= _MOST_KEPT:
                self._facts.clear()
            self._facts[neuron] = Facts(self.problem, self.settings, neuron, self.patient)
        return self._facts[neuron]

    @cached_property
    def of_pairs(self) -> "FactBook | None":
        """About each pair of classes; None where there are too many."""
        if self.problem.coding.pairwise:
            return self
        settings = self.settings.changed(multiclass="pairwise")
        try:
            return FactBook(Problem(self.problem.dataset, settings), settings, self.patient)
        except InputError:
            return None
