"""Words on the canvas, each beside the line that it names and where it hides the fewest points."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem

from slp_gui.core.dataset import Array
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.plot import Plot

_PADDING = 4
_STAYING = 2.5
"""A label moves only to a place that hides this many points fewer."""
_COVERING = 1_000


@dataclass(frozen=True, eq=False)
class Label:
    """anchors: (n, 2) places in the scene that it may stand beside, the best first.
    along: the direction of its line there, so that it can keep clear of it.
    """

    title: str
    detail: str
    colour: str
    anchors: Array
    along: tuple[float, float] = (1.0, 0.0)


class Labels(QGraphicsItem):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.placed: list[tuple[Label, QRectF]] = []
        self._choices: dict[tuple[str, int], int] = {}
        self._bounds = QRectF()
        self.setZValue(1000)
        plot.scene().addItem(self)

    @property
    def _fonts(self) -> tuple[QFont, QFont]:
        font = self._plot.font()
        return theme.sized(font, theme.SMALL, bold=True), theme.sized(font, theme.SMALL)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def display(self, labels: list[Label], points: Array, taken: list[QRectF]) -> None:
        """points: (n, 2) places in the scene that are better not hidden. taken: never to be."""
        self.prepareGeometryChange()
        self.placed, self._bounds = [], QRectF()
        for label in labels:
            others = taken + [area for _, area in self.placed]
            if not self._place(label, points, others):
                self._place(replace(label, detail=""), points, others)
        self.update()

    def _place(self, label: Label, points: Array, taken: list[QRectF]) -> bool:
        """Whether there was room for it."""
        view = self._plot.box.sceneBoundingRect()
        if self._size(label)[0] > 0.6 * view.width():
            return False
        places = self._places(label, view)
        costs = {rank: _cost(place, points, taken) + 0.2 * rank for rank, place in places.items()}
        # An export has a view of its own size, and must not move the labels on screen.
        which = (label.title, round(view.height()))
        if self._choices.get(which) in costs:
            costs[self._choices[which]] -= _STAYING
        if not costs or min(costs.values()) > _COVERING / 2:
            return False
        best = self._choices[which] = min(costs, key=costs.__getitem__)
        self.placed.append((label, places[best]))
        self._bounds |= places[best]
        return True

    def _size(self, label: Label) -> tuple[float, float]:
        bold, plain = map(QFontMetricsF, self._fonts)
        width = max(bold.horizontalAdvance(label.title), plain.horizontalAdvance(label.detail))
        return width + 2 * _PADDING, bold.height() * (2 if label.detail else 1) + _PADDING

    def _places(self, label: Label, view: QRectF) -> dict[int, QRectF]:
        """Those that are clear of its line, by rank."""
        width, height = self._size(label)
        normal = np.array([label.along[1], -label.along[0]])
        offset = normal * (abs(normal[0]) * width / 2 + abs(normal[1]) * height / 2 + _PADDING)
        places = {}
        for rank, anchor in enumerate(label.anchors):
            for side, (x, y) in enumerate((anchor + offset, anchor - offset)):
                left = min(max(x - width / 2, view.left()), view.right() - width)
                top = min(max(y - height / 2, view.top()), view.bottom() - height)
                # Pushed back into the view, it may have come to lie across its line.
                middle = np.array([left + width / 2, top + height / 2])
                if abs((middle - anchor) @ normal) >= np.hypot(*offset) - 2 * _PADDING:
                    places[2 * rank + side] = QRectF(left, top, width, height)
        return places

    def paint(self, painter: QPainter, *_: object) -> None:
        backing = QColor(theme.of(self._plot).canvas)
        backing.setAlpha(205)
        for label, area in self.placed:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(backing)
            painter.drawRoundedRect(area, _PADDING, _PADDING)
            painter.setPen(label.colour)
            top = area.top() + _PADDING / 2
            for text, font in zip((label.title, label.detail), self._fonts, strict=True):
                painter.setFont(font)
                metrics = QFontMetricsF(font)
                painter.drawText(QPointF(area.left() + _PADDING, top + metrics.ascent()), text)
                top += metrics.height()


def _cost(place: QRectF, points: Array, others: list[QRectF]) -> float:
    if any(place.intersects(other) for other in others):
        return _COVERING
    near = np.abs(points - place.center().toTuple()) < (
        place.width() / 2 + 3,
        place.height() / 2 + 3,
    )
    return min(float(near.all(axis=1).sum()), _COVERING / 4)
