"""What lies behind the points: a grid, the axes through the origin, their numbers and names."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from slp_gui.core.dataset import Array
from slp_gui.core.numbers import short
from slp_gui.ui.plane.geometry import overlap
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.fitting import fitted
from slp_gui.ui.widgets.plot import Plot, round_values

_PIXELS_APART = 64


def _number(value: float) -> str:
    return short(value, 14)


class Grid(QGraphicsItem):
    """The numbers stand in the margins of the view, or along the edges of a `square` within it."""

    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self._names = ("", "")
        self.square: Array | None = None
        self._bounds = QRectF()
        self.number_strips: list[QRectF] = []
        self.setZValue(-1000)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        plot.scene().addItem(self)

    def display(self, names: tuple[str, ...], square: Array | None) -> None:
        if names != self._names or not np.array_equal(square, self.square):  # type: ignore[arg-type]
            self._names, self.square = (names[0], names[1]), square
            self.refresh()

    @property
    def _metrics(self) -> QFontMetricsF:
        return QFontMetricsF(theme.sized(self._plot.font(), theme.SMALL))

    def refresh(self) -> None:
        """The view has moved, or the look has changed."""
        line = self._metrics.height()
        margins = (2.0, 2.0, 2.0, 2.0)
        if self.square is None:
            widest = max(
                map(self._metrics.horizontalAdvance, map(_number, self._values(1))), default=0
            )
            # In steps, so that the view does not twitch as it is panned.
            left = 2 * line * np.ceil((widest + 1) / (2 * line)) + line + theme.MARGIN
            margins = (left, theme.GAP, theme.GAP, 2 * line + theme.GAP)
        layout = self._plot.plotItem.layout
        if margins != layout.getContentsMargins():
            layout.setContentsMargins(*margins)
        self.prepareGeometryChange()
        self._bounds, self.number_strips = QRectF(self._plot.rect()), self._number_strips()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def _range(self) -> Array:
        """The part of the plane that has a grid."""
        view = np.array(self._plot.box.viewRange())
        return view if self.square is None else overlap(view, self.square)

    def _values(self, axis: int) -> list[float]:
        box = self._plot.box
        (low, high), (first, last) = box.viewRange()[axis], self._range()[axis]
        pixels, apart = (box.width(), box.height())[axis], theme.scaled(_PIXELS_APART)
        while True:
            values = round_values(low, high, max(2, pixels / apart))
            widest = max(map(self._metrics.horizontalAdvance, map(_number, values)), default=0)
            if axis == 1 or widest + theme.MARGIN <= apart:
                return [value for value in values if first <= value <= last]
            apart = int(widest) + 2 * theme.MARGIN

    def _place(self, x: float, y: float) -> tuple[float, float]:
        place = self._plot.box.mapViewToScene(QPointF(x, y))
        return round(place.x()) + 0.5, round(place.y()) + 0.5

    def _area(self) -> QRectF:
        (left, right), (low, high) = self._range().tolist()
        return QRectF(QPointF(*self._place(left, high)), QPointF(*self._place(right, low)))

    def _number_strips(self) -> list[QRectF]:
        """Where the numbers and names stand, if that is within the view."""
        if self.square is None:
            return []
        area, line = self._area(), self._metrics.height()
        widest = max(map(self._metrics.horizontalAdvance, map(_number, self._values(1))), default=0)
        width = widest + line + theme.MARGIN
        top = min(area.bottom(), self._bounds.bottom() - line)
        return [
            QRectF(max(area.left() - width, 0), area.top() - line, width, area.height() + 2 * line),
            QRectF(area.left() - widest, top, area.width() + 2 * widest, 2 * line + 3),
        ]

    def paint(self, painter: QPainter, *_: object) -> None:
        (left, right), (low, high) = self._range().tolist()
        if left >= right or low >= high:
            return
        look = theme.of(self._plot)
        area = self._area()
        across = {value: self._place(value, low)[0] for value in self._values(0)}
        up = {value: self._place(left, value)[1] for value in self._values(1)}
        for value, x in across.items():
            painter.setPen(
                QPen(QColor(look.border if value == 0 else look.grid), 2 if value == 0 else 1)
            )
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        for value, y in up.items():
            painter.setPen(
                QPen(QColor(look.border if value == 0 else look.grid), 2 if value == 0 else 1)
            )
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        painter.setFont(theme.sized(self._plot.font(), theme.SMALL))
        painter.setPen(look.faint)
        self._write_across(painter, area, across)
        self._write_up(painter, area, up)

    def _write_across(self, painter: QPainter, area: QRectF, places: dict[float, float]) -> None:
        metrics, bounds = self._metrics, self._bounds
        base = min(area.bottom() + 3, bounds.bottom() - metrics.height()) + metrics.ascent()
        for value, x in places.items():
            half = metrics.horizontalAdvance(_number(value)) / 2
            if bounds.left() <= x - half and x + half <= bounds.right():
                painter.drawText(QPointF(x - half, base), _number(value))
        name = fitted(metrics, self._names[0], area.width())
        if base + metrics.height() + metrics.descent() <= bounds.bottom():
            left = area.center().x() - metrics.horizontalAdvance(name) / 2
            painter.drawText(QPointF(left, base + metrics.height()), name)

    def _write_up(self, painter: QPainter, area: QRectF, places: dict[float, float]) -> None:
        metrics, bounds = self._metrics, self._bounds
        widest = max(map(metrics.horizontalAdvance, map(_number, places)), default=0)
        right = max(area.left() - 6, widest + 2)
        lowest = min(area.bottom() + 3, bounds.bottom() - metrics.height())
        for value, y in places.items():
            half, left = metrics.height() / 2, right - metrics.horizontalAdvance(_number(value))
            clear = y + half <= lowest or right < area.left()
            if clear and bounds.top() <= y - half and y + half <= bounds.bottom():
                painter.drawText(QPointF(left, y - half + metrics.ascent()), _number(value))
        name = fitted(metrics, self._names[1], area.height())
        base = right - widest - theme.GAP
        if base >= metrics.ascent():
            painter.save()
            painter.translate(base, area.center().y() + metrics.horizontalAdvance(name) / 2)
            painter.rotate(-90)
            painter.drawText(0, 0, name)
            painter.restore()
