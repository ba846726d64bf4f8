"""Reading the window as an eye does: every piece of text that is painted, and where."""

from dataclasses import dataclass
from itertools import combinations

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPaintDevice, QPaintEngine, QPainter, QRegion
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QHeaderView, QWidget

from slp_gui.ui.files.pictures import paint_plot

_SLACK = 1.5


@dataclass
class Text:
    """ink: what its letters cover. room: what of that may show. Both are in the window's pixels."""

    words: str
    ink: QRectF
    room: QRectF
    widget: QWidget


class _Recorder(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.found = []

    def begin(self, _device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def ignore(self, *_):
        pass

    updateState = drawPath = drawPolygon = drawPixmap = drawImage = drawTiledPixmap = ignore

    def drawTextItem(self, place, item):
        painter = self.painter()
        transform = painter.deviceTransform()
        ink = QFontMetricsF(item.font()).tightBoundingRect(item.text()).translated(place)
        clip = transform.mapRect(painter.clipBoundingRect()) if painter.hasClipping() else None
        if item.text().strip():
            self.found.append((item.text(), transform.mapRect(ink), clip))


class _Sheet(QPaintDevice):
    def __init__(self, size):
        super().__init__()
        self.recorder, self._like = _Recorder(), QImage(size, QImage.Format.Format_Mono)

    def paintEngine(self):
        return self.recorder

    def metric(self, metric):
        return self._like.metric(metric)


def _texts_of(widget):
    sheet, parent = _Sheet(widget.size()), widget.parentWidget()
    with QPainter(sheet) as painter:
        if isinstance(parent, QGraphicsView) and widget is parent.viewport():
            paint_plot(parent, painter)
        else:
            QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    corner = widget.mapTo(widget.window(), QPoint()).toPointF()
    for words, ink, clip in sheet.recorder.found:
        room = QRectF(widget.rect()) if clip is None else clip & QRectF(widget.rect())
        yield Text(words, ink.translated(corner), room.translated(corner), widget)


def texts(window):
    widgets = [w for w in window.findChildren(QWidget) if w.isVisible() and w.window() is window]
    return [text for widget in widgets if not widget.size().isEmpty() for text in _texts_of(widget)]


def _in_window(widget):
    return QRectF(widget.rect().translated(widget.mapTo(widget.window(), QPoint())))


def _cut(text):
    """The part that shows, and whether something is lost that no scroll bar brings into view."""
    shown, lost, widget, room = text.ink, False, text.widget, text.room
    across = down = False
    while widget is not None:
        area = widget.parentWidget()
        scroller = area.parentWidget() if isinstance(area, QHeaderView) else area
        if isinstance(scroller, QAbstractScrollArea):
            across |= scroller.horizontalScrollBar().isVisible()
            down |= scroller.verticalScrollBar().isVisible()
        kept = shown & room & _in_window(widget)
        if kept.isEmpty():
            return kept, lost or not (across or down)
        lost |= not across and kept.width() < shown.width() - _SLACK
        lost |= not down and kept.height() < shown.height() - _SLACK
        shown, widget = kept, None if widget.isWindow() else area
    return shown, lost


def faults(window):
    """Text that is cut off, shortened with dots, or written over other text."""
    found, showing = [], []
    for text in texts(window):
        shown, lost = _cut(text)
        if lost:
            found.append(f"cut off: {text.words}")
        if not shown.isEmpty():
            showing.append((text.words, shown.adjusted(_SLACK, _SLACK, -_SLACK, -_SLACK)))
        if "…" in text.words and text.words not in getattr(text.widget, "text", str)():
            found.append(f"shortened: {text.words}")
    for (first, here), (second, there) in combinations(showing, 2):
        if here.isValid() and there.isValid() and here.intersects(there):
            found.append(f"overlapping: {first} and {second}")
    return found
