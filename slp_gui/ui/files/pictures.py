"""Figures: any plot or heatmap, saved as PNG or SVG or copied."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter, QPaintEvent, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QMenu, QWidget

from slp_gui.data.files import replacing
from slp_gui.ui.files.dialogs import choose_target, wait_for
from slp_gui.ui.files.flatten import paint_flat
from slp_gui.ui.files.picture_sizes import add_size_menu, chosen_size
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, paint_card
from slp_gui.ui.widgets.plot import Plot

_WRAPPED = Qt.TextFlag.TextWordWrap
_SVG_FONTS = "Inter, Helvetica, Arial, sans-serif"
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def paint_plot(plot: Plot, painter: QPainter) -> None:
    """Symbols are drawn as shapes rather than stamped from cached bitmaps."""
    items = plot.scene().items()
    caches = [(item, item.cacheMode()) for item in items]
    stamped = [item for item in items if hasattr(item, "setExportMode")]
    for item in items:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    for item in stamped:
        item.setExportMode(True, {"antialias": True})
    plot.scene().render(painter, QRectF(plot.rect()), plot.mapToScene(plot.rect()).boundingRect())
    for item in stamped:
        item.setExportMode(False)
    for item, mode in caches:
        item.setCacheMode(mode)


class Figure(QWidget):
    """Widgets that make one picture, one above the other. A right click offers to export it.

    caption: gives the lines that an export has beneath it.
    """

    def __init__(
        self, name: str, *parts: QWidget, grow: QWidget | None = None, card: bool = False
    ) -> None:
        super().__init__()
        self.name, self._card = name, card
        self.caption: Callable[[], list[str]] = list
        self.parts = column(*parts, grow=grow, gap=0, margin=theme.TIGHT if card else 0)
        self.setLayout(self.parts)

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self._card:
            paint_card(self)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy picture", self.copy)
        menu.addAction("&Save picture…", self.export)
        add_size_menu(menu)
        menu.popup(event.globalPos())

    def _caption_area(self, text: str, page: QSize) -> QRect:
        """At the foot of the page, with room for all of the text."""
        width = page.width() - 2 * theme.MARGIN
        height = self.fontMetrics().boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height()
        return QRect(theme.MARGIN, page.height() - height - theme.GAP, width, height)

    @contextmanager
    def _laid_out(self, size: QSize) -> Iterator[None]:
        """Nothing is painted on screen meanwhile, as long as no events are handled."""
        on_screen = self.geometry()
        self.resize(size)
        try:
            self.parts.activate()
            yield
        finally:
            self.setGeometry(on_screen)

    def _paint(self, page: QSize, painter: QPainter) -> None:
        look, text = theme.of(self), "\n".join(self.caption())
        painter.fillRect(QRect(QPoint(), page), look.canvas)
        bottom = page.height()
        if text:
            area = self._caption_area(text, page)
            bottom = area.top() - theme.TIGHT
            painter.setFont(self.font())
            painter.setPen(look.text)
            painter.drawText(area, _WRAPPED, text)
        with self._laid_out(QSize(page.width(), bottom)):
            for part in self.findChildren(
                QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly
            ):
                if part.isVisible() and not part.isWindow():
                    painter.save()
                    painter.translate(part.pos())
                    if isinstance(part, Plot):
                        paint_plot(part, painter)
                    else:
                        part.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
                    painter.restore()

    def image(self, *, for_film: bool = False) -> QImage:
        size = chosen_size()
        page, scale = size.layout or self.size(), size.film_scale if for_film else size.scale
        image = QImage(page * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_flat(painter, partial(self._paint, page))
        image.setDevicePixelRatio(1)
        return image

    def svg(self) -> bytes:
        page = chosen_size().layout or self.size()
        buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setSize(page)
        drawing.setViewBox(QRect(QPoint(), page))
        drawing.setResolution(self.logicalDpiX())
        drawing.setTitle(self.name)
        drawing.setDescription("")
        with QPainter(drawing) as painter:
            paint_flat(painter, partial(self._paint, page))
        text = _NOT_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace"))
        # Other computers may lack our typeface.
        return re.sub('font-family="[^"]*"', f'font-family="{_SVG_FONTS}"', text).encode()

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.image())

    def export(self) -> None:
        kinds = {".png": "PNG image", ".svg": "SVG drawing"}
        if path := choose_target(self, self.name.lower(), kinds):
            content = self.svg() if path.suffix.casefold() == ".svg" else self.image()
            wait_for(self, f"Saving {path.name}", lambda _watch: _write(path, content))


def _write(path: Path, content: bytes | QImage) -> None:
    if isinstance(content, QImage):
        buffer = QBuffer()
        content.save(buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
    with replacing(path) as stream:
        stream.write(content)
