"""Tiny experiments that between them use the kernels which the dock's choices need."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.kernels.layout import NARROW
from slp_gui.core.rules import RULES
from slp_gui.core.settings import Settings
from slp_gui.data.images.assembly import image_dataset
from slp_gui.experiment.experiment import Experiment

_ROWS = 6
_UNDER_MORE: tuple[dict[str, Any], ...] = (
    {},
    {"l2": 0.1},
    {"batch": True},
    {"order": "mistakes"},
    {"fixed_bias": True},
)


def _table(features: int, classes: int) -> Dataset:
    x = np.arange(_ROWS * features, dtype=float).reshape(_ROWS, features)
    y = np.arange(_ROWS, dtype=np.int32) % classes
    return Dataset(x, y, tuple(map(str, range(features))), tuple(map(str, range(classes))), "")


def _kinds_of_data() -> list[tuple[Dataset, str]]:
    """Each with a way to learn its classes, and the likeliest first."""
    images = image_dataset("", np.zeros((_ROWS, 4, 4), np.uint8), np.arange(_ROWS) % 3, 0)
    kinds = [(_table(2, 2), "one-vs-rest"), (images, "one-vs-rest"), (images, "joint")]
    kinds += [(_table(features, 2), "one-vs-rest") for features in (3, NARROW)]
    for multiclass, features in product(("joint", "one-vs-rest"), (2, 3, NARROW)):
        kinds.append((_table(features, 3), multiclass))
    return kinds


def rehearsals() -> Iterator[Experiment]:
    """Every rule on every kind of data; and then all those again with one option from More."""
    kinds = _kinds_of_data()
    images = kinds[1][0]
    yield Experiment(images, Settings(epochs=1, inputs="edges", normalise=True))
    yield Experiment(images, Settings(epochs=1, deskew=True))
    for option, (dataset, multiclass), algorithm in product(_UNDER_MORE, kinds, RULES):
        with suppress(InputError):  # Not all of them go together.
            settings = Settings(algorithm, epochs=1, multiclass=multiclass, **option)
            yield Experiment(dataset, settings)


def rehearse(experiment: Experiment) -> None:
    run = experiment.run()
    Evaluation.of(run, run.train())
