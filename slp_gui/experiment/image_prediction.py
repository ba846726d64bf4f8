"""A model's answers for new images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.image_inputs import ImageInputs
from slp_gui.core.model import Model
from slp_gui.core.numbers import count
from slp_gui.data.images.assembly import as_bytes
from slp_gui.data.images.idx import idx_pixels, is_idx
from slp_gui.data.images.npz import is_npz, read_npz
from slp_gui.data.images.pictures import SUFFIXES, holds_pictures, loose_pictures, resized
from slp_gui.data.images.pixel_table import unlabelled_pixels
from slp_gui.data.images.sets import is_light
from slp_gui.data.spreadsheet import Row
from slp_gui.data.tables.formats import open_table
from slp_gui.experiment.prediction import Answers


@dataclass(frozen=True, eq=False)
class ImagePrediction:
    """files: each picture's, where there are several. notes: what was done to the images."""

    answers: Answers
    files: list[str]
    notes: list[str]

    def rows(self) -> Iterator[Row]:
        yield ["file", "predicted"] if self.files else ["predicted"]
        for number, name in enumerate(self.answers.classes):
            yield [self.files[number], name] if self.files else [name]


def _read(path: Path, inputs: ImageInputs, watch: Watch) -> tuple[list[str], Array]:
    if path.is_dir() or path.suffix.casefold() in SUFFIXES or holds_pictures(path):
        return loose_pictures(path, inputs.shape, watch)
    if is_npz(path):
        parts = read_npz(path, watch).samples
        flat = parts[0].shape[1:] == (np.prod(inputs.shape),) or parts[0].shape == inputs.shape
        return [], as_bytes(path.name, [p.reshape(-1, *inputs.shape) if flat else p for p in parts])
    if is_idx(path):
        return [], idx_pixels(path, watch)
    return [], unlabelled_pixels(open_table(path, watch=watch), inputs.shape)


def predict_images(
    model: Model, paths: Sequence[Path], watch: Watch = unwatched
) -> ImagePrediction:
    inputs = model.features.image_inputs
    assert inputs
    files, parts, notes = [], [], []
    for path in paths:
        names, images = _read(path, inputs, watch)
        if images.shape[1:] != inputs.shape:
            notes.append(f"{path.name} is resized to {inputs.shape[1]} × {inputs.shape[0]} pixels.")
            images = np.array([resized(image, inputs.shape) for image in images])
        if inputs.dark_ground and names and (light := is_light(images)).any():
            images[light] = 255 - images[light]
            notes.append(
                f"{path.name}: {count(int(light.sum()), 'picture')} inverted to light on dark."
            )
        if not names and len(paths) > 1:
            raise InputError(f"{path.name} holds many images. Predict it by itself.")
        files += names
        parts.append(images.reshape(len(images), -1))
    return ImagePrediction(
        Answers.of(model, np.concatenate(parts)), files if files[1:] else [], notes
    )
