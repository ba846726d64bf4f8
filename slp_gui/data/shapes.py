"""The shapes of generated point sets. Each takes its parameters and a source of random numbers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from slp_gui.core.chance import normal
from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import rounded

Values = Mapping[str, Any]
Points = tuple[Array, Array]
"""(rows, 2) places, and each one's class."""
Centres = Callable[[Values, Array, np.random.Generator], Array]
"""Each point's place before noise, given whether it is positive."""

_FEWEST_STEPS = 99
_MOST_STEPS = 2**53
_STEEPEST = 1e9


def _labelled_by_line(x: Array, values: Values, random: np.random.Generator) -> Points:
    labels = values["slope"] * x[:, 0] + values["intercept"] >= x[:, 1]
    if values["label_noise"]:
        labels[random.choice(len(x), round(values["label_noise"] * len(x)), replace=False)] ^= True
    return x, labels


def _decimals_for(low: Array, high: Array) -> int:
    """The fewest that give each range a hundred values."""
    narrowest = min((span for span in (high - low).tolist() if span), default=np.inf)
    return next((places for places in range(15) if narrowest * 10**places >= _FEWEST_STEPS), 15)


def on_grid(values: Values, random: np.random.Generator) -> Points:
    """Points with a few decimals or none, on either side of a given line."""
    low, high = (np.array([values[f"x_{end}"], values[f"y_{end}"]]) for end in ("low", "high"))
    if (low > high).any():
        raise InputError("A range must not end below its start.")
    unit = 10.0 ** (_decimals_for(low, high) if values["places"] is None else values["places"])
    first, last = np.ceil((low * unit).round(6)), np.floor((high * unit).round(6))
    if (first > last).any() or np.abs([first, last]).max() > _MOST_STEPS:
        raise InputError("These ranges do not suit that many decimals.")
    shape = (values["count"], 2)
    x = random.integers(first.astype(np.int64), last.astype(np.int64), shape, endpoint=True) / unit
    return _labelled_by_line(x, values, random)


def any_line(random: np.random.Generator) -> Values:
    """Through two points in the square from −1 to 1, and rounded so that it prints exactly."""
    x1, y1, x2, y2 = random.uniform(-1, 1, 4).tolist()
    slope = min(max((y2 - y1) / (x2 - x1 or 1.0), -_STEEPEST), _STEEPEST)
    return {"slope": rounded(slope, 5), "intercept": rounded(y1 - slope * x1, 5)}


def in_square(values: Values, random: np.random.Generator) -> Points:
    return _labelled_by_line(2 * random.random((values["count"], 2)) - 1, values, random)


def scattered(centres: Centres, values: Values, random: np.random.Generator) -> Points:
    """Points of alternating class, the positive first, with normal noise about their centres."""
    labels = np.arange(values["count"]) % 2 == 0
    middle = centres(values, labels[:, None], random)
    return middle + normal(random, values["spread"], middle.shape), labels


def clusters(values: Values, positive: Array, _: np.random.Generator) -> Array:
    sides = [[values[f"{side}_{axis}"] for axis in "xy"] for side in ("positive", "negative")]
    return np.where(positive, *sides)


def blobs(_: Values, positive: Array, __: np.random.Generator) -> Array:
    return np.where(positive, [2.0, 1.5], [-1.5, -2.0])


def xor(_: Values, positive: Array, __: np.random.Generator) -> Array:
    flip = np.where(np.arange(len(positive))[:, None] % 4 < 2, 2.0, -2.0)
    return flip * np.where(positive, [1, -1], [1, 1])


def _on_unit_circle(angle: Array) -> Array:
    """(cos, sin) for angles from 0 to 2π, by their series: numpy's differ between processors."""
    turned = angle - np.pi
    cosine = sine = np.ones(len(angle))
    for power in range(30, 0, -2):
        cosine = 1 - cosine * turned * turned / (power * (power - 1))
        sine = 1 - sine * turned * turned / (power * (power + 1))
    return -np.column_stack([cosine, sine * turned])


def _on_arc(turns: float, count: int, random: np.random.Generator) -> Array:
    return _on_unit_circle(2 * np.pi * turns * random.random(count))


def circles(_: Values, positive: Array, random: np.random.Generator) -> Array:
    return _on_arc(1, len(positive), random) * np.where(positive, 1.5, 3.5)


def moons(_: Values, positive: Array, random: np.random.Generator) -> Array:
    return (2 * _on_arc(0.5, len(positive), random) - [1, 0.5]) * np.where(positive, -1, 1)


def gate(outputs: str, _: Values, __: np.random.Generator) -> Points:
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    return corners[: len(outputs)], np.array([int(output) for output in outputs])


def spirals(_: Values, positive: Array, random: np.random.Generator) -> Array:
    along = 0.08 + 0.92 * np.sqrt(random.random(len(positive)))
    arm = _on_unit_circle(2 * np.pi * (1.25 * along % 1)) * 4 * along[:, None]
    return np.where(positive, arm, -arm)


def semicircles(values: Values, random: np.random.Generator) -> Points:
    """Two half rings, filled evenly. The lower, positive one is centred under the upper's edge."""
    inner, thickness, count = values["radius"], values["thickness"], values["count"]
    distance = np.sqrt(inner**2 + random.random(count) * thickness * (2 * inner + thickness))
    upper = _on_arc(0.5, count, random) * distance[:, None]
    lower = upper * [1, -1] + [inner + thickness / 2, -values["gap"]]
    labels = np.arange(count) % 2 == 0
    return np.where(labels[:, None], lower, upper), labels


def three_blobs(values: Values, random: np.random.Generator) -> Points:
    labels = np.arange(values["count"]) % 3
    middle = np.array([[-2.5, -1.5], [2.5, -1.5], [0.0, 2.5]])[labels]
    return middle + normal(random, values["spread"], middle.shape), labels
