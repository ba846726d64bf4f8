"""Drawing named lines, rings and shading on the canvas, and noting each in the key."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg

from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.ui.plane import geometry
from slp_gui.ui.plane.dots import as_rect, restyle
from slp_gui.ui.plane.labels import Label
from slp_gui.ui.widgets.key import LINE_STYLES, Entry
from slp_gui.ui.widgets.plot import Plot, pen

_CURVES_IN_A_CLOUD = 12
_ANCHORS = np.array([0.1, 0.9, 0.04, 0.96, 0.22, 0.78, 0.35, 0.65, 0.5])


class Marks:
    """Places are in the data's own units. What is not drawn between `begin` and `end` is hidden.

    unit: what the canvas divides each coordinate by.
    """

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.unit = np.ones(2)
        self.lines: dict[str, Any] = {}
        self.rings: dict[str, Any] = {}
        self.key: list[Entry] = []
        self.labels: list[Label] = []
        self._regions = plot.add(pg.ImageItem(), -1)
        self._drawn: set[Any] = set()
        self._cloud: tuple[Sequence[Model], object, Array] = (), None, geometry.NOTHING

    def begin(self) -> None:
        self._drawn, self.key, self.labels = set(), [], []

    def end(self) -> None:
        for item in (*self.lines.values(), *self.rings.values(), self._regions):
            item.setVisible(item in self._drawn)

    @property
    def area(self) -> Array:
        """The view."""
        with np.errstate(over="ignore"):
            return np.clip(np.array(self._plot.box.viewRange()) * self.unit[:, None], -8e307, 8e307)

    @property
    def pixel(self) -> Array:
        """A pixel's width and height."""
        box = self._plot.box
        return (
            np.diff(box.viewRange())[:, 0] / [max(box.width(), 1), max(box.height(), 1)] * self.unit
        )

    def scaled(self, points: Array) -> Array:
        """Points in the canvas's coordinates."""
        with np.errstate(over="ignore"):
            return np.clip(points / self.unit, -1e13, 1e13)

    def in_scene(self, points: Array) -> Array:
        box = self._plot.box
        view, scene = np.array(box.viewRange()), box.sceneBoundingRect()
        shares = (self.scaled(points) - view[:, 0]) / (view[:, 1] - view[:, 0])
        return shares * [scene.width(), -scene.height()] + [scene.left(), scene.bottom()]

    def explain(self, entry: Entry) -> None:
        if entry.text and entry not in self.key:
            self.key.append(entry)

    def segments(self, name: str, pairs: Array, entry: Entry, width: float = 2) -> Array:
        if name not in self.lines:
            self.lines[name] = self._plot.add(pg.PlotCurveItem(), 6 if name == "learned" else 4)
        stroke = pen(entry.colour, width, LINE_STYLES[entry.mark])
        self.lines[name].setData(*self.scaled(pairs).T, connect="pairs", pen=stroke)
        self._drawn.add(self.lines[name])
        if len(pairs):
            self.explain(entry)
        return pairs

    def line(
        self, name: str, slopes: Array, offset: float, entry: Entry, width: float = 2
    ) -> Array:
        return self.segments(name, geometry.line_within(slopes, offset, self.area), entry, width)

    def borders(
        self, name: str, model: Model, entry: Entry, width: float = 2, level: float = 0
    ) -> Array:
        """Where the model's answer changes or, with a `level`, where one neuron scores that."""
        return self.segments(name, self._borders(model, level), entry, width)

    def _borders(self, model: Model, level: float) -> Array:
        if model.is_straight:
            slopes, offsets = model.boundaries()
            return geometry.line_within(slopes[0], offsets[0] - level, self.area)

        def classify(points: Array) -> Array:
            return model.scores(points)[:, 0] >= level if level else model.predict(points)

        with np.errstate(all="ignore"):
            return geometry.borders(classify, self.area)

    def cloud(self, models: Sequence[Model], entry: Entry) -> None:
        """Many models' borders, faintly. Curves are slow to find, so fewer of those are drawn."""
        area = self.area
        if self._cloud[:2] != (models, area.tolist()):
            few = models if models[0].is_straight else models[:_CURVES_IN_A_CLOUD]
            self._cloud = models, area.tolist(), np.vstack([self._borders(m, 0) for m in few])
        self.segments("cloud", self._cloud[2], entry, 1)

    def ring(self, name: str, places: Array, entry: Entry, size: int, width: float = 1) -> None:
        """Each place gets the entry's symbol; a filled one is a handle."""
        if name not in self.rings:
            self.rings[name] = self._plot.add(pg.ScatterPlotItem(), 7 if entry.mark == "o" else 5)
        ring, filled = self.rings[name], entry.mark == "o" and not entry.hollow
        restyle(ring, pen(entry.colour, width), pg.mkBrush(entry.colour if filled else None))
        ring.setSize(size, update=False)
        ring.setData(*self.scaled(places).T, symbol="o" if entry.mark == "ring" else entry.mark)
        self._drawn.add(ring)
        if len(places):
            self.explain(entry)

    def shade(self, image: Array, rectangle: Array) -> None:
        self._regions.setImage(
            image, autoLevels=False, levels=None, rect=as_rect(rectangle / self.unit[:, None])
        )
        self._drawn.add(self._regions)

    def label(
        self, pairs: Array, title: str, detail: str, colour: str, *, middle: bool = False
    ) -> None:
        """Name a straight line or a curve, near an end or else by preference in the `middle`."""
        if not len(pairs):
            return
        places = self.in_scene(pairs)
        if len(pairs) > 2:
            anchors = places[(_ANCHORS * len(places)).astype(int)]
            self.labels.append(Label(title, detail, colour, anchors))
            return
        start, end = places[np.argsort(places[:, 0])]
        along = (end - start) / (np.hypot(*(end - start)) or 1.0)
        anchors = start + (_ANCHORS[::-1] if middle else _ANCHORS)[:, None] * (end - start)
        self.labels.append(Label(title, detail, colour, anchors, (along[0], along[1])))
