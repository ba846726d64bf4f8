"""Products of a plane's two features, which let a boundary curve.

A product's id spells its factors: `xxy` is x²·y.
"""

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.settings import MAX_DEGREE, Settings

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def up_to(degree: int) -> tuple[str, ...]:
    """All of degree 2 and above, in the usual order: x², x·y, y², x³, and so on."""
    return tuple(
        "x" * (total - of_y) + "y" * of_y
        for total in range(2, degree + 1)
        for of_y in range(total + 1)
    )


ALL = up_to(MAX_DEGREE)


def chosen(settings: Settings) -> tuple[str, ...]:
    return up_to(settings.degree) or settings.extra_inputs


def powers(product: str) -> tuple[int, int]:
    return product.count("x"), product.count("y")


def name(product: str, columns: tuple[str, ...]) -> str:
    factors = []
    for column, power in zip(columns, powers(product), strict=True):
        if power:
            factors.append(column if power == 1 else column + str(power).translate(_SUPERSCRIPTS))
    return "·".join(factors)


def beside(points: Array, products: tuple[str, ...]) -> Array:
    """(rows, 2 + products). Repeated multiplication gives the same bits on every processor."""
    raised = [np.ones((2, len(points))), points.T]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(max(map(len, products)) - 1):
            raised.append(raised[-1] * raised[1])
        columns = [raised[of_x][0] * raised[of_y][1] for of_x, of_y in map(powers, products)]
    return np.column_stack([points, *columns])
