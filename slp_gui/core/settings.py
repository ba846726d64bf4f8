"""What a run is told to do, and the limits that the dock, command line and loader all obey."""

from dataclasses import dataclass, replace
from typing import Any

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import Limit
from slp_gui.core.rules import RULES, Rule

LARGEST_INPUT = 1e50
"""Inputs and starting weights up to this size cannot overflow before a blow-up is caught."""

LIMITS = {
    "learning_rate": Limit("Learning rate", 1e-120, 1e6),
    "bias_value": Limit("Bias value", -1e6, 1e6),
    "epochs": Limit("Epochs", 1, 1_000_000_000, whole=True),
    "seed": Limit("Seed", 0, 2**32 - 1, whole=True),
    "held_out": Limit("Held-out share", 0, 0.9),
}
START_LIMIT = Limit("A starting weight", -LARGEST_INPUT, LARGEST_INPUT)

CHOICES = {
    "algorithm": {name: rule.title for name, rule in RULES.items()},
    "order": {"file": "As listed", "shuffle": "Shuffled", "random": "Random draws"},
    "init": {"zeros": "Zeros", "uniform": "Uniform 0 to 1", "normal": "Normal, tiny"},
    "scale": {"none": "None (raw)", "standard": "Standardised"},
    "tie": {"positive": "Positive", "negative": "Negative", "mistake": "A mistake"},
    "targets": {"binary": "0 and 1", "signed": "−1 and +1"},
    "multiclass": {"one-vs-rest": "One against rest", "pairwise": "Pairwise vote"},
}

EXTRA_INPUTS = {"xx": (0, 0), "yy": (1, 1), "xy": (0, 1)}
"""Products that can be fed beside the two coordinates: the columns that each multiplies."""


def next_seed(seed: int, later: int) -> int:
    return (seed + later) % (int(LIMITS["seed"].high) + 1)


@dataclass(frozen=True)
class Settings:
    """Always valid: bad values raise `InputError`.

    learning_rate: None is Auto.
    rate_is_preset: an experiment chose the rate, not the user, so it yields to Auto once unsafe.
    start: typed starting weights, the bias weight last; when given, `init` is not used.
    classes: () for all, (A, B) with B positive, or (A,) for A against the rest.
    """

    algorithm: str = "perceptron"
    learning_rate: float | None = None
    rate_is_preset: bool = False
    bias_value: float = 1.0
    epochs: int = 100
    seed: int = 0
    order: str = "file"
    init: str = "zeros"
    start: tuple[float, ...] = ()
    scale: str = "none"
    tie: str = "positive"
    targets: str = "binary"
    batch: bool = False
    extra_inputs: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    multiclass: str = "one-vs-rest"
    deskew: bool = False
    held_out: float = 0.0

    def __post_init__(self) -> None:
        for name, limit in LIMITS.items():
            if name != "learning_rate" or self.learning_rate is not None:
                limit.check(getattr(self, name))
        for weight in self.start:
            START_LIMIT.check(weight)
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"The {name} must be one of {', '.join(choices)}.")
        if self.extra_inputs != tuple(name for name in EXTRA_INPUTS if name in self.extra_inputs):
            raise InputError(f"Extra inputs are any of {', '.join(EXTRA_INPUTS)}, each once.")
        if len(self.classes) > 2 or len(set(self.classes)) < len(self.classes):
            raise InputError("Choose two different classes, one against the rest, or all.")

    @property
    def rule(self) -> Rule:
        return RULES[self.algorithm]

    @property
    def batched(self) -> bool:
        """Whether there is one update an epoch, by the mean gradient."""
        return self.batch and not self.rule.mistake_driven

    @property
    def mistake_size(self) -> float:
        """|e| when a perceptron is wrong."""
        return 2.0 if self.targets == "signed" else 1.0

    def changed(self, **changes: Any) -> "Settings":
        """These settings after a user's changes, less whatever those changes outdate."""
        implied: dict[str, Any] = {}
        if "learning_rate" in changes:
            implied["rate_is_preset"] = False
        elif self.rate_is_preset and changes.get("algorithm", self.algorithm) != self.algorithm:
            implied.update(learning_rate=None, rate_is_preset=False)
        if "init" in changes or changes.get("extra_inputs", self.extra_inputs) != self.extra_inputs:
            implied["start"] = ()
        return replace(self, **(implied | changes))
