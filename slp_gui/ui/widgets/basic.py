"""Small widgets, each made with its accessible name and tooltip. Their text is never markup."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from slp_gui.core.errors import InputError
from slp_gui.ui.widgets.fitting import FittingDelegate, fitted

_W = TypeVar("_W", bound=QWidget)
_L = TypeVar("_L", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""None stands for a stretch."""
FAINT, WARNING = QPalette.ColorRole.PlaceholderText, QPalette.ColorRole.BrightText
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
"""The way that each arrow key points, y upward."""


def described(widget: _W, name: str, tip: str) -> _W:
    widget.setAccessibleName(name.replace("&", ""))
    widget.setToolTip(tip)
    return widget


def _filled(layout: _L, items: tuple[Item, ...], margin: int, grow: QWidget | None) -> _L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(4)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def row(*items: Item, margin: int = 0, grow: QWidget | None = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, grow)


def column(*items: Item, margin: int = 0, grow: QWidget | None = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, grow)


def shared(layout: _L, *shares: int) -> _L:
    """The layout, with its room divided among its items in these proportions."""
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def label(text: str = "", *, wrap: bool = False, role: QPalette.ColorRole | None = None) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if wrap:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy = widget.sizePolicy()
        policy.setHeightForWidth(True)
        widget.setSizePolicy(policy)
    if role is not None:
        widget.setForegroundRole(role)
    return widget


class Line(QLabel):
    """One line of text that may change with every frame and never pushes the layout about."""

    def __init__(self, name: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.colour: str | None = None

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.colour:
                painter.setPen(self.colour)
            text = fitted(self.fontMetrics(), self.text(), self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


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


def outlined(widget: _W) -> _W:
    """The style draws tick boxes a shade darker than the window, which a dark window would hide."""
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Window, QColor("#c4c8ce"))
    widget.setPalette(palette)
    return widget


def check_box(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    widget = described(outlined(QCheckBox(text)), text, tip)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


class ButtonRow(QWidget):
    """A row of buttons of which one is down. `options` has each id's title and tooltip."""

    def __init__(
        self, options: Mapping[str, tuple[str, str]], chosen: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {
            name: tool_button(title, tip, partial(chosen, name))
            for name, (title, tip) in options.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            self._group.addButton(each)
        self._group.buttons()[0].setChecked(True)
        self._group.buttonToggled.connect(lambda *_: self.update())
        self.setLayout(row(*self.buttons.values()))
        self.setContentsMargins(0, 0, 0, 2)

    def paintEvent(self, _event: QPaintEvent) -> None:
        down = next(each for each in self.buttons.values() if each.isChecked())
        with QPainter(self) as painter:
            painter.fillRect(
                down.x(), self.height() - 2, down.width(), 2, self.palette().highlight()
            )


class Choice(QComboBox):
    """A drop-down of values. `chosen` hears only of the user's choices."""

    def __init__(
        self, name: str, tip: str, options: Mapping[Any, str], chosen: Callable[[Any], object]
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self.offer(options)
        self.activated.connect(lambda: chosen(self.value))

    def widened(self) -> "Choice":
        """As wide as its longest option, for places where nothing else gives it a width."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: Mapping[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))

    def display(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the dock must not change the settings that pass under the pointer."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Field(QLineEdit):
    """Typed text for `entered`. If that raises `InputError`, the text in force comes back."""

    refused = Signal(str)

    def __init__(self, name: str, tip: str, entered: Callable[[str], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered, self._in_force = entered, ""
        self.setMinimumWidth(40)
        self.editingFinished.connect(self.commit)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 8), super().sizeHint().height())

    def event(self, event: QEvent) -> bool:
        """Once a value is entered, Undo belongs to the experiment and not to the field's text."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                return False
        return super().event(event)

    def display(self, text: str) -> None:
        """What the user is in the middle of typing stays."""
        self._in_force = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def commit(self) -> None:
        typed, retyped = self.text(), self.isModified()
        self.setModified(False)
        if retyped or typed != self._in_force:
            try:
                self._entered(typed)
            except InputError as error:
                self.refused.emit(str(error))
            self.display(self._in_force)


class JumpSlider(QSlider):
    """A click anywhere on it takes the handle there."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        place, span = round(event.position().x()) - handle // 2, self.width() - handle
        self.setSliderPosition(
            QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span)
        )
        super().mousePressEvent(event)


def commit_typing() -> None:
    """A shortcut moves no focus, so a number that is being typed would be left behind."""
    if isinstance(field := QApplication.focusWidget(), Field):
        field.commit()


def table(name: str, tip: str) -> QTableView:
    view = described(QTableView(), name, tip)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setItemDelegate(FittingDelegate(view))
    view.setTabKeyNavigation(False)
    view.setWordWrap(False)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 6)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setResizeContentsPrecision(20)
    return view
