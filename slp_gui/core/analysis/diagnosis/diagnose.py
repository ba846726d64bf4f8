"""Choosing the finding that matters most."""

from dataclasses import dataclass, replace

from slp_gui.core.analysis.diagnosis import (
    gradual,
    images,
    many_classes,
    overfitting,
    perceptron,
    separation,
    troubles,
)
from slp_gui.core.analysis.diagnosis.case import Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Tone
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.analysis.margin import Margin
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """separable, margin: of one neuron's samples, where they are known.
    mistake_bound: of a perceptron that keeps one rate, where the margin is exact.
    """

    finding: Finding
    separable: bool | None
    margin: Margin | None
    mistake_bound: float | None


def diagnose(
    run: Run, state: State, book: FactBook, neuron: int | None = None, watch: Watch = unwatched
) -> Diagnosis:
    """Of the whole model or one neuron; of the result if `state` is the last, else the outlook."""
    case = Case(run, state, book, neuron, watch)
    finding = overfitting.with_overfitting_named(case, _main_finding(case))
    finding = troubles.with_poor_result_named(case, finding)
    finding = images.with_next_step(case, overfitting.with_unseen_rows_first(case, finding))
    if case.neuron is not None and run.problem.neurons > 1:
        title = run.problem.coding.title(case.neuron)
        finding = replace(finding, sentence=f"{title} — {finding.sentence}")
    margin = case.facts.margin(watch) if case.separable else None
    bound = None
    if margin and margin.exact and run.settings.has_mistake_bound and len(case.rates) == 1:
        bound = perceptron.mistake_bound(case, margin)
    return Diagnosis(finding, case.separable, margin, bound)


def _main_finding(case: Case) -> Finding:
    if case.settings.epochs == 0:
        return _start_itself(case)
    if finding := gradual.unsafe_rate(case):
        return finding
    if case.ending is not Ending.CONVERGED and (finding := troubles.underflow(case)):
        return finding
    if case.ending is Ending.CONVERGED and case.result.train.wrong:
        return perceptron.average_still_errs(case)
    if case.neuron is not None and case.settings.rule.loss.linear:
        return gradual.adaline(case)
    unfinished = case.ending is None or case.result.train.wrong > 0
    could_be_slow = unfinished and not case.settings.rule.mistake_driven
    if could_be_slow and (finding := gradual.badly_scaled(case)):
        return finding
    if case.neuron is None:
        return many_classes.whole_model(case)
    return _by_separability(case)


def _start_itself(case: Case) -> Finding:
    fitted = case.settings.init == "least-squares" and not case.settings.start
    start = "the least-squares fit" if fitted else "the start itself"
    sentence = f"With zero epochs the result is {start}, which gets {case.wrong}."
    return Finding("start", Tone.NEUTRAL, sentence, remedies=case.more_epochs(100))


def _by_separability(case: Case) -> Finding:
    if case.separable is None:
        return separation.undecided(case)
    if not case.separable:
        return separation.inseparable(case)
    if case.facts.one_sided:
        sentence = "All training points are of one class, so there is nothing to separate."
        return Finding("one-class", Tone.NEUTRAL, sentence)
    if case.settings.bias_stays:
        return perceptron.with_fixed_threshold(case)
    if case.settings.rule.mistake_driven:
        return perceptron.separable(case)
    return gradual.separable_by_logistic(case)
