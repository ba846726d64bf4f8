"""Troubles that any rule can have: updates that vanish, and a result near chance."""

from dataclasses import replace

import numpy as np

from slp_gui.core.analysis.diagnosis.case import FEWEST_TEST_ROWS, Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.analysis.evaluation import Evaluation, Tally
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import full, percent, rounded, short
from slp_gui.core.settings import SETTINGS

_POOR, _POOR_ON_TEST = 0.8, 0.9
"""A poor result has at least this share of the mistakes of always answering the largest class."""
_OUTLYING = 30
_SAMPLE_VALUES = 2_000_000


def _updates_vanish(case: Case) -> bool:
    """Whether even the largest is lost beside the weights, or is too small for a float at all."""
    problem, rate = case.problem, max(case.rates)
    floats, radius = np.finfo(problem.features.layout.dtype), problem.radius_squared**0.5
    weights = case.state.weights if case.neuron is None else case.state.weights[case.neuron]
    largest_weight = float(np.abs(weights).max())
    largest_error = 2.0
    if case.settings.rule.loss.linear:
        largest_error = 1 + largest_weight * radius * weights.shape[-1] ** 0.5
    largest_change = rate * (largest_error * radius + case.settings.penalty * largest_weight)
    if largest_change < float(floats.eps) / 4 * largest_weight:
        return True
    return rate * min(1, problem.radius_squared) < float(floats.smallest_subnormal)


def underflow(case: Case) -> Finding | None:
    problem = case.problem
    if problem.radius_squared < 1e-290:
        if problem.features.images or not problem.fed(problem.train).any():
            return None
        sentence = (
            "The inputs are so tiny that the scores underflow: the computer takes them for 0."
        )
        return Finding("tiny-inputs", Tone.WARNING, sentence, remedies=(case.standardising(),))
    if not _updates_vanish(case):
        return None
    sentence = (
        f"The learning rate {short(case.rate)} is too small: its updates underflow, "
        "and are lost in rounding."
    )
    remedy = Remedy("auto-rate", "Use the Auto rate", {"learning_rate": None})
    if case.settings.typed_rate is None:
        remedy = Remedy("zeros", "Start from zeros", {"init": "zeros"})
    return Finding("underflow", Tone.WARNING, sentence, remedies=(remedy,))


def _near_chance(result: Tally, baseline: Tally, share: float = _POOR) -> bool:
    return result.wrong > 0 and result.wrong >= share * baseline.wrong


def _poor_on_training_rows(result: Evaluation) -> bool:
    return _near_chance(result.train, result.baseline(test=False))


def with_poor_result_named(case: Case, finding: Finding) -> Finding:
    """The finding, led by a warning if the run has ended little better than a guess."""
    if case.ending in (None, Ending.DIVERGED):
        return finding
    result = case.result
    largest = result.model.coding.classes[result.largest_class]
    if _poor_on_training_rows(result):
        warning = (
            f"A poor result: {percent(result.train.accuracy)} right, where always answering "
            f"“{largest}” gets {percent(result.baseline(test=False).accuracy)}."
        )
        is_explained = finding.id in ("inseparable", "pinned", "underflow", "slow")
        if not is_explained and (cause := _outlier(case)):
            finding = replace(finding, sentence=cause, why=finding.text)
        remedies = finding.remedies or _remedies_by_trial(case)
        return Finding("poor", Tone.WARNING, f"{warning} {finding.sentence}", finding.why, remedies)
    test, baseline = result.test, result.baseline(test=True)
    if test and test.rows >= FEWEST_TEST_ROWS and _near_chance(test, baseline, _POOR_ON_TEST):
        sentence = (
            f"A poor result on unseen rows: {percent(test.accuracy)} right, where always "
            f"answering “{largest}” gets {percent(baseline.accuracy)}."
        )
        return Finding("poor-on-test", Tone.WARNING, sentence, finding.text, finding.remedies)
    return finding


def _outlier(case: Case) -> str:
    """A sentence on the value that lies farthest from its column's others, if that is very far."""
    problem = case.problem
    if problem.features.images or len(problem.train) * problem.features.size > _SAMPLE_VALUES:
        return ""
    own = problem.dataset.input_count
    values = problem.values[problem.train, :own] / 4  # So that no difference overflows.
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
    with np.errstate(all="ignore"):
        distances = np.where(high > low, np.abs(values - middle) / (high - low), 0)
    place, column = np.unravel_index(distances.argmax(), distances.shape)
    if distances[place, column] < _OUTLYING:
        return ""
    row = int(problem.train[place])
    value = f"{problem.features.names[column]} = {full(problem.values[row, column])}"
    return (
        f"Row {problem.dataset.place_of(row)} is an outlier ({value}), beside which the other rows "
        "differ very little."
    )


def _candidates(case: Case) -> list[Remedy]:
    settings, remedies = case.settings, []
    if not (case.problem.features.standardised or case.problem.features.images):
        remedies.append(case.standardising())
    if settings.order == "file":
        remedies.append(Remedy("shuffle", "Shuffle the rows", {"order": "shuffle"}))
    if settings.penalty:
        weaker = rounded(settings.penalty / 100, 2)
        remedies.append(Remedy("weaker-l2", f"Lower L2 to {short(weaker)}", {"l2": weaker}))
    if not settings.rule.mistake_driven:
        for factor in (10, 100, 1_000):
            rate = min(rounded(case.rate * factor, 2), SETTINGS["learning_rate"].limit.high)
            remedies.append(
                Remedy("raise-rate", f"Raise the rate to {short(rate)}", {"learning_rate": rate})
            )
    for factor in (10, 100, 1_000):
        remedies.extend(case.more_epochs(factor * settings.epochs))
    return remedies


def _remedies_by_trial(case: Case) -> tuple[Remedy, ...]:
    """Up to two that were tried, and at least halved the mistakes."""
    found: dict[str, Remedy] = {}
    for remedy in _candidates(case):
        if remedy.id in found or len(found) == 2:
            continue
        result = case.trial(**remedy.changes)
        if result is None or _poor_on_training_rows(result):
            continue
        if 2 * result.train.wrong <= case.result.train.wrong:
            found[remedy.id] = remedy
    return tuple(found.values())
