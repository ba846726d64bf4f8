"""Shortening text to fit, without ever making a number read as another."""

import re

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QFontMetricsF
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from slp_gui.core.numbers import short

_NUMBER = re.compile(r"[−-]?\d[\d,]*(\.\d+)?(e[−+-]?\d+)?%?")
_DECIMAL = re.compile(r"(?<![\w.,])\d+\.\d+(e−?\d+)?(?![\w.%])")
_CELL_PADDING = 8


def _with_fewer_digits(text: str, digits: int) -> str:
    def shorter(number: re.Match[str]) -> str:
        value = float(number[0].replace("−", "-"))
        whole_digits = len(number[0].partition(".")[0])
        return min(number[0], short(value, max(digits, whole_digits)), key=len)

    return _DECIMAL.sub(shorter, text)


def fitted(
    metrics: QFontMetrics | QFontMetricsF, text: str, width: float, *, rounding: bool = False
) -> str:
    """The text, or as much as fits and then dots. A number is shown whole or not at all.

    rounding: decimals may first lose their last digits.
    """
    if metrics.horizontalAdvance(text) <= width:
        return text
    for digits in (4, 3, 2) if rounding else ():
        if metrics.horizontalAdvance(shorter := _with_fewer_digits(text, digits)) <= width:
            return shorter
    end = len(metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(width))) - 1
    for number in _NUMBER.finditer(text):
        if number.start() < end < number.end():
            end = number.start()
    return f"{text[: max(end, 0)]}…"


class FittingDelegate(QStyledItemDelegate):
    """Left to itself, a table would show −2.776e−17 as −2.77…"""

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        wraps = option.features & QStyleOptionViewItem.ViewItemFeature.WrapText
        if option.rect.width() > 0 and not wraps:
            width = option.rect.width() - _CELL_PADDING
            option.text = fitted(option.fontMetrics, option.text, width, rounding=True)

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        """For the whole text, however narrow the cell is now."""
        unbounded = QStyleOptionViewItem(option)
        unbounded.rect = QRect()
        return super().sizeHint(unbounded, index) + QSize(_CELL_PADDING, 0)
