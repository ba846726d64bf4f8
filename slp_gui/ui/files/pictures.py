"""Figures: any plot or heatmap, saved as PNG or SVG or copied."""

import html
import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter, QPaintEvent, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem, QMenu, QWidget

from slp_gui.data.files import replacing
from slp_gui.ui.files.dialogs import choose_target, wait_for
from slp_gui.ui.files.flatten import paint_flat
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column
from slp_gui.ui.widgets.plot import Plot

_PRINT_SCALE = 2
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _paint_plot(plot: Plot, painter: QPainter) -> None:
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
    """Widgets that make one picture, one above the other. A right click offers to export it."""

    def __init__(self, name: str, *parts: QWidget, grow: QWidget | None = None) -> None:
        super().__init__()
        self.name = name
        self.parts = column(*parts, grow=grow)
        self.parts.setSpacing(0)
        self.setLayout(self.parts)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().canvas)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy picture", self.copy)
        menu.addAction("&Save picture…", self.export)
        menu.popup(event.globalPos())

    def _paint(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.current().canvas)
        for part in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if part.isVisible() and not part.isWindow():
                painter.save()
                painter.translate(part.pos())
                if isinstance(part, Plot):
                    _paint_plot(part, painter)
                else:
                    part.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
                painter.restore()

    def image(self) -> QImage:
        image = QImage(self.size() * _PRINT_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PRINT_SCALE)
        with QPainter(image) as page:
            page.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_flat(page, self._paint)
        image.setDevicePixelRatio(1)
        return image

    def svg(self) -> bytes:
        buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setSize(self.size())
        drawing.setViewBox(self.rect())
        drawing.setResolution(self.logicalDpiX())
        drawing.setTitle(self.name)
        drawing.setDescription("")
        with QPainter(drawing) as page:
            paint_flat(page, self._paint)
        text = _NOT_XML.sub("\ufffd", bytes(buffer.data().data()).decode(errors="replace"))
        # Qt writes an alias such as "Sans Serif", which other programs do not know.
        family = html.escape(self.fontInfo().family().replace("'", ""))
        fonts = f"font-family=\"'{family}', Arial, Helvetica, sans-serif\""
        return re.sub('font-family="[^"]*"', lambda _: fonts, text).encode()

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.image())

    def export(self) -> None:
        if path := choose_target(
            self, self.name.lower(), {".png": "PNG image", ".svg": "SVG drawing"}
        ):
            content = self.svg() if path.suffix.casefold() == ".svg" else self.image()
            wait_for(self, f"Saving {path.name}", lambda _watch: _write(path, content))


def _write(path: Path, content: bytes | QImage) -> None:
    if isinstance(content, QImage):
        buffer = QBuffer()
        content.save(buffer, "PNG")  # type: ignore[call-overload]
        content = bytes(buffer.data().data())
    with replacing(path) as stream:
        stream.write(content)
