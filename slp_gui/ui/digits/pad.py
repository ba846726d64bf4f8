"""A pad to draw on, with the mouse or the keys."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ARROWS, described, paint_card

_KEY_STEP = 14


class Pad(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        described(self, "Drawing pad", "Arrow keys move the pen, and Shift presses it down")
        self.setMinimumSize(140, 120)
        self.strokes: list[list[tuple[float, float]]] = []
        self._pen: QPointF | None = None

    def wipe(self) -> None:
        self.strokes = []
        self._changed()

    def _changed(self) -> None:
        self.update()
        self.drawn.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.strokes.append([])
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes and event.buttons() & Qt.MouseButton.LeftButton:
            self.strokes[-1].append((event.position().x(), event.position().y()))
            self._changed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (move := ARROWS.get(event.key())):
            event.ignore()
            return
        start = QPointF(self.rect().center()) if self._pen is None else self._pen
        self._pen = start + QPointF(move[0], -move[1]) * _KEY_STEP
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.strokes.append([(start.x(), start.y()), (self._pen.x(), self._pen.y())])
        self._changed()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look = theme.current()
        paint_card(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.strokes:
                painter.setPen(look.faint)
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "Draw here: any size, anywhere"
                )
            round_ = (Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
            painter.setPen(QPen(QColor(look.text), 12, *round_))
            for stroke in self.strokes:
                painter.drawPoint(QPointF(*stroke[0]))
                painter.drawPolyline([QPointF(*point) for point in stroke])
            if self._pen and self.hasFocus():
                painter.setPen(QPen(QColor(look.mark), 2))
                painter.drawEllipse(self._pen, 6, 6)
