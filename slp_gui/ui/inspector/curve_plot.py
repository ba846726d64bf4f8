"""A plot of values over epochs. A noisy curve is drawn as its course and a band around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPolygonF
from PySide6.QtWidgets import QGraphicsPolygonItem

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.plot import Plot, pen, round_values

_LINEAR_EPOCHS = 200
_LINEAR_RATIO = 1e3
_BINS = 36
_MOST_DOTS = 25
_BAND_OPACITY = 56
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Series:
    """All of a curve, which sets the axes; it is drawn up to the epoch `until`.

    tip: the value at `until`, where that is known. aside: it is drawn thin, dashed and bandless.
    """

    epochs: Array
    values: Array
    colour: str
    until: float = np.inf
    tip: float | None = None
    aside: bool = False

    def shown(self) -> tuple[Array, Array]:
        if self.tip is None:
            drawn = self.epochs <= self.until
            return self.epochs[drawn], self.values[drawn]
        drawn = self.epochs < self.until
        return np.append(self.epochs[drawn], self.until), np.append(self.values[drawn], self.tip)


def round_ticks(low: float, high: float, most: int, *, whole: bool) -> Ticks:
    values = round_values(low, high, most, least_step=1 if whole else 0)
    return [(value, f"{value + 0:,.0f}" if whole else short(value, 6)) for value in values]


def _powers_of_ten(low: float, high: float, most: int) -> list[float]:
    stride = 1 + int(high - low) // most
    return [10.0**power for power in range(int(np.ceil(low)), int(high) + 1, stride)]


def calmed(x: Array, y: Array, width: float) -> tuple[Array, Array, Array, Array]:
    """(x, mean, least, greatest) in bins of this width. The first and last point stay exact."""
    if len(x) <= 2 * _BINS:
        return x, y, y, y
    bins = np.floor(x / width)
    starts = np.unique([0, 1, *(np.flatnonzero(np.diff(bins)) + 1), len(x) - 1])
    sizes = np.diff(starts, append=len(x))
    middles, means = np.add.reduceat(x, starts) / sizes, np.add.reduceat(y, starts) / sizes
    return middles, means, np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)


class CurvePlot(Plot):
    """Each axis turns logarithmic once its values span too much for a linear one."""

    def __init__(self, name: str, *, whole: bool = False, from_zero: bool = True) -> None:
        super().__init__(f"{name} curve", f"{name} after each epoch")
        self._whole, self._from_zero = whole, from_zero
        self.lines: list[Any] = []
        self._bands: list[QGraphicsPolygonItem] = []
        self._dots = self.add(pg.ScatterPlotItem(pen=None), 3)
        self._ticks: object = None
        self._log_x = self._log_y = False
        self._bin_width = 1.0
        self._guides = self.add(pg.PlotCurveItem(connect="pairs", antialias=False))
        self.name_axes("epoch", "")

    @property
    def has_band(self) -> bool:
        return any(band.isVisible() for band in self._bands)

    def _across(self, epochs: Array) -> Array:
        return np.log10(1 + epochs) if self._log_x else epochs.astype(float)

    def _up(self, values: Array) -> Array:
        return np.log10(values) if self._log_y else values

    def display(self, curves: Sequence[Series]) -> None:
        curves = [curve for curve in curves if len(curve.epochs) or curve.tip is not None]
        self.plotItem.setVisible(bool(curves))
        self._set_axes(curves)
        while len(self.lines) < len(curves):
            self.lines.append(self.add(pg.PlotCurveItem(), 2))
            self._bands.append(self.add(QGraphicsPolygonItem(), 1))
            self._bands[-1].setPen(Qt.PenStyle.NoPen)
        for line, band in zip(self.lines[len(curves) :], self._bands[len(curves) :], strict=True):
            line.clear()
            band.hide()
        self._dots.clear()
        for line, band, curve in zip(self.lines, self._bands, curves, strict=False):
            self._draw(line, band, curve)

    def _set_axes(self, curves: Sequence[Series]) -> None:
        tips = [(curve.until, curve.tip) for curve in curves if curve.tip is not None]
        epochs = np.concatenate([[0], *(c.epochs for c in curves), [epoch for epoch, _ in tips]])
        values = np.concatenate([[tip for _, tip in tips], *(curve.values for curve in curves)])
        last = float(epochs.max()) or 1.0
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        self._log_x = last > _LINEAR_EPOCHS
        self._log_y = not self._whole and self._from_zero and 0 < _LINEAR_RATIO * low < high
        if self._from_zero and not self._log_y:
            low = 0.0
        right = float(self._across(np.array(last)))
        bottom, top = self._up(np.array([low, high if high > low else low + 1])).tolist()
        self._bin_width = right / _BINS
        slack = 0.07 * (top - bottom)
        self.show_range((-0.02 * right, 1.05 * right), (bottom - slack, top + slack))
        ticks = (self._epoch_ticks(last), self._value_ticks(bottom, top))
        levels = np.repeat([level for level, _ in ticks[1]], 2)
        across = np.tile([0, 2 * right], len(ticks[1]))
        self._guides.setData(across, levels, connect="pairs", pen=pen(theme.current().grid))
        if ticks != self._ticks:
            self._ticks = ticks
            self.getAxis("bottom").setTicks([ticks[0]])
            self.getAxis("left").setTicks([ticks[1]])

    def _epoch_ticks(self, last: float) -> Ticks:
        room = max(
            2, int(self.box.width() / self.fontMetrics().horizontalAdvance(f"{last:,.0f}00"))
        )
        if not self._log_x:
            return round_ticks(0, last, min(room, 6), whole=last >= 1)
        epochs = _powers_of_ten(0, np.log10(last), room)
        return [(float(np.log10(1 + epoch)), f"{epoch:,.0f}") for epoch in epochs]

    def _value_ticks(self, bottom: float, top: float) -> Ticks:
        if self._log_y:
            return [(float(np.log10(v)), short(v, 3)) for v in _powers_of_ten(bottom, top, 4)]
        return round_ticks(bottom, top, 4, whole=self._whole)

    def _draw(self, line: Any, band: QGraphicsPolygonItem, curve: Series) -> None:
        epochs, values = curve.shown()
        x, y, least, greatest = calmed(self._across(epochs), self._up(values), self._bin_width)
        if curve.aside:
            line.setData(x, y, pen=pen(curve.colour, 1, Qt.PenStyle.DashLine))
        else:
            line.setData(x, y, pen=pen(curve.colour, 2))
        band.setVisible(not curve.aside and bool((least < greatest).any()))
        if band.isVisible():
            shade = QColor(curve.colour)
            shade.setAlpha(_BAND_OPACITY)
            band.setBrush(shade)
            outline = zip(np.append(x, x[::-1]), np.append(least, greatest[::-1]), strict=True)
            band.setPolygon(QPolygonF([QPointF(*point) for point in outline]))
        if len(x) and not curve.aside:
            dotted = slice(None if len(curve.epochs) <= _MOST_DOTS else -1, None)
            self._dots.addPoints(x[dotted], y[dotted], brush=pg.mkBrush(curve.colour), size=6)
