"""Keeping unsaved work on disk, to offer it again after a crash.

A copy is a .slp file, a label that says what it is, and a lock that its window holds.
"""

import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QSysInfo, QTimer

from slp_gui import paths
from slp_gui.core.errors import Watch
from slp_gui.data.files import clear_abandoned_parts, replacing
from slp_gui.experiment.document import Snapshot
from slp_gui.experiment.format.schema import SUFFIX
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.undo import Origin
from slp_gui.ui.playback.session import Session
from slp_gui.ui.worker import Worker

_DELAY_MS = 1_000


class _Label(msgspec.Struct):
    """file: the name of the experiment's own file, in the bytes that the system knows it by."""

    name: str = "an experiment"
    file: bytes | None = None
    fingerprint: str | None = None


def _folder() -> Path:
    return paths.state_dir() / "recovery"


def _lock(path: Path) -> QLockFile:
    """A lock goes stale only when its process is gone, so a running window's work is left alone."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


@dataclass(frozen=True)
class Copy:
    """host: the other computer that made it, in a home folder that several share."""

    path: Path
    host: str = ""

    @property
    def label_path(self) -> Path:
        return self.path.with_suffix(".json")

    @property
    def _label(self) -> _Label:
        try:
            return msgspec.json.decode(self.label_path.read_bytes(), type=_Label)
        except (OSError, msgspec.DecodeError):
            return _Label()

    @property
    def written(self) -> float:
        try:
            return self.path.stat().st_mtime
        except OSError:
            return 0.0

    @property
    def description(self) -> str:
        text = f"“{self._label.name}”, from {datetime.fromtimestamp(self.written):%Y-%m-%d %H:%M}"
        return (
            f"{text}, on the computer {self.host}, where it may still be open"
            if self.host
            else text
        )

    @property
    def origin(self) -> Origin:
        label = self._label
        file = Path(os.fsdecode(label.file)) if label.file else None
        return Origin(file, fingerprint=label.fingerprint)

    def remove(self) -> None:
        for file in (self.path, self.label_path):
            with suppress(OSError):
                file.unlink()
        if self.host:
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()


def abandoned() -> Iterator[Copy]:
    """The work of windows that crashed, latest first. Each is locked while it is dealt with.

    Whether a window on another computer still runs cannot be told, so its work is offered too. If
    it does, it writes its copy again.
    """
    clear_abandoned_parts(_folder())
    for copy in sorted(map(Copy, _folder().glob(f"*{SUFFIX}")), key=lambda copy: -copy.written):
        lock = _lock(copy.path)
        if lock.tryLock(0):
            yield copy
            lock.unlock()
        elif (host := _holder(lock)) != QSysInfo.machineHostName():
            yield Copy(copy.path, host)


def _holder(lock: QLockFile) -> str:
    info = lock.getLockInfo()
    return str(info[1]) if info else ""


def _write(copy: Copy, snapshot: Snapshot, label: _Label, watch: Watch) -> None:
    with replacing(copy.label_path) as stream:
        stream.write(msgspec.json.encode(label))
    save(snapshot.experiment, copy.path, watch)


class Recovery(QObject):
    """One session's copy. It exists for as long as there is unsaved work."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.copy = Copy(_folder() / f"{uuid.uuid4().hex}{SUFFIX}")
        self._lock = _lock(self.copy.path)
        self._copied: tuple[object, ...] | None = None
        self._complained = False
        self._worker = Worker(self)
        self._timer = QTimer(self, interval=_DELAY_MS)
        self._timer.timeout.connect(self._bring_up_to_date)
        self._timer.start()

    def adopt(self, copy: Copy) -> None:
        """Take over a recovered copy, so that there is no moment without one."""
        self._worker.cancel()
        self._lock.tryLock(0)
        with suppress(OSError):
            copy.path.replace(self.copy.path)
            self._copied = ()
            copy.label_path.replace(self.copy.label_path)
            copy.remove()

    def _bring_up_to_date(self) -> None:
        document = self._session.document
        if self._worker.busy:
            return
        if not document.unsaved:
            if self._copied is not None:
                self._copied = None
                self.copy.remove()
            return
        snapshot = document.snapshot()
        # The position alone is not worth writing all the points again for, while it keeps moving.
        state = (document.edition, document.progress.course.stopped_at)
        if state == self._copied and (self._complained or self.copy.written):
            return
        self._copied = state
        with suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        origin = document.origin
        file = os.fsencode(origin.path.absolute()) if origin.path else None
        label = _Label(document.name.encode(errors="replace").decode(), file, origin.fingerprint)
        self._worker.submit(
            partial(_write, self.copy, snapshot, label), self._written, self._complain
        )

    def _written(self, _: None) -> None:
        self._complained = False

    def _complain(self, reason: str) -> None:
        if not self._complained:
            self._session.refused.emit(
                f"Unsaved work would not survive a crash, so save it. {reason}"
            )
        self._complained = True

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self.copy.remove()
        self._lock.unlock()
