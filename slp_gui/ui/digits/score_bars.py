"""A bar for each class's score."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.numbers import short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described
from slp_gui.ui.widgets.fitting import fitted


class ScoreBars(QWidget):
    """`bars` holds (class, name, value); a click asks about that class."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        described(self, "Scores", "Click a class to see what speaks for it")
        self.setMinimumSize(130, 60)
        self.bars: list[tuple[int, str, float]] = []
        self.marked = NO_CLASS

    @property
    def _pitch(self) -> float:
        return min(self.height() / max(len(self.bars), 1), 1.6 * self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, pitch = theme.current(), self._pitch
        font = self.font()
        font.setPointSizeF(
            font.pointSizeF() * min(1, max(0.6, pitch / self.fontMetrics().height()))
        )
        largest = max([abs(value) for _, _, value in self.bars] + [1e-30])
        signed = any(value < 0 for _, _, value in self.bars)
        metrics = QFontMetrics(font)
        widest = max([metrics.horizontalAdvance(name) for _, name, _ in self.bars] + [0])
        left = min(widest + 10, 0.42 * self.width())
        right = self.width() - metrics.horizontalAdvance("−0.0000") - 6
        zero = (left + right) / 2 if signed else left
        with QPainter(self) as painter:
            painter.setFont(font)
            for place, (index, name, value) in enumerate(self.bars):
                top, middle = place * pitch, Qt.AlignmentFlag.AlignVCenter
                bar = QRectF(zero, top + 0.2 * pitch, (right - zero) * value / largest, 0.6 * pitch)
                painter.fillRect(bar.normalized(), look.colour_of_sign(value))
                painter.setPen(look.mark if index == self.marked else look.text)
                painter.drawText(
                    QRectF(0, top, left - 6, pitch),
                    middle | Qt.AlignmentFlag.AlignRight,
                    fitted(metrics, name, left - 6),
                )
                painter.drawText(
                    QRectF(right + 4, top, self.width(), pitch), middle, short(value, 3)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 <= (place := int(event.position().y() // self._pitch)) < len(self.bars):
            self.chosen.emit(self.bars[place][0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = (event.key() == Qt.Key.Key_Down) - (event.key() == Qt.Key.Key_Up)
        classes = [index for index, _, _ in self.bars]
        if move and self.marked in classes:
            self.chosen.emit(classes[(classes.index(self.marked) + move) % len(classes)])
        else:
            event.ignore()
