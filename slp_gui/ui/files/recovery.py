"""Keeping unsaved work on disk, to offer it again after a crash."""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from slp_gui import paths
from slp_gui.experiment import storage
from slp_gui.ui.playback.session import Session
from slp_gui.ui.worker import Worker

_DELAY_MS = 1_000


def _folder() -> Path:
    return paths.state_dir() / "recovery"


def _lock(path: Path) -> QLockFile:
    """A lock goes stale only when its process is gone, so a running window's work is left alone."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def abandoned() -> Iterator[Path]:
    """The work of windows that crashed, latest first. Each is locked while it is dealt with."""
    for path in sorted(_folder().glob(f"*{storage.SUFFIX}"), key=lambda p: -p.stat().st_mtime):
        lock = _lock(path)
        if lock.tryLock(0):
            yield path
            lock.unlock()


class Recovery(QObject):
    """One session's copy. It exists for as long as there is unsaved work."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.path = _folder() / f"{uuid.uuid4().hex}{storage.SUFFIX}"
        self._lock = _lock(self.path)
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write)
        session.edited.connect(self._schedule)

    def adopt(self, path: Path) -> None:
        """Take over a recovered copy, so that there is no moment without one."""
        self._lock.tryLock(0)
        path.replace(self.path)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        if self._worker.busy:
            self._timer.start()
        elif not self._session.unsaved:
            self._remove()
        else:
            with suppress(OSError):
                _folder().mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                save = partial(storage.save, self._session.player.snapshot(), self.path)
                self._worker.submit(save, refused=self._session.refused.emit)

    def _remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._remove()
        self._lock.unlock()
