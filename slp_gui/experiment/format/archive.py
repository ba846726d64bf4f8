"""An open .slp file: its document, checked and brought up to date, and its arrays."""

import json
import math
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from slp_gui import APP_NAME
from slp_gui.core.dataset import MAX_TABLE_VALUES, Array
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.settings import Settings
from slp_gui.data.files import reading, refuse_web_page, unpacking
from slp_gui.experiment.experiment import MAX_NOTE_LENGTH
from slp_gui.experiment.format import schema
from slp_gui.experiment.format.migrations import migrate

_MAX_DOCUMENT_BYTES = 20_000_000
_PIECE = 1 << 20


class Archive:
    def __init__(self, name: str, zipped: zipfile.ZipFile, watch: Watch) -> None:
        self._name, self._zipped, self._watch = name, zipped, watch
        self._members = set(zipped.namelist())
        self.document = self._checked(self._json())

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self._name} is damaged: {cause.rstrip('.')}.")

    def _too_new(self, cause: str) -> InputError:
        return InputError(
            f"{self._name} was saved by a newer {APP_NAME} ({cause}). Update to open it."
        )

    def _json(self) -> dict[str, Any]:
        document = None
        if schema.DOCUMENT in self._members:
            if self._zipped.getinfo(schema.DOCUMENT).file_size > _MAX_DOCUMENT_BYTES:
                megabytes = _MAX_DOCUMENT_BYTES // 10**6
                raise InputError(f"The note and names in {self._name} take over {megabytes} MB.")
            document = json.loads(self._zipped.read(schema.DOCUMENT))
        if not isinstance(document, dict) or document.get("format") != schema.FORMAT:
            raise InputError(f"{self._name} is not a {APP_NAME} experiment.")
        return document

    def _checked(self, document: dict[str, Any]) -> schema.StoredExperiment:
        try:
            if document["version"] > schema.VERSION:
                raise self._too_new(
                    f"format {document['version']}; this one reads {schema.VERSION}"
                )
            migrate(document)
            self._refuse_unknown_settings(document)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise self.damaged(f"its document is incomplete ({error!a})") from error
        # JSON can spell half of a surrogate pair, which nothing could print.
        printable = json.dumps(document, ensure_ascii=False).encode(errors="replace")
        try:
            stored = msgspec.json.decode(printable, type=schema.StoredExperiment)
        except (msgspec.DecodeError, InputError) as error:
            raise self.damaged(str(error)) from error
        if len(stored.note) > MAX_NOTE_LENGTH:
            raise InputError(
                f"The note in {self._name} has {len(stored.note):,} characters; "
                f"the limit is {MAX_NOTE_LENGTH:,}."
            )
        return stored

    def _refuse_unknown_settings(self, document: dict[str, Any]) -> None:
        """Ignoring one would give another run than was saved."""
        known = {field.name for field in fields(Settings)}
        for owner in (document, *document["pins"]):
            if unknown := owner["settings"].keys() - known:
                raise self._too_new(f"with the setting {min(unknown)!a}")

    def array(
        self, stored: schema.StoredArray, dimensions: int, dtype: str = "<f8", *, gaps: bool = False
    ) -> Array:
        """gaps: whether it may hold NaN."""
        values = math.prod(stored.shape)
        size = values * np.dtype(dtype).itemsize
        if stored.file not in self._members:
            raise self.damaged(f"“{stored.file}” is missing")
        fitting = len(stored.shape) == dimensions and max(values, *stored.shape) <= MAX_TABLE_VALUES
        if not fitting or size != self._zipped.getinfo(stored.file).file_size:
            raise self.damaged(f"“{stored.file}” is not of its stated size")
        content = np.empty(size, np.uint8)
        with self._zipped.open(stored.file) as member:
            for start in range(0, size, _PIECE):
                self._watch(start / size)
                content[start : start + _PIECE] = np.frombuffer(member.read(_PIECE), np.uint8)
        array = content.view(dtype).reshape(stored.shape)
        if np.isinf(array).any() or (not gaps and np.isnan(array).any()):
            raise self.damaged(f"“{stored.file}” holds something that is no number")
        return array


@contextmanager
def open_archive(path: Path, watch: Watch) -> Iterator[Archive]:
    with reading(path) as stream:
        head = stream.read(200)
        refuse_web_page(path.name, head)
        if not head.startswith(b"PK"):
            raise InputError(f"{path.name} is not a {APP_NAME} experiment, or is damaged.")
        with unpacking(path.name), zipfile.ZipFile(stream) as zipped:
            yield Archive(path.name, zipped, watch)


def fingerprint(path: Path) -> str | None:
    """Differs whenever the file's content does; None if there is no file."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return None
    try:
        with reading(path) as stream, unpacking(path.name), zipfile.ZipFile(stream) as zipped:
            return " ".join(f"{member.CRC:08x}" for member in zipped.infolist())
    except InputError as error:
        return str(error)
