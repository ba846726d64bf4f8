"""The base of the app's own dialogs."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QWidget

from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.focus_ring import FocusRing


class Dialog(QDialog):
    """It shows the focus, and is never larger than the screen."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        wanted = QSize(theme.scaled(width), theme.scaled(height))
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.9))
        FocusRing(self)
