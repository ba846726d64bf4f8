"""Naive learners, straight from the rules' equations: the oracle for the compiled loop."""

import math
from dataclasses import dataclass


@dataclass
class Result:
    weights: list
    epochs: int
    updates: int
    converged: bool
    mistakes: list
    squared: list


def score(weights, x):
    total = 0.0
    for w, value in zip(weights, x, strict=True):
        total += w * value
    return total


def is_wrong(s, positive, tie):
    if s == 0:
        return tie != ("positive" if positive else "negative")
    return (s > 0) != positive


def error(settings, s, positive):
    if settings.algorithm == "adaline":
        return (1 if positive else -1) - s
    if settings.algorithm == "logistic":
        return positive - 1 / (1 + math.exp(-s))
    low = -1 if settings.targets == "signed" else 0
    target, other = (1, low) if positive else (low, 1)
    return target - (other if is_wrong(s, positive, settings.tie) else target)


def learn(samples, positives, start, rate, settings, orders=None, pocket_every_update=True):
    """`samples` end with the bias value. `orders` lists each epoch's rows, if not as listed."""
    pairs = list(zip(samples, positives, strict=True))
    gradual = settings.algorithm in ("adaline", "logistic")
    w, total, steps, updates = list(start), [0.0] * len(start), 0, 0
    mistakes, squared, converged = [], [], False

    def count_wrong(weights):
        return sum(is_wrong(score(weights, x), positive, settings.tie) for x, positive in pairs)

    best = list(w)
    for epoch in range(settings.epochs):
        rows = orders[epoch] if orders else range(len(pairs))
        gradient = [0.0] * len(w)
        mistakes.append(0)
        squared.append(0.0)
        for x, positive in (pairs[row] for row in rows):
            s = score(w, x)
            e = error(settings, s, positive)
            mistakes[-1] += is_wrong(s, positive, settings.tie)
            squared[-1] += e * e / len(pairs)
            if settings.batch and gradual:
                gradient = [g + e * value for g, value in zip(gradient, x, strict=True)]
            elif e != 0:
                w = [wi + rate * e * value for wi, value in zip(w, x, strict=True)]
                updates += 1
                if settings.algorithm == "pocket" and pocket_every_update:
                    best = min(best, w, key=count_wrong)
            total, steps = [t + wi for t, wi in zip(total, w, strict=True)], steps + 1
        if settings.batch and gradual:
            w = [wi + rate * g / len(pairs) for wi, g in zip(w, gradient, strict=True)]
            updates += 1
        if settings.algorithm == "pocket":
            best = min(best, w, key=count_wrong)
        if converged := not gradual and mistakes[-1] == 0 and count_wrong(w) == 0:
            break
    reported = {"pocket": best, "averaged": [t / steps for t in total]}.get(settings.algorithm, w)
    return Result(reported, len(mistakes), updates, converged, mistakes, squared)
