"""Python's cycle collector, kept to the window's thread and to short pauses.

Left to itself it runs on whichever thread allocates, and freeing a QObject on a worker crashes.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 100
_YOUNG = 2_000
_ROUNDS = 10
_LONG_LIVED = 20_000


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        gc.freeze()
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        young, rounds, _ = gc.get_count()
        if young > _YOUNG:
            gc.collect(2 if rounds >= _ROUNDS else 0)
            # Libraries that have loaded stay for good; scanning them again would only stall.
            if rounds >= _ROUNDS and len(gc.get_objects(2)) > _LONG_LIVED:
                gc.freeze()
