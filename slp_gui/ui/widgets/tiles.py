"""A grid of small images with captions: pixels in grey, and weights on one diverging scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from slp_gui.core.dataset import Array
from slp_gui.core.image_inputs import SIDES
from slp_gui.core.numbers import short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.fitting import fitted
from slp_gui.ui.widgets.heat import colour_limit, picture

_CENTRED = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True, eq=False)
class Tile:
    """image: uint8 inputs, signed numbers, or None for a heading. `neuron` makes it clickable.
    own_scale: it is scaled by itself, not with the other tiles.
    samples: (count, height, width) images to show beside the caption.
    ghost: pixels that shine faintly through strokes, to show where on the image those lie.
    """

    row: int
    column: int
    image: Array | None
    caption: str
    neuron: int | None = None
    span: int = 1
    own_scale: bool = False
    samples: Array | None = None
    ghost: Array | None = None


def _is_signed(tile: Tile) -> bool:
    return tile.image is not None and tile.image.dtype != np.uint8


def _paint_ghost(painter: QPainter, ghost: Array, area: QRectF) -> None:
    height, width = ghost.shape
    mask = QImage(ghost.tobytes(), width, height, width, QImage.Format.Format_Indexed8).copy()
    grey = QColor(theme.current().text).rgb() & 0xFFFFFF
    mask.setColorTable([level // 4 << 24 | grey for level in range(256)])
    painter.drawImage(area, mask)


def _paint_samples(painter: QPainter, caption: str, samples: Array, tile: QRectF) -> None:
    """Below a tile: its caption, and as many samples as there is then room for."""
    metrics = painter.fontMetrics()
    side = 1.35 * metrics.height()
    strip = QRectF(tile.left(), tile.bottom() + 3, tile.width(), side)
    caption = fitted(metrics, caption, strip.width(), rounding=True)
    painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter, caption)
    room = strip.width() - metrics.horizontalAdvance(caption) - theme.TIGHT
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for place, sample in enumerate(samples[: max(int(room // side), 0)], 1):
        area = QRectF(strip.right() - place * side + 1, strip.top(), side - 1, side - 1)
        painter.drawImage(area, picture(sample))


class TileGrid(QWidget):
    chosen = Signal(int)

    def __init__(self, name: str, *, colour_bar: bool = True) -> None:
        super().__init__(accessibleName=name, mouseTracking=True)
        self.setMinimumSize(120, 90)
        self.tiles: Sequence[Tile] = ()
        self.limit = 1.0
        self._selected: int | None = None
        self._has_bar = colour_bar
        self._pointer: QPointF | None = None

    def display(self, tiles: Sequence[Tile], selected: int | None = None) -> None:
        self.tiles, self._selected = tiles, selected
        scaled_together = [t.image for t in tiles if t.image is not None and not t.own_scale]
        self.limit = colour_limit(scaled_together)
        choosable = any(tile.neuron is not None for tile in tiles)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if choosable else Qt.FocusPolicy.NoFocus)
        self.update()

    def areas(self) -> list[QRectF]:
        """Where each tile's image is. Its caption goes below, unless the tiles are too small."""
        images = [tile.image for tile in self.tiles if tile.image is not None]
        if not images:
            return []
        # Edge directions have a square grid whatever the image's shape, so pixels come first.
        height, width = min(images, key=np.ndim).shape[:2]
        line = self.fontMetrics().height()
        rows = max(tile.row + tile.span for tile in self.tiles)
        columns = max(tile.column + tile.span for tile in self.tiles)
        room, gap = self._room, theme.GAP if columns <= 6 else theme.TIGHT
        below = line * (0.8 if rows > 5 else 1) + 3 if self._captioned(rows) else 2
        if self._shows_samples:
            below += line
        scale = max(
            0.01,
            min((room.width() / columns - gap) / width, (room.height() / rows - below) / height),
        )
        across = min(room.width() / columns, max(scale * width + 26, self._caption_room))
        pitch = QPointF(across, scale * height + below)
        corner = room.center() - QPointF(pitch.x() * columns, pitch.y() * rows) / 2
        areas = []
        for tile in self.tiles:
            factor = scale + (tile.span - 1) * min(pitch.x() / width, pitch.y() / height)
            left = corner.x() + (tile.column + tile.span / 2) * pitch.x() - factor * width / 2
            areas.append(
                QRectF(left, corner.y() + tile.row * pitch.y(), factor * width, factor * height)
            )
        return areas

    @property
    def _room(self) -> QRectF:
        foot = self.fontMetrics().height() + 2 if self._has_bar else 2
        return QRectF(self.rect()).adjusted(4, 6, -4 - self._bar_width, -foot)

    def _captioned(self, rows: int) -> bool:
        return self._room.height() / rows >= 2.2 * self.fontMetrics().height()

    @property
    def _shows_samples(self) -> bool:
        """Only under tiles that are large enough."""
        rows = max(tile.row for tile in self.tiles) + 1
        roomy = self._room.height() / rows >= 7 * self.fontMetrics().height()
        return roomy and self.tiles[0].samples is not None

    def _paint_caption(self, painter: QPainter, tile: Tile, area: QRectF) -> None:
        """An enlarged tile has no neighbour beside its caption."""
        metrics = painter.fontMetrics()
        if tile.samples is not None and self._shows_samples:
            _paint_samples(painter, tile.caption, tile.samples, area)
            return
        width = max(area.width() + 10, self._caption_room - theme.TIGHT)
        if tile.span > 1:
            width = max(width, min(metrics.horizontalAdvance(tile.caption), 2 * area.width()))
        left = max(area.center().x() - width / 2, 2)
        caption = fitted(metrics, tile.caption, width, rounding=True)
        painter.drawText(
            QRectF(left, area.bottom() + 1, width, metrics.height()), _CENTRED, caption
        )

    @property
    def _caption_room(self) -> float:
        """In a single row, the tiles move as far apart as their captions need."""
        if any(tile.row for tile in self.tiles):
            return 0
        widest = max(self.fontMetrics().horizontalAdvance(tile.caption) for tile in self.tiles)
        return min(widest + theme.MARGIN, (self.width() - 8 - self._bar_width) / len(self.tiles))

    @property
    def _bar_width(self) -> int:
        return self.fontMetrics().horizontalAdvance("−0.0000") + 22 if self._has_bar else 0

    def _under(self, position: QPointF | None) -> tuple[Tile, QRectF] | None:
        pairs = zip(self.tiles, self.areas(), strict=False)
        return next(
            (p for p in pairs if position and p[0].image is not None and p[1].contains(position)),
            None,
        )

    @property
    def value_under_pointer(self) -> str:
        found, pointer = self._under(self._pointer), self._pointer
        if not (found and pointer) or (image := found[0].image) is None:
            return ""
        area = found[1]
        row = min(int((pointer.y() - area.top()) / area.height() * len(image)), len(image) - 1)
        column = min(
            int((pointer.x() - area.left()) / area.width() * image.shape[1]), image.shape[1] - 1
        )
        values = image[row, column] / (255 if image.dtype == np.uint8 else 1)
        if image.ndim == 2:
            return f"row {row}, column {column}: {short(values)}"
        side = int(np.abs(values).argmax())
        return f"strongest here: {SIDES[side]} edge {row},{column}: {short(values[side])}"

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, line = theme.current(), self.fontMetrics().height()
        rows = max([tile.row + tile.span for tile in self.tiles] + [1])
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.canvas)
            for tile, area in zip(self.tiles, self.areas(), strict=False):
                self._paint_tile(painter, tile, area, rows)
            painter.setPen(look.text)
            painter.setFont(self.font())
            if self._has_bar and any(_is_signed(tile) for tile in self.tiles):
                self._paint_bar(painter, line)
                foot = QRect(12, self.height() - line - 2, self.width(), line)
                painter.drawText(foot, 0, self.value_under_pointer)

    def _paint_tile(self, painter: QPainter, tile: Tile, area: QRectF, rows: int) -> None:
        look = theme.current()
        painter.setPen(look.text)
        painter.setFont(self.font())
        if tile.image is None:
            painter.drawText(area, _CENTRED, tile.caption)
            return
        self._paint_image(painter, tile.image, area, own_scale=tile.own_scale)
        if tile.ghost is not None:
            _paint_ghost(painter, tile.ghost, area)
        if rows > 5 and tile.span == 1:
            painter.setFont(theme.sized(self.font(), 0.8))
        if tile.span > 1 or self._captioned(rows):
            self._paint_caption(painter, tile, area)
        painter.setPen(QPen(QColor(look.faint), 0.5))
        if tile.neuron is not None and tile.neuron == self._selected:
            painter.setPen(QPen(QColor(look.mark), 2 + self.hasFocus()))
        painter.drawRect(area)

    def _paint_image(
        self, painter: QPainter, image: Array, area: QRectF, *, own_scale: bool
    ) -> None:
        """Pixels stay crisp squares, unless they have to shrink."""
        shown = picture(image, colour_limit([image]) if own_scale else self.limit)
        smooth = image.ndim == 3 or shown.width() > area.width() / 2
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(area, shown)

    def _paint_bar(self, painter: QPainter, line: int) -> None:
        bar = QRectF(
            self.width() - self._bar_width + 2, 0.12 * self.height(), 12, 0.7 * self.height()
        )
        painter.drawImage(bar, picture(np.linspace(1, -1, 255)[:, None]))
        for share, value in ((0, self.limit), (0.5, 0), (1, -self.limit)):
            painter.drawText(
                QPointF(bar.right() + 4, bar.top() + share * bar.height() + line / 3),
                short(value, 2),
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, _event: object) -> None:
        self._pointer = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (found := self._under(event.position())) and found[0].neuron is not None:
            self.chosen.emit(found[0].neuron)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        forward = event.key() in (keys.Key_Right, keys.Key_Down)
        back = event.key() in (keys.Key_Left, keys.Key_Up)
        if self.tiles and (forward or back):
            total = 1 + max(tile.neuron or 0 for tile in self.tiles)
            step = 1 if forward else -1
            self.chosen.emit(0 if self._selected is None else (self._selected + step) % total)
        else:
            event.ignore()
