"""Opening an image set, whatever its format, and recognising it again."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from slp_gui import paths
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.data.images.assembly import transposed
from slp_gui.data.images.idx import is_idx, read_idx
from slp_gui.data.images.npz import is_npz, npz_images, read_npz
from slp_gui.data.images.pixel_table import pixel_layout, read_pixel_table
from slp_gui.data.tables.formats import open_table

MNIST_CREDIT = (
    "MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, "
    "derived from NIST's data; CC BY-SA 3.0."
)


@dataclass(frozen=True)
class ImageSource:
    """Where an image set is kept. No path means the MNIST that ships with the app."""

    path: Path | None = None
    transpose: bool = False


@cache
def mnist() -> Dataset:
    return read_idx(paths.resource("mnist"), "MNIST", unwatched)


def read_images(source: ImageSource, watch: Watch = unwatched) -> Dataset:
    path = source.path
    if path is None:
        dataset = mnist()
    elif not path.is_dir() and is_npz(path):
        dataset = npz_images(path.name, read_npz(path, watch))
    elif path.is_dir() or is_idx(path):
        dataset = read_idx(path, (path if path.is_dir() else path.parent).resolve().name, watch)
    elif layout := pixel_layout(table := open_table(path, watch=watch)):
        dataset = read_pixel_table(table, *layout)
    else:
        raise InputError(f"{path.name} is not a table of a label and pixels from 0 to 255.")
    return transposed(dataset) if source.transpose else dataset


def checksum(dataset: Dataset) -> str:
    """Of the pixels and labels, so that unzipping or renaming the files does not change it."""
    digest = hashlib.sha256(dataset.x.data)
    digest.update(dataset.y.astype("<i4").data)
    digest.update(str(dataset.test_count).encode())
    return digest.hexdigest()
