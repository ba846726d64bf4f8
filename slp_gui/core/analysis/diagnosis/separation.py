"""Findings about one neuron whose samples no boundary separates, or none is known to."""

from collections.abc import Iterator

from slp_gui.core import products
from slp_gui.core.analysis.diagnosis.case import ENOUGH_EPOCHS, Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.learning.run import Ending
from slp_gui.core.rules import Report
from slp_gui.core.settings import SETTINGS

_MOST_ROWS_TO_BEND = 100_000
_MOST_ROWS_TO_CURVE = 2_000
_HIGHEST_TRIED = 5
_POINTS_PER_WEIGHT = 10
_BENDS = {("xy",): "x·y", ("xx", "yy"): "x² and y²"}


def undecided(case: Case) -> Finding:
    sentence = f"Whether a {case.boundary} can separate these samples is not decided."
    why = ""
    if case.ending is Ending.EPOCH_LIMIT:
        why = "Reaching the epoch limit proves nothing."
    return Finding("undecided", Tone.NEUTRAL, sentence, why)


def inseparable(case: Case) -> Finding:
    if case.settings.bias_value == 0 and case.facts.separable_with(case.watch, bias_value=1.0):
        sentence = (
            f"Bias value 0 pins the {case.boundary} to the origin, "
            "from where it cannot separate these points."
        )
        return Finding("pinned", Tone.WARNING, sentence, remedies=(case.fitting_bias(),))
    rule, remedies = case.settings.rule, _bending(case)
    why = "A few samples of each class enclose a common point, which cannot be on both sides."
    if case.settings.bias_value == 0:
        why = ""
    if rule.is_restless:
        sentence = (
            f"No {case.boundary} can separate these samples, so the perceptron will never settle."
        )
        remedies = (case.other_rule("pocket"), case.other_rule("logistic"), *remedies)
        return Finding("inseparable", Tone.WARNING, sentence, why, remedies)
    if rule.report is Report.BEST:
        sentence = (
            f"No {case.boundary} can separate these samples, so pocket keeps the best one that "
            "it meets."
        )
    else:
        sentence = f"No {case.boundary} can separate these samples, so the result is a compromise."
    return Finding("inseparable", Tone.NEUTRAL, sentence, why, remedies)


def _bending(case: Case) -> tuple[Remedy, ...]:
    """Extra inputs or a higher degree, if that would separate the samples."""
    if not case.problem.dataset.is_planar or case.run.epoch_steps > _MOST_ROWS_TO_BEND:
        return ()
    epochs = max(case.settings.epochs, ENOUGH_EPOCHS)
    for title, change in _ways_to_bend(case):
        if case.facts.separable_with(case.watch, **change):
            changes = case.standardising(epochs=epochs, **change).changes
            return (Remedy("extra-inputs", title, changes),)
    return ()


def _ways_to_bend(case: Case) -> Iterator[tuple[str, dict[str, object]]]:
    settings = case.settings
    if settings.degree == 1:
        for extras, title in _BENDS.items():
            wanted = extras + settings.extra_inputs
            in_order = tuple(each for each in SETTINGS["extra_inputs"].options if each in wanted)
            yield f"Add {title}", {"extra_inputs": in_order}
    if case.run.epoch_steps <= _MOST_ROWS_TO_CURVE:
        # A curve with about as many weights as there are points separates anything.
        for degree in range(settings.degree + 1, _HIGHEST_TRIED + 1):
            if _POINTS_PER_WEIGHT * len(products.up_to(degree)) < case.run.epoch_steps:
                yield f"Use degree {degree}", {"degree": degree}
