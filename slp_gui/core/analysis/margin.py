"""The widest margin, and the number of mistakes that it allows a perceptron."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.learner import mistake_size
from slp_gui.core.learning.run import Run
from slp_gui.core.problem import Problem

_MOST_VALUES = 4_000_000
_MOST_WORK = 3_000_000_000
_MOST_ROUNDS = 5_000
_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Margin:
    """`separator` is a u with t·u·x ≥ 1 for every fed sample; `radius` is the largest ‖x‖.

    exact: no wider margin exists. Otherwise `width` is only a lower bound on the widest.
    """

    separator: Array
    radius: float
    exact: bool

    @property
    def width(self) -> float:
        return 1 / float(np.linalg.norm(self.separator))

    def bound_for(self, run: Run, neuron: int) -> float:
        """Of a perceptron that keeps the run's first rate, and whose bias weight learns."""
        step_size = run.rates[0][1] * mistake_size(run.problem, run.settings)
        return self.mistake_bound(run.start[neuron], step_size, run.settings.required_lead)

    def mistake_bound(self, start: Array, step_size: float, lead: float = 0.0) -> float:
        """‖w₀ − αu‖² / (ηα), with α = ηR² + 2θ for a required lead θ.

        Each update brings the weights nearer to αu, by at least ηα in squared distance. From zero
        weights and without θ, this is the textbook's (R / margin)².
        """
        with np.errstate(all="ignore"):
            reach = np.hypot(self.radius, np.sqrt(2 * lead / step_size))
            gap = start / step_size / reach - reach * self.separator
            return float(np.nan_to_num(gap @ gap, nan=np.inf, posinf=np.inf))


def _shortest(z: Array, start: Array, watch: Watch) -> tuple[Array, bool] | None:
    """Minimise ‖u‖ with z·u ≥ 1, by active sets; and whether the least was reached.

    Every iterate separates, as `start` must.
    """
    with np.errstate(all="ignore"):
        margins = z @ start
        if not 0 < margins.min() < np.inf:
            return None
        u = start / margins.min()
        if not np.isfinite(u @ u):
            return None
        active, widest, work = [int(margins.argmin())], np.inf, 0
        for _ in range(_MOST_ROUNDS):
            watch(0.0)
            work += 4 * z.size + 8 * len(active) ** 2 * z.shape[1]
            if work > _MOST_WORK:
                break
            inverse = np.linalg.pinv(z[active], rcond=1e-15)
            target = inverse.sum(axis=1)
            share, blocker = _first_obstacle(z, u, target, active)
            if share < 1:
                u = u + share * (target - u)
                active.append(blocker)
                continue
            u, multipliers = target, target @ inverse
            if len(active) == 1 or multipliers.min() >= -1e-12 * multipliers.max():
                # No margin is wider than the distance to any point in the hull of the rows.
                shares = np.maximum(multipliers, 0)
                widest = float(np.linalg.norm(shares @ z[active]) / shares.sum())
                break
            active.pop(int(multipliers.argmin()))
        least = (z @ u).min()
        if not (least > 0 and 0 < u @ u < np.inf):
            return None
        return u / least, bool(abs(widest * np.linalg.norm(u / least) - 1) <= _TOLERANCE)


def _first_obstacle(z: Array, u: Array, target: Array, active: list[int]) -> tuple[float, int]:
    """How far u can move towards `target`, as a share of the way, and the row that stops it."""
    slack, fall = np.maximum(z @ u - 1, 0), z @ (u - target)
    room = np.where(fall > 1e-9, slack / fall, np.inf)
    room[active] = np.inf
    return float(room.min()), int(room.argmin())


def _signed(problem: Problem, neuron: int) -> Array | None:
    rows = problem.rows_of(neuron)
    if len(rows) * problem.features.size > _MOST_VALUES:
        return None
    return problem.fed(rows) * problem.signs(neuron, rows)[:, None]


def fed_margin(
    problem: Problem, neuron: int, witness: Array, watch: Watch = unwatched
) -> Margin | None:
    """The margin as the neuron meets it, with the bias value as one more input."""
    z = _signed(problem, neuron)
    found = None if z is None else _shortest(z, witness, watch)
    if z is None or found is None:
        return None
    separator, exact = found
    return Margin(separator, float(np.sqrt(np.einsum("ij,ij->i", z, z).max())), exact)


def widest_line(problem: Problem, neuron: int, witness: Array, watch: Watch = unwatched) -> Array:
    """Fed weights of the line farthest from both classes, scaled to score ±1 at the nearest."""
    z, bias = _signed(problem, neuron), problem.features.bias_value
    if z is None:
        return witness
    # So large a bias input makes the intercept all but free, as it is for a geometric margin.
    sides = np.sign(z[:, -1:] * bias)
    centre = (z[:, :-1] * sides).mean(axis=0)
    z[:, :-1] -= sides * centre
    lever = 1e3 * float(np.abs(z[:, :-1]).max()) or 1.0
    z[:, -1:] = sides * lever
    start = np.append(witness[:-1], (witness[-1] * bias + witness[:-1] @ centre) / lever)
    found = _shortest(z, start, watch)
    if found is None:
        return witness
    u = found[0]
    return np.append(u[:-1], (u[-1] * lever - u[:-1] @ centre) / bias if bias else 0.0)
