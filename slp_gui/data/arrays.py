"""numpy's npz files: samples and labels under Keras's usual names. Nothing is ever unpickled."""

import math
import re
import tokenize
import warnings
import zipfile
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.lib import format as npy

from slp_gui.core.dataset import MAX_IMAGE_VALUES, MAX_ROWS, Array
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.files import unpacking

_SAMPLES = re.compile(r"(train(ing)?|test)?(x|images?|data|features?|inputs?)(train(ing)?|test)?")
_LABELS = re.compile(r"(train(ing)?|test)?(y|labels?|targets?)(train(ing)?|test)?")


@dataclass(frozen=True, eq=False)
class Arrays:
    """The training part, then any test part. `labels` is empty for samples without labels."""

    samples: list[Array]
    labels: list[Array]

    @property
    def test_count(self) -> int:
        return sum(map(len, self.samples[1:]))


def check_size(name: str, shape: tuple[int, ...], item_size: int = 1) -> None:
    """Refuse what a header announces before any of it is read."""
    size = math.prod(shape) * item_size
    if size > MAX_IMAGE_VALUES:
        raise InputError(
            f"The header of {name} claims {size / 1e9:,.1f} GB; "
            f"the limit is {MAX_IMAGE_VALUES / 1e9:.0f} GB."
        )
    if size <= 0 or not shape:
        raise InputError(f"{name} holds nothing.")
    if shape[0] > MAX_ROWS:
        raise InputError(f"{name} has {shape[0]:,} entries; the limit is {MAX_ROWS:,}.")


def _entry(archive: zipfile.ZipFile, role: re.Pattern[str], test: bool) -> str | None:
    for entry in archive.namelist():
        key = re.sub(r"[\W_]", "", entry.casefold().removesuffix(".npy"))
        if role.fullmatch(key) and ("test" in key) == test:
            return entry
    return None


def _array(archive: zipfile.ZipFile, entry: str) -> Array:
    # numpy warns of headers that Python 2 wrote, and reads them all the same.
    with archive.open(entry) as stream, warnings.catch_warnings(action="ignore"):
        old = npy.read_magic(stream) == (1, 0)
        try:
            shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
                stream
            )
        except (tokenize.TokenError, SyntaxError, TypeError) as error:
            raise InputError(f"The header of {entry} is damaged.") from error
        if dtype.hasobject:
            raise InputError(f"{entry} holds pickled Python objects, which are never opened.")
        if dtype.kind not in "buifUS":
            raise InputError(f"{entry} holds neither numbers nor text.")
        check_size(entry, shape, dtype.itemsize)
        if math.prod(shape) * dtype.itemsize > archive.getinfo(entry).file_size:
            raise InputError(f"{entry} is cut short: it holds less than its header claims.")
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def checked_labels(labels: Array, entry: str) -> Array:
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    elif labels.ndim == 2 and labels.dtype.kind not in "US" and (labels.sum(axis=1) == 1).all():
        labels = labels.argmax(axis=1)
    if labels.ndim != 1:
        raise InputError(f"{entry} must hold one label for each sample.")
    if labels.dtype.kind in "US":
        return labels.astype(str)
    if not (np.abs(labels) < 1e15).all() or (labels % 1).any():
        raise InputError(f"The labels of {entry} must be whole numbers or text.")
    return labels.astype(np.int64)


def read_arrays(name: str, stream: IO[bytes], watch: Watch) -> Arrays:
    found = Arrays([], [])
    with unpacking(name), zipfile.ZipFile(stream) as archive:
        entries = archive.namelist()
        for test in (False, True):
            watch(0.8 * test)
            x, y = _entry(archive, _SAMPLES, test), _entry(archive, _LABELS, test)
            if len(entries) == 1:
                x, y = None if test else entries[0], None
            if x:
                found.samples.append(_array(archive, x))
            if x and y:
                found.labels.append(checked_labels(_array(archive, y), y))
                if len(found.samples[-1]) != len(found.labels[-1]):
                    raise InputError(
                        f"The counts do not match: {x} has {len(found.samples[-1]):,} samples "
                        f"but {y} has {len(found.labels[-1]):,} labels."
                    )
            elif len(entries) > 1 and (x or y or not (test or any("test" in e for e in entries))):
                part = "test" if test else "train"
                names = ", ".join(entry.removesuffix(".npy") for entry in entries[:8])
                raise InputError(f"{name} needs x_{part} and y_{part}; it has {names}.")
    if not found.samples:
        raise InputError(f"{name} holds no samples under a usual name, such as x_train or X.")
    if found.samples[0].shape[1:] != found.samples[-1].shape[1:]:
        raise InputError("The training and test samples differ in size.")
    return found
