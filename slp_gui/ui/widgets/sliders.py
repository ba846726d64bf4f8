"""Sliders."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described, turn_if_focused

_HANDLE = 14


class JumpSlider(QSlider):
    """A click anywhere on it takes the handle there."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            place, span = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
            self.setSliderDown(True)
            self.setSliderPosition(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span)
            )
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_if_focused(self, super().wheelEvent, event)


class StopSlider(JumpSlider):
    """It stops at given values. `slid` gets each, and whether this drag gave one before."""

    def __init__(self, name: str, tip: str, slid: Callable[[float, bool], object]) -> None:
        super().__init__(name, tip)
        self.setPageStep(3)
        self.setRange(0, 0)
        self._slid, self._dragged = slid, False
        self._stops: Sequence[float] = [0.0]
        self._safe_below: float | None = None
        self.valueChanged.connect(self._slide)
        self.sliderReleased.connect(self._release)

    def _slide(self, index: int) -> None:
        joined, self._dragged = self._dragged, self.isSliderDown()
        self._slid(self._stops[index], joined)

    def _release(self) -> None:
        self._dragged = False

    def display(
        self, stops: Sequence[float], value: float, safe_below: float | None = None
    ) -> None:
        """The stops stay as they are for as long as the handle is held."""
        if self.isSliderDown():
            return
        self._stops, self._safe_below = stops, safe_below
        self.blockSignals(True)
        self.setRange(0, len(stops) - 1)
        self.setValue(bisect_left(stops, value))
        self.blockSignals(False)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._safe_below is not None:
            look, span = theme.current(), self.width() - _HANDLE
            share = min(
                1.0, (bisect_left(self._stops, self._safe_below) - 0.5) / max(self.maximum(), 1)
            )
            edge, top = _HANDLE / 2 + max(share, 0) * span, self.height() - 3
            with QPainter(self) as painter:
                painter.fillRect(QRectF(0, top, edge - 1, 3), QColor(look.safe))
                painter.fillRect(
                    QRectF(edge + 1, top + 1, self.width() - edge, 1), QColor(look.warning)
                )
        super().paintEvent(event)
