"""Findings about a mistake-driven rule on samples that can be separated."""

import math

from slp_gui.core.analysis.diagnosis.case import ENOUGH_EPOCHS, Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.analysis.margin import Margin
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import apart, listed, short
from slp_gui.core.settings import SETTINGS

_SLOW_BOUND = 1e6
_WORTHWHILE = 300
"""A remedy for slowness is offered only if it divides the mistake bound by this much."""


def mistake_bound(case: Case, margin: Margin) -> float:
    return margin.bound_for(case.run, case.facts.neuron)


def _whole(bound: float) -> str:
    """The most updates that a bound allows. A large one is rounded up."""
    if bound < 1e6:
        return f"{math.floor(bound + 1e-6):,}"
    unit = 10 ** (math.floor(math.log10(bound)) - 1)
    rounded_up = math.ceil(bound / unit) * unit
    return f"{rounded_up:,}" if bound < 1e15 else short(float(rounded_up), 2)


def _theorem(case: Case, margin: Margin) -> str:
    features = case.problem.features
    inputs = f"{listed(features.fed_names[:-1], 4)} and the bias value {short(features.bias_value)}"
    if margin.exact:
        width = f"γ = {short(margin.width)}"
    else:
        width = f"γ ≥ {short(margin.width * 0.999)} (a bound: the widest was not found)"
    figures = (
        f"Measured on the training inputs ({inputs}), the longest sample has "
        f"R = {short(margin.radius)} and the margin is {width}."
    )
    bound = mistake_bound(case, margin)
    if len(case.rates) > 1 or not math.isfinite(bound * 10):
        return figures
    if case.run.start[case.facts.neuron].any():
        return f"{figures} From these starting weights that allows at most {_whole(bound)} updates."
    if lead := case.settings.required_lead:
        return f"{figures} With θ = {short(lead)} that allows at most {_whole(bound)} updates."
    if not margin.exact:
        return f"{figures} That allows at most {_whole(bound)} updates."
    # 191.99 must not read as 192 beside its 191 updates.
    square = apart(bound, math.floor(bound + 1e-6) + 1)[0] if bound < 1e6 else short(bound)
    theorem = f"(R/γ)² = {square}, so the convergence theorem allows at most {_whole(bound)}"
    return f"{figures} {theorem} updates."


def _is_cut_off(case: Case) -> bool:
    return case.ending is Ending.EPOCH_LIMIT and case.result.train.wrong > 0


def _cause_of_slowness(case: Case, margin: Margin) -> tuple[str, tuple[Remedy, ...]] | None:
    bound = mistake_bound(case, margin)
    standardising = case.standardising(epochs=max(case.settings.epochs, ENOUGH_EPOCHS))
    tried = [
        (remedy, mistake_bound(case, other))
        for remedy in (case.fitting_bias(), standardising)
        if (other := case.facts.margin(case.watch, **remedy.changes))
    ]
    # One that helps, but far less than the other, would leave the run slow.
    enough = min([bound / _WORTHWHILE, *(lower * _WORTHWHILE for _, lower in tried)])
    remedies = tuple(remedy for remedy, lower in tried if lower < enough)
    if remedies and remedies[0].id == "bias":
        if abs(case.settings.bias_value) < case.facts.fitting_bias:
            return "the bias value is too small for inputs of this size", remedies
        return "the bias value is too large for inputs of this size", remedies
    if remedies:
        return "the inputs are far from zero or of unequal size", remedies
    start = case.run.start[case.facts.neuron]
    from_zeros = margin.mistake_bound(0 * start, case.rate, case.settings.required_lead)
    if from_zeros * _WORTHWHILE < bound:
        zeros = Remedy("zeros", "Start from zeros", {"init": "zeros"})
        return "the starting weights are large for this learning rate", (zeros,)
    return None


def _slow(case: Case, cause: str, why: str, remedies: tuple[Remedy, ...]) -> Finding:
    if case.ending is Ending.CONVERGED:
        sentence = f"Converged, but only after {case.duration}: {cause}."
    elif _is_cut_off(case):
        sentence = f"A {case.boundary} exists, but was not found in {case.duration}: {cause}."
    else:
        sentence = f"A {case.boundary} exists, but finding it can be slow: {cause}."
    return Finding("slow", Tone.WARNING, sentence, why, remedies)


def _more_epochs(case: Case, margin: Margin | None) -> tuple[Remedy, ...]:
    most = SETTINGS["epochs"].limit.high
    if margin is None:
        return case.more_epochs(min(10 * case.settings.epochs, most))
    # Every epoch but the last has a mistake, so the bound is also one on the epochs.
    bound = min(mistake_bound(case, margin) + 2, most)
    return case.more_epochs(10 ** math.ceil(math.log10(bound)))


def _converged(case: Case, why: str) -> Finding:
    sentence = f"Converged in {case.duration}: every training sample is on its side."
    return Finding("converged", Tone.GOOD, sentence, why)


def _all_right(case: Case, why: str) -> Finding:
    sentence = f"The {case.boundary} that it ends with puts every training sample on its side."
    return Finding("all-right", Tone.GOOD, sentence, why)


def separable(case: Case) -> Finding:
    margin = case.facts.margin(case.watch)
    why = _theorem(case, margin) if margin else ""
    converged = case.ending is Ending.CONVERGED
    if converged:
        slow = case.epochs > ENOUGH_EPOCHS
    elif case.ending and not case.result.train.wrong:
        return _all_right(case, why)
    else:
        slow = _is_cut_off(case) or margin is None or mistake_bound(case, margin) > _SLOW_BOUND
    if slow and margin and (found := _cause_of_slowness(case, margin)):
        return _slow(case, found[0], why, found[1])
    if slow and not (margin and margin.exact) and case.facts.badly_scaled:
        remedy = case.standardising(epochs=max(case.settings.epochs, ENOUGH_EPOCHS))
        return _slow(case, "the inputs are far from zero or of unequal size", why, (remedy,))
    if converged:
        return _converged(case, why)
    if _is_cut_off(case):
        sentence = f"A {case.boundary} exists, but was not found in {case.duration}."
        return Finding("cut-off", Tone.WARNING, sentence, why, _more_epochs(case, margin))
    if margin is None:
        return Finding("separable", Tone.NEUTRAL, f"A {case.boundary} can separate these samples.")
    sentence = (
        f"A {case.boundary} can separate these samples, so with enough epochs the perceptron "
        "finds one."
    )
    return Finding("separable", Tone.NEUTRAL, sentence, why)


def with_fixed_threshold(case: Case) -> Finding:
    """The convergence theorem does not hold here: it needs every weight to learn."""
    if case.ending is Ending.CONVERGED:
        return _converged(case, "")
    if case.ending and not case.result.train.wrong:
        return _all_right(case, "")
    threshold = -case.run.start[case.facts.neuron, -1] * case.settings.bias_value
    sentence = (
        f"A {case.boundary} can separate these samples, but with the threshold fixed at "
        f"{short(threshold)} the perceptron may never find one."
    )
    if not case.ending:
        return Finding("fixed-threshold", Tone.NEUTRAL, sentence)
    free = Remedy("free-threshold", "Let the threshold learn", {"fixed_bias": False})
    return Finding("fixed-threshold", Tone.WARNING, sentence, remedies=(free,))


def average_still_errs(case: Case) -> Finding:
    sentence = (
        f"The perceptron converged, but the average of its weights still gets {case.wrong}: "
        "it includes the early, bad weights."
    )
    last = Remedy(
        "perceptron",
        "Use the last weights",
        {"algorithm": "perceptron", "learning_rate": case.rate},
    )
    return Finding("average-errs", Tone.WARNING, sentence, remedies=(last,))
