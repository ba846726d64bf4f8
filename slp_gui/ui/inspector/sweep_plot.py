"""A sweep's cells as a heatmap, or as a curve with its spread."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from slp_gui.core.analysis.sweep import METRICS, Axis, Cell, Sweep
from slp_gui.core.dataset import Array
from slp_gui.core.numbers import percent, short
from slp_gui.core.settings import SETTINGS
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ARROWS
from slp_gui.ui.widgets.key import Entry
from slp_gui.ui.widgets.plot import Plot, pen

Place = tuple[int, int]
_SHADES = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
"""Viridis, from the best value to the worst."""


def figure_text(value: float, metric: str) -> str:
    if not np.isfinite(value):
        return "never" if metric == "epochs" else "diverged"
    if metric == "accuracy":
        return percent(value)
    return f"{value:,.0f}" if metric == "epochs" else short(value, 3)


def metric_title(sweep: Sweep, metric: str) -> str:
    if metric == "accuracy":
        return "Accuracy on unseen rows" if sweep.has_test_rows else "Training accuracy"
    return METRICS[metric]


def _ticks(axis: Axis) -> list[list[tuple[int, str]]]:
    places = np.unique(np.linspace(0, len(axis.values) - 1, 4).round().astype(int)).tolist()
    return [[(place, short(axis.values[place], 3)) for place in places]]


class SweepPlot(Plot):
    def __init__(
        self, pointed: Callable[[Place], object], chosen: Callable[[Place], object]
    ) -> None:
        super().__init__("Sweep")
        self.setAccessibleDescription("Arrow keys move between cells; Enter loads a cell's run.")
        self._pointed, self._chosen = pointed, chosen
        self._shape, self._place = (1, 1), (0, 0)
        self._image = self.add(pg.ImageItem())
        self._curve, self._spread = self.add(pg.PlotCurveItem(), 2), self.add(pg.PlotCurveItem(), 1)
        self.marks, self._cursor = (
            self.add(pg.ScatterPlotItem(), 3),
            self.add(pg.PlotCurveItem(), 4),
        )
        self.key: list[Entry] = []
        self.setMinimumHeight(150)
        self.wipe()

    def wipe(self) -> None:
        for item in (self._image, self._curve, self._spread, self.marks, self._cursor):
            item.clear()
        self.plotItem.hide()

    def display(self, sweep: Sweep, cells: dict[Place, Cell], metric: str) -> None:
        look, (rows, columns) = theme.current(), sweep.shape
        self._shape = sweep.shape
        self.plotItem.show()
        medians = np.full(sweep.shape, np.nan)
        for place, cell in cells.items():
            medians[place] = cell.median

        def scaled(values: object) -> Array:
            array = np.asarray(values, float)
            return 100 * array if metric == "accuracy" else np.log10(np.maximum(array, 1e-12))

        known = medians[np.isfinite(medians)]
        if not sweep.up:
            ends = np.array([(cell.lowest, cell.highest) for cell in cells.values()]).ravel()
            known = np.append(known, ends[np.isfinite(ends)])
        extremes = [known.min(), known.max()] if len(known) else [0.5, 1.0]
        low, high = scaled(extremes)
        span = high - low or 1.0
        self.getAxis("bottom").setTicks(_ticks(sweep.across))
        self.key, spots = [], []
        for item in (self._image, self._curve, self._spread):
            item.clear()
        if sweep.up:
            self.name_axes(*(SETTINGS[a.setting].name for a in (sweep.across, sweep.up)))
            self.getAxis("left").setTicks(_ticks(sweep.up))
            self.show_range((-0.5, columns - 0.5), (-0.5, rows - 0.5))
            badness = np.nan_to_num((scaled(medians) - low) / span, posinf=0)
            image = pg.ColorMap(None, list(_SHADES)).map(
                1 - badness if metric == "accuracy" else badness
            )
            image[np.isinf(medians)], image[np.isnan(medians)] = (120, 120, 120, 255), 0
            self._image.setImage(
                image, autoLevels=False, levels=None, rect=QRectF(-0.5, -0.5, columns, rows)
            )
            best_first = extremes[:: -1 if metric == "accuracy" else 1]
            if len(known):
                self.key = [
                    Entry("", "", figure_text(best_first[0], metric)),
                    *(Entry("block", shade) for shade in _SHADES),
                ]
                self.key.append(Entry("", "", figure_text(best_first[1], metric)))
        else:
            self.name_axes(SETTINGS[sweep.across.setting].name, metric_title(sweep, metric).lower())
            levels = np.linspace(low, high, 4 if high > low else 1)
            values = levels / 100 if metric == "accuracy" else 10**levels
            self.getAxis("left").setTicks(
                [[(y, figure_text(v, metric)) for y, v in zip(levels, values, strict=True)]]
            )
            top = high + 0.12 * span
            self.show_range((-0.5, columns - 0.5), (low - 0.06 * span, top + 0.06 * span))
            self._curve.setData(
                np.arange(columns),
                scaled(medians[0]),
                connect="finite",
                pen=pen(look.learned_line, 2),
            )
            bars = [
                (c, min(y, top))
                for (_, c), cell in cells.items()
                for y in scaled([cell.lowest, cell.highest])
            ]
            self._spread.setData(
                *np.reshape(bars, (-1, 2)).T, connect="pairs", pen=pen(look.true_line, 2)
            )
        size = float(np.clip(0.55 * self.box.width() / columns, 5, 11))
        for (r, c), cell in cells.items():
            if cell.diverged or cell.unfinished:
                spots.append((c, r if sweep.up else top, "x" if cell.diverged else "o"))
        outline = "#ffffff" if sweep.up else look.text
        self.marks.setData(
            [spot[0] for spot in spots],
            [spot[1] for spot in spots],
            symbol=[spot[2] for spot in spots],
            size=size,
            pen=pen(outline),
            brush=pg.mkBrush("#000000" if sweep.up else None),
        )
        if sweep.base.rule.mistake_driven:
            self.key.append(Entry("ring", look.text, "unfinished"))
        else:
            self.key.append(Entry("x", look.text, "diverged"))

    def _point(self, row: int, column: int) -> None:
        row, column = (
            int(np.clip(v, 0, n - 1)) for v, n in zip((row, column), self._shape, strict=True)
        )
        self._place = (row, column)
        low, high = (row - 0.5, row + 0.5) if self._shape[0] > 1 else self.box.viewRange()[1]
        x = column + np.array([-0.5, 0.5, 0.5, -0.5, -0.5])
        self._cursor.setData(
            x, np.array([low, low, high, high, low]), pen=pen(theme.current().warning, 2)
        )
        self._pointed(self._place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        column, row = (
            np.rint(np.clip(self.place_of(event.position()), -1, 1000)).astype(int).tolist()
        )
        self._point(row, column)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.box.sceneBoundingRect().contains(self.mapToScene(event.position().toPoint()))
        if event.button() == Qt.MouseButton.LeftButton and inside:
            self.mouseMoveEvent(event)
            self._chosen(self._place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._point(self._place[0] + move[1], self._place[1] + move[0])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._chosen(self._place)
        else:
            event.ignore()
