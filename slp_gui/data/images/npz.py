"""Keras-style npz files. Nothing in them is ever unpickled."""

import math
import re
import tokenize
import warnings
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.files import reading, refuse_web_page, unpacking
from slp_gui.data.images.assembly import check_size, image_dataset

_IMAGES = re.compile(r"(train(ing)?|test)?(x|images?|data)(train(ing)?|test)?")
_LABELS = re.compile(r"(train(ing)?|test)?(y|labels?|targets?)(train(ing)?|test)?")


def is_npz(path: Path) -> bool:
    if path.suffix.casefold() == ".npz":
        return True
    with reading(path) as stream:
        head = stream.read(300)
    return head.startswith(b"PK\x03\x04") and b".npy" in head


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


def _pixels(images: Array, entry: str) -> Array:
    """(count, height, width) numbers; colour becomes grey."""
    if images.dtype.kind in "US":
        raise InputError(f"{entry} holds text, not pixels.")
    if images.ndim == 2 and (side := math.isqrt(images.shape[1])) ** 2 == images.shape[1]:
        images = images.reshape(-1, side, side)
    elif images.ndim == 4 and (images.shape[3] in (1, 3) or images.shape[1] in (1, 3)):
        axis = 3 if images.shape[3] in (1, 3) else 1
        images = images.squeeze(axis) if images.shape[axis] == 1 else images.mean(axis, np.float32)
    if images.ndim != 3:
        raise InputError(f"{entry} has the shape {images.shape}, which is no stack of images.")
    if not images.min() >= 0 or not images.max() <= 255:
        raise InputError(f"The pixels of {entry} must lie from 0 to 255, or from 0 to 1.")
    return images


def _labels(labels: Array, entry: str) -> Array:
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    elif labels.ndim == 2 and labels.dtype.kind not in "US" and (labels.sum(axis=1) == 1).all():
        labels = labels.argmax(axis=1)
    if labels.ndim != 1:
        raise InputError(f"{entry} must hold one label for each image.")
    if labels.dtype.kind in "US":
        return labels.astype(str)
    if not (np.abs(labels) < 1e15).all() or (labels % 1).any():
        raise InputError(f"The labels of {entry} must be whole numbers or text.")
    return labels.astype(np.int64)


def read_npz(path: Path, name: str, watch: Watch) -> Dataset:
    images, labels = [], []
    with reading(path) as stream:
        refuse_web_page(path.name, stream.read(200))
        with unpacking(path.name), zipfile.ZipFile(stream) as archive:
            for test in (False, True):
                watch(0.8 * test)
                x, y = _entry(archive, _IMAGES, test), _entry(archive, _LABELS, test)
                if x and y:
                    images.append(_pixels(_array(archive, x), x))
                    labels.append(_labels(_array(archive, y), y))
                    if len(images[-1]) != len(labels[-1]):
                        raise InputError(
                            f"The counts do not match: {x} has {len(images[-1]):,} images "
                            f"but {y} has {len(labels[-1]):,} labels."
                        )
                elif x or y or not test:
                    part = "test" if test else "train"
                    found = ", ".join(n.removesuffix(".npy") for n in archive.namelist()[:8])
                    raise InputError(f"{path.name} needs x_{part} and y_{part}; it has {found}.")
    if images[0].shape[1:] != images[-1].shape[1:]:
        raise InputError("The training and test images differ in size.")
    if images[0].dtype != np.uint8 or images[-1].dtype != np.uint8:
        factor = np.float32(255 if images[0].max() <= 1 else 1)
        images = [np.clip(np.rint(part * factor), 0, 255).astype(np.uint8) for part in images]
    return image_dataset(
        name, np.concatenate(images), np.concatenate(labels), sum(map(len, labels[1:]))
    )
