"""Buttons that show an icon, drawn in the colour of the text."""

from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QToolButton

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described

_OUTLINES = {
    "start": "M12 4L8 8l4 4M8 4L4 8l4 4",
    "back": "M10 4L6 8l4 4",
    "forward": "M6 4l4 4-4 4",
    "end": "M4 4l4 4-4 4M8 4l4 4-4 4",
    "down": "M4 6l4 4 4-4",
    "close": "M4 4l8 8M12 4l-8 8",
    "move": "M4 2l9 6-4.2 1L7 13.5z",
    "add": "M8 3v10M3 8h10",
    "relabel": "M3 6h10l-2.5-2.5M13 10H3l2.5 2.5",
    "erase": "M6 13l-3.5-3.5 7-7L14 7l-6 6zM6 13h7M6 6l4.5 4.5",
    "line": "M5 11l6-6M2 12.5a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0"
    "M11 3.5a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0",
    "fit": "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    "left-panel": "M2 3h12v10H2zM6 3v10",
    "right-panel": "M2 3h12v10H2zM10 3v10",
    "present": "M2 3h12v8H2zM8 11v3M5.5 14h5",
}
_SOLIDS = {
    "play": "M5 3.5l7.5 4.5L5 12.5z",
    "pause": "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
    "stop": "M4.7 4.7h6.6v6.6H4.7z",
    "spray": "M4 5h.6v.6H4zM8.5 3h.6v.6h-.6zM11.5 7h.6v.6h-.6zM7 8h.6v.6H7zM4 11.5h.6v.6H4z"
    "M10 12h.6v.6H10z",
}
_ICON, _BUTTON = 17, 29


@cache
def _drawing(name: str, colour: str) -> QSvgRenderer:
    path, fill = (_SOLIDS[name], colour) if name in _SOLIDS else (_OUTLINES[name], "none")
    return QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="{path}" '
        f'fill="{fill}" stroke="{colour}" stroke-width="1.4" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'.encode()
    )


def icon(name: str, colour: str) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill("transparent")
    with QPainter(picture) as painter:
        _drawing(name, colour).render(painter)
    return QIcon(picture)


class IconButton(QToolButton):
    def __init__(self, shape: str, name: str, tip: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self.shape = shape
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return QSize(theme.scaled(_BUTTON), theme.scaled(_BUTTON))

    def minimumSizeHint(self) -> QSize:
        return QSize(_ICON + 4, _ICON + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        look, side = theme.current(), min(theme.scaled(_ICON), self.height() - 4)
        colour = look.on_accent if self.isChecked() else look.text
        area = QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            _drawing(self.shape, colour).render(painter, area)
