"""The best that any weights can do for Adaline, and how quickly each direction is learnt."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.features import blocks, column_statistics
from slp_gui.core.problem import Problem

MAX_INPUTS = 1_100
"""A fit takes inputs² memory and inputs³ time; wider problems go without."""
_LARGEST_WEIGHT = 1e300


@dataclass(frozen=True, eq=False)
class LeastSquaresFit:
    """The least of mean (t − s)² + λ·‖w‖², the bias weight being free, for targets ±1.

    optimum: its weights on the fed inputs. least: its value.
    root, goal: the function is ‖root · weights − goal‖² for any weights.
    curvatures, axes: the eigenvalues of rootᵀ·root, largest first, and their left vectors.
    """

    optimum: Array
    least: float
    root: Array
    goal: Array
    curvatures: Array
    axes: Array

    def excess_along_axes(self, weights: Array) -> Array:
        """The error above the least. Along the very flattest axes it is not to be trusted."""
        with np.errstate(over="ignore", invalid="ignore"):
            distance = np.nan_to_num((self.root @ weights - self.goal) @ self.axes)
        return np.clip(distance, -1e150, 1e150) ** 2 * (self.curvatures > 0)

    @property
    def near(self) -> float:
        """An excess that counts as having arrived: small beside both the least and the gain."""
        return min(max(0.01, 0.05 * self.least), max(0.001, 0.05 * (1 - self.least)))

    @property
    def is_narrow(self) -> bool:
        """Whether some direction that matters is learnt 1,000 times slower than the steepest."""
        steep = self.curvatures >= 1e-3 * self.curvatures[0]
        quick_gain = self.excess_along_axes(np.zeros(len(self.optimum)))[steep].sum()
        return bool(1 - self.least - quick_gain > max(self.near, 0.01))


def least_squares_fit(
    problem: Problem, neuron: int, penalty: float = 0.0, watch: Watch = unwatched
) -> LeastSquaresFit | None:
    """None where there are too many inputs, or the neuron has no rows."""
    rows, features = problem.rows_of(neuron), problem.features
    if features.size > MAX_INPUTS or not len(rows):
        return None
    # The fit is made on inputs that are centred and of equal size, and then turned back. As they
    # are fed, an offset of 1e9 or a size of 1e-300 would leave nothing of them but rounding.
    centre, size = _centre_and_size(problem, rows)
    root = _root_of_moments(problem, neuron, centre, size, watch)
    inputs, goal = root[:, :-1], root[:, -1]
    if penalty:
        pull = np.diag(np.minimum(penalty**0.5 / np.maximum(size, 1e-150), 1e7))[:-1]
        inputs, goal = np.vstack([inputs, pull]), np.append(goal, np.zeros(len(pull)))
    solution = np.linalg.lstsq(inputs, goal, 1e-7 if features.images else 1e-13)[0]
    least = min(1.0, float(np.sum((inputs @ solution - goal) ** 2)))
    fed_root = inputs * size
    with np.errstate(over="ignore"):
        optimum = np.clip(solution / size, -_LARGEST_WEIGHT, _LARGEST_WEIGHT)
    if features.bias_value:
        fed_root += np.outer(inputs[:, -1], centre) * np.sign(features.bias_value)
        optimum[-1] -= solution @ (centre / size) / features.bias_value
    axes, lengths, _ = np.linalg.svd(fed_root, full_matrices=False)
    lengths[lengths < 1e-12 * lengths[0]] = 0
    return LeastSquaresFit(
        optimum, least if least > 1e-20 else 0.0, fed_root, goal, lengths**2, axes
    )


def _centre_and_size(problem: Problem, rows: Array) -> tuple[Array, Array]:
    """Of each fed input. Only a bias makes it possible to move them."""
    features = problem.features
    centre, size = np.zeros(features.size + 1), np.ones(features.size + 1)
    if not features.images:
        low, high, mean, deviation = column_statistics(problem.encoded, rows)
        if features.bias_value:
            centre[:-1] = np.where(low == high, low, mean)[: features.size]
            size[:-1] = np.where(low == high, 1, deviation)[: features.size]
        else:
            size[:-1] = np.maximum(-low, high)[: features.size]
    size[-1] = abs(features.bias_value)
    return centre, np.where(size > 0, size, 1.0)


def _root_of_moments(
    problem: Problem, neuron: int, centre: Array, size: Array, watch: Watch
) -> Array:
    """A small matrix whose columns have the same mean products as the inputs and the target."""
    rows, width = problem.rows_of(neuron), len(size) + 1
    images = problem.features.images
    total = np.zeros((width, width))
    for piece in blocks(rows, min(width, 64)):
        watch(0.0)
        block = np.column_stack(
            [(problem.fed(piece) - centre) / size, problem.signs(neuron, piece)]
        )
        if images:  # Several times quicker, and pixels do not need the digits that QR keeps.
            total += block.T @ block
        else:
            total = np.asarray(np.linalg.qr(np.vstack([total, block]), mode="r"))
    if images:
        values, vectors = np.linalg.eigh(total)
        total = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T
    return total / np.sqrt(len(rows))
