"""The samples on the canvas: symbols, or a density image where there are too many for that."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem

from slp_gui.core.dataset import Array
from slp_gui.ui.plane.geometry import density
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.plot import Plot, pen
from slp_gui.ui.worker import Worker

MOST_SYMBOLS = 20_000
MOST_MOVING_SYMBOLS = 3_000
"""A projection moves every point in every frame."""
LEFT_OUT = len(theme.SYMBOLS)
"""The kind of a sample whose class takes no part."""
_CELL_PIXELS = 3


def as_rect(rectangle: Array) -> QRectF:
    (left, right), (low, high) = rectangle.tolist()
    return QRectF(left, low, right - left, high - low)


def channels(colours: list[str]) -> Array:
    return np.array([QColor(colour).getRgb()[:3] for colour in colours])  # type: ignore[index]


def restyle(scatter: Any, stroke: Any, fill: Any = None) -> None:
    """Only if the look is new: pyqtgraph draws its symbols afresh for every pen it gets."""
    if scatter.opts["pen"] != stroke:
        scatter.setPen(stroke, update=False)
    if fill is not None and scatter.opts["brush"] != fill:
        scatter.setBrush(fill, update=False)


def symbol_size(count: int) -> int:
    if count <= 30:
        return 12
    return 7 if count <= 3_000 else 4


class Dots(QObject):
    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self._scatters: dict[tuple[int, bool], Any] = {}
        self._image = plot.add(pg.ImageItem(), 1)
        self._dense: tuple[Array, Array] | None = None
        self._outdated = False
        self._worker = Worker(self)

    @property
    def is_dense(self) -> bool:
        return self._dense is not None

    @property
    def settled(self) -> bool:
        return not self._worker.busy

    def clear(self) -> None:
        self._worker.cancel()
        self._image.clear()

    def show(self, points: Array, kinds: Array, held_out: Array | None, moving: bool) -> None:
        """kinds: each point's class style. held_out: a mask of those that are drawn hollow."""
        dense = len(points) > (MOST_MOVING_SYMBOLS if moving else MOST_SYMBOLS)
        self._dense = (points, kinds) if dense else None
        if dense:
            self.refresh()
        else:
            self.clear()
        groups = np.zeros(0, int) if dense else 2 * kinds + (0 if held_out is None else held_out)
        present = {
            (int(group) // 2, bool(group % 2)) for group in np.flatnonzero(np.bincount(groups))
        }
        for key in self._scatters.keys() - present:
            self._scatters[key].clear()
        look, size = theme.of(self._plot), symbol_size(len(points))
        for kind, hollow in present:
            if (kind, hollow) not in self._scatters:
                self._scatters[kind, hollow] = self._plot.add(pg.ScatterPlotItem(), 2)
                # Without a cache, a line that moves would repaint every symbol below it.
                self._scatters[kind, hollow].setCacheMode(
                    QGraphicsItem.CacheMode.DeviceCoordinateCache
                )
            symbol = "x" if kind == LEFT_OUT else theme.SYMBOLS[kind]
            colour = look.faint if kind == LEFT_OUT else look.class_colour(kind)
            scatter = self._scatters[kind, hollow]
            stroke = pen(colour) if hollow else pg.mkPen(None)
            restyle(scatter, stroke, pg.mkBrush(None if hollow else colour))
            wider = 1 if symbol in "os" else 1.3
            scatter.setData(
                *points[groups == 2 * kind + hollow].T, symbol=symbol, size=size * wider
            )

    def refresh(self) -> None:
        """Redo the density image for the present view; one that is under way finishes first."""
        self._outdated = self._worker.busy
        if self._dense is None or self._worker.busy:
            return
        box, look = self._plot.box, theme.of(self._plot)
        (points, kinds), rectangle = self._dense, np.array(box.viewRange())
        size = (max(1, int(box.width() / _CELL_PIXELS)), max(1, int(box.height() / _CELL_PIXELS)))
        colours = channels([*look.classes, look.faint])
        self._worker.submit(
            lambda _watch: density(points, kinds, colours[: kinds.max() + 1], rectangle, size),
            partial(self._take, rectangle),
        )

    def _take(self, rectangle: Array, image: Array) -> None:
        self._image.setImage(image, autoLevels=False, levels=None, rect=as_rect(rectangle))
        if self._outdated:
            self.refresh()
