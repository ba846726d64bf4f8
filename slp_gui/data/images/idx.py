"""Folders of IDX files, which are known by their content and not by their names."""

import gzip
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from io import BufferedIOBase
from itertools import chain, islice
from pathlib import Path
from typing import cast

import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.arrays import check_size, checked_labels
from slp_gui.data.files import reading, refuse_web_page, unpacking
from slp_gui.data.images.assembly import as_bytes, image_dataset

_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_MOST_FILES = 20_000
_PIECE = 1 << 20
_TEST = re.compile(r"t10k|test")
_ROLE = re.compile(r"t10k|test|train|images?|labels?|idx\d?|ubyte|gz|[\W_]")
_IDX_NAME = re.compile(r"(ubyte|idx\d)(\.gz)?$|(images|labels)[^.]*\.gz$")


@dataclass(frozen=True)
class _File:
    path: Path
    dtype: str
    shape: tuple[int, ...]
    sample: bytes

    @property
    def name(self) -> str:
        return self.path.name.casefold()

    @property
    def is_test(self) -> bool:
        return bool(_TEST.search(self.name))


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    with reading(path) as stream, unpacking(path.name):
        packed = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        yield gzip.GzipFile(fileobj=stream) if packed else cast(BufferedIOBase, stream)


def _has_magic(head: bytes) -> bool:
    return len(head) >= 4 and head[:2] == b"\0\0" and head[2] in _TYPES and head[3] in (1, 2, 3)


def is_idx(path: Path) -> bool:
    """Whether the file is an IDX file, or is named like one and so deserves their messages."""
    if _IDX_NAME.search(path.name.casefold()):
        return True
    with suppress(InputError), _opened(path) as stream:
        return _has_magic(stream.read(4))
    return False


def _sniff(path: Path) -> _File:
    with _opened(path) as stream:
        head = stream.read(4096)
    refuse_web_page(path.name, head)
    if len(head) >= 4 and not _has_magic(head):
        raise InputError(f"{path.name} is not an IDX file of images or labels.")
    if len(head) < 4 or len(head) < 4 + 4 * head[3]:
        raise InputError(f"{path.name} is cut short: it ends inside its header.")
    shape = struct.unpack_from(f">{head[3]}I", head, 4)
    check_size(path.name, shape, np.dtype(_TYPES[head[2]]).itemsize)
    return _File(path, _TYPES[head[2]], shape, head)


def _scan(folder: Path) -> list[_File]:
    """The IDX files in the folder, or failing that one or two levels down, each once."""
    for pattern in ("*", "*/*", "*/*/*"):
        paths = sorted(p for p in islice(folder.glob(pattern), _MOST_FILES) if p.is_file())
        found: dict[tuple[bytes, bool], _File] = {}
        for path in paths:
            if not path.name.startswith(".") and is_idx(path):
                file = _sniff(path)
                found.setdefault((file.sample, file.is_test), file)
        if found:
            return list(found.values())
    raise InputError(f"There are no IDX files in {folder}, and no subfolders of pictures.")


def holds_idx(folder: Path) -> bool:
    """Going by the names in it and in its subfolders."""
    paths = islice(chain(folder.glob("*"), folder.glob("*/*")), _MOST_FILES)
    return any(_IDX_NAME.search(path.name.casefold()) for path in paths)


def _labels_for(images: _File, labels: list[_File]) -> _File:
    def likeness(other: _File) -> tuple[bool, bool, float]:
        names_alike = SequenceMatcher(None, other.name, images.name).ratio()
        return other.is_test == images.is_test, other.shape[0] == images.shape[0], names_alike

    if not labels:
        raise InputError(f"There is no file of labels for {images.path.name}.")
    partner = max(labels, key=likeness)
    if partner.shape[0] != images.shape[0]:
        raise InputError(
            f"The counts do not match: {images.path.name} has {images.shape[0]:,} images "
            f"but {partner.path.name} has {partner.shape[0]:,} labels."
        )
    return partner


def _pairs(files: list[_File]) -> list[tuple[_File, _File]]:
    """(images, labels) for training, then for testing if there are any."""
    images = [file for file in files if len(file.shape) == 3]
    labels = [file for file in files if len(file.shape) < 3]
    if not images or not labels:
        raise InputError(
            f"There is no IDX file of {'labels' if images else 'images'} in the folder."
        )
    if len(images) > 2:
        raise InputError("The folder holds several image sets. Open one file of the set you want.")
    pairs = []
    for file in sorted(images, key=lambda f: (f.is_test, -f.shape[0])):
        partner = _labels_for(file, labels)
        labels.remove(partner)
        pairs.append((file, partner))
    if labels:
        raise InputError(f"There is no file of images for {labels[0].path.name}.")
    if pairs[0][0].shape[1:] != pairs[-1][0].shape[1:]:
        raise InputError("The training and test images differ in size.")
    return pairs


def _fill(file: _File, target: Array, watch: Watch) -> None:
    space = target.reshape(-1).view(np.uint8).data
    with _opened(file.path) as stream:
        stream.read(4 + 4 * len(file.shape))
        done = 0
        while done < len(space):
            watch(done / len(space))
            if not (read := stream.readinto(space[done : done + _PIECE])):
                raise InputError(
                    f"{file.path.name} is cut short: its header claims {len(space):,} bytes "
                    f"but it holds {done:,}."
                )
            done += read
        # Reading to the end also makes gzip verify its checksum.
        if stream.read(1):
            raise InputError(f"{file.path.name} holds more than its header claims.")


def read_idx(path: Path, name: str, watch: Watch) -> Dataset:
    """The set in a folder, or the one that a file belongs to."""
    chosen = None if path.is_dir() else _sniff(path)
    files = _scan(path.parent if chosen else path)
    if chosen and len(files) > 4:
        files = [f for f in files if _ROLE.sub("", f.name) == _ROLE.sub("", chosen.name)]
    pairs = _pairs(files)
    counts = [images.shape[0] for images, _ in pairs]
    shape = (sum(counts), *pairs[0][0].shape[1:])
    check_size(name, shape)
    pixels = np.empty(shape, np.uint8)
    for (images, _), target in zip(pairs, np.split(pixels, counts[:-1]), strict=True):
        if images.dtype == "u1":
            _fill(images, target, watch)
        else:
            target[:] = as_bytes(images.path.name, [_read(images, watch)])
    labels = np.concatenate([_labels_in(file, watch) for _, file in pairs])
    return image_dataset(name, pixels, labels, sum(counts[1:]))


def _read(file: _File, watch: Watch) -> Array:
    values = np.empty(file.shape, file.dtype)
    _fill(file, values, watch)
    return values


def _labels_in(file: _File, watch: Watch) -> Array:
    """Rows are one-hot, or else begin with the class, as QMNIST's do."""
    labels = _read(file, watch)
    if labels.ndim == 2 and not (np.isin(labels, (0, 1)).all() and labels.any(axis=1).all()):
        labels = labels[:, 0]
    return checked_labels(labels, file.path.name)


def idx_pixels(path: Path, watch: Watch) -> Array:
    """The images of one file, without any labels."""
    return as_bytes(path.name, [_read(_sniff(path), watch)])
