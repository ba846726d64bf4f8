"""What a model's source says, in whichever language."""

from dataclasses import dataclass

from slp_gui.core import products
from slp_gui.core.errors import InputError
from slp_gui.core.model import Model

ONE_NEURON, LARGEST, VOTE = "one neuron", "largest", "vote"


@dataclass(frozen=True)
class Parts:
    """powers: of x and y in each extra input. weights: for each neuron, its intercept last.
    decision: how scores become a class. tie: what a tie is: positive, negative or mistake.
    """

    powers: list[tuple[int, int]]
    offsets: list[float]
    spreads: list[float]
    weights: list[list[float]]
    decision: str
    tie: str

    @classmethod
    def of(cls, model: Model) -> "Parts":
        features, coding = model.features, model.coding
        if features.images:
            raise InputError("Code is written for models of tables and points, not of images.")
        weights = model.weights.copy()
        weights[:, -1] = weights[:, -1] * features.bias_value - model.loss.threshold
        decision = VOTE if coding.pairwise else LARGEST
        if coding.neurons == 1:
            decision = ONE_NEURON
        one_vs_rest = decision == LARGEST and not coding.joint
        return cls(
            [products.powers(extra) for extra in features.extras],
            features.offset.tolist(),
            features.spread.tolist(),
            weights.tolist(),
            decision,
            "positive" if one_vs_rest else model.tie,
        )

    @property
    def is_scaled(self) -> bool:
        return any(self.offsets) or set(self.spreads) != {1}
