"""The learning rules. Each one updates w += η·e·x; they differ in e and in what they report."""

from dataclasses import dataclass
from enum import IntEnum


class ErrorTerm(IntEnum):
    THRESHOLD = 0
    """e = t − [s ≥ 0], with t in {0, 1}."""
    LINEAR = 1
    """e = t − s, with t in {−1, +1}."""
    SIGMOID = 2
    """e = t − 1 / (1 + exp(−s)), with t in {0, 1}."""


class Report(IntEnum):
    LAST = 0
    BEST = 1
    """The weights with the fewest training mistakes so far."""
    MEAN = 2
    """The mean of the weights after each step so far."""


POCKET_EVERY_UPDATE_ROWS = 500
"""Up to this many rows the pocket is checked after every update; above, after every epoch."""


@dataclass(frozen=True)
class Rule:
    title: str
    error: ErrorTerm
    report: Report
    summary: str

    @property
    def mistake_driven(self) -> bool:
        """Whether the rule learns from mistakes alone, and so can converge and never blows up."""
        return self.error is ErrorTerm.THRESHOLD


RULES = {
    "perceptron": Rule(
        "Perceptron", ErrorTerm.THRESHOLD, Report.LAST, "Moves the line only after a mistake."
    ),
    "adaline": Rule(
        "Adaline", ErrorTerm.LINEAR, Report.LAST, "Pulls every score towards −1 or +1."
    ),
    "pocket": Rule(
        "Pocket",
        ErrorTerm.THRESHOLD,
        Report.BEST,
        "A perceptron that keeps its best weights, checked after every update "
        f"(after every epoch above {POCKET_EVERY_UPDATE_ROWS} rows).",
    ),
    "averaged": Rule(
        "Averaged",
        ErrorTerm.THRESHOLD,
        Report.MEAN,
        "A perceptron that reports the mean of its weights over all steps.",
    ),
    "logistic": Rule(
        "Logistic", ErrorTerm.SIGMOID, Report.LAST, "Learns the probability of the positive class."
    ),
}
