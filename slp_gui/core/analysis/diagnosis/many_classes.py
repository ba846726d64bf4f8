"""Findings about a whole model of three classes or more."""

import numpy as np

from slp_gui.core.analysis.diagnosis.case import Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.analysis.separability import is_large
from slp_gui.core.classes import REST
from slp_gui.core.kernels.layout import LAST_MISTAKES
from slp_gui.core.learning.run import Ending

_MOST_EXAMINED = 15


def _examine(case: Case, book: FactBook) -> tuple[bool | None, int]:
    """Whether all the book's neurons can separate their samples; if not, one that cannot."""
    neurons = np.arange(book.problem.neurons)
    if book is case.book:
        neurons = np.argsort(-case.state.counts[:, LAST_MISTAKES], kind="stable")
    for neuron in neurons[:_MOST_EXAMINED].tolist():
        separable = book.about(neuron).verdict(case.watch).separable
        if not separable:
            return separable, neuron
    return (True if len(neurons) <= _MOST_EXAMINED else None), 0


def _obstacle(case: Case) -> tuple[bool | None, tuple[str, str]]:
    """Whether the rule can end without a mistake; if not, two sides that no boundary separates."""
    book: FactBook | None = case.book
    if case.problem.coding.joint:
        # Two classes' scores are equal along one boundary, so each pair needs one. Without a bias
        # the matter can turn on ties, which joint classes break in their own way.
        worth_trying = case.settings.bias_value != 0 and not is_large(case.problem, 0)
        book = case.book.of_pairs if worth_trying else None
    if book is None:
        return None, ("", "")
    separable, neuron = _examine(case, book)
    if separable and case.problem.coding.joint:
        # Pairs prove nothing. If each class can be parted from all the rest, that is enough.
        separable = _examine(case, case.book)[0] or None
    return separable, book.problem.coding.sides[neuron]


def _remedies(case: Case) -> tuple[Remedy, ...]:
    coding, rule = case.problem.coding, case.settings.rule
    remedies = []
    if not (coding.joint or coding.pairwise or is_large(case.problem, 0)):
        pairs = case.book.of_pairs
        if pairs and _examine(case, pairs)[0]:
            remedies.append(Remedy("pairwise", "Use a pairwise vote", {"multiclass": "pairwise"}))
    if rule.is_restless:
        remedies.append(case.other_rule("logistic", multiclass="joint"))
    return tuple(remedies)


def whole_model(case: Case) -> Finding:
    if case.ending is Ending.CONVERGED:
        sentence = f"Converged in {case.duration}: every training sample gets its own class."
        return Finding("converged", Tone.GOOD, sentence)
    if case.ending and not case.result.train.wrong:
        return Finding(
            "all-right", Tone.GOOD, "It ends with every training sample in its own class."
        )
    result = f"The model ends with {case.wrong}. " if case.ending else ""
    separable, (negative, positive) = _obstacle(case)
    if separable is False:
        other = "the other classes" if negative == REST else negative
        sentence = f"{result}No {case.boundary} can separate {positive} from {other}."
        restless = case.settings.rule.is_restless
        why = "So the perceptron will never settle." if restless else ""
        tone = Tone.WARNING if restless else Tone.NEUTRAL
        return Finding("inseparable", tone, sentence, why, _remedies(case))
    if separable:
        sentence = f"{result}For each neuron there is a {case.boundary} that separates its samples."
        remedies = (
            case.more_epochs(10 * case.settings.epochs) if case.ending is Ending.EPOCH_LIMIT else ()
        )
        return Finding("separable", Tone.NEUTRAL, sentence, remedies=remedies)
    sentence = f"{result}Whether these classes can be told apart without a mistake is not decided."
    return Finding("undecided", Tone.NEUTRAL, sentence)
