"""PNG and JPEG files: a folder or zip with a subfolder for each class, or pictures to predict."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from slp_gui.core.dataset import MAX_ROWS, Array, Dataset
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.arrays import check_size
from slp_gui.data.files import reading, unpacking
from slp_gui.data.images.assembly import image_dataset

SUFFIXES = (".png", ".jpg", ".jpeg")
USUAL_SIDE, LARGEST_SIDE = 28, 128
_LARGEST_KEPT = 64
_MOST_PIXELS = 80_000_000
_MOST_BYTES = 200_000_000
_DEEPEST = 4
_TEST_FOLDERS = ("test", "testing", "val", "valid", "validation")
Shape = tuple[int, int]
Read = Callable[[PurePosixPath], bytes]


def _is_picture(name: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
    return name.suffix.casefold() in SUFFIXES and not hidden


def _files_in(folder: Path) -> Iterator[PurePosixPath]:
    for place, folders, files in os.walk(folder):
        within = PurePosixPath(Path(place).relative_to(folder).as_posix())
        if len(within.parts) >= _DEEPEST:
            folders.clear()
        yield from (within / name for name in files)


def _content(path: Path) -> bytes:
    with reading(path) as stream:
        return stream.read(_MOST_BYTES)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[list[PurePosixPath], Read]]:
    """The names of the pictures in a folder or a zip, or of a single one; and how to read them."""
    if path.is_dir():
        names = islice(filter(_is_picture, _files_in(path)), MAX_ROWS + 1)
        yield sorted(names), lambda name: _content(path / name)
    elif path.suffix.casefold() in SUFFIXES:
        yield [PurePosixPath(path.name)], lambda _: _content(path)
    else:
        with reading(path) as stream, unpacking(path.name), zipfile.ZipFile(stream) as archive:
            entries = {PurePosixPath(e.filename): e for e in archive.infolist()}
            yield (
                sorted(filter(_is_picture, entries)),
                lambda name: archive.open(entries[name]).read(_MOST_BYTES),
            )


def holds_pictures(path: Path) -> bool:
    """Whether a folder or a zip holds some, in subfolders; a zip must hold hardly anything else."""
    if path.is_dir():
        return any(
            len(name.parts) > 1 and _is_picture(name) for name in islice(_files_in(path), 20_000)
        )
    if path.suffix.casefold() != ".zip" or not zipfile.is_zipfile(path):
        return False
    with unpacking(path.name), zipfile.ZipFile(path) as archive:
        names = [PurePosixPath(e.filename) for e in archive.infolist() if not e.is_dir()]
    return 2 * sum(map(_is_picture, names)) > sum("__MACOSX" not in n.parts for n in names)


def _grey(content: bytes, shape: Shape | None) -> Array | None:
    """None if it is no sound picture. What is transparent counts as white."""
    from PIL import Image, ImageOps

    try:
        image: Any = Image.open(io.BytesIO(content), formats=("PNG", "JPEG"))
        if image.width * image.height > _MOST_PIXELS:
            return None
        if shape:
            image.draft("L", (2 * max(shape),) * 2)
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(
                Image.new("RGBA", image.size, "white"), image.convert("RGBA")
            )
        pixels = np.asarray(image.convert("L"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    return resized(pixels, shape) if shape else pixels


def resized(image: Array, shape: Shape) -> Array:
    from PIL import Image

    if image.shape == shape:
        return image
    return np.asarray(Image.fromarray(image).resize(shape[::-1], Image.Resampling.BILINEAR))


def _own_shape(names: list[PurePosixPath], read: Read) -> Shape:
    """Small pictures of one size keep it."""
    some = (_grey(read(name), None) for name in names[:: 1 + len(names) // 8])
    shapes = {(image.shape[0], image.shape[1]) for image in some if image is not None}
    if len(shapes) == 1 and max(map(max, shapes)) <= _LARGEST_KEPT:
        return shapes.pop()
    return USUAL_SIDE, USUAL_SIDE


def _is_test(name: PurePosixPath) -> bool:
    return any(part.casefold() in _TEST_FOLDERS for part in name.parts[:-2])


def read_pictures(path: Path, side: int, watch: Watch) -> Dataset:
    """side: that of the squares to make of them, or 0 to choose. Unreadable files are skipped."""
    with _opened(path) as (found, read):
        names = sorted((name for name in found if len(name.parts) > 1), key=_is_test)
        if len({name.parent.name for name in names}) < 2:
            raise InputError(f"{path.name} needs a subfolder of pictures for each class.")
        shape = (side, side) if side else _own_shape(names, read)
        check_size(path.name, (len(names), *shape))
        images, kept = np.empty((len(names), *shape), np.uint8), list[PurePosixPath]()
        for number, name in enumerate(names):
            watch(number / len(names))
            if (image := _grey(read(name), shape)) is not None:
                images[len(kept)] = image
                kept.append(name)
    if not kept:
        raise InputError(f"None of the pictures in {path.name} can be read.")
    tests, labels = sum(map(_is_test, kept)), np.array([name.parent.name for name in kept])
    dataset = image_dataset(path.resolve().name, images[: len(kept)], labels, tests % len(kept))
    return replace(dataset, skipped=len(found) - len(kept))


def loose_pictures(path: Path, shape: Shape, watch: Watch) -> tuple[list[str], Array]:
    """The names and the (count, height, width) pixels of one picture, or of all in a folder."""
    with _opened(path) as (names, read):
        if not names:
            raise InputError(f"There are no PNG or JPEG pictures in {path.name}.")
        check_size(path.name, (len(names), *shape))
        images: list[Array] = []
        for name in names:
            watch(len(images) / len(names))
            if (image := _grey(read(name), shape)) is None:
                raise InputError(f"{name} is no PNG or JPEG picture, or is damaged or too large.")
            images.append(image)
    return list(map(str, names)), np.array(images)
