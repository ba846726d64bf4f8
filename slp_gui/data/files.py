"""Reading with clear messages, and writing so that a failure leaves the old file whole."""

import lzma
import os
import shutil
import time
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from slp_gui.core.errors import InputError

_ABANDONED_SECONDS = 600
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)


def _part_beside(target: Path) -> Path:
    return target.parent / f".{uuid.uuid4().hex}.part"


def _cannot_write(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror or error}.")


def _refuse_unwritable_file(path: Path) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise InputError(f"Cannot write {path}: it is a folder.")
    if os.path.exists(path) and not os.access(path, os.W_OK):  # noqa: PTH110 (never raises)
        raise InputError(f"Cannot write {path}: it is read-only.")


def check_writable(path: Path) -> None:
    """Raise now what `replacing` would raise later, for all but a full disk."""
    _refuse_unwritable_file(path)
    try:
        with suppress(FileNotFoundError):
            path.stat()
        probe = _part_beside(path.resolve())
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from error


def clear_abandoned_parts(folder: Path) -> None:
    """Remove what a crash in mid-write has left. One that is being written is never this old."""
    for part in folder.glob(f".{'[0-9a-f]' * 32}.part"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime > _ABANDONED_SECONDS:
                part.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only once all of it is on the disk."""
    _refuse_unwritable_file(path)
    target = path.resolve()
    partial = _part_beside(target)
    try:
        try:
            with partial.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            with suppress(OSError):
                partial.unlink()
        clear_abandoned_parts(target.parent)
    except OSError as error:
        raise _cannot_write(path, error) from error


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.")
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    """Turn all that zip, gzip and their decompressors raise on damaged data into one message."""
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name} is damaged or cut short.") from error


def refuse_web_page(name: str, head: bytes) -> None:
    if head.lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"<!doctype html", b"<html")):
        raise InputError(f"{name} is a web page (HTML), not data. Its download probably failed.")
