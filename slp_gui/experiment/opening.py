"""Telling what a file is."""

from dataclasses import dataclass
from pathlib import Path

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import Watch, unwatched
from slp_gui.data.images.pixel_table import pixel_layout, read_pixel_table
from slp_gui.data.images.sets import ImageSource, is_image_file, read_images
from slp_gui.data.tables.table import GUESSED, Reading, Table, open_table
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.schema import SUFFIX


@dataclass(frozen=True, eq=False)
class ImageSet:
    path: Path
    dataset: Dataset


def is_table(path: Path) -> bool:
    return path.suffix.casefold() != SUFFIX and not is_image_file(path)


def open_path(
    path: Path, watch: Watch = unwatched, reading: Reading = GUESSED
) -> Experiment | ImageSet | Table:
    """A saved experiment is ready; of the others, the user may still change how they are read."""
    if not is_table(path):
        if path.suffix.casefold() == SUFFIX:
            return load(path, watch)
        return ImageSet(path.resolve(), read_images(ImageSource(path), watch))
    table = open_table(path, reading)
    if layout := pixel_layout(table):
        return ImageSet(path.resolve(), read_pixel_table(table, *layout, watch))
    return table
