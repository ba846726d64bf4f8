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
    coding, accuracy = moment.problem.coding, moment.neuron_accuracy
    if coding.neurons == 1:
        negative, positive = coding.sides[0]
        caption = f"positive weights speak for {positive}, negative for {negative}"
        return [Tile(0, 0, images[0], caption)]
    if coding.pairwise and accuracy is not None:
        return _pair_tiles(moment, images, accuracy)
    columns, tiles = math.ceil(math.sqrt(len(images) * aspect)), []
    for k, name in enumerate(coding.classes):
        if accuracy is None:
            tiles.append(Tile(*divmod(k, columns), images[k], name))
        else:
            tiles.append(
                Tile(*divmod(k, columns), images[k], f"{name}:  {percent(accuracy[k])}", k)
            )
    return tiles


def _pair_tiles(moment: Moment, images: Array, accuracy: Array) -> list[Tile]:
    """The pairs fill the upper triangle; the lower has room for the chosen one, enlarged.

    Easy pairs have small weights, so each has its own scale; the bar is the enlarged one's.
    """
    coding, enlarged = moment.problem.coding, moment.neuron or 0
    total = len(coding.classes)
    tiles = [
        Tile(negative + 1, positive, images[k], f"{100 * accuracy[k]:.1f}", k, own_scale=True)
        for k, (negative, positive) in enumerate(combinations(range(total), 2))
    ]
    tiles += [Tile(0, i, None, coding.classes[i]) for i in range(1, total)]
    tiles += [Tile(i + 1, i, None, coding.classes[i]) for i in range(total - 1)]
    span = max(2, (total - 1) // 2)
    caption = f"{coding.title(enlarged)}: {percent(accuracy[enlarged])}"
    tiles.append(
        Tile(total - span if total > 4 else total, 0, images[enlarged], caption, None, span)
    )
    return tiles


class Heatmaps(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.since_start = False
        self.grid = TileGrid("Weight images")
        self.grid.setAccessibleDescription(
            "Arrow keys choose the neuron that the inspector follows."
        )
        self.grid.chosen.connect(session.player.choose_neuron)
        self.setLayout(column(self.grid))

    def draw(self, frame: Frame) -> None:
        moment, shape = frame.moment, frame.experiment.dataset.image_shape
        if moment is None or shape is None:
            self.grid.display([])
            return
        weights = moment.evaluation.model.weights
        if self.since_start:
            weights = weights - moment.run.weights(moment.run.checkpoint(0))
        images = moment.problem.features.own_units(weights)[0].reshape(-1, *shape)
        tiles = _tiles(moment, images, self.width() / max(self.height(), 1))
        self.grid.display(tiles, moment.neuron if len(images) > 1 else None)
