"""The user's choice of theme and size of text, which is remembered."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from slp_gui.ui import preferences
from slp_gui.ui.widgets import style, theme


class Looks(QObject):
    """The theme follows the system until one is chosen. Presenting enlarges the text."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        stored = preferences.store()
        name = str(stored.value("theme"))
        self.theme = name if name in theme.THEMES else style.SYSTEM
        self.large_text = str(stored.value("large_text")).lower() == "true"
        self._presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_theme(self, name: str) -> None:
        self.theme = name
        preferences.store().setValue("theme", name)
        self._apply()

    def set_large_text(self, large: bool) -> None:
        self.large_text = large
        preferences.store().setValue("large_text", large)
        self._apply()

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        self._apply()

    def _apply(self) -> None:
        style.apply(self.theme, large_text=self.large_text or self._presenting)
        self.changed.emit()
