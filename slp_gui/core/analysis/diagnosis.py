"""One plain sentence on why a run is slow, stuck or blown up, and what would cure it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from slp_gui.core.analysis.facts import Facts
from slp_gui.core.analysis.least_squares import LeastSquaresFit
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.rates import auto_rate, safe_limit
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import LAST_MISTAKES, State
from slp_gui.core.numbers import count, rounded, short
from slp_gui.core.rules import ErrorTerm, Report
from slp_gui.core.settings import EXTRA_INPUTS, LIMITS

_SLOW_BOUND = 1e6
_WORTHWHILE = 300
"""A remedy for slowness is offered only if it divides the mistake bound by this much."""
_ENOUGH_EPOCHS = 1_000
_WELL_SCALED = {"scale": "standard", "bias_value": 1.0}


@dataclass(frozen=True)
class Remedy:
    title: str
    changes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Diagnosis:
    sentence: str
    remedies: tuple[Remedy, ...] = ()
    separable: bool | None = None


def diagnose(run: Run, state: State, facts: Facts, watch: Watch = unwatched) -> Diagnosis:
    """About the neuron of `facts`, for a run that has come as far as `state`."""
    doctor = _Doctor(run, state, facts, watch)
    term = run.settings.rule.error
    if term is ErrorTerm.LINEAR:
        sentence, remedies = doctor.adaline()
    elif facts.one_sided and doctor.separable:
        sentence, remedies = (
            "All training points are of one class, so there is nothing to separate.",
            [],
        )
    elif term is ErrorTerm.SIGMOID:
        sentence, remedies = doctor.logistic()
    else:
        sentence, remedies = doctor.perceptron()
    if run.problem.neurons > 1:
        sentence = f"{run.problem.coding.title(facts.neuron)} — {sentence}"
    return Diagnosis(sentence, tuple(remedies), doctor.separable)


_Finding = tuple[str, list[Remedy]]


def _about(number: float) -> str:
    return f"{rounded(number, 2):,.0f}" if 100 <= number < 1e9 else short(np.ceil(number), 2)


class _Doctor:
    def __init__(self, run: Run, state: State, facts: Facts, watch: Watch) -> None:
        self.run, self.state, self.facts, self.watch = run, state, facts, watch
        self.settings, self.inputs = run.settings, run.problem.inputs
        self.ending = run.ending_at(state)
        self.epochs = run.epoch_of(state.step)
        self.rate = run.course.rates[-1][1]
        self.separable = facts.verdict(watch).separable
        if self.separable is None and self._classifies_all():
            self.separable = True
        if self.inputs.extras:
            self.boundary = f"boundary made of {', '.join(self.inputs.names)}"
        else:
            self.boundary = "line" if self.inputs.size == 2 else "flat boundary"

    def _classifies_all(self) -> bool:
        """A clean epoch over every sample is a proof by itself."""
        complete = self.settings.order != "random" and self.state.step >= self.run.epoch_steps
        clean = complete and self.state.counts[self.facts.neuron, LAST_MISTAKES] == 0
        return self.ending is Ending.CONVERGED or (
            self.settings.rule.mistake_driven and bool(clean)
        )

    def _standardise(self, **changes: object) -> Remedy:
        bias = {"bias_value": 0.0} if self.settings.bias_value == 0 else {}
        return Remedy("Standardise", _WELL_SCALED | bias | changes)

    def _more_epochs(self, epochs: float) -> list[Remedy]:
        if not self.settings.epochs < epochs <= LIMITS["epochs"].high:
            return []
        return [Remedy(f"Allow {int(epochs):,} epochs", {"epochs": int(epochs)})]

    def perceptron(self) -> _Finding:
        if self.separable is False:
            return self._inseparable()
        if self.separable is None:
            limit = " (reaching the epoch limit proves nothing)" * (
                self.ending is Ending.EPOCH_LIMIT
            )
            return (
                f"Whether a {self.boundary} can separate these samples is not decided{limit}.",
                [],
            )
        done = self.ending is Ending.CONVERGED
        opening = f"Converged in {count(self.epochs, 'epoch')}" if done else "Separable"
        margin = self.facts.margin(self.watch)
        if margin is None:
            return f"{opening}: a {self.boundary} puts every training sample on its side.", []

        start = self.run.course.start[self.facts.neuron]
        step_size = self.rate * self.settings.mistake_size
        bound = margin.mistake_bound(start, step_size)
        figures = f"margin {short(margin.width, 2)}"
        if len(self.run.course.rates) == 1 and np.isfinite(bound):
            figures += f", at most {_about(bound * 1.05)} mistakes"
        cut_off = self.ending is Ending.EPOCH_LIMIT and not self._classifies_all()
        slow = self.epochs > _ENOUGH_EPOCHS if done else cut_off or bound > _SLOW_BOUND
        if not slow:
            return (
                f"{opening}{'' if done else ', so the perceptron will converge'} ({figures}).",
                [],
            )

        bias, epochs = self.facts.fitting_bias, max(self.settings.epochs, _ENOUGH_EPOCHS)
        tried = [
            (remedy, other.mistake_bound(start, step_size))
            for remedy in (
                Remedy(f"Use bias value {short(bias)}", {"bias_value": bias, "epochs": epochs}),
                self._standardise(epochs=epochs),
            )
            if (other := self.facts.margin(self.watch, **remedy.changes))
        ]
        # One that helps, but far less than the other, would leave the run slow.
        enough = min([bound / _WORTHWHILE, *(lower * _WORTHWHILE for _, lower in tried)])
        remedies = [remedy for remedy, lower in tried if lower < enough]
        if remedies and remedies[0].title != "Standardise":
            far = abs(self.settings.bias_value) < bias
            why = f"the bias value is too {'small' if far else 'large'} for inputs of this size"
            why = f"the intercept is far away and {why}" if far else why
        elif remedies:
            why = "the inputs are far from zero or of unequal size"
        elif margin.mistake_bound(0 * start, step_size) * _WORTHWHILE < bound:
            why = "the starting weights are large for this learning rate"
            remedies = [Remedy("Start from zeros", {"init": "zeros"})]
        elif cut_off or done:
            why = "the gap between the classes is narrow"
            # Every epoch but the last has a mistake, so the bound is also one on the epochs.
            enough = min(10 ** np.ceil(np.log10(bound + 2)), LIMITS["epochs"].high)
            remedies = self._more_epochs(enough) if cut_off else []
        else:
            return f"Separable, though by a narrow gap ({figures}).", []
        return f"{opening}, {'slowly' if done else 'but slow'}: {why} ({figures}).", remedies

    def _inseparable(self) -> _Finding:
        rule, bias = self.settings.rule, self.facts.fitting_bias
        epochs = {"epochs": max(self.settings.epochs, _ENOUGH_EPOCHS)}
        if self.settings.bias_value == 0 and self.facts.separable_with(self.watch, bias_value=1.0):
            return (
                f"Bias value 0 pins the {self.boundary} to the origin, "
                "from where it cannot separate these points.",
                [Remedy(f"Use bias value {short(bias)}", {"bias_value": bias} | epochs)],
            )
        remedies = []
        if rule.mistake_driven and rule.report is Report.LAST:
            outcome = "the perceptron will never settle"
            fresh: dict[str, object] = {"learning_rate": None}
            fresh["epochs"] = min(self.settings.epochs, _ENOUGH_EPOCHS)
            fresh |= {} if self.inputs.images else self._standardise(order="shuffle").changes
            remedies = [
                Remedy(f"Use {n}", {"algorithm": n} | fresh) for n in ("pocket", "logistic")
            ]
        elif rule.report is Report.BEST:
            outcome = "pocket keeps the best one that it meets"
        else:
            outcome = f"{rule.title.lower()} settles on a compromise"
        if self.run.problem.dataset.is_planar and self.run.epoch_steps <= 100_000:
            for extras, title in ((("xy",), "x·y"), (("xx", "yy"), "x² and y²")):
                wanted = tuple(e for e in EXTRA_INPUTS if e in extras + self.inputs.extras)
                if self.facts.separable_with(self.watch, extra_inputs=wanted):
                    changes = self._standardise(extra_inputs=wanted, **epochs).changes
                    remedies.append(Remedy(f"Add {title}", changes))
                    break
        return f"No {self.boundary} can separate these samples, so {outcome}.", remedies

    def _badly_scaled(self, name: str) -> _Finding | None:
        if self.inputs.images or self.settings.scale == "standard":
            return None
        fit = self.facts.fit
        if not fit or not fit.is_narrow:
            return None
        return (
            f"The inputs are far from zero or of unequal size, so {name} learns very slowly",
            [self._standardise(learning_rate=None)],
        )

    def logistic(self) -> _Finding:
        if slow := self._badly_scaled("the logistic rule"):
            return f"{slow[0]}.", slow[1]
        if self.separable:
            return "Separable, so the weights keep growing as the neuron grows ever surer.", []
        return self.perceptron()

    def adaline(self) -> _Finding:
        limit = safe_limit(self.run.problem, self.settings) or np.inf
        safe = auto_rate(self.run.problem, self.settings)
        calm = [Remedy(f"Use a safe rate ({short(safe)})", {"learning_rate": None})]
        highest = max(rate for _, rate in self.run.course.rates)
        if self.ending is Ending.DIVERGED:
            return (
                f"Diverged at step {self.state.step:,}: the learning rate {short(highest)} is "
                f"above the safe limit {short(limit, 2)}, so the updates overshoot more and more.",
                calm,
            )
        fit = self.facts.fit
        if self.ending is None or fit is None:
            if self.rate >= limit:
                return (
                    f"The learning rate {short(self.rate)} is above the safe limit "
                    f"{short(limit, 2)}, so Adaline may oscillate or blow up.",
                    calm,
                )
            if slow := self._badly_scaled("Adaline"):
                return f"{slow[0]}.", slow[1]
            goal = f"an error of {short(fit.floor, 3)}" if fit else "whose error is not computed"
            aside = f", though no {self.boundary} separates the samples" * (self.separable is False)
            return f"Adaline heads for the least-squares optimum, {goal}{aside}.", []
        return self._against_optimum(fit, safe, calm)

    def _against_optimum(self, fit: LeastSquaresFit, safe: float, calm: list[Remedy]) -> _Finding:
        weights = self.run.weights(self.state)[self.facts.neuron]
        excess = fit.excess(weights)
        figures = (
            f"squared error {short(fit.error(weights), 3)} "
            f"against the least-squares optimum's {short(fit.floor, 3)}"
        )
        if excess.sum() <= fit.near:
            aside = f"; no {self.boundary} separates the samples" * (self.separable is False)
            return f"Adaline has arrived: {figures}{aside}.", []
        # Along an axis of curvature λ the distance shrinks by a factor 1 − ηλ with each update.
        per_epoch = (
            1 if self.settings.batched else self.run.problem.rows_per_neuron[self.facts.neuron]
        )
        pull = self.rate * fit.curvatures
        had_time = (pull * per_epoch * self.state.step / self.run.epoch_steps > 3) | (pull > 1)
        if excess[had_time].sum() > excess[~had_time].sum():
            if self.rate < 2 * safe:
                lower = max(rounded(self.rate / 10, 2), LIMITS["learning_rate"].low)
                calm = [Remedy(f"Lower the rate to {short(lower)}", {"learning_rate": lower})]
            return (
                f"Oscillating: the rate {short(self.rate)} is too large to settle; {figures}.",
                calm,
            )
        if slow := self._badly_scaled("Adaline"):
            return f"{slow[0]}: {figures}.", slow[1]
        if self.rate < safe / 2:
            faster = Remedy(f"Raise the rate to {short(safe)}", {"learning_rate": None})
            return f"The learning rate {short(self.rate)} is needlessly small: {figures}.", [faster]
        epochs = float(self.epochs)
        while epochs <= LIMITS["epochs"].high and (
            excess @ np.exp(-2 * pull * per_epoch * (epochs - self.epochs)) > fit.near / 4
        ):
            epochs = 10 * max(epochs, 1)
        return f"Still on its way: {figures}.", self._more_epochs(epochs)
