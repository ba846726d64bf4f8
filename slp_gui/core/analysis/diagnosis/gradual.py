"""Findings about Adaline and the logistic rule, which move a little at every step."""

from dataclasses import replace

import numpy as np

from slp_gui.core.analysis.diagnosis.case import Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.least_squares import LeastSquaresFit
from slp_gui.core.learning.rates import auto_rate, safe_limit
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import apart, count, rounded, short
from slp_gui.core.settings import SETTINGS

_GROWN = 2
_MOST_DIFFERING = 0.03
"""The share of rows on which a boundary that has arrived may differ from the optimum's."""


def _safe_rate(case: Case) -> Remedy:
    rate = auto_rate(case.problem, case.settings)
    return Remedy("safe-rate", f"Use a safe rate ({short(rate)})", {"learning_rate": None})


def _above_limit(rate: float, limit: float) -> str:
    if rate == limit:
        return f"the learning rate {short(rate)} is at the safe limit"
    return "the learning rate {} is above the safe limit {}".format(*apart(rate, limit))


def _has_grown(case: Case) -> tuple[float, float] | None:
    """An earlier loss and the last, if it has risen steadily or far beyond where it began."""
    run, last = case.run, case.result.loss()

    def loss_after(epochs: int) -> float:
        return Evaluation.of(run, run.at(epochs * run.epoch_steps), case.neuron).loss()

    first = loss_after(0)
    if last > _GROWN * max(first, 1):
        return first, last
    quarters = [loss_after(case.epochs * quarter // 4) for quarter in (1, 2, 3)]
    if case.epochs >= 4 and (np.diff([*quarters, last]) > 1e-6 * last).all():
        return quarters[0], last
    return None


def unsafe_rate(case: Case) -> Finding | None:
    """A run that has blown up, is doing so, or may."""
    limit, highest = safe_limit(case.problem, case.settings), max(case.rates)
    remedies = (_safe_rate(case),)
    if limit is None or highest < limit:
        if case.ending is Ending.DIVERGED:
            return Finding("diverged", Tone.WARNING, f"Diverged at step {case.state.step:,}.")
        return None
    cause = _above_limit(highest, limit)
    if case.ending is Ending.DIVERGED:
        sentence = (
            f"Diverged at step {case.state.step:,}: {cause}, so the updates overshoot more and "
            "more."
        )
        return Finding("diverged", Tone.WARNING, sentence, remedies=remedies)
    if case.ending is None:
        sentence = f"The weights may blow up: {cause}."
        return Finding("unsafe", Tone.WARNING, sentence, remedies=remedies)
    if grown := _has_grown(case):
        earlier, last = apart(*grown)
        sentence = f"The error has grown from {earlier} to {last}: {cause}."
        return Finding("growing", Tone.WARNING, sentence, remedies=remedies)
    return None


def badly_scaled(case: Case) -> Finding | None:
    if not case.facts.badly_scaled:
        return None
    if case.fit is None or not case.fit.is_narrow:
        return None
    sentence = "Learning is very slow, because the inputs are far from zero or of unequal size."
    remedies = (case.standardising(learning_rate=None),)
    return Finding("badly-scaled", Tone.WARNING, sentence, remedies=remedies)


def separable_by_logistic(case: Case) -> Finding:
    if case.ending and case.result.train.wrong:
        sentence = (
            f"A {case.boundary} can separate these samples, but this run ends with {case.wrong}."
        )
        why = "Logistic does not aim at the fewest mistakes, but at good probabilities."
        return Finding("logistic-errs", Tone.NEUTRAL, sentence, why)
    tone = Tone.GOOD if case.ending else Tone.NEUTRAL
    sentence = f"A {case.boundary} can separate these samples."
    if case.settings.penalty:
        return Finding(
            "separable",
            tone,
            sentence,
            "The L2 penalty keeps the weights from growing without end.",
        )
    why = "With no penalty, the weights keep growing as the neuron grows ever surer."
    return Finding("separable", tone, sentence, why)


def adaline(case: Case) -> Finding:
    fit = case.fit
    if case.ending and fit:
        return _against_optimum(case, fit)
    why = f"The least {_error_name(case)} is {short(fit.least, 3)}." if fit else ""
    if slow := badly_scaled(case):
        return replace(slow, why=why)
    if case.ending:
        sentence = f"Adaline ends with {case.wrong}."
        return Finding(
            "result", Tone.NEUTRAL, sentence, "With so many inputs, its optimum is not computed."
        )
    if case.separable is False:
        sentence = (
            f"No {case.boundary} can separate these samples; Adaline aims at the least squared "
            "error."
        )
        return Finding("inseparable", Tone.NEUTRAL, sentence, why)
    return Finding("aim", Tone.NEUTRAL, "Adaline aims at the least squared error.", why)


def _error_name(case: Case) -> str:
    return "squared error with its penalty" if case.settings.penalty else "squared error"


def _against_optimum(case: Case, fit: LeastSquaresFit) -> Finding:
    weights = case.result.model.weights[0]
    size = float(np.linalg.norm(np.clip(weights[:-1], -1e100, 1e100)))
    error = case.result.loss() + case.settings.penalty * size**2
    why = (
        f"Its {_error_name(case)} is {short(error, 3)}; "
        f"the least-squares optimum's is {short(fit.least, 3)}."
    )
    if error - fit.least <= fit.near:
        return _near_optimum(case, fit, why)
    # Along an axis of curvature λ the distance shrinks by a factor 1 − ηλ with each update.
    per_epoch = 1 if case.settings.batched else case.problem.rows_per_neuron[case.facts.neuron]
    pull = case.rate * case.settings.rate_factor * fit.curvatures * per_epoch
    had_time = (pull * case.state.step / case.run.epoch_steps > 3) | (pull > per_epoch)
    excess = fit.excess_along_axes(weights)
    safe = auto_rate(case.problem, case.settings)
    if 2 * excess[had_time].sum() > error - fit.least:
        return _unsettled(case, safe, why)
    if slow := badly_scaled(case):
        return replace(slow, why=why)
    if case.rate < safe / 2:
        faster = Remedy("raise-rate", f"Raise the rate to {short(safe)}", {"learning_rate": None})
        sentence = f"The learning rate {short(case.rate)} is needlessly small."
        return Finding("small-rate", Tone.WARNING, sentence, why, (faster,))
    epochs, most = float(max(case.epochs, 1)), SETTINGS["epochs"].limit.high
    while epochs <= most and excess @ np.exp(-2 * pull * (epochs - case.epochs)) > fit.near / 4:
        epochs *= 10
    sentence = "Adaline is still on its way to the least squared error."
    return Finding("on-its-way", Tone.WARNING, sentence, why, case.more_epochs(epochs))


def _unsettled(case: Case, safe: float, why: str) -> Finding:
    remedy = _safe_rate(case)
    if case.rate < 2 * safe:
        lower = max(rounded(case.rate / 10, 2), SETTINGS["learning_rate"].limit.low)
        remedy = Remedy("lower-rate", f"Lower the rate to {short(lower)}", {"learning_rate": lower})
    sentence = f"Adaline has not settled: at the rate {short(case.rate)} its updates overshoot."
    return Finding("unsettled", Tone.WARNING, sentence, why, (remedy,))


def _near_optimum(case: Case, fit: LeastSquaresFit, why: str) -> Finding:
    result = case.result
    train = result.focus.rows[: result.focus.train_count]
    best = replace(result.model, weights=fit.optimum[None])
    theirs = best.predict_encoded(case.problem.encoded, train)
    differing = int(np.count_nonzero(theirs != result.predicted[: len(train)]))
    if differing > _MOST_DIFFERING * len(train):
        sentence = (
            f"Adaline's error is near the least, but its {case.boundary} and the optimum's "
            f"still disagree on {count(differing, 'sample')}."
        )
        return Finding("near", Tone.NEUTRAL, sentence, why)
    if not result.train.wrong:
        sentence = (
            "Adaline has arrived near the least squared error, with no training sample wrong."
        )
        return Finding("arrived", Tone.GOOD, sentence, why)
    sentence = f"Adaline has arrived near the least squared error, with {case.wrong}."
    if case.separable:
        why += f" A {case.boundary} without mistakes exists, but Adaline does not look for it."
    elif case.separable is False:
        why += f" No {case.boundary} can separate these samples."
    return Finding("arrived", Tone.NEUTRAL, sentence, why)
