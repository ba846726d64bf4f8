"""Point sets made from a recipe and a seed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from slp_gui.core.chance import Purpose, generator, normal
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import Limit

Values = Mapping[str, float]
Points = tuple[Array, Array]

PARAMETERS = {
    "count": Limit("Points", 1, 1_000_000, whole=True),
    "slope": Limit("Slope", -1e9, 1e9),
    "intercept": Limit("Intercept", -1e12, 1e12),
    "x_low": Limit("x from", -1e12, 1e12, whole=True),
    "x_high": Limit("x to", -1e12, 1e12, whole=True),
    "y_low": Limit("y from", -1e12, 1e12, whole=True),
    "y_high": Limit("y to", -1e12, 1e12, whole=True),
    "label_noise": Limit("Share of labels flipped", 0, 1),
    "positive_x": Limit("Centre of +1, x", -1e9, 1e9),
    "positive_y": Limit("Centre of +1, y", -1e9, 1e9),
    "negative_x": Limit("Centre of −1, x", -1e9, 1e9),
    "negative_y": Limit("Centre of −1, y", -1e9, 1e9),
    "spread": Limit("Spread", 0, 1e9),
}


def _viewer(values: Values, random: np.random.Generator) -> Points:
    low, high = ([int(values[f"{axis}_{end}"]) for axis in "xy"] for end in ("low", "high"))
    if low[0] > high[0] or low[1] > high[1]:
        raise InputError("A range must not end below its start.")
    count = int(values["count"])
    x = random.integers(low, high, (count, 2), endpoint=True).astype(float)
    labels = values["slope"] * x[:, 0] + values["intercept"] >= x[:, 1]
    labels[random.choice(count, round(values["label_noise"] * count), replace=False)] ^= True
    return x, labels


def _scattered(
    centres: Callable[[Values, Array, np.random.Generator], Array],
    values: Values,
    random: np.random.Generator,
) -> Points:
    """Points of alternating class, the positive first, with normal noise about their centres."""
    labels = np.arange(int(values["count"])) % 2 == 0
    middle = centres(values, labels[:, None], random)
    return middle + normal(random, values["spread"], middle.shape), labels


def _clusters(values: Values, positive: Array, _: np.random.Generator) -> Array:
    sides = [[values[f"{side}_{axis}"] for axis in "xy"] for side in ("positive", "negative")]
    return np.where(positive, *sides)


def _blobs(_: Values, positive: Array, __: np.random.Generator) -> Array:
    return np.where(positive, [2.0, 1.5], [-1.5, -2.0])


def _xor(_: Values, positive: Array, __: np.random.Generator) -> Array:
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


def _circles(_: Values, positive: Array, random: np.random.Generator) -> Array:
    return _on_arc(1, len(positive), random) * np.where(positive, 1.5, 3.5)


def _moons(_: Values, positive: Array, random: np.random.Generator) -> Array:
    return (2 * _on_arc(0.5, len(positive), random) - [1, 0.5]) * np.where(positive, -1, 1)


def _gate(outputs: str, _: Values, __: np.random.Generator) -> Points:
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    return corners[: len(outputs)], np.array([int(output) for output in outputs])


@dataclass(frozen=True)
class Generator:
    title: str
    make: Callable[[Values, np.random.Generator], Points]
    defaults: Values = field(default_factory=dict)
    classes: tuple[str, str] = ("0", "1")


GENERATORS = {
    "viewer": Generator(
        "Classic viewer",
        _viewer,
        {"count": 200, "slope": 0.5, "intercept": 300, "label_noise": 0}
        | {"x_low": 0, "x_high": 499, "y_low": 0, "y_high": 499},
    ),
    "clusters": Generator(
        "Adaline clusters",
        partial(_scattered, _clusters),
        {"count": 100, "spread": 0.05}
        | {"positive_x": 5, "positive_y": 1, "negative_x": 1, "negative_y": 5},
        ("-1", "1"),
    ),
    "blobs": Generator("Blobs", partial(_scattered, _blobs), {"count": 100, "spread": 0.8}),
    "xor": Generator("XOR clouds", partial(_scattered, _xor), {"count": 120, "spread": 0.55}),
    "circles": Generator("Circles", partial(_scattered, _circles), {"count": 160, "spread": 0.25}),
    "moons": Generator("Moons", partial(_scattered, _moons), {"count": 160, "spread": 0.2}),
    "and-gate": Generator("AND gate", partial(_gate, "0001")),
    "or-gate": Generator("OR gate", partial(_gate, "0111")),
    "nand-gate": Generator("NAND gate", partial(_gate, "1110")),
    "nor-gate": Generator("NOR gate", partial(_gate, "1000")),
    "xor-gate": Generator("XOR gate", partial(_gate, "0110")),
    "empty": Generator("Empty canvas", partial(_gate, "")),
}


@dataclass(frozen=True)
class Recipe:
    """A generator's name and those of its parameters that differ from its defaults."""

    kind: str
    changes: Values = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.kind not in GENERATORS or self.changes.keys() - GENERATORS[self.kind].defaults:
            raise InputError(f"There is no such recipe for “{self.kind}”.")
        for name, value in self.changes.items():
            PARAMETERS[name].check(value)

    @property
    def values(self) -> dict[str, float]:
        return {**GENERATORS[self.kind].defaults, **self.changes}

    @property
    def true_line(self) -> tuple[float, float] | None:
        """(slope, intercept) of the line that made the labels, where one did."""
        values = self.values
        return (values["slope"], values["intercept"]) if "slope" in values else None

    def generate(self, seed: int) -> Dataset:
        source = GENERATORS[self.kind]
        x, labels = source.make(self.values, generator(seed, Purpose.DATA))
        return Dataset(x, labels.astype(np.int32), ("x", "y"), source.classes, source.title)
