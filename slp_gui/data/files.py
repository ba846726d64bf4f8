"""Reading with clear messages, and writing so that a failure leaves the old file whole."""

import lzma
import os
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from slp_gui.core.errors import InputError

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    ValueError,
    RuntimeError,
)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` only once all of it is on the disk."""
    target = path.resolve()
    partial = target.parent / f".{uuid.uuid4().hex}.part"
    if os.path.exists(target) and not os.access(target, os.W_OK):  # noqa: PTH110 (never raises)
        raise InputError(f"Cannot write {path}: it is read-only.")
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
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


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
