"""The best that any weights can do for Adaline, and how quickly each direction is learnt."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.features import blocks, column_statistics
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings

MAX_INPUTS = 1_100
"""A fit takes inputs² memory and inputs³ time; wider problems go without."""
_LARGEST_WEIGHT = 1e300


@dataclass(frozen=True)
class Aim:
    """What is fitted: λ, and the target of the negative class. That of the positive one is 1."""

    penalty: float = 0.0
    negative_target: float = -1.0

    @classmethod
    def of(cls, settings: Settings) -> "Aim":
        loss = settings.rule.loss
        return cls(settings.penalty, loss.negative_target if loss.linear else -1.0)


@dataclass(frozen=True, eq=False)
class LeastSquaresFit:
    """The least of mean (t − s)² + λ·‖w‖², the bias weight being free.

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
        at_zero, gain = self.least + self.gain, self.gain
        return min(max(0.01 * at_zero, 0.05 * self.least), max(0.001 * at_zero, 0.05 * gain))

    @property
    def gain(self) -> float:
        """How much lower the least is than the error of zero weights."""
        return max(float(self.goal @ self.goal) - self.least, 0.0)

    @property
    def is_narrow(self) -> bool:
        """Whether some direction that matters is learnt 1,000 times slower than the steepest."""
        steep = self.curvatures >= 1e-3 * self.curvatures[0]
        quick_gain = self.excess_along_axes(np.zeros(len(self.optimum)))[steep].sum()
        return bool(self.gain - quick_gain > max(self.near, 0.01))


def least_squares_fit(
    problem: Problem, neuron: int, aim: Aim, watch: Watch = unwatched
) -> LeastSquaresFit | None:
    """None where there are too many inputs, or the neuron has no rows."""
    if problem.features.size > MAX_INPUTS or not len(problem.rows_of(neuron)):
        return None
    return least_squares_fits(problem, [neuron], aim, watch)[0]


def least_squares_fits(
    problem: Problem, neurons: list[int], aim: Aim, watch: Watch = unwatched
) -> list[LeastSquaresFit]:
    """For neurons that learn from the same rows, and so share nearly all the work."""
    features = problem.features
    # The fit is made on inputs that are centred and of equal size, and then turned back. As they
    # are fed, an offset of 1e9 or a size of 1e-300 would leave nothing of them but rounding.
    centre, size = _centre_and_size(problem, problem.rows_of(neurons[0]))
    root = _root_of_moments(problem, neurons, aim, (centre, size), watch)
    if aim.penalty:
        pull = np.diag(np.minimum(aim.penalty**0.5 / np.maximum(size, 1e-150), 1e7))[:-1]
        root = np.vstack([root, np.pad(pull, ((0, 0), (0, len(neurons))))])
    inputs, goals = root[:, : len(size)], root[:, len(size) :]
    solutions, _, rank, _ = np.linalg.lstsq(inputs, goals, 1e-7 if features.images else 1e-13)
    leasts = np.minimum(np.sum((inputs @ solutions - goals) ** 2, axis=0), np.sum(goals**2, axis=0))
    leasts[leasts <= 1e-20] = 0
    fed_root = inputs * size
    with np.errstate(over="ignore"):
        optima = np.clip(solutions.T / size, -_LARGEST_WEIGHT, _LARGEST_WEIGHT)
    if features.bias_value:
        fed_root += np.outer(inputs[:, -1], centre) * np.sign(features.bias_value)
        optima[:, -1] -= (centre / size) @ solutions / features.bias_value
    axes, lengths, directions = np.linalg.svd(fed_root, full_matrices=False)
    lengths[lengths < 1e-12 * lengths[0]] = 0
    if rank < len(size) and np.count_nonzero(lengths > 1e-7 * lengths[0]) == rank:
        # Of many equally good weights, the shortest: what the pseudo-inverse of the books gives.
        optima = optima @ directions[:rank].T @ directions[:rank]
    return [
        LeastSquaresFit(optimum, float(least), fed_root, goal, lengths**2, axes)
        for optimum, least, goal in zip(optima, leasts, goals.T, strict=True)
    ]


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
    problem: Problem, neurons: list[int], aim: Aim, scaling: tuple[Array, Array], watch: Watch
) -> Array:
    """A small matrix whose columns have the same mean products as the inputs and the targets."""
    centre, size = scaling
    rows, width = problem.rows_of(neurons[0]), len(size) + len(neurons)
    images = problem.features.images
    targets = np.maximum(problem.coding.signs[:, neurons], aim.negative_target)
    total = np.zeros((width, width))
    for piece in blocks(rows, min(width, 64)):
        watch(0.0)
        block = np.hstack([(problem.fed(piece) - centre) / size, targets[problem.labels[piece]]])
        if images:  # Several times quicker, and pixels do not need the digits that QR keeps.
            total += block.T @ block
        else:
            total = np.asarray(np.linalg.qr(np.vstack([total, block]), mode="r"))
    if images:
        values, vectors = np.linalg.eigh(total)
        total = np.sqrt(np.maximum(values, 0))[:, None] * vectors.T
    return total / np.sqrt(len(rows))
