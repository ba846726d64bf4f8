"""The scatter canvas: what it shows, and which part of the plane."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from slp_gui.core.dataset import Array
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.wording import run_names
from slp_gui.ui.plane import geometry
from slp_gui.ui.plane.dots import LEFT_OUT, Dots, restyle
from slp_gui.ui.plane.grid import Grid
from slp_gui.ui.plane.labels import Labels
from slp_gui.ui.plane.marks import Marks
from slp_gui.ui.plane.overlay import Extras, Overlay, class_styles
from slp_gui.ui.plane.tools import Tools
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ARROWS
from slp_gui.ui.widgets.plot import Plot, in_units, pen, round_values, unit_for

_LABEL_SAMPLE = 600


def _axis_names(frame: Frame) -> tuple[str, ...]:
    dataset, moment = frame.experiment.dataset, frame.moment
    if dataset.is_planar:
        return dataset.features
    if moment and moment.axes:
        features = moment.problem.features
        marks = (
            " (1 if so, jittered)" if features.columns.is_indicator[i] else "" for i in moment.axes
        )
        return tuple(features.names[i] + mark for i, mark in zip(moment.axes, marks, strict=True))
    whole_model = moment is not None and moment.neuron is None
    if dataset.input_count == 1:
        return dataset.features[0], "number of the class" if whole_model else "score"
    scaled = " of the scaled inputs" if frame.experiment.settings.scale == "standard" else ""
    if whole_model:
        return f"main direction{scaled}", "second direction"
    return f"main direction{scaled}, across the weights", "score"


def _square_around(points: Array) -> Array:
    """The round ranges that hold the points."""
    ranges = []
    for low, high in zip(points.min(axis=0).tolist(), points.max(axis=0).tolist(), strict=True):
        step = float(np.diff(round_values(0, high - low or 1.0, 6)[:2])[0])
        ranges.append([step * np.floor(low / step), step * np.floor(high / step + 1 - 1e-9)])
        ranges[-1][1] = max(ranges[-1][1], ranges[-1][0] + step)
    return np.array(ranges)


def _kinds_of_dots(frame: Frame) -> tuple[Array, Array | None]:
    """For each of the frame's places: its class's style, and whether it is held out."""
    dataset = frame.experiment.dataset
    if frame.moment is None:
        return (dataset.y[: len(frame.places)] % LEFT_OUT).astype(np.int8), None
    problem = frame.moment.problem
    styles = np.array([*class_styles(problem), LEFT_OUT], np.int8)
    rows = slice(None) if dataset.is_planar else problem.rows
    if not len(problem.test):
        return styles.take(problem.labels[rows]), None
    held_out = np.zeros(len(dataset.y), bool)
    held_out[problem.test] = True
    return styles.take(problem.labels[rows]), held_out[rows]


class Canvas(Plot):
    """`marks.key` says what all but the points mean, once `drawn` is emitted."""

    drawn = Signal()
    grid: Grid | None = None

    def __init__(self, session: Session) -> None:
        super().__init__("Canvas")
        self.setAccessibleDescription("Arrow keys pan, plus and minus zoom, 0 fits the points.")
        self.setMinimumSize(200, 120)
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.box.setMouseEnabled(True, True)
        self.box.setLimits(
            xMin=-1e13, xMax=1e13, yMin=-1e13, yMax=1e13, minXRange=1e-8, minYRange=1e-8
        )
        self._session = session
        self.grid, self.labels, self.marks = Grid(self), Labels(self), Marks(self)
        self.dots, self.tools = Dots(self), Tools(session, self)
        self.handles = geometry.NOTHING
        self.keep_clear: list[QRectF] = []
        self._held = self.add(pg.ScatterPlotItem(brush=None, size=22, symbol="s"), 7)
        self._frame = Frame(session.experiment)
        self._dotted: tuple[object, ...] = ()
        self._sample = geometry.NOTHING
        self._square: Array | None = None
        self._axes: tuple[int, int] | None = None
        self._needs_fit = self._following = True
        self._drawing = self._typed = False
        self.box.sigRangeChanged.connect(self._moved)
        self.box.sigResized.connect(self._moved)
        self.box.sigRangeChangedManually.connect(self._stop_following)
        session.typed.connect(self._expect_typed_point)
        session.replaced.connect(self._expect_other_data)

    @property
    def pixel(self) -> Array:
        return self.marks.pixel

    def restyle(self) -> None:
        self.setBackground(theme.of(self).canvas)
        if self.grid:
            self.grid.refresh()

    def point_at(self, position: QPointF) -> Array:
        with np.errstate(over="ignore"):
            return np.clip(self.place_of(position) * self.marks.unit, -1e308, 1e308)

    def hold(self, point: Array | None) -> None:
        """Ring the point in the hand at once, however long its frame takes."""
        places = np.zeros((0, 2)) if point is None else self.marks.scaled(point[None])
        restyle(self._held, pen(theme.of(self).curve, 2))
        self._held.setData(*places.T)

    def pan(self, shift: Array) -> None:
        self._following = False
        self.box.translateBy(tuple(shift / self.marks.unit))

    def fit(self) -> None:
        self._needs_fit = self._following = True
        self.draw(self._frame)

    def _expect_other_data(self) -> None:
        self._needs_fit = self._following = True
        self.dots.clear()
        self.tools.cancel()

    def _expect_typed_point(self) -> None:
        self._typed = True

    def _hides_some(self, points: Array) -> bool:
        view, shown = np.array(self.box.viewRange()), self.marks.scaled(points)
        return bool(((shown < view[:, 0]) | (shown > view[:, 1])).any())

    def _stop_following(self) -> None:
        self._following = False

    def draw(self, frame: Frame) -> None:
        self._frame, self._drawing = frame, True
        self._follow(frame)
        self._update_dots(frame)
        if self.grid:
            names = map(in_units, _axis_names(frame), self.marks.unit)
            self.grid.display(tuple(names), self._square)
        self._drawing = False
        self.draw_overlay()

    def _follow(self, frame: Frame) -> None:
        """Fit the view to new data, to a typed point, and to a projection as it moves."""
        planar = frame.experiment.dataset.is_planar
        is_current = frame.experiment is self._session.experiment
        if frame.moment and frame.moment.axes != self._axes:
            self._axes, self._following = frame.moment.axes, True
        if self._typed and is_current:
            self._needs_fit, self._typed = self._hides_some(frame.places), False
        if self._needs_fit or (not planar and self._following):
            self._fit(frame.places, planar, frame.experiment.is_classic)
            # A frame of the former data may still be drawn before the new data's first one.
            self._needs_fit &= not is_current

    def _update_dots(self, frame: Frame) -> None:
        """A plane's points are drawn again only if they would look different."""
        dataset = frame.experiment.dataset
        settings = frame.experiment.settings
        ready = bool(frame.moment)
        classes = settings.classes and (settings.classes, ready)
        split = settings.held_out and (settings.held_out, settings.seed, ready)
        dotted = (dataset, classes, split, theme.of(self), *self.marks.unit)
        # One point in the hand makes no visible difference to a density image of many thousands.
        can_wait = self.dots.is_dense and self.tools.holding and self.tools.tool == "move"
        if dataset.is_planar and (dotted == self._dotted or can_wait):
            return
        self._dotted, points = dotted, frame.places
        plain = (self.marks.unit == 1).all() and len(points) > 100_000
        shown = points if plain else self.marks.scaled(points)
        self.dots.show(shown, *_kinds_of_dots(frame), not dataset.is_planar)
        self._sample = points[:: 1 + len(points) // _LABEL_SAMPLE]
        self._square = self._square_for(points, frame.experiment.is_classic)

    def draw_overlay(self) -> None:
        session, frame = self._session, self._frame
        player, advisor = session.player, session.advisor
        explaining = player.explaining or (session.document.midway and not player.playing)
        proof = advisor.advice if advisor.showing_proof and frame is session.frame else None
        names = run_names(frame.experiment, session.document.progress.course)[1:]
        cloud = session.cloud if session.cloud_points is frame.experiment.dataset else ()
        extras = Extras(
            explaining, proof, session.selected_row, names, self._square, self.tools.handles, cloud
        )
        overlay = Overlay(self.marks, theme.of(self), frame, extras)
        overlay.draw()
        self.handles = overlay.handles
        taken = [
            QRectF(x - 8, y - 8, 16, 16) for x, y in self.marks.in_scene(self.handles).tolist()
        ]
        if self.grid:
            taken += self.grid.number_strips
        self.labels.display(
            self.marks.labels, self.marks.in_scene(self._sample), taken + self.keep_clear
        )
        self.drawn.emit()

    def _moved(self) -> None:
        if self.grid:
            self.grid.refresh()
        if not self._drawing:
            self.draw_overlay()
        self.dots.refresh()

    def _square_for(self, points: Array, classic: bool) -> Array | None:
        return _square_around(self.marks.scaled(points)) if classic and len(points) else None

    def _fit(self, points: Array, planar: bool, classic: bool) -> None:
        ends = np.array([[-5.0, 5], [-5, 5]])
        if len(points):
            ends = np.array([[column.min(), column.max()] for column in points.T])
        if not planar and not self._axes:
            ends[1] = min(ends[1, 0], 0), max(ends[1, 1], 0)
        unit = self.marks.unit = np.array([unit_for(pair) for pair in ends])
        ends /= unit[:, None]
        if (square := self._square_for(points, classic)) is not None:
            width, height = np.diff(square)[:, 0]
            self.box.setAspectLocked(True, height / width)
            x, y = square + np.outer([width, height], [-0.12, 0.04])
            self.box.setRange(xRange=x, yRange=y, padding=0)
            return
        spans = np.diff(ends)[:, 0]
        spans = np.where(
            spans > 1e-9 * np.abs(ends).max(axis=1),
            spans,
            spans.max() if spans.max() > 1e-6 else 2.0,
        )
        self.box.setAspectLocked(
            bool(planar and unit[0] == unit[1] and spans.max() < 4 * spans.min())
        )
        reach = spans * (0.9 if 0 < len(points) <= 12 else 0.54)
        x, y = ends.mean(axis=1)[:, None] + reach[:, None] * [-1, 1]
        self.box.setRange(xRange=x, yRange=y, padding=0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.tools.press(event.position())
        elif event.button() == Qt.MouseButton.MiddleButton:
            self.tools.press(event.position(), pan=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.tools.drag(event.position())

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self.tools.release()
        self.draw(self._frame)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := ARROWS.get(event.key()):
            self.pan(40 * self.pixel * direction)
        elif event.text() in ("+", "=", "-"):
            self._following = False
            self.box.scaleBy((1.25, 1.25) if event.text() == "-" else (0.8, 0.8))
        elif event.text() == "0":
            self.fit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._session.erase_selected()
        else:
            event.ignore()
