"""Naive learners, straight from the rules' equations: the oracle for the compiled loop.

They take floats, or for the mistake-driven rules fractions, which makes them the pencil.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Result:
    """after: the reported weights after each epoch. scores: those of each step."""

    weights: list = field(default_factory=list)
    updates: int = 0
    converged: bool = False
    mistakes: list = field(default_factory=list)
    squared: list = field(default_factory=list)
    after: list = field(default_factory=list)
    scores: list = field(default_factory=list)

    @property
    def epochs(self):
        return len(self.mistakes)


def score(weights, x):
    total = 0
    for w, value in zip(weights, x, strict=True):
        total += w * value
    return total


class OneNeuron:
    """Labels are True for the positive class."""

    def __init__(self, settings):
        self.settings, self.loss = settings, settings.rule.loss.id
        self.margin = Fraction(repr(settings.margin))

    def is_wrong(self, scores, positive):
        threshold = 0.5 if self.loss == "squared-binary" else 0
        if scores[0] == threshold:
            return self.settings.tie != ("positive" if positive else "negative")
        return (scores[0] > threshold) != positive

    def errors(self, scores, positive):
        if self.loss == "squared-binary":
            return [positive - scores[0]]
        if self.loss == "squared":
            return [(1 if positive else -1) - scores[0]]
        if self.loss == "log":
            return [positive - 1 / (1 + math.exp(-scores[0]))]
        low = -1 if self.settings.targets == "signed" else 0
        target, other = (1, low) if positive else (low, 1)
        too_near = self.margin and (scores[0] if positive else -scores[0]) <= self.margin
        return [target - (other if too_near or self.is_wrong(scores, positive) else target)]


class JointClasses(OneNeuron):
    """Labels are the numbers of classes."""

    def winner(self, scores, truth):
        on_top = [k for k, s in enumerate(scores) if s == max(scores)]
        if self.settings.tie == "mistake" and len(on_top) > 1:
            return next(k for k in on_top if k != truth)
        return on_top[0]

    def is_wrong(self, scores, truth):
        return self.winner(scores, truth) != truth

    def errors(self, scores, truth):
        if self.loss == "log":
            powers = [math.exp(s - max(scores)) for s in scores]
            return [(k == truth) - power / sum(powers) for k, power in enumerate(powers)]
        winner = self.winner(scores, truth)
        rival = max((k for k in range(len(scores)) if k != truth), key=scores.__getitem__)
        if self.margin and scores[truth] - scores[rival] <= self.margin:
            winner = rival
        return [(k == truth) - (k == winner) for k in range(len(scores))]


def count_wrong(judge, weights, pairs):
    return sum(judge.is_wrong([score(w, x) for w in weights], label) for x, label in pairs)


def rows_to_learn(judge, weights, pairs):
    errors = [judge.errors([score(w, x) for w in weights], label) for x, label in pairs]
    return [row for row, each in enumerate(errors) if any(each)]


def moved(weights, pulls, rate, penalty):
    """w + η·(pull − λ·w), the bias weight having no λ. A pull is an error and an input."""
    return [
        [
            w + rate * e * value - (rate * penalty * w if penalty and i < len(row) - 1 else 0)
            for i, (w, value) in enumerate(zip(row, x, strict=True))
        ]
        for row, (e, x) in zip(weights, pulls, strict=True)
    ]


def added(first, second, factors):
    return [
        [a + factor * b for a, b in zip(one, other, strict=True)]
        for one, other, factor in zip(first, second, factors, strict=True)
    ]


def learn(judge, samples, labels, start, rate, orders=None, pocket_every_update=True):
    """`samples` end with the bias value; `start` has a row for each neuron.

    `orders` lists each epoch's rows, if not as listed.
    """
    settings, pairs, result = judge.settings, list(zip(samples, labels, strict=True)), Result()
    gradual, report = judge.loss != "threshold", settings.rule.report
    batch, penalty = gradual and settings.batch, settings.l2 if gradual else 0
    if settings.algorithm == "adaline" and settings.textbook in ("hagan", "raschka"):
        rate *= 2
    w = best = start
    zeros = total = [[0] * len(start[0]) for _ in start]

    def better(first, second):
        return min(first, second, key=lambda weights: count_wrong(judge, weights, pairs))

    for epoch in range(settings.epochs):
        gradient, updates_before = zeros, result.updates
        result.mistakes.append(0)
        result.squared.append(0)
        for position, row in enumerate(orders[epoch] if orders else range(len(pairs)), 1):
            x, label = pairs[row]
            scores = [score(each, x) for each in w]
            errors = judge.errors(scores, label)
            result.scores.append(scores)
            result.mistakes[-1] += judge.is_wrong(scores, label)
            result.squared[-1] += sum(e * e for e in errors) / len(pairs)
            if batch:
                gradient = added(gradient, [x] * len(w), errors)
            if batch and position == len(pairs):
                w = moved(w, [(1 / len(pairs), each) for each in gradient], rate, penalty)
                result.updates += 1
            elif not batch and (any(errors) or penalty):
                pulled = [*x[:-1], 0] if settings.fixed_bias and not gradual else x
                w = moved(w, [(e, pulled) for e in errors], rate, penalty)
                result.updates += 1
                if report == "best" and pocket_every_update:
                    best = better(best, w)
            total = added(total, w, [1] * len(w))
        result.weights = w
        if report == "best":
            result.weights = best = better(best, w)
        elif report == "mean":
            result.weights = [[t / len(result.scores) for t in row] for row in total]
        result.after.append(result.weights)
        clean = result.updates == updates_before or settings.order == "mistakes"
        result.converged = not gradual and clean and not rows_to_learn(judge, w, pairs)
        if result.converged:
            break
    return result
