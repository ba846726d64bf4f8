"""Why one image got its class: each class's score, and each input's part in one of them."""

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QSizePolicy

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.core.numbers import short
from slp_gui.ui.digits.samples import ghost_of
from slp_gui.ui.digits.score_bars import ScoreBars
from slp_gui.ui.widgets.basic import label
from slp_gui.ui.widgets.tiles import Tile, TileGrid

_MOST_BARS = 10


class Explanation(QObject):
    """Its owner lays out `verdict`, `grid` and `bars`."""

    def __init__(self, parent: QObject, *, colour_bar: bool) -> None:
        super().__init__(parent)
        self.verdict = label(wrap=True)
        self.verdict.setAccessibleName("Verdict")
        self.grid, self.bars = TileGrid("Evidence", colour_bar=colour_bar), ScoreBars()
        self.bars.chosen.connect(self._ask_about)
        self.grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.grid.setMinimumHeight(115)
        self.predicted = NO_CLASS
        self._subject: tuple[Model, Array, int] | None = None

    def clear(self, hint: str) -> None:
        self._subject, self.predicted, self.bars.bars = None, NO_CLASS, []
        self.verdict.setText(hint)
        self.grid.display([])
        self.bars.update()

    def display(self, model: Model, image: Array, truth: int = NO_CLASS) -> None:
        """`image` is as the data set would hold it, before any deskewing."""
        self._subject = (model, image, truth)
        self._ask_about(NO_CLASS)

    def _ask_about(self, asked: int) -> None:
        if self._subject is None:
            return
        model, image, truth = self._subject
        coding, features = model.coding, model.features
        scores = model.scores(image.reshape(1, -1))
        self.predicted = int(model.classes_for(scores)[0])
        merits = _merits(model, scores[0])
        ranking = np.argsort(-merits, kind="stable").tolist()
        subject = max(self.predicted if asked == NO_CLASS else asked, 0)
        neuron = 0 if coding.neurons == 1 else subject
        if coding.pairwise:
            rival = next(
                c for c in (self.predicted, truth, *ranking) if c not in (subject, NO_CLASS)
            )
            neuron = int(np.flatnonzero(coding.signs[subject] * coding.signs[rival])[0])

        evidence = self._show_evidence(model, image, neuron)
        self.bars.bars = [
            (c, coding.classes[c], float(merits[c])) for c in sorted(ranking[:_MOST_BARS])
        ]
        self.bars.marked = subject
        self.bars.update()
        reading = "a tie" if self.predicted == NO_CLASS else coding.classes[self.predicted]
        label = "" if truth == NO_CLASS else f", labelled {coding.classes[truth]}"
        bias = model.weights[neuron, -1] * features.bias_value
        votes = " The bars are votes." if coding.pairwise else ""
        self.verdict.setText(
            f"Read as {reading}{label}. For {coding.title(neuron)}: "
            f"evidence {short(evidence, 3)}, bias {short(bias, 3)}, "
            f"score {short(scores[0, neuron], 3)}.{votes}"
        )

    def _show_evidence(self, model: Model, image: Array, neuron: int) -> float:
        """Each input times its weight; returns their sum."""
        features = model.features
        layout = features.image_inputs.layout if features.image_inputs else image.shape
        received = features.values(image.reshape(1, -1))
        weights = model.weights[neuron, :-1]
        parts = weights * features.fed(received)[0, :-1]
        seen = "raw input" if features.standardised else "input"
        ghost = ghost_of(features.image_inputs, image[None])
        self.grid.display(
            [
                Tile(0, 0, received.reshape(layout), seen, ghost=ghost),
                Tile(0, 1, weights.reshape(layout), "weights", own_scale=True),
                Tile(0, 2, parts.reshape(layout), "evidence", ghost=ghost),
            ]
        )
        return float(parts.sum())


def _merits(model: Model, scores: Array) -> Array:
    """What speaks for each class: its votes, or its score."""
    coding = model.coding
    if coding.pairwise:
        return (coding.signs == 2 * model.sides_for(scores) - 1).sum(axis=1)
    return coding.signs[:, 0] * model.above_threshold(scores[0]) if coding.neurons == 1 else scores
