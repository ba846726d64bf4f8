"""Telling what a file is."""

from dataclasses import dataclass
from pathlib import Path

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import Watch, unwatched
from slp_gui.data.images.idx import is_idx
from slp_gui.data.images.npz import holds_images, is_npz, npz_images, read_npz
from slp_gui.data.images.pictures import holds_pictures
from slp_gui.data.images.pixel_table import pixel_layout, read_pixel_table
from slp_gui.data.images.sets import ImageSource, read_images
from slp_gui.data.tables.formats import open_table
from slp_gui.data.tables.matrix import table_of_arrays
from slp_gui.data.tables.table import GUESSED, Reading, Table
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.schema import SUFFIX


@dataclass(frozen=True, eq=False)
class ImageSet:
    """As it is stored."""

    path: Path
    dataset: Dataset


def is_table(path: Path) -> bool:
    """Whether it can be one; an npz file or a table of pixels may hold images all the same."""
    return path.suffix.casefold() != SUFFIX and not (
        path.is_dir() or is_idx(path) or holds_pictures(path)
    )


def open_path(
    path: Path, watch: Watch = unwatched, reading: Reading = GUESSED
) -> Experiment | ImageSet | Table:
    """A saved experiment is ready; of the others, the user may still change how they are read."""
    if path.suffix.casefold() == SUFFIX:
        return load(path, watch)
    if not is_table(path):
        return ImageSet(path.resolve(), read_images(ImageSource(path), watch))
    if is_npz(path):
        arrays = read_npz(path, watch)
        if holds_images(arrays):
            return ImageSet(path.resolve(), npz_images(path.name, arrays))
        return table_of_arrays(path.name, arrays)
    table = open_table(path, reading, watch)
    if layout := pixel_layout(table):
        return ImageSet(path.resolve(), read_pixel_table(table, *layout))
    return table
