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


def _scaled(values: object, metric: str) -> Array:
    array = np.asarray(values, float)
    return 100 * array if metric == "accuracy" else np.log10(np.maximum(array, 1e-12))


def _extremes(values: Array) -> list[float]:
    known = values[np.isfinite(values)]
    return [known.min(), known.max()] if len(known) else [0.5, 1.0]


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
        self.marks = self.add(pg.ScatterPlotItem(), 3)
        self._cursor = self.add(pg.PlotCurveItem(), 4)
        self.key: list[Entry] = []
        self.setMinimumHeight(150)
        self.wipe()

    def wipe(self) -> None:
        for item in (self._image, self._curve, self._spread, self.marks, self._cursor):
            item.clear()
        self.plotItem.hide()

    def display(self, sweep: Sweep, cells: dict[Place, Cell], metric: str) -> None:
        self._shape = sweep.shape
        for item in (self._image, self._curve, self._spread):
            item.clear()
        self.plotItem.show()
        self.getAxis("bottom").setTicks(_ticks(sweep.across))
        medians = np.full(sweep.shape, np.nan)
        for place, cell in cells.items():
            medians[place] = cell.median
        self.key = []
        if sweep.up:
            self._draw_heatmap(sweep.across, sweep.up, medians, metric)
            self._mark_failures(cells, None)
        else:
            self.name_axes(SETTINGS[sweep.across.setting].name, metric_title(sweep, metric).lower())
            self._mark_failures(cells, self._draw_curve(cells, medians[0], metric))
        if sweep.base.rule.mistake_driven:
            self.key.append(Entry("ring", theme.current().text, "unfinished"))
        else:
            self.key.append(Entry("x", theme.current().text, "diverged"))

    def _draw_heatmap(self, across: Axis, up: Axis, medians: Array, metric: str) -> None:
        rows, columns = medians.shape
        self.name_axes(SETTINGS[across.setting].name, SETTINGS[up.setting].name)
        self.getAxis("left").setTicks(_ticks(up))
        self.show_range((-0.5, columns - 0.5), (-0.5, rows - 0.5))
        extremes = _extremes(medians)
        low, high = _scaled(extremes, metric)
        share = np.nan_to_num((_scaled(medians, metric) - low) / (high - low or 1.0), posinf=0)
        image = pg.ColorMap(None, list(_SHADES)).map(1 - share if metric == "accuracy" else share)
        image[np.isinf(medians)], image[np.isnan(medians)] = (120, 120, 120, 255), 0
        area = QRectF(-0.5, -0.5, columns, rows)
        self._image.setImage(image, autoLevels=False, levels=None, rect=area)
        if np.isfinite(medians).any():
            best, worst = extremes[::-1] if metric == "accuracy" else extremes
            self.key = [
                Entry("", "", figure_text(best, metric)),
                *(Entry("block", shade) for shade in _SHADES),
                Entry("", "", figure_text(worst, metric)),
            ]

    def _draw_curve(self, cells: dict[Place, Cell], medians: Array, metric: str) -> float:
        """Returns the height at which bars without an end stop."""
        look = theme.current()
        ends = np.array([(cell.lowest, cell.highest) for cell in cells.values()]).ravel()
        low, high = _scaled(_extremes(np.append(medians, ends)), metric)
        span = high - low or 1.0
        levels = np.linspace(low, high, 4 if high > low else 1)
        values = levels / 100 if metric == "accuracy" else 10**levels
        ticks = [(y, figure_text(value, metric)) for y, value in zip(levels, values, strict=True)]
        self.getAxis("left").setTicks([ticks])
        top = high + 0.12 * span
        self.show_range((-0.5, len(medians) - 0.5), (low - 0.06 * span, top + 0.06 * span))
        self._curve.setData(
            _scaled(medians, metric), connect="finite", pen=pen(look.learned_line, 2)
        )
        columns = np.repeat([column for _, column in cells], 2)
        heights = np.minimum(_scaled(ends, metric), top)
        self._spread.setData(columns, heights, connect="pairs", pen=pen(look.true_line, 2))
        return top

    def _mark_failures(self, cells: dict[Place, Cell], top: float | None) -> None:
        """Above a curve they stand at the height `top`; in a heatmap, on their cells."""
        failed = {place: cell for place, cell in cells.items() if cell.diverged or cell.unfinished}
        self.marks.setData(
            [column for _, column in failed],
            [row if top is None else top for row, _ in failed],
            symbol=["x" if cell.diverged else "o" for cell in failed.values()],
            size=float(np.clip(0.55 * self.box.width() / self._shape[1], 5, 11)),
            pen=pen("#ffffff" if top is None else theme.current().text),
            brush=pg.mkBrush("#000000" if top is None else None),
        )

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
