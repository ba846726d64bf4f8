"""The .slp file: a zip of one JSON document and raw arrays. docs/file-format.md describes it."""

import json
import os
import zipfile
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from slp_gui import APP_NAME, __version__
from slp_gui.core.classes import MAX_NEURONS
from slp_gui.core.dataset import (
    MAX_CLASSES,
    MAX_FEATURES,
    MAX_ROWS,
    MAX_TABLE_VALUES,
    Array,
    Dataset,
)
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.learning.run import Course, Ending
from slp_gui.core.numbers import Limit
from slp_gui.core.settings import LARGEST_INPUT, LIMITS, Settings
from slp_gui.data.files import reading, refuse_web_page, replacing, unpacking
from slp_gui.data.generators import PARAMETERS, Recipe
from slp_gui.data.images.sets import ImageSource, checksum, read_images
from slp_gui.experiment.experiment import MAX_PINS, Experiment, Pin, Progress

SUFFIX = ".slp"
FORMAT = "perceptron-lab-experiment"
VERSION = 1
_DOCUMENT = "experiment.json"
_MAX_DOCUMENT_BYTES = 20_000_000
_PIECE = 1 << 20
_STEP = Limit("A step", 0, 2**62, whole=True)
_T = TypeVar("_T")


class _Damaged(Exception):
    """Says which part of the document is not as the format requires."""


def save(experiment: Experiment, path: Path, watch: Watch = unwatched) -> None:
    arrays: dict[str, Array] = {}

    def stored(name: str, array: Array, dtype: str = "<f8") -> dict[str, Any]:
        arrays[name] = np.ascontiguousarray(array, dtype)
        return {"file": name, "shape": array.shape}

    def course(value: Course, name: str) -> dict[str, Any]:
        start = stored(f"{name}-start.f64", value.start)
        return {"start": start, "rates": value.rates, "stopped_at": value.stopped_at}

    dataset, progress = experiment.dataset, experiment.progress
    document: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"{APP_NAME} {__version__}",
        "note": experiment.note,
        "settings": asdict(experiment.settings),
        "recipe": experiment.recipe and asdict(experiment.recipe),
        "true_line": experiment.true_line,
        "pins": [
            {
                "settings": asdict(pin.settings),
                "course": pin.course and course(pin.course, f"pin{i}"),
            }
            for i, pin in enumerate(experiment.pins, 1)
        ],
        "run": progress
        and {
            "course": course(progress.course, "run"),
            "steps": progress.steps,
            "position": progress.position,
            "ending": progress.ending,
            "weights": stored("run-weights.f64", progress.weights),
        },
    }
    if source := experiment.images:
        document["images"] = {
            "path": source.path and str(source.path),
            "relative_path": source.path and _relative(source.path, path),
            "transpose": source.transpose,
            "sha256": checksum(dataset),
        }
    else:
        document["points"] = {
            name: getattr(dataset, name)
            for name in ("name", "features", "label", "classes", "skipped")
        } | {"x": stored("x.f64", dataset.x), "y": stored("y.i32", dataset.y, "<i4")}

    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(
            zipfile.ZipInfo(_DOCUMENT), json.dumps(document, indent=1, allow_nan=False)
        )
        for name, array in arrays.items():
            content = array.reshape(-1).view(np.uint8)
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                for start in range(0, len(content), _PIECE):
                    watch(start / len(content))
                    member.write(content[start : start + _PIECE].data)


def _relative(images: Path, saved: Path) -> str | None:
    folder = saved.resolve().parent
    same_drive = images.drive == folder.drive
    return Path(os.path.relpath(images, folder)).as_posix() if same_drive else None


def load(path: Path, watch: Watch = unwatched) -> Experiment:
    with reading(path) as stream:
        head = stream.read(200)
        refuse_web_page(path.name, head)
        if not head.startswith(b"PK"):
            raise InputError(f"{path.name} is not a {APP_NAME} experiment, or is damaged.")
        with unpacking(path.name), zipfile.ZipFile(stream) as archive:
            try:
                return _Reader(path, archive, watch).experiment()
            except (_Damaged, KeyError) as error:
                raise InputError(f"{path.name} is damaged: see its {error.args[0]}.") from error


def _get(parent: Any, key: str, kind: type[_T]) -> _T:
    value = parent.get(key) if isinstance(parent, dict) else None
    if not isinstance(value, kind):
        raise _Damaged(f"“{key}”")
    return value


def _text(parent: Any, key: str) -> str:
    """JSON can spell half of a surrogate pair, which nothing could print."""
    return _get(parent, key, str).encode(errors="replace").decode()


def _texts(parent: Any, key: str, most: int) -> tuple[str, ...]:
    values = _get(parent, key, list)
    if len(values) > most:
        raise _Damaged(f"“{key}”")
    return tuple(_text({key: value}, key) for value in values)


def _within(value: Any, limit: Limit, key: str) -> Any:
    try:
        limit.check(value)
    except InputError as error:
        raise _Damaged(f"“{key}”") from error
    return value


def _settings(parent: Any) -> Settings:
    stored = _get(parent, "settings", dict)
    values: dict[str, Any] = {}
    for field in fields(Settings):
        if field.name in LIMITS:
            values[field.name] = stored[field.name]
        elif field.name == "start":
            values["start"] = tuple(_get(stored, "start", list))
        elif isinstance(field.default, tuple):
            values[field.name] = _texts(stored, field.name, 3)
        else:
            values[field.name] = _get(stored, field.name, type(field.default))
    try:
        return Settings(**values)
    except InputError as error:
        raise _Damaged(f"settings ({str(error).rstrip('.')})") from error


class _Reader:
    def __init__(self, path: Path, archive: zipfile.ZipFile, watch: Watch) -> None:
        self._path, self._archive, self._watch = path, archive, watch

    def experiment(self) -> Experiment:
        name = self._path.name
        document = None
        if _DOCUMENT in self._archive.namelist():
            with self._archive.open(_DOCUMENT) as member:
                document = json.loads(member.read(_MAX_DOCUMENT_BYTES))
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{name} is not a {APP_NAME} experiment.")
        if (version := _get(document, "version", int)) > VERSION:
            raise InputError(
                f"{name} was saved by a newer {APP_NAME} (format {version}; this one reads "
                f"{VERSION}). Update to open it."
            )
        settings, pins = _settings(document), _get(document, "pins", list)
        if len(pins) > MAX_PINS:
            raise _Damaged("“pins”")
        recipe = true_line = source = None
        if stored := document["recipe"]:
            recipe = Recipe(_text(stored, "kind"), _get(stored, "changes", dict))
        if document["true_line"] is not None:
            slope, intercept = _get(document, "true_line", list)
            true_line = (
                _within(slope, PARAMETERS["slope"], "true_line"),
                _within(intercept, PARAMETERS["intercept"], "true_line"),
            )
        if "images" in document:
            source, dataset = self._images(document["images"])
        else:
            dataset = self._points(document["points"])
        if (recipe or true_line) and not dataset.is_planar:
            raise _Damaged("“recipe”")
        return Experiment(
            dataset,
            settings,
            recipe,
            true_line,
            source,
            _text(document, "note"),
            tuple(
                Pin(_settings(pin), self._course(pin) if pin["course"] else None) for pin in pins
            ),
            self._progress(document["run"]) if document["run"] else None,
        )

    def _array(self, parent: Any, key: str, dtype: str, most: tuple[int, ...]) -> Array:
        entry = _get(parent, key, dict)
        shape, name = _get(entry, "shape", list), _get(entry, "file", str)
        if len(shape) != len(most) or name not in self._archive.namelist():
            raise _Damaged(f"“{key}”")
        size = np.dtype(dtype).itemsize
        for extent, limit in zip(shape, most, strict=True):
            size *= _within(extent, Limit(key, 0, limit, whole=True), key)
        if size != self._archive.getinfo(name).file_size or size > 8 * MAX_TABLE_VALUES:
            raise _Damaged(f"“{key}”")
        content = np.empty(size, np.uint8)
        with self._archive.open(name) as member:
            for start in range(0, size, _PIECE):
                self._watch(start / size)
                content[start : start + _PIECE] = np.frombuffer(member.read(_PIECE), np.uint8)
        array = content.view(dtype).reshape(shape)
        if not np.isfinite(array).all():
            raise _Damaged(f"“{key}”")
        return array

    def _points(self, stored: Any) -> Dataset:
        x = self._array(stored, "x", "<f8", (MAX_ROWS, MAX_FEATURES))
        y = self._array(stored, "y", "<i4", (MAX_ROWS,))
        features, classes = (
            _texts(stored, "features", MAX_FEATURES),
            _texts(stored, "classes", MAX_CLASSES),
        )
        fitting = x.shape == (len(y), len(features)) and ((y >= 0) & (y < len(classes))).all()
        if not (fitting and features and len(set(classes)) == len(classes) > 0):
            raise _Damaged("“points”")
        name, label = _text(stored, "name"), _text(stored, "label")
        return Dataset(x, y, features, classes, name, label, skipped=_get(stored, "skipped", int))

    def _images(self, stored: Any) -> tuple[ImageSource, Dataset]:
        transpose, expected = _get(stored, "transpose", bool), _get(stored, "sha256", str)
        places: list[Path | None] = [None]
        if stored["path"] is not None:
            original, folder = _text(stored, "path"), self._path.resolve().parent
            beside = original.replace("\\", "/").rpartition("/")[2]
            relative = beside if stored["relative_path"] is None else _text(stored, "relative_path")
            # A network path in someone else's file must not make this machine connect anywhere.
            local = [p for p in (relative, original, beside) if p.replace("\\", "/")[:2] != "//"]
            places = [
                *dict.fromkeys((folder / p).resolve() for p in local if (folder / p).exists())
            ]
            if not places:
                raise InputError(
                    f"The images of {self._path.name} have moved from {original}. "
                    "Put them back, or beside the experiment's file."
                )
        for place in places:
            source = ImageSource(place, transpose)
            dataset = read_images(source, self._watch)
            if checksum(dataset) == expected:
                return source, dataset
        raise InputError(
            f"The images at {places[0] or 'MNIST'} have changed since {self._path.name} was saved."
        )

    def _weights(self, parent: Any, key: str) -> Array:
        return self._array(parent, key, "<f8", (MAX_NEURONS, MAX_FEATURES + 1))

    def _course(self, parent: Any) -> Course:
        stored = _get(parent, "course", dict)
        pairs = _get(stored, "rates", list)
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            raise _Damaged("“rates”")
        rates = tuple(
            (_within(step, _STEP, "rates"), float(_within(rate, LIMITS["learning_rate"], "rates")))
            for step, rate in pairs
        )
        steps, start = [step for step, _ in rates], self._weights(stored, "start")
        if steps[:1] != [0] or steps != sorted(steps) or (np.abs(start) > LARGEST_INPUT).any():
            raise _Damaged("“course”")
        stop = stored["stopped_at"]
        return Course(start, rates, None if stop is None else _within(stop, _STEP, "stopped_at"))

    def _progress(self, stored: Any) -> Progress:
        course = self._course(stored)
        steps = _within(stored["steps"], _STEP, "steps")
        position = _within(stored["position"], Limit("", 0, steps, whole=True), "position")
        ending = None if stored["ending"] is None else Ending(_get(stored, "ending", str))
        return Progress(course, steps, position, ending, self._weights(stored, "weights"))
