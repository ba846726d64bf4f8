"""Every neuron's weights as an image; before training, the images themselves."""

import math
from dataclasses import replace
from itertools import combinations

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import percent
from slp_gui.core.problem import Problem
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.digits.samples import mosaic, portraits, samples_of
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import column
from slp_gui.ui.widgets.tiles import Tile, TileGrid

_BESIDE = 4
"""Samples beside a neuron's weights."""


def _columns(tiles: int, aspect: float) -> int:
    """As many as make the tiles largest, and of those the fewest."""
    return max(range(1, tiles + 1), key=lambda n: min(aspect / n, 0.8 / math.ceil(tiles / n)))


def _in_per_cent(share: float) -> str:
    """Short enough for a small tile, and 100 only if it is."""
    return "100" if share == 1 else f"{min(100 * share, 99.9):.1f}"


def _data_tiles(problem: Problem, aspect: float) -> list[Tile]:
    classes = problem.coding.classes
    columns, side = _columns(len(classes), aspect), 6 if len(classes) == 2 else 3
    return [
        Tile(*divmod(k, columns), mosaic(samples_of(problem, k, side * side), side), name)
        for k, name in enumerate(classes)
    ]


def _single_tiles(problem: Problem, weights: Array) -> list[Tile]:
    """The weights, between samples of the two classes."""
    negative, positive = problem.coding.sides[0]
    caption = f"positive weights speak for {positive}, negative for {negative}"
    tiles = [Tile(0, 1, weights, caption, span=_BESIDE)]
    for label, place in enumerate((0, _BESIDE + 1)):
        for line, image in enumerate(samples_of(problem, label, _BESIDE)):
            name = problem.coding.classes[label] if line == _BESIDE - 1 else ""
            tiles.append(Tile(line, place, image, name))
    return tiles


def _tiles(moment: Moment, images: Array, aspect: float) -> list[Tile]:
    problem, accuracy = moment.problem, moment.neuron_accuracy
    if problem.neurons == 1:
        return _single_tiles(problem, images[0])
    if problem.coding.pairwise and accuracy is not None:
        return _pair_tiles(moment, images, accuracy)
    columns, tiles = _columns(len(images), aspect), []
    for k, name in enumerate(problem.coding.classes):
        samples, ghost = portraits(problem)[k]
        tile = Tile(*divmod(k, columns), images[k], name, samples=samples[:_BESIDE], ghost=ghost)
        if accuracy is not None:
            tile = replace(tile, caption=f"{name}: {_in_per_cent(accuracy[k])}%", neuron=k)
        tiles.append(tile)
    return tiles


def _pair_tiles(moment: Moment, images: Array, accuracy: Array) -> list[Tile]:
    """The pairs fill the upper triangle; the lower has room for the chosen one, enlarged.

    Easy pairs have small weights, so each has its own scale; the bar is the enlarged one's.
    """
    coding, enlarged = moment.problem.coding, moment.neuron or 0
    total = len(coding.classes)
    tiles = [
        Tile(negative + 1, positive, images[k], _in_per_cent(accuracy[k]), k, own_scale=True)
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
        moment, aspect = frame.moment, self.width() / max(self.height(), 1)
        inputs = moment.problem.features.image_inputs if moment else None
        if moment is None or inputs is None:
            self.grid.display([])
            return
        if not frame.has_result:
            self.grid.display(_data_tiles(moment.problem, aspect))
            return
        weights = moment.evaluation.model.weights
        if self.since_start:
            weights = weights - moment.run.weights(moment.run.checkpoint(0))
        images = moment.problem.features.own_units(weights)[0].reshape(-1, *inputs.layout)
        self.grid.display(
            _tiles(moment, images, aspect), moment.neuron if len(images) > 1 else None
        )

    def resizeEvent(self, _event: object) -> None:
        self.redraw()
