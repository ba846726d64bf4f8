"""A drop-down and a text field that tell only of what the user does."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QStyle,
    QStyleOptionComboBox,
    QStyleOptionFrame,
)

from slp_gui.core.errors import InputError
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import described, nobody, turn_if_focused
from slp_gui.ui.widgets.fitting import fitted

_CHOICE_TRIM = 36


class Choice(QComboBox):
    """A drop-down of values. `chosen` hears only of the user's choices."""

    def __init__(
        self,
        name: str,
        tip: str,
        options: Mapping[Any, str],
        chosen: Callable[[Any], object] = nobody,
    ) -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setMaxVisibleItems(24)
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

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 500))
        super().showPopup()

    def paintEvent(self, _event: QPaintEvent) -> None:
        """A name that is too long ends in dots."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = fitted(
            self.fontMetrics(), option.currentText, self.width() - _CHOICE_TRIM
        )
        style = self.style()
        with QPainter(self) as painter:
            style.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_if_focused(self, super().wheelEvent, event)


class Field(QLineEdit):
    """Typed text for `entered`. If that raises `InputError`, the text in force comes back."""

    refused = Signal(str)

    def __init__(self, name: str, tip: str, entered: Callable[[str], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self._entered, self._in_force = entered, ""
        self.setMinimumWidth(40)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.editingFinished.connect(self.commit)

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("Auto 0.00088") + 20, super().sizeHint().height()
        )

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
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Long text is shortened until it is edited: cut off, 1.5e−17 would read 1.5."""
        room = self.width() - 2 * theme.GAP
        if self.hasFocus() or self.fontMetrics().horizontalAdvance(self.text()) <= room:
            super().paintEvent(event)
            return
        option = QStyleOptionFrame()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawPrimitive(
                QStyle.PrimitiveElement.PE_PanelLineEdit, option, painter, self
            )
            text = fitted(self.fontMetrics(), self.text().replace("-", "−"), room, rounding=True)
            painter.drawText(self.rect().adjusted(0, 0, -theme.GAP, 0), self.alignment(), text)

    def commit(self) -> None:
        typed, retyped = self.text(), self.isModified()
        self.setModified(False)
        if retyped or typed != self._in_force:
            try:
                self._entered(typed)
            except InputError as error:
                self.refused.emit(str(error))
            self.display(self._in_force)


def commit_typing() -> None:
    """A shortcut moves no focus, so a number that is being typed would be left behind."""
    if isinstance(field := QApplication.focusWidget(), Field):
        field.commit()
