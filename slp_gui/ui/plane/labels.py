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
_PER_RANK = 0.2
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
        view, size = self._plot.box.sceneBoundingRect(), self._size(label)
        if size[0] > 0.6 * view.width():
            return False
        # An export has a view of its own size, and must not move the labels on screen.
        which = (label.title, round(view.height()))
        ranks = {rank: _PER_RANK * rank for rank in range(2 * len(label.anchors))}
        if self._choices.get(which) in ranks:
            ranks[self._choices[which]] -= _STAYING
        least, best = _COVERING / 2, None
        for rank, handicap in sorted(ranks.items(), key=lambda item: item[1]):
            if handicap < least and (place := _beside(label, rank, size, view)):
                cost = handicap + _cost(place, points, taken)
                if cost < least:
                    least, best, self._choices[which] = cost, place, rank
        if best:
            self.placed.append((label, best))
            self._bounds |= best
        return best is not None

    def _size(self, label: Label) -> tuple[float, float]:
        bold, plain = map(QFontMetricsF, self._fonts)
        width = max(bold.horizontalAdvance(label.title), plain.horizontalAdvance(label.detail))
        return width + 2 * _PADDING, bold.height() * (2 if label.detail else 1) + _PADDING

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


def _beside(label: Label, rank: int, size: tuple[float, float], view: QRectF) -> QRectF | None:
    """Each anchor has two ranks, one for each side. None if the view pushes it across its line."""
    (width, height), (x, y) = size, label.anchors[rank // 2].tolist()
    side = -1 if rank % 2 else 1
    across, down = side * label.along[1], -side * label.along[0]
    reach = abs(across) * width / 2 + abs(down) * height / 2 + _PADDING
    left = min(max(x + across * reach - width / 2, view.left()), view.right() - width)
    top = min(max(y + down * reach - height / 2, view.top()), view.bottom() - height)
    distance = (left + width / 2 - x) * across + (top + height / 2 - y) * down
    return QRectF(left, top, width, height) if distance >= reach - 2 * _PADDING else None


def _cost(place: QRectF, points: Array, others: list[QRectF]) -> float:
    if any(place.intersects(other) for other in others):
        return _COVERING
    near = np.abs(points - place.center().toTuple()) < (
        place.width() / 2 + 3,
        place.height() / 2 + 3,
    )
    return min(float(near.all(axis=1).sum()), _COVERING / 4)
