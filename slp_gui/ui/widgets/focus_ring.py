"""A ring round whichever widget has the keyboard's focus."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QApplication, QWidget

from slp_gui.ui.widgets import theme

_WIDTH, _REACH = 2, 3
_FOLLOW_MS = 100


class FocusRing(QWidget):
    """One serves a whole window, so that no control can lack it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)
        # The widget may also move, with any of its parents.
        self._timer = QTimer(self, interval=_FOLLOW_MS)
        self._timer.timeout.connect(self._follow)
        self._timer.start()

    def _follow(self) -> None:
        window, focused = self.window(), QApplication.focusWidget()
        if focused is None or focused.window() is not window or not focused.isVisible():
            self.hide()
            return
        area = QRect(focused.mapTo(window, QPoint()), focused.size())
        parent = focused.parentWidget()
        while parent is not None and window.isAncestorOf(parent):
            area &= QRect(parent.mapTo(window, QPoint()), parent.size())
            parent = parent.parentWidget()
        area.adjust(-_REACH, -_REACH, _REACH, _REACH)
        if area != self.geometry() or self.isHidden():
            self.setGeometry(area)
            # With a hollow mask, what lies within repaints without the ring.
            inside = self.rect().adjusted(_REACH + 2, _REACH + 2, -_REACH - 2, -_REACH - 2)
            self.setMask(QRegion(self.rect()) - QRegion(inside))
            self.show()
            self.raise_()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.current().curve), _WIDTH))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.CORNER, theme.CORNER
            )
