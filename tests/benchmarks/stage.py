"""The real app, started as users start it, with a script in the user's place."""

import os
import sys
import tempfile
import time
import traceback

from PySide6.QtCore import QEventLoop, Qt, QTimer

from slp_gui.ui import app
from slp_gui.ui.shell import main_window
from slp_gui.ui.worker import Worker


class Stage:
    def __init__(self, window):
        self.window = window
        self.longest_stall = 0.0
        self._beat = time.perf_counter()
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_beat)
        self._heart.start()

    def _note_beat(self):
        self._beat, last = time.perf_counter(), self._beat
        self.longest_stall = max(self.longest_stall, self._beat - last)

    @property
    def session(self):
        return self.window.workspace.session

    @property
    def player(self):
        return self.session.player

    def until(self, condition, every=1):
        loop, timer = QEventLoop(), QTimer(interval=every, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: loop.quit() if condition() else None)
        timer.start()
        loop.exec()

    def shown(self):
        self.until(
            lambda: self.window.workspace and self.player.settled and not self.player.playing
        )

    def idle(self):
        self.shown()
        workers = self.window.findChildren(Worker)
        self.until(lambda: self.session.advisor.settled and not any(w.busy for w in workers), 5)

    def measure(self, work):
        """(seconds, longest stall) of `work`."""
        self.until(lambda: True)
        self.longest_stall, started = 0.0, time.perf_counter()
        work()
        took = time.perf_counter() - started
        self.until(lambda: True)
        return took, self.longest_stall


def perform(script):
    start = main_window.MainWindow.start

    def started(window, path):
        sys.excepthook = sys.__excepthook__
        try:
            script(Stage(window), lambda: start(window, path))
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        window.files.may_discard = lambda _: True
        window.close()

    main_window.MainWindow.start = started
    del sys.argv[1:]
    with tempfile.TemporaryDirectory() as state:
        os.environ["SLP_STATE_DIR"] = state
        app.main()
