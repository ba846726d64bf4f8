"""Opening an image set, whatever its format, and recognising it again."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from slp_gui import paths
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.image_inputs import border_levels
from slp_gui.data.images.assembly import transposed
from slp_gui.data.images.drawings import drawn_rows
from slp_gui.data.images.idx import holds_idx, is_idx, read_idx
from slp_gui.data.images.npz import is_npz, npz_images, read_npz
from slp_gui.data.images.pictures import holds_pictures, read_pictures
from slp_gui.data.images.pixel_table import pixel_layout, read_pixel_table
from slp_gui.data.tables.formats import open_table

MNIST_CREDIT = (
    "MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, "
    "derived from NIST's data; CC BY-SA 3.0."
)


_FASHION = (
    "T-shirt/top", "Trouser", "Pullover", "Dress", "Coat",
    "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot",
)  # fmt: skip
_FASHION_STARTS = ([9, 0, 0, 3, 0, 2, 7, 2, 5, 5, 0, 9], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7, 4, 5])
"""The first labels of its training set and of its test set."""
_LIGHT = 160


@dataclass(frozen=True)
class ImageSource:
    """Where an image set is kept, and what is done to it. No path means the app's own MNIST.

    side: what pictures are resized to; 0 leaves it to them. class_names: if not the set's own.
    """

    path: Path | None = None
    transpose: bool = False
    side: int = 0
    invert: bool = False
    class_names: tuple[str, ...] = ()


@cache
def mnist() -> Dataset:
    return read_idx(paths.resource("mnist"), "MNIST", unwatched)


def _as_stored(source: ImageSource, watch: Watch) -> Dataset:
    path = source.path
    if path is None:
        return mnist()
    if is_picture_set(path):
        return read_pictures(path, source.side, watch)
    if not path.is_dir() and is_npz(path):
        return npz_images(path.name, read_npz(path, watch))
    if path.is_dir() or is_idx(path):
        return read_idx(path, (path if path.is_dir() else path.parent).resolve().name, watch)
    if layout := pixel_layout(table := open_table(path, watch=watch)):
        return read_pixel_table(table, *layout)
    raise InputError(f"{path.name} is not a table of a label and pixels from 0 to 255.")


def is_picture_set(path: Path) -> bool:
    return holds_pictures(path) and not (path.is_dir() and holds_idx(path))


def read_images(source: ImageSource, watch: Watch = unwatched) -> Dataset:
    return adapted(_as_stored(source, watch), source)


def adapted(dataset: Dataset, source: ImageSource) -> Dataset:
    """A set as it is stored, turned into what the source says."""
    if source.transpose:
        dataset = transposed(dataset)
    if source.invert:
        dataset = replace(dataset, x=255 - dataset.x)
    if names := source.class_names:
        if not len(set(names)) == len(names) == len(dataset.classes) or not all(names):
            raise InputError(f"The {len(dataset.classes)} classes need a different name each.")
        dataset = replace(dataset, classes=names)
    return dataset


def is_light(images: Array) -> Array:
    """Whether each of (count, height, width) images has a light ground."""
    return border_levels(images) > _LIGHT


def proposed_source(path: Path, dataset: Dataset) -> ImageSource:
    """Pictures of dark ink on paper are inverted, and Fashion-MNIST's classes get their names."""
    some = dataset.x[:: 1 + len(dataset.y) // 100].reshape(-1, *dataset.image_shape or ())
    invert = bool(is_light(some).mean() >= 0.9) and is_picture_set(path)
    is_fashion = dataset.classes == tuple("0123456789") and (
        dataset.y[:12].tolist() in _FASHION_STARTS or "fashion" in dataset.name.casefold()
    )
    return ImageSource(path, invert=invert, class_names=_FASHION if is_fashion else ())


def checksum(dataset: Dataset) -> str:
    """Of the pixels and labels, so that unzipping or renaming the files does not change it."""
    drawn, digest = drawn_rows(dataset), hashlib.sha256()
    for values in (dataset.x, dataset.y.astype("<i4")):
        digest.update(values[: drawn.start].data)
        digest.update(values[drawn.stop :].data)
    digest.update(str(dataset.test_count).encode())
    return digest.hexdigest()
