"""Python's cycle collector, kept to the window's thread and to short pauses.

Left to itself it runs on whichever thread allocates, and freeing a QObject on a worker crashes.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 100
_YOUNG = 2_000
_ROUNDS = 10
_LONG_LIVED = 30_000


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        gc.freeze()
        self._rounds = self._survivors = 0
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def _collect(self) -> None:
        young = gc.get_count()[0]
        if young < _YOUNG:
            return
        # Only a library that has loaded leaves so many objects. They stay for good, and scanning
        # them again would only stall the window. They are counted without `gc.get_objects`, whose
        # list would hold on to a worker's half-built tuples and so break numba's compiler.
        self._survivors += young - gc.collect(1)
        self._rounds += 1
        if self._survivors > _LONG_LIVED:
            gc.freeze()
            self._survivors = 0
        elif self._rounds % _ROUNDS == 0:
            gc.collect()
            self._survivors = 0
