"""Boundaries and scores as equations, with the digits that they need to classify as stated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slp_gui.core.classes import sides_of
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.core.numbers import short, within
from slp_gui.core.problem import Problem

FEWEST_DIGITS, _MOST_DIGITS = 4, 17
MOST_TERMS = 20
"""With more inputs than this, no equation is written."""
_UNSPACED = ("x²", "y²", "x·y")


def weighted_sum(
    factors: Sequence[float], names: Sequence[str], constant: float, digits: int = FEWEST_DIGITS
) -> str:
    """Such as `0.5x − 2y + 300`, without the terms that are zero."""
    terms = [(factor, name) for factor, name in zip(factors, names, strict=True) if factor]
    if constant or not terms:
        terms.append((constant, ""))
    text = ""
    for factor, name in terms:
        if text:
            text += " − " if factor < 0 else " + "
        elif factor < 0:
            text = "−"
        text += _term(abs(factor), name, digits)
    return text


def _term(size: float, name: str, digits: int) -> str:
    number = short(size, digits)
    if not name:
        return number
    if number == "1":
        return name
    is_symbol = (len(name) == 1 and name.isalpha()) or name in _UNSPACED
    if is_symbol and "e" not in number + name:  # 2e would read as the start of an exponent.
        return number + name
    return f"{number}·{name}"


def _solved(slopes: Array, intercept: float) -> tuple[int, Array] | None:
    """For a line: the input that it is solved for, and the weights divided by that one's."""
    if len(slopes) != 2:
        return None
    for subject in (1, 0):
        with np.errstate(all="ignore"):
            divided = np.append(slopes, intercept) / slopes[subject]
        if np.isfinite(divided).all():
            return subject, divided
    return None


def equation(
    slopes: Array,
    intercept: float,
    names: Sequence[str],
    digits: int = FEWEST_DIGITS,
    *,
    solve: bool = True,
) -> str:
    """The boundary s = 0."""
    if not np.any(slopes):
        return f"no line: {'all' if intercept == 0 else 'the input'} weights are zero"
    solved = _solved(slopes, intercept) if solve else None
    if solved is None:
        return f"{weighted_sum(slopes.tolist(), names, intercept, digits)} = 0"
    subject, divided = solved
    if subject == 0:
        return f"{names[0]} = {short(-divided[2], digits)} (vertical)"
    return f"{names[1]} = {weighted_sum([-divided[0]], names[:1], -divided[2], digits)}"


def true_equation(true_line: tuple[float, float]) -> str:
    slope, intercept = true_line
    return equation(np.array([slope, -1.0]), intercept, "xy", 15)


def _rounded(values: Array, digits: int) -> Array:
    """As `short` prints them."""
    printed = [float(short(value, digits).replace("−", "-")) for value in values.ravel().tolist()]
    return np.reshape(printed, values.shape)


def _scores_on_paper(weights: Array, values: Array) -> Array:
    """(rows, neurons), for weights in the data's own units. A mere remainder of rounding is 0."""
    with np.errstate(all="ignore"):
        scores = values @ weights[:, :-1].T + weights[:, -1]
        noise = np.finfo(float).eps * (
            np.abs(values) @ np.abs(weights[:, :-1]).T + np.abs(weights[:, -1])
        )
        return np.where(np.abs(scores) <= 2 * noise, 0.0, scores)


def digits_for_scores(model: Model, problem: Problem) -> int:
    """The fewest with which the printed scores give every row the model's own class."""
    weights, values = np.column_stack(model.own_units()), problem.values[problem.rows]
    predicted = model.predict_encoded(problem.encoded, problem.rows)
    for digits in range(FEWEST_DIGITS, _MOST_DIGITS):
        scores = _scores_on_paper(_rounded(weights, digits), values)
        if np.array_equal(model.classes_for(scores), predicted):
            return digits
    return _MOST_DIGITS


@dataclass(frozen=True)
class Boundary:
    """One neuron's boundary in the data's own units. `text` is empty if it is too long."""

    text: str
    digits: int


def boundary_of(model: Model, problem: Problem, scores: Array) -> Boundary:
    """`model` has one neuron, and `scores` are its own for `problem.rows`."""
    names, weights = model.features.names, np.column_stack(model.boundaries())[0]
    scores = model.above_threshold(scores)
    slopes, intercept = weights[:-1], float(weights[-1])
    if len(names) > MOST_TERMS:
        return Boundary("", FEWEST_DIGITS)
    if not slopes.any():
        return Boundary(
            equation(slopes, intercept, names) + _sole_class(model, scores), FEWEST_DIGITS
        )
    # Only a row near the boundary can change sides as digits are dropped.
    with np.errstate(all="ignore"):
        reach = 2e-3 * (np.abs(slopes) @ problem.largest_values + abs(intercept))
    near = np.flatnonzero(within(scores, np.nan_to_num(reach, nan=np.inf, posinf=np.inf)))
    values, sides = problem.values[problem.rows[near]], sides_of(scores[near], model.tie)

    def classifies_alike(printed: Array) -> bool:
        return np.array_equal(
            sides_of(_scores_on_paper(printed[None], values)[:, 0], model.tie), sides
        )

    solved = _solved(slopes, intercept)
    for digits in range(FEWEST_DIGITS, _MOST_DIGITS):
        if solved and classifies_alike(np.sign(slopes[solved[0]]) * _rounded(solved[1], digits)):
            return Boundary(equation(slopes, intercept, names, digits), digits)
        # A point on the line y = x/3 needs the exact form x − 3y = 0.
        printed = _rounded(weights, digits)
        if (not solved or np.allclose(printed, weights, 1e-13, 0)) and classifies_alike(printed):
            return Boundary(equation(slopes, intercept, names, digits, solve=False), digits)
    return Boundary(equation(slopes, intercept, names, _MOST_DIGITS, solve=False), _MOST_DIGITS)


def _sole_class(model: Model, scores: Array) -> str:
    side = int(sides_of(scores[:1], model.tie)[0])
    return f", so every point is class {model.coding.classes[side]}" if side >= 0 else ""
