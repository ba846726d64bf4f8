"""Repeated runs as a histogram of one figure, or as a learning curve."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import count, short
from slp_gui.experiment.repeat.report import mean_text
from slp_gui.experiment.repeat.series import METRICS, Series
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ARROWS
from slp_gui.ui.widgets.key import Entry
from slp_gui.ui.widgets.plot import Plot, pen, round_values

_BARS = 24
_SHOWN_SHARE = 0.99
_ERRORS = ("train_error", "test_error")


@dataclass(frozen=True)
class Pick:
    """A bar or a point, with the run that a click on it loads."""

    place: float
    series: Series
    run: int
    text: str


def _middle_run(runs: Array, values: Array) -> int:
    return int(runs[np.argsort(values, kind="stable")[len(runs) // 2]])


def _bar_width(values: Array, low: float, top: float) -> float:
    """A whole number of the least step between values, or bars would be full and empty by turns."""
    steps = np.diff(np.unique(values))
    if not len(steps):
        return 1.0 if low % 1 == 0 else 0.01
    least = float(steps.min())
    return max(1, np.ceil((top - low) / _BARS / least)) * least


class RepeatPlot(Plot):
    def __init__(self, pointed: Callable[[Pick], object], chosen: Callable[[Pick], object]) -> None:
        super().__init__("Repeated runs")
        self.setAccessibleDescription("Arrow keys move along the plot; Enter loads a run.")
        self._pointed, self._chosen = pointed, chosen
        self.picks: list[Pick] = []
        self.key: list[Entry] = []
        self._current = 0
        self._items: list[object] = []
        self._cursor = self.add(pg.InfiniteLine(movable=False), 5)
        self.setMinimumHeight(130)

    def _begin(self) -> None:
        for item in self._items:
            self.box.removeItem(item)
        self._items, self.picks, self.key = [], [], []
        self._cursor.hide()

    def _draw(self, item: object, layer: int = 0) -> None:
        self._items.append(self.add(item, layer))

    def _mark_axis(self, side: str, values: list[float], places: list[float] | None = None) -> None:
        ticks = zip(places or values, (short(value, 3) for value in values), strict=True)
        self.getAxis(side).setTicks([list(ticks)])

    def show_histogram(self, series: Series, metric: str) -> None:
        self._begin()
        look, runs = theme.current(), series.finished
        if (values := series.values(metric, runs)) is None:
            return
        low, top = float(values.min()), float(np.quantile(values, _SHOWN_SHARE, method="higher"))
        width = _bar_width(values, low, top)
        last = int((top - low) / width + 1e-6)
        bars = np.minimum(((values - low) / width + 1e-6).astype(int), last + 1)
        heights = np.bincount(bars)
        places = low + width * (
            np.arange(len(heights)) + 0.5 * (len(np.unique(values)) > len(heights))
        )
        brushes = [look.curve if bar <= last else look.faint for bar in range(len(heights))]
        self._draw(
            pg.BarGraphItem(
                x=places, height=heights, width=0.86 * width, brushes=brushes, pen=pg.mkPen(None)
            )
        )
        for bar in np.flatnonzero(heights).tolist():
            self._pick_bar(places[bar], series, metric, runs[bars == bar], values[bars == bar])
        self._draw(pg.InfiniteLine(values.mean(), pen=pen(look.text, 1.5, Qt.PenStyle.DashLine)), 2)
        self.key = [Entry("dashed", look.text, "mean")]
        if len(heights) > last + 1:
            self.key.append(Entry("block", look.faint, f"the rest, up to {short(values.max(), 3)}"))
        span = places[0] - width, max(places[-1], values.mean()) + width
        self.name_axes(METRICS[metric].lower(), "runs")
        self._mark_axis(
            "bottom", [v for v in round_values(*span, 5, 0 if metric in _ERRORS else 1) if v >= 0]
        )
        self._mark_axis("left", round_values(0, heights.max(), 4, 1))
        self.show_range(span, (0, 1.08 * heights.max()))

    def _pick_bar(
        self, place: float, series: Series, metric: str, runs: Array, values: Array
    ) -> None:
        ends = dict.fromkeys(short(end, 3) for end in (values.min(), values.max()))
        text = f"{METRICS[metric]} {' to '.join(ends)}: {count(len(values), 'run')}."
        self.picks.append(Pick(place, series, _middle_run(runs, values), text))

    def show_curve(self, all_series: list[Series], metric: str) -> None:
        """The two errors go together. Each mean has a bar of one standard error either way."""
        self._begin()
        look, top = theme.current(), 0.0
        done = [series for series in all_series if len(series.finished)]
        if not done:
            return
        places = np.log10([series.training_rows for series in done])
        for each in _ERRORS if metric in _ERRORS else (metric,):
            summaries = [found for series in done if (found := series.summary(each))]
            if len(summaries) == len(done):
                colour = look.test_curve if each == "test_error" else look.curve
                means = np.array([found.mean for found in summaries])
                errors = np.array([found.standard_error or 0 for found in summaries])
                self._draw_means(places, means, errors, colour)
                self.key.append(Entry("line", colour, METRICS[each].lower()))
                top = max(top, float((means + errors).max()))
        self._pick_sizes(done, places, metric)
        self.name_axes("training points", "mean ± s.e.")
        self._mark_axis("bottom", [s.training_rows for s in done[::2]], places[::2].tolist())
        self._mark_axis("left", round_values(0, top or 1.0, 4))
        self.show_range(
            (places[0] - 0.08, places[-1] + 0.08), (-0.04 * (top or 1), 1.08 * top or 1)
        )

    def _draw_means(self, places: Array, means: Array, errors: Array, colour: str) -> None:
        self._draw(pg.PlotCurveItem(places, means, pen=pen(colour, 2)))
        ends = np.column_stack([means - errors, means + errors]).ravel()
        self._draw(pg.PlotCurveItem(places.repeat(2), ends, connect="pairs", pen=pen(colour, 2)))
        self._draw(pg.ScatterPlotItem(places, means, size=6, pen=None, brush=colour))

    def _pick_sizes(self, done: list[Series], places: Array, metric: str) -> None:
        for place, series in zip(places.tolist(), done, strict=True):
            runs = series.finished
            values, summary = series.values(metric, runs), series.summary(metric)
            if values is not None and summary:
                size = count(series.training_rows, "training point")
                text = f"{METRICS[metric]} with {size}: {mean_text(summary)}."
                self.picks.append(Pick(place, series, _middle_run(runs, values), text))

    def _point(self, index: int) -> None:
        if self.picks:
            self._current = min(max(index, 0), len(self.picks) - 1)
            self._cursor.setPen(pen(theme.current().warning, 2))
            self._cursor.setValue(self.picks[self._current].place)
            self._cursor.show()
            self._pointed(self.picks[self._current])

    def _choose(self) -> None:
        if self._current < len(self.picks):
            self._chosen(self.picks[self._current])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.picks:
            x = self.place_of(event.position())[0]
            self._point(int(np.argmin([abs(pick.place - x) for pick in self.picks])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)
            self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._point(self._current + sum(move))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose()
        else:
            event.ignore()
