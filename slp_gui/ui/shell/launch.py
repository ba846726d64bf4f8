"""Bringing the window up, and only then the engine."""

import sys
import threading
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from slp_gui import APP_NAME
from slp_gui.core.kernels import background
from slp_gui.ui.playback.session import Session
from slp_gui.ui.shell.collector import Collector
from slp_gui.ui.shell.failures import report_errors
from slp_gui.ui.shell.main_window import PLANE, MainWindow

_FIRST_PAINT_MS = 30


class Application(QApplication):
    window: MainWindow | None = None

    def __init__(self) -> None:
        # macOS repeats a file argument as an event, which Qt drops only if it has the argument.
        # PySide crashes on an argument that is not valid Unicode.
        super().__init__([word.encode(errors="replace").decode() for word in sys.argv])

    def event(self, event: QEvent) -> bool:
        # macOS hands over a double-clicked file as an event, not as an argument.
        if isinstance(event, QFileOpenEvent) and self.window:
            self.window.files.open(Path(event.file()))
        return super().event(event)


def _warm_up() -> None:
    from slp_gui.core.kernels.warm_up import warm_up

    warm_up()


def _warm_up_after_the_first_run(session: Session) -> None:
    """Its own kernel is the one that the user is waiting for."""

    def look() -> None:
        if session.frame.moment:
            session.framed.disconnect(look)
            threading.Thread(target=_warm_up, daemon=True).start()

    session.framed.connect(look)


def launch(path: Path | None) -> int:
    background.allowed = True
    app = Application()
    app.setApplicationName(APP_NAME)
    app.setDesktopFileName("perceptron-lab")
    app.setStyle("Fusion")
    window = app.window = MainWindow()
    report_errors(window)
    window.show()
    Collector(app)
    QTimer.singleShot(_FIRST_PAINT_MS, window, lambda: window.start(path))
    _warm_up_after_the_first_run(window.workspaces[PLANE].session)
    return app.exec()
