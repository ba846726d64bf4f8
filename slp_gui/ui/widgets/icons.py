"""The timeline's icons, drawn in the colour of the text."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from slp_gui.ui.widgets import theme

_SIZE = 64
_SHAPES: dict[str, list[list[tuple[int, int]]]] = {
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [[(x, 2), (x + 3, 2), (x + 3, 14), (x, 14)] for x in (3, 10)],
    "forward": [[(6, 3), (11, 8), (6, 13), (4, 11), (7, 8), (4, 5)]],
    "end": [[(3, 3), (11, 8), (3, 13)], [(11, 3), (13, 3), (13, 13), (11, 13)]],
}
_MIRRORED = {"back": "forward", "start": "end"}


def icon(name: str) -> QIcon:
    picture = QPixmap(_SIZE, _SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_SIZE / 16, _SIZE / 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.current().text))
        for shape in _SHAPES[_MIRRORED.get(name, name)]:
            painter.drawPolygon([QPointF(16 - x if name in _MIRRORED else x, y) for x, y in shape])
    return QIcon(picture)
