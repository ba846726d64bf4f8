"""Every neuron's weights as an image."""

import math
from itertools import combinations

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import percent
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import column
from slp_gui.ui.widgets.tiles import Tile, TileGrid


def _tiles(moment: Moment, images: Array, aspect: float) -> list[Tile]:
    coding, accuracy = moment.evaluation.problem.coding, moment.neuron_accuracy
    if accuracy is None:
        negative, positive = coding.sides[0]
        return [
            Tile(0, 0, images[0], f"positive weights speak for {positive}, negative for {negative}")
        ]
    if not coding.pairwise:
        columns = math.ceil(math.sqrt(len(images) * aspect))
        return [
            Tile(*divmod(k, columns), images[k], f"{name}:  {percent(accuracy[k])}", k)
            for k, name in enumerate(coding.classes)
        ]
    # The pairs fill the upper triangle; the lower has room for the chosen one, enlarged.
    # Easy pairs have small weights, so each has its own scale; the bar is the chosen one's.
    total, chosen = len(coding.classes), moment.neuron
    tiles = [
        Tile(negative + 1, positive, images[k], f"{100 * accuracy[k]:.1f}", k, own_scale=True)
        for k, (negative, positive) in enumerate(combinations(range(total), 2))
    ]
    tiles += [Tile(0, i, None, coding.classes[i]) for i in range(1, total)]
    tiles += [Tile(i + 1, i, None, coding.classes[i]) for i in range(total - 1)]
    span = max(2, (total - 1) // 2)
    caption = f"{coding.title(chosen)}: {percent(accuracy[chosen])}"
    return [
        *tiles,
        Tile(total - span if total > 4 else total, 0, images[chosen], caption, None, span),
    ]


class Heatmaps(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.since_start = False
        self.grid = TileGrid("Weight images")
        self.grid.setAccessibleDescription(
            "Arrow keys choose the neuron that the inspector follows."
        )
        self.grid.chosen.connect(session.player.select_neuron)
        self.setLayout(column(self.grid))

    def draw(self, frame: Frame) -> None:
        moment, shape = frame.moment, frame.experiment.dataset.image_shape
        if moment is None or shape is None:
            self.grid.display([])
            return
        evaluation = moment.evaluation
        weights = (
            evaluation.weights
            - evaluation.run.weights(evaluation.run.checkpoint(0)) * self.since_start
        )
        images = evaluation.problem.inputs.own_units(weights)[0].reshape(-1, *shape)
        tiles = _tiles(moment, images, self.width() / max(self.height(), 1))
        self.grid.display(tiles, moment.neuron if len(images) > 1 else None)
