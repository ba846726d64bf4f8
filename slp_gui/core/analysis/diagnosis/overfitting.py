"""Findings about a model that does much worse on unseen rows than on those it learnt from."""

from slp_gui.core.analysis.diagnosis.case import FEWEST_TEST_ROWS, Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import percent, rounded, short
from slp_gui.core.settings import SETTINGS

_LEAST_GAP = 0.07
_STANDARD_ERRORS = 2
_LEAST_GAIN = 0.03
_PENALTIES = (0.001, 0.01, 0.1, 1.0)
_WHY = "It has learnt accidents of its training rows, which other rows do not share."


def _unseen(result: Evaluation) -> float:
    return result.test.accuracy if result.test else 0.0


def overfits(result: Evaluation) -> bool:
    """Whether the gap between the two accuracies is both large and unlikely to be luck."""
    train, test = result.train, result.test
    if test is None or test.rows < FEWEST_TEST_ROWS:
        return False
    share = (train.wrong + test.wrong) / (train.rows + test.rows)
    luck = (share * (1 - share) * (1 / train.rows + 1 / test.rows)) ** 0.5
    return train.accuracy - test.accuracy > max(_LEAST_GAP, _STANDARD_ERRORS * luck)


def _both(result: Evaluation) -> str:
    return (
        f"{percent(result.train.accuracy)} right on the training rows, "
        f"but {percent(_unseen(result))} on unseen rows"
    )


def with_overfitting_named(case: Case, finding: Finding) -> Finding:
    """The finding, unless overfitting or its cure matters more."""
    if case.ending in (None, Ending.DIVERGED) or case.result.test is None:
        return finding
    if overfits(case.result):
        sentence = f"Overfitting: {_both(case.result)}."
        why = f"{_WHY} {finding.text}"
        return Finding("overfit", Tone.WARNING, sentence, why, remedies(case))
    without = case.trial(l2=0.0) if case.settings.penalty else None
    if without and overfits(without) and _unseen(case.result) - _unseen(without) >= _LEAST_GAIN:
        sentence = (
            f"The L2 penalty has cured overfitting: {percent(_unseen(case.result))} right on "
            f"unseen rows, against {percent(_unseen(without))} without it."
        )
        why = f"Without the penalty it gets {_both(without)}. {finding.text}"
        return Finding("cured", Tone.GOOD, sentence, why)
    return finding


def remedies(case: Case) -> tuple[Remedy, ...]:
    """The penalty and the degree that were best on the unseen rows, where they helped."""
    kinds = (_best_of(case, _penalties(case)), _best_of(case, _lower_degrees(case)))
    return tuple(remedy for remedy in kinds if remedy)


def _penalties(case: Case) -> list[Remedy]:
    settings = case.settings
    if settings.rule.mistake_driven:
        return [
            Remedy("l2", "Use logistic with L2", case.other_rule("logistic", l2=l2).changes)
            for l2 in _PENALTIES
        ]
    stronger = min(rounded(10 * settings.penalty, 2), SETTINGS["l2"].limit.high)
    values = [l2 for l2 in dict.fromkeys((*_PENALTIES, stronger)) if l2 > settings.penalty]
    return [Remedy("l2", f"Use L2 {short(l2)}", {"l2": l2}) for l2 in values]


def _lower_degrees(case: Case) -> list[Remedy]:
    highest = case.settings.degree - 1 if case.problem.features.extras else 0
    degrees = range(1, min(highest, 5) + 1)
    return [Remedy("degree", f"Use degree {degree}", {"degree": degree}) for degree in degrees]


def _best_of(case: Case, candidates: list[Remedy]) -> Remedy | None:
    best, to_beat = None, _unseen(case.result) + _LEAST_GAIN
    for remedy in candidates:
        result = case.trial(**remedy.changes)
        if result and _unseen(result) > to_beat:
            best, to_beat = remedy, _unseen(result)
    return best


def with_unseen_rows_first(case: Case, finding: Finding) -> Finding:
    """On a tested table, how the model does on new rows matters more than what can be separated."""
    is_calm = finding.tone is Tone.NEUTRAL and finding.id in ("inseparable", "undecided")
    if not is_calm or case.ending is not Ending.EPOCH_LIMIT or case.problem.dataset.lines is None:
        return finding
    test = case.result.test
    if test is None or test.rows < FEWEST_TEST_ROWS:
        return finding
    sentence = (
        f"It gets {percent(test.accuracy)} of the unseen rows right, where always answering the "
        f"largest class gets {percent(case.result.baseline(test=True).accuracy)}."
    )
    return Finding("tested", Tone.GOOD, sentence, finding.text, finding.remedies)
