"""Point sets made from a recipe and a seed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from slp_gui.core.chance import Purpose, generator
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.setting_kinds import Digits, Number, Share
from slp_gui.core.settings import Setting
from slp_gui.data import shapes
from slp_gui.data.images import two_features
from slp_gui.data.shapes import Points, Values

_RANGE, _PLACE = Number(-1e12, 1e12), Number(-1e9, 1e9)
PARAMETERS = {
    "count": Setting("Points", "How many points", Number(1, 1_000_000, whole=True), flag="points"),
    "digits": Setting("Digits", "Two digits or more, such as 1, 5", Digits()),
    "slope": Setting("Slope", "The true line's slope", _PLACE),
    "intercept": Setting("Intercept", "The true line's height at x = 0", _RANGE),
    "x_low": Setting("x from", "The least x", _RANGE),
    "x_high": Setting("x to", "The greatest x", _RANGE),
    "y_low": Setting("y from", "The least y", _RANGE),
    "y_high": Setting("y to", "The greatest y", _RANGE),
    "places": Setting(
        "Decimals",
        "Of the coordinates: 0 for whole numbers, or auto for a hundred values in each range",
        Number(0, 15, whole=True, auto=True),
    ),
    "label_noise": Setting("Labels flipped", "The share of labels that are wrong", Share(0, 1)),
    "positive_x": Setting("Centre of +1, x", "Where the positive cluster lies", _PLACE),
    "positive_y": Setting("Centre of +1, y", "Where the positive cluster lies", _PLACE),
    "negative_x": Setting("Centre of −1, x", "Where the negative cluster lies", _PLACE),
    "negative_y": Setting("Centre of −1, y", "Where the negative cluster lies", _PLACE),
    "spread": Setting("Spread", "The deviation of the noise", Number(0, 1e9)),
    "radius": Setting("Radius", "The inner radius of each half ring", Number(0, 1e9)),
    "thickness": Setting("Thickness", "The width of each half ring", Number(0, 1e9)),
    "gap": Setting("Gap", "Between the half rings. Below 0, no line separates them.", _PLACE),
}

Maker = Callable[[Values, np.random.Generator], Points]


@dataclass(frozen=True)
class Generator:
    """target: draws what the seed fixes beside the points, such as the true line.
    make_fresh: gives unseen points, where more of `make` would not be.
    """

    title: str
    make: Maker
    defaults: Values = field(default_factory=dict)
    classes: tuple[str, ...] = ("0", "1")
    features: tuple[str, ...] = ("x", "y")
    target: Callable[[np.random.Generator], Values] | None = None
    make_fresh: Maker | None = None


def _clouds(title: str, centres: shapes.Centres, count: int, spread: float) -> Generator:
    return Generator(title, partial(shapes.scattered, centres), {"count": count, "spread": spread})


_SIGNED = ("-1", "1")
GENERATORS = {
    "viewer": Generator(
        "Classic viewer",
        shapes.on_grid,
        {"count": 200, "slope": 0.5, "intercept": 300, "label_noise": 0, "places": None}
        | {"x_low": 0, "x_high": 499, "y_low": 0, "y_high": 499},
    ),
    "clusters": Generator(
        "Adaline clusters",
        partial(shapes.scattered, shapes.clusters),
        {"count": 100, "spread": 0.05}
        | {"positive_x": 5, "positive_y": 1, "negative_x": 1, "negative_y": 5},
        _SIGNED,
    ),
    "random-line": Generator(
        "Random line",
        shapes.in_square,
        {"count": 100, "label_noise": 0},
        _SIGNED,
        target=shapes.any_line,
    ),
    "blobs": _clouds("Blobs", shapes.blobs, 100, 0.8),
    "three-blobs": Generator(
        "Three blobs", shapes.three_blobs, {"count": 150, "spread": 0.8}, ("0", "1", "2")
    ),
    "semicircles": Generator(
        "Double semicircle",
        shapes.semicircles,
        {"count": 2_000, "radius": 10, "thickness": 5, "gap": 5},
        _SIGNED,
    ),
    "xor": _clouds("XOR clouds", shapes.xor, 120, 0.55),
    "circles": _clouds("Circles", shapes.circles, 160, 0.25),
    "moons": _clouds("Moons", shapes.moons, 160, 0.2),
    "spirals": _clouds("Spirals", shapes.spirals, 240, 0.15),
    "digit-points": Generator(
        "Digits as points",
        two_features.training_points,
        {"count": 500, "digits": ("1", "5")},
        features=two_features.FEATURES,
        make_fresh=two_features.test_points,
    ),
    "and-gate": Generator("AND gate", partial(shapes.gate, "0001")),
    "or-gate": Generator("OR gate", partial(shapes.gate, "0111")),
    "nand-gate": Generator("NAND gate", partial(shapes.gate, "1110")),
    "nor-gate": Generator("NOR gate", partial(shapes.gate, "1000")),
    "xor-gate": Generator("XOR gate", partial(shapes.gate, "0110")),
    "empty": Generator("Empty canvas", partial(shapes.gate, "")),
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
            PARAMETERS[name].kind.check(PARAMETERS[name].title, value)

    @cached_property
    def values(self) -> Values:
        return {**GENERATORS[self.kind].defaults, **self.changes}

    def changed(self, **changes: object) -> "Recipe":
        return Recipe(self.kind, {**self.changes, **changes})

    def generate(self, seed: int) -> Dataset:
        return Draw(self, seed).dataset


class Draw:
    """What one seed makes of a recipe.

    true_line: (slope, intercept) of the line that made the labels, where one did.
    """

    def __init__(self, recipe: Recipe, seed: int) -> None:
        source = self._source = GENERATORS[recipe.kind]
        self._random = generator(seed, Purpose.DATA)
        values = {**recipe.values, **(source.target(self._random) if source.target else {})}
        self._values = values
        self.true_line = (values["slope"], values["intercept"]) if "slope" in values else None
        self.dataset = self._made(source.make, values)

    def fresh(self, count: int) -> Dataset:
        """About this many further points of the same kind, such as labelled by the same line."""
        make = self._source.make_fresh or self._source.make
        return self._made(make, self._values | {"count": count})

    def _made(self, make: Maker, values: Values) -> Dataset:
        source = self._source
        x, labels = make(values, self._random)
        classes = values.get("digits", source.classes)
        return Dataset(x, labels.astype(np.int32), source.features, classes, source.title)
