"""Whether a line can separate one neuron's samples: decided by a linear program, then proved."""

import time
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from slp_gui.core.classes import TIE_WINNER
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Cancelled, Watch, unwatched
from slp_gui.core.features import blocks
from slp_gui.core.problem import Problem

SECONDS = 5.0
_MOST_VALUES = 12_000_000
"""Beyond this only a part of the rows is examined, which can still prove that no line exists."""
_EXACT_POINTS = 24
"""An overlap of up to this many points is proved in fractions; a larger, to a residual of 1e-9."""
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Verdict:
    """separable: None where it was not decided.
    witness: weights on the fed inputs that put every sample strictly on its side.
    overlap: the data set's rows whose two classes' hulls share a point.
    """

    separable: bool | None
    witness: Array | None = None
    overlap: Array | None = None


UNDECIDED = Verdict(None)


def is_large(problem: Problem, neuron: int) -> bool:
    """Whether deciding would take many seconds, as it does for whole image sets."""
    return problem.features.size > 200 and len(problem.rows_of(neuron)) > 2_000


def decide(
    problem: Problem, neuron: int, tie: str, watch: Watch = unwatched, seconds: float = SECONDS
) -> Verdict:
    deadline = time.perf_counter() + seconds
    features, all_rows = problem.features, problem.rows_of(neuron)
    rows = all_rows[:: 1 + len(all_rows) * (features.size + 1) // _MOST_VALUES]
    if not len(rows):
        return UNDECIDED
    signs, biased = problem.signs(neuron, rows), features.bias_value != 0

    centre, spread = _centre_and_spread(problem, rows)
    z = _signed_rows(problem, rows, signs, centre, spread, watch)
    if not np.isfinite(z).all():
        return UNDECIDED

    # With a bias the line can always step off a sample. Without one, ties may decide the matter.
    attempts = [np.ones(len(rows), bool)]
    if not biased and tie != "mistake":
        if (signs == TIE_WINNER[tie]).all() and len(rows) == len(all_rows):
            return Verdict(True)
        attempts.append(signs != TIE_WINNER[tie])
    for strict in attempts:
        solution = _widest_gap(z, strict, watch, deadline)
        if solution is None:
            return UNDECIDED
        direction, support, multipliers = solution
        margins = z @ direction
        if margins[strict].min(initial=1.0) <= _TINY:
            continue
        if len(rows) < len(all_rows):
            return UNDECIDED
        weights = _on_fed_inputs(direction, centre, spread, features.bias_value)
        if strict.all():
            return Verdict(True, weights if np.isfinite(weights).all() else None)
        on_line = _exact_rows(problem, neuron, rows[margins <= _TINY])
        return Verdict(True) if _can_hold(on_line, weights) else UNDECIDED
    if len(support) <= _EXACT_POINTS:
        proved = _cancel_out(_exact_rows(problem, neuron, rows[support]), strict[support])
    else:
        proved = np.abs(multipliers @ z[support]).max() < _TINY
    return Verdict(False, overlap=rows[support]) if proved else UNDECIDED


def _on_fed_inputs(direction: Array, centre: Array, spread: Array, bias_value: float) -> Array:
    weights = direction / spread
    if bias_value:
        weights[-1] -= (weights * centre).sum() / bias_value
    return weights


def _centre_and_spread(problem: Problem, rows: Array) -> tuple[Array, Array]:
    """Moving and stretching the axes changes no answer but keeps the program well conditioned."""
    sample = problem.fed(rows[:: 1 + len(rows) // 1_000])
    centre = np.median(sample, axis=0) * (problem.features.bias_value != 0)
    centre[-1] = 0
    distances = np.abs(sample - centre)
    spread = np.median(distances, axis=0)
    spread = np.where(spread > 0, spread, distances.max(axis=0))
    spread = np.where(spread > 1e-250, spread, 1.0 if spread[:-1].max() == 0 else spread[:-1].max())
    return centre, spread


def _signed_rows(
    problem: Problem, rows: Array, signs: Array, centre: Array, spread: Array, watch: Watch
) -> Array:
    """On the new axes, each times its sign, and scaled so that its largest entry is ±1."""
    z = np.empty((len(rows), problem.features.size + 1))
    for piece in blocks(np.arange(len(rows)), problem.features.size):
        watch(0.0)
        with np.errstate(over="ignore", invalid="ignore"):
            block = (problem.fed(rows[piece]) - centre) / spread
            z[piece] = (
                block * (signs[piece] / np.maximum(np.abs(block).max(axis=1), 1e-300))[:, None]
            )
    return z


def _new_solver(size: int) -> Any:
    """For `size` entries of a direction and then the gap, which is to be as large as it can."""
    import highspy

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    for option, value in {
        "threads": 1,
        "presolve": "off",
        "solver": "simplex",
        "primal_feasibility_tolerance": 1e-10,
        "dual_feasibility_tolerance": 1e-10,
        "small_matrix_value": 1e-12,
    }.items():
        solver.setOptionValue(option, value)
    solver.addVars(size + 1, np.full(size + 1, -1.0), np.ones(size + 1))
    solver.changeColCost(size, -1.0)

    return solver


def _add_rows(solver: Any, block: Array) -> None:
    """Each row of the block times the variables must be at least 0."""
    where, columns = np.nonzero(block)
    starts = np.searchsorted(where, np.arange(len(block)))
    low, high = np.zeros(len(block)), np.full(len(block), np.inf)
    solver.addRows(len(block), low, high, len(where), starts, columns, block[where, columns])


def _interrupt_if_unwanted(watch: Watch, deadline: float, event: Any) -> None:
    try:
        watch(0.5)
    except Cancelled:
        event.interrupt()
    if time.perf_counter() > deadline:
        event.interrupt()


def _widest_gap(
    z: Array, strict: Array, watch: Watch, deadline: float
) -> tuple[Array, Array, Array] | None:
    """Maximise g with z·u ≥ g on strict rows, z·u ≥ 0 on the others and |u| ≤ 1 in each entry.

    Rows join the program only once they are violated, so a million points take a few hundred.
    Returns u, the rows that bind and their multipliers; None when out of time.
    """
    import highspy

    size = z.shape[1]
    solver = _new_solver(size)
    solver.cbSimplexInterrupt.subscribe(partial(_interrupt_if_unwanted, watch, deadline))
    batch = max(60, 2 * size)
    joined = np.zeros(0, np.int64)
    fresh = np.arange(0, len(z), 1 + len(z) // batch)
    try:
        while True:
            _add_rows(solver, np.column_stack([z[fresh], -1.0 * strict[fresh]]))
            joined = np.concatenate([joined, fresh])
            solver.run()
            watch(0.5)
            if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
                return None
            solution = solver.getSolution()
            direction, gap = np.array(solution.col_value[:size]), solution.col_value[size]
            # Any separating direction will do, so half of the best gap is enough.
            slack = z @ direction - strict * gap / 2
            slack[joined] = 0
            fresh = np.flatnonzero(slack < -1e-12)
            if gap <= _TINY or not len(fresh):
                duals = np.abs(solution.row_dual)
                return direction, joined[duals > 1e-13], duals[duals > 1e-13]
            if time.perf_counter() > deadline:
                return None
            if len(fresh) > batch:
                fresh = fresh[np.argpartition(slack[fresh], batch)[:batch]]
    finally:
        solver.cbSimplexInterrupt.clear()


def _exact_rows(problem: Problem, neuron: int, rows: Array) -> list[list[Fraction]]:
    """sign · (inputs, 1) for each row, in the decimals that the user sees."""
    biased = problem.features.bias_value != 0
    # Scaling changes nothing where there is a bias, and the unscaled values carry no rounding.
    values = problem.values[rows] if biased else problem.fed(rows)[:, :-1]
    return [
        [int(sign) * Fraction(repr(value)) for value in [*row, int(biased)]]
        for sign, row in zip(problem.signs(neuron, rows), values.tolist(), strict=True)
    ]


def _null_vector(matrix: list[list[Fraction]], guess: list[Fraction]) -> list[Fraction]:
    """A v with matrix · v = 0 that agrees with `guess` wherever it is free to."""
    pivots: dict[int, list[Fraction]] = {}
    for row in matrix:
        for column, pivot in pivots.items():
            if factor := row[column]:
                row = [a - factor * b for a, b in zip(row, pivot, strict=True)]
        if (lead := next((i for i, value in enumerate(row) if value), None)) is not None:
            pivots[lead] = [value / row[lead] for value in row]
    vector = list(guess)
    for column, pivot in reversed(pivots.items()):
        vector[column] -= sum(a * b for a, b in zip(pivot, vector, strict=True))
    return vector


def _cancel_out(rows: list[list[Fraction]], strict: Array) -> bool:
    """Whether the rows sum to zero with non-negative shares, some strict row taking part."""
    shares = _null_vector([list(c) for c in zip(*rows, strict=True)], [Fraction(1)] * len(rows))
    return all(share >= 0 for share in shares) and any(np.array(shares)[strict])


def _can_hold(rows: list[list[Fraction]], weights: Array) -> bool:
    """Whether a line next to `weights` passes exactly through all of these rows."""
    if len(weights) > _EXACT_POINTS or not np.isfinite(weights).all():
        return False
    guess = [Fraction(weight) for weight in weights.tolist()]
    exact = _null_vector(rows, guess)
    return all(
        abs(a - b) <= _TINY * max(map(abs, guess)) for a, b in zip(exact, guess, strict=True)
    )
