"""Python's cycle collector, kept to the window's thread and to short pauses.

Left to itself it runs on whichever thread allocates, and freeing a QObject on a worker crashes.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 100
_YOUNG = 2_000
_ROUNDS = 10
_LONG_LIVED = 40_000


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        gc.freeze()
        self._rounds = 0
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        if gc.get_count()[0] < _YOUNG:
            return
        gc.collect(1)
        self._rounds += 1
        # Only a library that has loaded leaves so many objects. They stay for good, and scanning
        # them again would only stall the window.
        if len(gc.get_objects(2)) > _LONG_LIVED:
            gc.freeze()
        elif self._rounds % _ROUNDS == 0:
            gc.collect()
