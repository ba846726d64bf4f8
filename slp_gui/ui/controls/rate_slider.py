"""A slider for Adaline's learning rate, on which the safe range is marked."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from slp_gui.core.numbers import rounded
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import JumpSlider, described

_PER_DECADE = 20
_BELOW, _ABOVE = 3 * _PER_DECADE, _PER_DECADE


class RateSlider(JumpSlider):
    """Logarithmic, from a thousandth of the safe limit to ten times it."""

    def __init__(self, chosen: Callable[[float], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-_BELOW, _ABOVE)
        self.setTracking(False)
        described(self, "Safe range", "In the green range Adaline cannot blow up")
        self.setMinimumHeight(24)
        self._limit = 1.0
        self.valueChanged.connect(
            lambda notch: chosen(rounded(self._limit * 10 ** (notch / _PER_DECADE), 2))
        )

    def display(self, rate: float, limit: float) -> None:
        self._limit = limit
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(_PER_DECADE * (math.log10(rate) - math.log10(limit))))
            self.blockSignals(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        look, span = theme.current(), self.width() - 14
        safe = span * _BELOW / (_BELOW + _ABOVE)
        with QPainter(self) as painter:
            painter.fillRect(QRectF(7, self.height() - 4, safe, 4), QColor(look.safe))
            painter.fillRect(
                QRectF(9 + safe, self.height() - 2, span - safe - 2, 2), QColor(look.warning)
            )
        super().paintEvent(event)
