"""What the mouse does on the canvas. One drag is one edit to undo."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.numbers import rounded
from slp_gui.data import editing
from slp_gui.ui.plane import geometry
from slp_gui.ui.playback.session import Session

TOOLS = {
    "move": (
        "Move",
        "Drag a point or the starting line; drag the background to pan, scroll to zoom",
    ),
    "add": ("Add", "Click to add a point of the chosen class"),
    "spray": ("Spray", "Drag to spray points of the chosen class"),
    "relabel": ("Relabel", "Click a point to give it the next class"),
    "erase": ("Erase", "Click or drag over points to erase them"),
    "line": ("Line", "Drag to draw the starting line; its positive side is on your left"),
}
"""The title and the tooltip of each."""
_REACH, _SPRAY_PIXELS, _SLACK = 10, 14, 3
_Gesture = Callable[[QPointF], None]


def _cross(first: Array, second: Array) -> float:
    """Positive if `second` points to the left of `first`."""
    return float(first[0] * second[1] - first[1] * second[0])


class Surface(Protocol):
    handles: Array

    @property
    def pixel(self) -> Array: ...
    def point_at(self, position: QPointF) -> Array: ...
    def hold(self, point: Array | None) -> None: ...
    def pan(self, shift: Array) -> None: ...


class Tools(QObject):
    """label: the class of new points. handles: the starting line's, while the hand holds one."""

    def __init__(self, session: Session, surface: Surface) -> None:
        super().__init__(session)
        self.tool = "move"
        self.label = 1
        self.handles: Array | None = None
        self._session, self._surface = session, surface
        self._random = np.random.default_rng()
        self._gesture: _Gesture | None = None
        self._pressed = QPointF()
        self._edited = False
        self._edition = 0
        self._pending: Callable[[Dataset], Dataset] | None = None
        session.framed.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)

    @property
    def holding(self) -> bool:
        return self._gesture is not None and self._edited

    def press(self, position: QPointF, *, pan: bool = False) -> None:
        session = self._session
        dataset, point = session.experiment.dataset, self._surface.point_at(position)
        self._pressed, self._edited, self._gesture = position, False, None
        tool = self.tool if dataset.is_planar else "move"
        if pan or tool == "move":
            self._gesture = partial(self._pan, point) if pan else self._grab(point)
        elif tool == "add":
            self._edit(
                "add a point", lambda d: editing.added(d, self._tidy(point[None]), self.label)
            )
        elif tool == "relabel" and (row := self._nearest(point)) is not None:
            label = (dataset.y[row] + 1) % len(dataset.classes)
            self._edit("relabel a point", lambda d: editing.relabelled(d, row, label))
        elif tool == "line":
            self._gesture = partial(self._draw_line, point)
        elif tool in ("spray", "erase"):
            self._gesture = self._spray if tool == "spray" else self._erase
            self._gesture(position)
        self._edition = session.document.edition

    def drag(self, position: QPointF) -> None:
        if self._edition != self._session.document.edition:
            self.cancel()  # Undo, say, was pressed in mid-drag: the rows are no longer the same.
        has_moved = self._edited or (position - self._pressed).manhattanLength() > _SLACK
        if self._gesture and has_moved:
            self._gesture(position)
            self._edition = self._session.document.edition

    def release(self) -> None:
        self._catch_up()
        self.cancel()

    def _catch_up(self) -> None:
        """Make the move that was held back while the last one's frame was being worked out."""
        pending, self._pending = self._pending, None
        if pending and self._edition == self._session.document.edition:
            self._edit("move a point", pending)
            self._edition = self._session.document.edition

    def cancel(self) -> None:
        self._gesture = self._pending = self.handles = None
        self._surface.hold(None)

    def _edit(self, title: str, make: Callable[[Dataset], Dataset]) -> None:
        self._session.document.edit_points(title, make, joined=self._edited)
        self._edited = True

    def _tidy(self, points: Array) -> Array:
        """Without more decimals than a pixel can tell."""
        decimals = np.ceil(-np.log10(self._surface.pixel)).astype(int).tolist()
        return np.array(
            [[round(v, d) for v, d in zip(p, decimals, strict=True)] for p in points.tolist()]
        )

    def _within_reach(self, point: Array) -> tuple[Array, Array]:
        """The rows near a point, and their distances in pixels."""
        dataset, moment = self._session.experiment.dataset, self._session.frame.moment
        places = dataset.x if dataset.is_planar else self._session.frame.places
        pixel = self._surface.pixel
        with np.errstate(over="ignore"):
            near = np.flatnonzero(np.abs(places[:, 0] - point[0]) <= _REACH * pixel[0])
            distances = np.hypot(*((places[near] - point) / pixel).T)
        rows = moment.problem.rows[near] if moment and not dataset.is_planar else near
        return rows[distances <= _REACH], distances[distances <= _REACH]

    def _nearest(self, point: Array) -> int | None:
        rows, distances = self._within_reach(point)
        return int(rows[distances.argmin()]) if len(rows) else None

    def _grab(self, point: Array) -> _Gesture:
        """A handle of the starting line comes first, then a point, then that line itself."""
        session, handles, pixel = self._session, self._surface.handles, self._surface.pixel
        for grabbed, pivot in zip(handles, handles[::-1], strict=True):
            if np.hypot(*((grabbed - point) / pixel)) <= _REACH:
                turn = _cross(
                    (grabbed - pivot) / pixel, geometry.on_screen(self._normal()[None], pixel)[0]
                )
                return partial(self._turn_line, pivot, 1.0 if turn >= 0 else -1.0)
        row = self._nearest(point)
        session.select(row)
        if row is not None and session.experiment.dataset.is_planar:
            return partial(self._move, row)
        if len(handles):
            along = (handles[1] - handles[0]) / pixel
            if abs(_cross(along, (point - handles[0]) / pixel)) < _REACH * np.hypot(*along):
                return partial(self._shift_line, self._normal())
        return partial(self._pan, point)

    def _normal(self) -> Array:
        """The slopes of the line on show."""
        moment = self._session.frame.moment
        return moment.focused.model.own_units()[0][0] if moment else np.zeros(2)

    def _shift_line(self, normal: Array, position: QPointF) -> None:
        self._start_through(self._surface.point_at(position), normal)

    def _turn_line(self, pivot: Array, side: float, position: QPointF) -> None:
        """With bias value 0, the line can turn only about the origin."""
        point = self._surface.point_at(position)
        if self._session.experiment.settings.bias_value == 0:
            side *= 1.0 if point @ (point - pivot) >= 0 else -1.0
            pivot = np.zeros(2)
        self.handles = np.array([pivot, point])
        across, up = side * (point - pivot)
        self._start_through(pivot, np.array([-up, across]), unit_length=True)

    def _pan(self, grip: Array, position: QPointF) -> None:
        self._surface.pan(grip - self._surface.point_at(position))

    def _move(self, row: int, position: QPointF) -> None:
        point = self._tidy(self._surface.point_at(position)[None])[0]
        self._surface.hold(point)
        self._pending = lambda dataset: editing.moved(dataset, row, point)
        if self._session.player.settled or not self._edited:
            self._catch_up()

    def _spray(self, position: QPointF) -> None:
        scatter = self._random.normal(0, _SPRAY_PIXELS, (2, 2)) * self._surface.pixel
        points = self._tidy(self._surface.point_at(position) + scatter)
        self._edit("spray points", lambda dataset: editing.added(dataset, points, self.label))

    def _erase(self, position: QPointF) -> None:
        rows, _ = self._within_reach(self._surface.point_at(position))
        if len(rows):
            self._session.select(None)
            self._edit("erase points", lambda dataset: editing.erased(dataset, rows))

    def _draw_line(self, start: Array, position: QPointF) -> None:
        across, up = self._surface.point_at(position) - start
        self._start_through(start, np.array([-up, across]), unit_length=True)

    def _start_through(self, point: Array, normal: Array, *, unit_length: bool = False) -> None:
        """Make the line through `point` the starting one. With bias value 0 it can only turn."""
        evaluation = self._session.frame.evaluation
        if evaluation is None or not normal.any():
            return
        features, threshold = evaluation.problem.features, evaluation.model.loss.threshold
        weights = np.zeros(features.size + 1)
        with np.errstate(all="ignore"):
            if unit_length:
                normal = normal / np.abs(normal).max()
            weights[:2] = normal * features.spread[:2]
            if unit_length:
                weights[:2] /= np.hypot(*weights[:2])
            weights[:2] = [rounded(weight, 3) for weight in weights[:2].tolist()]
            fed = (point - features.offset[:2]) / features.spread[:2]
            if features.bias_value:
                missing = threshold - float(weights[:2] @ fed)
                weights[-1] = rounded(missing / features.bias_value, 4)
        self._session.document.drag_start(tuple(weights.tolist()), joined=self._edited)
        self._edited = True
