"""Work off the window's thread, of which only the latest request matters."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal

from slp_gui.core.errors import Cancelled, InputError, Watch

_T = TypeVar("_T")


@dataclass(eq=False)
class _Job:
    work: Callable[[Watch], Any]
    done: Callable[[Any], None] | None
    refused: Callable[[str], None] | None
    result: Any = None
    error: BaseException | None = None


class Worker(QThread):
    """Runs one job at a time. A new job cancels the one before, whose result is never delivered.

    Call its methods on the window's thread; callbacks come there too. `close` must be called.
    """

    failed = Signal()
    """A job ended in an unexpected error, which is about to be raised."""
    _finished_job = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.share = 0.0
        self._wanted: _Job | None = None
        self._waiting: _Job | None = None
        self._finished: _Job | None = None
        self._closed = False
        self._changed = threading.Condition()
        self._finished_job.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def submit(
        self,
        work: Callable[[Watch], _T],
        done: Callable[[_T], None] | None = None,
        refused: Callable[[str], None] | None = None,
    ) -> None:
        """`refused` gets the text of an `InputError`; other errors are raised on this thread."""
        if self._closed:
            return
        with self._changed:
            self._wanted = self._waiting = _Job(work, done, refused)
            self.share = 0.0
            self._changed.notify()
        if not self.isRunning():
            self.start()

    def cancel(self) -> None:
        with self._changed:
            self._wanted = self._waiting = None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._wanted = self._waiting = None
            self._changed.notify()
        self.wait()

    def run(self) -> None:
        while self._work_once():
            pass

    def _work_once(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            job, self._waiting = self._waiting, None
        if job is None:
            return False

        def watch(share: float) -> None:
            if job is not self._wanted:
                raise Cancelled
            self.share = share

        try:
            job.result = job.work(watch)
        except Cancelled:
            return True
        except BaseException as error:
            job.error = error
        self._finished = job
        self._finished_job.emit()
        return True

    def _deliver(self) -> None:
        job = self._wanted
        if job is None or job is not self._finished:
            return
        self._wanted = self._finished = None
        if isinstance(job.error, InputError) and job.refused:
            job.refused(str(job.error))
        elif job.error:
            self.failed.emit()
            raise job.error
        elif job.done:
            job.done(job.result)


def close_workers(owner: QObject) -> None:
    workers = owner.findChildren(Worker)
    for worker in workers:
        worker.cancel()
    for worker in workers:
        worker.close()
