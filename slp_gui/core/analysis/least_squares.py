"""Adaline's error against the best that any weights can do."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.problem import Moments


@dataclass(frozen=True, eq=False)
class LeastSquaresFit:
    """The mean squared error: `floor` + Σ curvature · (distance from `optimum` along an axis)²."""

    optimum: Array
    floor: float
    curvatures: Array
    axes: Array

    @classmethod
    def of(cls, moments: Moments) -> "LeastSquaresFit":
        # Solving with columns of equal size keeps inputs of very different sizes from hiding any.
        sizes = np.sqrt(np.diag(moments.xx))
        sizes[sizes < 1e-150] = 1
        balanced = moments.xx / sizes / sizes[:, None]
        optimum = np.linalg.pinv(balanced, 1e-14, hermitian=True) @ (moments.xt / sizes) / sizes
        curvatures, axes = np.linalg.eigh(moments.xx)
        floor = max(0.0, 1 - float(optimum @ moments.xt))
        return cls(optimum, floor, np.maximum(curvatures, 0), axes)

    def excess(self, weights: Array) -> Array:
        """The error above the floor, along each axis."""
        distance = np.clip((weights - self.optimum) @ self.axes, -1e90, 1e90)
        return self.curvatures * distance**2

    def error(self, weights: Array) -> float:
        return self.floor + float(self.excess(weights).sum())

    @property
    def near(self) -> float:
        """An excess that counts as having arrived; the targets are ±1."""
        return max(0.01, 0.15 * self.floor)

    @property
    def is_narrow(self) -> bool:
        """Whether some direction that matters is learnt 1,000 times slower than the steepest."""
        flat = self.curvatures < 1e-3 * self.curvatures[-1]
        return float(self.excess(np.zeros(len(self.optimum)))[flat].sum()) > self.near
