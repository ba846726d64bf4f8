"""The learning rules. Each is a loss, which gives the error e in w += η·e·x, and a report.

Every loss goes with every report. The order, the penalty, batches and the coupling of classes are
further parts, which the settings choose.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from slp_gui.core.dataset import Array


class Loss:
    """What a rule tries to make small.

    mistake_driven: it learns from mistakes alone, and so can converge and never blows up.
    linear: the output is the score itself, so the weights can blow up.
    negative_target: t for the negative class; for the positive one it is 1.
    threshold: the score at which the positive class begins.
    joinable: several classes can compete in it.
    auto_share, auto_batch_share: Auto's rate, times the curvature of the inputs.
    """

    id: str
    title: str
    mistake_driven = False
    linear = False
    negative_target = 0.0
    threshold = 0.0
    joinable = True
    auto_share = 0.0
    auto_batch_share = 0.0

    def of(self, scores: Array, signs: Array) -> Array:
        """The loss of each score, given its sample's side as −1 or +1; not for mistakes."""
        raise NotImplementedError


class ThresholdLoss(Loss):
    """e = t − [s ≥ 0]. Its loss is the count of mistakes, which depends on the tie setting."""

    id = "threshold"
    title = "share misclassified"
    mistake_driven = True


class SquaredLoss(Loss):
    """e = t − s, with t in {−1, +1}."""

    id = "squared"
    title = "mean squared error"
    linear = True
    negative_target = -1.0
    joinable = False
    # Single samples pull against each other, so they settle only well below the safe limit of 2.
    auto_share = 0.1
    auto_batch_share = 1.0

    def of(self, scores: Array, signs: Array) -> Array:
        return (np.maximum(signs, self.negative_target) - scores) ** 2


class BinarySquaredLoss(SquaredLoss):
    """e = t − s, with t in {0, 1}; the class is positive from s = 0.5."""

    id = "squared-binary"
    negative_target = 0.0
    threshold = 0.5


class LogLoss(Loss):
    """e = t − 1 / (1 + exp(−s)); among joint classes, e = t − softmax(s)."""

    id = "log"
    title = "cross-entropy"
    auto_share = 1.0
    auto_batch_share = 4.0

    def of(self, scores: Array, signs: Array) -> Array:
        return np.logaddexp(0, -signs * scores)


THRESHOLD_LOSS, SQUARED_LOSS, LOG_LOSS = ThresholdLoss(), SquaredLoss(), LogLoss()
BINARY_SQUARED_LOSS = BinarySquaredLoss()
LOSSES = {loss.id: loss for loss in (THRESHOLD_LOSS, SQUARED_LOSS, BINARY_SQUARED_LOSS, LOG_LOSS)}


class Report(StrEnum):
    """Which weights are the rule's answer."""

    LAST = "last"
    BEST = "best"
    """The weights with the fewest training mistakes so far."""
    MEAN = "mean"
    """The mean of the weights after each step so far."""


POCKET_EVERY_UPDATE_ROWS = 500
"""Up to this many rows the pocket is checked after every update; above, after every epoch."""


@dataclass(frozen=True)
class Rule:
    """summary: a few words for the dock. detail: what it reports, unless the last weights."""

    title: str
    loss: Loss
    report: Report
    summary: str
    detail: str = ""

    @property
    def mistake_driven(self) -> bool:
        return self.loss.mistake_driven

    @property
    def is_restless(self) -> bool:
        """Whether its answer keeps jumping about on samples that no line separates."""
        return self.mistake_driven and self.report is Report.LAST


RULES = {
    "perceptron": Rule("Perceptron", THRESHOLD_LOSS, Report.LAST, "Moves only after a mistake."),
    "adaline": Rule("Adaline", SQUARED_LOSS, Report.LAST, "Pulls every score to −1 or +1."),
    "pocket": Rule(
        "Pocket",
        THRESHOLD_LOSS,
        Report.BEST,
        "Keeps the best line so far.",
        "The pocket holds the weights with the fewest mistakes, checked after every update "
        f"(after every epoch above {POCKET_EVERY_UPDATE_ROWS} rows).",
    ),
    "averaged": Rule(
        "Averaged",
        THRESHOLD_LOSS,
        Report.MEAN,
        "Averages the perceptron's lines.",
        "The answer is the mean of the perceptron's weights over all steps.",
    ),
    "logistic": Rule("Logistic", LOG_LOSS, Report.LAST, "Learns each class's probability."),
}
BINARY_ADALINE = Rule("Adaline", BINARY_SQUARED_LOSS, Report.LAST, "Pulls every score to 0 or 1.")
