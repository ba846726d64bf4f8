"""From scores to mistakes and errors: the compiled side of each loss in `rules.py`."""

import math

import numpy as np
from numpy import uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import ERROR, Tuning
from slp_gui.core.kernels.variant import LINEAR, THRESHOLD

_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))
_LARGEST_EXPONENT = 700.0


def exp(z: float) -> float:
    """For |z| ≤ 700. Systems' own exp functions differ in the last bit; this does not."""
    # Adding 1.5 · 2⁵² rounds z / ln 2 to a whole number and leaves that in the low bits.
    shifted = z * 1.4426950408889634 + 6755399441055744.0
    whole = shifted - 6755399441055744.0
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    r = (z - whole * 0.6931471803691238) - whole * 1.9082149292705877e-10
    r2 = r * r
    r4 = r2 * r2
    c = _TAYLOR
    low = (1.0 + r + (c[2] + c[3] * r) * r2) + (c[4] + c[5] * r + (c[6] + c[7] * r) * r2) * r4
    high = (c[8] + c[9] * r + (c[10] + c[11] * r) * r2) + (c[12] + c[13] * r) * r4
    return (low + high * (r4 * r4)) * power


def sigmoid(score: float) -> float:
    if abs(score) > _LARGEST_EXPONENT:
        return 1.0 if score > 0.0 else 0.0
    return 1.0 / (1.0 + exp(-score))


def is_wrong(score: float, sign: float, tuning: Tuning) -> bool:
    """Whether a sample of this sign is misclassified."""
    lead = sign * (score - tuning.threshold if LINEAR else score)
    return (lead < -tuning.tie_width) | ((lead <= tuning.tie_width) & (sign != tuning.tie_winner))


def is_due(score: float, sign: float, tuning: Tuning) -> bool:
    """Whether a perceptron learns from this sample: it is wrong, or within the margin."""
    if sign * score > tuning.clearance:  # Nearly every step ends here.
        return False
    return tuning.clearance > tuning.tie_width or is_wrong(score, sign, tuning)


def error_of(score: float, sign: float, tuning: Tuning) -> float:
    """e = t − o for one neuron. A perceptron is asked only when it is due."""
    if THRESHOLD:
        return sign * tuning.mistake_size
    if LINEAR:
        return max(sign, tuning.negative_target) - score
    return 0.5 * (sign + 1.0) - sigmoid(score)


def largest(scores: Array) -> float:
    top = scores[0]
    for k in range(uint64(1), uint64(len(scores))):
        top = max(top, scores[k])
    return top


def nearest_rival(scores: Array, truth: int, tuning: Tuning) -> tuple[int, float]:
    """The first of the other classes with the largest score, and the true class's lead over it."""
    rival, best = 0, -np.inf
    for k in range(len(scores)):
        score = -np.inf if k == truth else scores[uint64(k)]
        ahead = score > best + tuning.tie_width
        # Choices between two values need no branch, which would often be mispredicted.
        rival = k if ahead else rival
        best = score if ahead else best
    return rival, scores[uint64(truth)] - best


def loses(truth: int, rival: int, lead: float, tuning: Tuning) -> bool:
    """Among joint classes the first wins a tie, unless a tie is a mistake."""
    loses_tie = (rival < truth) | (tuning.tie_winner == 0.0)
    return (lead < -tuning.tie_width) | ((lead <= tuning.tie_width) & loses_tie)


def is_jointly_due(truth: int, rival: int, lead: float, tuning: Tuning) -> bool:
    if lead > tuning.clearance:
        return False
    return tuning.clearance > tuning.tie_width or loses(truth, rival, lead, tuning)


def write_softmax_errors(sums: Array, scores: Array, truth: int) -> None:
    """e[k] = [k is true] − exp(s[k]) / Σ exp(s)"""
    top = largest(scores)
    total = 0.0
    for k in range(len(scores)):
        behind = scores[k] - top
        sums[k, ERROR] = exp(behind) if behind > -_LARGEST_EXPONENT else 0.0
        total += sums[k, ERROR]
    for k in range(len(scores)):
        sums[k, ERROR] = (k == truth) - sums[k, ERROR] / total
