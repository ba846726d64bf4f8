"""Small widgets, each made with its accessible name and tooltip. Their text is never markup."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.fitting import fitted

_W = TypeVar("_W", bound=QWidget)
_L = TypeVar("_L", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""None stands for a stretch."""
LOOK_CHANGES = (QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.StyleChange)
FAINT, WARNING = QPalette.ColorRole.PlaceholderText, QPalette.ColorRole.BrightText
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
"""The way that each arrow key points, y upward."""


def nobody(_value: object) -> None:
    """The listener of a control that is only read when its value is needed."""


def described(widget: _W, name: str, tip: str) -> _W:
    widget.setAccessibleName(name.replace("&", ""))
    widget.setToolTip(tip)
    return widget


def of_kind(kind: str, widget: _W) -> _W:
    """The widget, in one of the looks that `style.py` defines."""
    widget.setProperty("kind", kind)
    return widget


def _filled(layout: _L, items: tuple[Item, ...], margin: int, gap: int, grow: QWidget | None) -> _L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def row(
    *items: Item, margin: int = 0, gap: int = theme.GAP, grow: QWidget | None = None
) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, gap, grow)


def column(
    *items: Item, margin: int = 0, gap: int = theme.GAP, grow: QWidget | None = None
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap, grow)


def shared(layout: _L, *shares: int) -> _L:
    """The layout, with its room divided among its items in these proportions."""
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _wrapping(widget: QLabel) -> QLabel:
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    widget.setWordWrap(True)
    widget.setSizePolicy(policy)
    return widget


def label(text: str = "", *, wrap: bool = False, role: QPalette.ColorRole | None = None) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    if role is not None:
        widget.setForegroundRole(role)
    return _wrapping(widget) if wrap else widget


def paint_card(widget: QWidget) -> None:
    """The rounded ground of a picture."""
    area = QRectF(widget.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.current().border)
        painter.setBrush(QColor(theme.of(widget).canvas))
        painter.drawRoundedRect(area, theme.CORNER, theme.CORNER)


class BoldLabel(QLabel):
    """At a multiple of the size of the application's text.

    The style sheet could say that too, but would then have to change with it, which is slow.
    """

    def __init__(self, text: str, size: float) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self._size = size
        self.follow_the_text()

    def follow_the_text(self) -> None:
        self.setFont(theme.sized(QApplication.font(), self._size, bold=True))


def heading(text: str) -> QLabel:
    widget = BoldLabel(text.upper(), theme.SMALL)
    widget.setForegroundRole(FAINT)
    return widget


def title_label() -> QLabel:
    return _wrapping(BoldLabel("", theme.TITLE))


class Line(QLabel):
    """One line of text that may change with every frame and never pushes the layout about."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2 + self.contentsMargins().top())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.of(self).text)
            text = fitted(self.fontMetrics(), self.text(), self.contentsRect().width())
            painter.drawText(self.contentsRect(), Qt.AlignmentFlag.AlignVCenter, text)


def button(text: str, tip: str, clicked: Callable[[], object]) -> QPushButton:
    widget = described(QPushButton(text), text, tip)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: clicked())
    return widget


def tool_button(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    widget = described(QToolButton(autoRaise=True), text, tip)
    widget.setText(text)
    widget.clicked.connect(lambda: clicked())
    return widget


def check_box(text: str, tip: str, clicked: Callable[[bool], object] = nobody) -> QCheckBox:
    widget = described(QCheckBox(text), text, tip)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


class ButtonRow(QFrame):
    """A row of buttons of which one is down. `options` has each id's title and tooltip."""

    def __init__(
        self, options: Mapping[str, tuple[str, str]], chosen: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {
            name: of_kind("segment", tool_button(title, tip, partial(chosen, name)))
            for name, (title, tip) in options.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            self._group.addButton(each)
        self._group.buttons()[0].setChecked(True)
        of_kind("strip", self).setLayout(row(*self.buttons.values(), margin=2, gap=2))


def tab_bar(name: str) -> QTabBar:
    bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    bar.setAccessibleName(name)
    bar.setElideMode(Qt.TextElideMode.ElideNone)
    return bar


def scrolling(content: QWidget) -> QScrollArea:
    """`content`, which scrolls if it is too tall."""
    area = of_kind("bare", QScrollArea(widgetResizable=True))
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(of_kind("page", content))
    return area


def progress_bar(tip: str) -> QProgressBar:
    return described(QProgressBar(textVisible=False, maximum=100), "Progress", tip)


def chain_after(previous: QWidget, late: QWidget) -> None:
    """Put the controls of a widget that was built late in their place for the Tab key."""
    for control in late.findChildren(QWidget):
        if control.focusPolicy() & Qt.FocusPolicy.TabFocus and control.window() is late.window():
            QWidget.setTabOrder(previous, control)
            previous = control


def keep_room(widget: QWidget) -> None:
    """Nothing moves when it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def turn_if_focused(
    widget: QWidget, turn: Callable[[QWheelEvent], object], event: QWheelEvent
) -> None:
    """Scrolling the dock must not change the settings that pass under the pointer."""
    if widget.hasFocus():
        turn(event)
    else:
        event.ignore()
