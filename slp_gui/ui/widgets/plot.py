"""A pyqtgraph plot in the app's look, whose labels are plain text."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import rounded, short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import LOOK_CHANGES, described
from slp_gui.ui.widgets.fitting import fitted

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)

_LONGEST_TITLE = 480
_PLAIN_RANGE = (1e-4, 1e7)


def pixel_ratio() -> float:
    return QGuiApplication.primaryScreen().devicePixelRatio()


def pen(colour: str, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> Any:
    """A plot's strokes are measured in the screen's own pixels, however small those are."""
    return pg.mkPen(colour, width=width * pixel_ratio(), style=style)


def unit_for(values: Array) -> float:
    """A power of ten to divide by before drawing: Qt cannot draw at 1e300 or at 1e-300."""
    size = max(-float(values.min(initial=0)), float(values.max(initial=0)))
    if size == 0 or _PLAIN_RANGE[0] < size < _PLAIN_RANGE[1]:
        return 1.0
    return float(10.0 ** max(-307, int(np.floor(np.log10(size)))))


def round_values(low: float, high: float, most: float, least_step: float = 0.0) -> list[float]:
    """Up to about `most` values in the range, at multiples of 1, 2 or 5 times a power of ten."""
    rough = (high - low) / most or 1.0
    power = 10.0 ** np.floor(np.log10(rough))
    step = max(least_step, next(power * f for f in (1, 2, 5, 10) if power * f >= rough))
    multiples = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return [rounded(value, 15) for value in (step * multiples).tolist()]


def in_units(name: str, unit: float) -> str:
    return name if unit == 1 else f"{name} (× {short(unit)})"


class Plot(pg.PlotWidget):
    """Its ranges are set by its owner; the mouse moves nothing unless the owner allows it."""

    def __init__(self, name: str, tip: str = "") -> None:
        self._restyling = QTimer(singleShot=True, interval=0)
        super().__init__(enableMenu=False)
        self._restyling.setParent(self)
        self._restyling.timeout.connect(self.restyle)
        described(self, name, tip)
        self.box = self.plotItem.vb
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 8, 14, 2)
        self.setMinimumHeight(90)
        self._titles = {"bottom": "", "left": ""}
        for side in self._titles:
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1, tickLength=0)
        self.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.restyle()

    def add(self, item: Any, layer: int = 0) -> Any:
        item.setZValue(layer)
        self.box.addItem(item, ignoreBounds=True)
        return item

    def name_axes(self, bottom: str, left: str) -> None:
        if self._titles != (titles := {"bottom": bottom, "left": left}):
            self._titles = titles
            self.restyle()

    def show_range(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        if not np.allclose(self.box.targetRange(), [x, y], rtol=1e-9, atol=0):
            self.box.setRange(xRange=x, yRange=y, padding=0)

    def place_of(self, position: QPointF) -> Array:
        """The plot's coordinates of a position in the widget."""
        place = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return np.array([place.x(), place.y()])

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in LOOK_CHANGES:
            # One change of theme sends a dozen of these.
            self._restyling.start()

    def sizeHint(self) -> QSize:
        """Small, or a page would scroll to give it more. Layouts stretch it."""
        return QSize(200, theme.scaled(130))

    def restyle(self) -> None:
        look = theme.of(self)
        small = theme.sized(self.font(), theme.SMALL)
        self.setBackground(look.canvas)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(pen(look.border))
            axis.setTextPen(look.faint)
            axis.setTickFont(small)
            axis.label.setFont(small)
            axis.setLabel(
                html.escape(fitted(self.fontMetrics(), title, _LONGEST_TITLE)), color=look.faint
            )
