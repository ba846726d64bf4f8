"""Painting in page coordinates, so that exports look as the screen does.

Plots paint in their own coordinates, with strokes that are meant not to scale. In an SVG, Qt
rounds those coordinates to six digits, and many viewers scale the strokes all the same and blur a
heatmap's pixels together; in a large PNG the strokes come out too thin.
"""

from collections.abc import Callable, Sequence
from typing import Any

import PySide6
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from slp_gui.ui.widgets.plot import pixel_ratio

_IMAGE_SCALE = 2
CAN_FLATTEN = PySide6.__version_info__[:3] >= (6, 9, 3)
"""An older PySide, as Debian 12 on Arm needs, gives a paint engine only a polygon's first point."""


class _Flattener(QPaintEngine):
    def __init__(self, page: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._page = page
        self._clip: QRectF | None = None

    def begin(self, _device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, _state: object) -> None:
        """The painter is asked at each drawing instead."""

    def _follow(self) -> QTransform:
        """Give the page the painter's pen, brush and clip, and return the painter's transform."""
        source, page = self.painter(), self._page
        transform, pen = source.deviceTransform(), source.pen()
        page.resetTransform()
        clip = transform.mapRect(source.clipBoundingRect()) if source.hasClipping() else None
        if clip != self._clip:
            self._clip = clip
            page.setClipRect(clip or QRectF(page.window()))
        pen.setWidthF(pen.widthF() / (pixel_ratio() if pen.isCosmetic() else 1) or 1)
        pen.setCosmetic(False)
        page.setPen(pen)
        page.setBrush(source.brush())
        return transform

    def drawPath(self, path: QPainterPath) -> None:
        self._page.drawPath(self._follow().map(path))

    def drawPolygon(self, points: Sequence[Any], mode: QPaintEngine.PolygonDrawMode) -> None:  # type: ignore[override]
        polygon = self._follow().map(QPolygonF([QPointF(point) for point in points]))
        open_ = mode == QPaintEngine.PolygonDrawMode.PolylineMode
        (self._page.drawPolyline if open_ else self._page.drawPolygon)(polygon)

    def drawTextItem(self, place: Any, text: QTextItem) -> None:
        self._page.setTransform(self._follow())
        self._page.setFont(text.font())
        self._page.drawText(place, text.text())

    def drawImage(self, area: Any, image: Any, part: Any, _flags: Any = None) -> None:
        transform = self._follow()
        target, flipped = transform.mapRect(QRectF(area)), transform.m22() < 0
        piece: QImage = image.copy(part.toRect())
        piece = piece.flipped(Qt.Orientation.Vertical) if flipped else piece
        size = (
            (target.size() * _IMAGE_SCALE)
            .toSize()
            .boundedTo(self._page.window().size() * _IMAGE_SCALE)
        )
        if not size.isEmpty():
            enlarged = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            enlarged.fill(0)
            with QPainter(enlarged) as painter:
                painter.drawImage(QRectF(enlarged.rect()), piece)
            self._page.drawImage(target, enlarged)

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(area, QPixmap(pixmap).toImage(), part)


class _Device(QPaintDevice):
    def __init__(self, page: QPainter) -> None:
        super().__init__()
        self._engine = _Flattener(page)
        self._like = QImage(page.window().size(), QImage.Format.Format_RGB32)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


def paint_flat(page: QPainter, paint: Callable[[QPainter], None]) -> None:
    if not CAN_FLATTEN:
        paint(page)
        return
    device = _Device(page)
    with QPainter(device) as painter:
        paint(painter)
