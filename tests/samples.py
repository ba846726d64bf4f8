"""Small data sets and files, made on the spot."""

import gzip
import struct

import numpy as np
from PIL import Image

from slp_gui.core.analysis.curves import CurveMeter
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.dataset import Dataset
from slp_gui.core.learning.run import Run
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings
from slp_gui.data.images.assembly import image_dataset


def points(x, y, classes=("0", "1")):
    x = np.array(x, float).reshape(len(y), -1 if len(y) else 2)
    names = ("x", "y") if x.shape[1] == 2 else tuple(f"f{i}" for i in range(x.shape[1]))
    return Dataset(x, np.array(y, np.int32), names, classes, "sample")


def clouds(rows=40, features=2, classes=2, gap=1.0, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    x = random.normal(size=(rows, features)) + gap * random.normal(size=(classes, features))[y]
    return points(x, y, tuple("abcdefghij"[:classes]))


def image_arrays(count=30, shape=(5, 7), classes=3, seed=0):
    random = np.random.default_rng(seed)
    labels = (np.arange(count) % classes).astype(np.uint8)
    patterns = random.integers(0, 100, (classes, *shape))
    return (patterns[labels] + random.integers(0, 156, (count, *shape))).astype(np.uint8), labels


def images(count=30, classes=3, test_count=0):
    return image_dataset("images", *image_arrays(count, classes=classes), test_count)


def idx(array, packed=False):
    content = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()
    return gzip.compress(content, mtime=0) if packed else content


def idx_folder(folder, packed=False):
    folder.mkdir(exist_ok=True)
    for part, count in (("train", 30), ("t10k", 12)):
        pixels, labels = image_arrays(count)
        (folder / f"{part}-images-idx3-ubyte").write_bytes(idx(pixels, packed))
        (folder / f"{part}-labels-idx1-ubyte").write_bytes(idx(labels, packed))
    return folder


def run_of(dataset, **settings):
    chosen = Settings(**settings)
    return Run(Problem(dataset, chosen), chosen)


def finished(experiment):
    run = experiment.run()
    run.train()
    return run


def epochs_of(run):
    return run.epoch_of(run.latest.step)


def accuracy_of(run, part="train"):
    return getattr(Evaluation.of(run, run.latest), part).accuracy


def curves_of(run, neuron=None):
    return CurveMeter(run, neuron).catch_up()


def line_of(run):
    """(slope, intercept) of the learned line."""
    slopes, offsets = run.model(run.latest).own_units()
    return -slopes[0, 0] / slopes[0, 1], -offsets[0] / slopes[0, 1]


DEGENERATE = {
    "no points": points([], []),
    "one point": points([[1, 2]], [1]),
    "the origin": points([[0, 0]], [0]),
    "one class": points([[1, 2], [3, 1], [0, 5]], [0, 0, 0]),
    "same point in both classes": points([[1, 2], [1, 2]], [0, 1]),
    "collinear": points([[0, 0], [1, 1], [2, 2], [3, 3]], [0, 1, 0, 1]),
    "tiny": points(np.array([[1, 2], [3, 1], [-2, 5], [4, 4]]) * 1e-300, [0, 1, 0, 1]),
    "huge": points(np.array([[1, 2], [3, 1], [-2, 5], [4, 4]]) * 1e300, [0, 1, 0, 1]),
    "tiny and huge": points([[1e-300, 1e300], [1e300, -1e300], [-1e300, 1e-300]], [0, 1, 0]),
    "large": points(np.array([[1, 2], [3, 1], [-2, 5], [4, 4]]) * 1e49, [0, 1, 0, 1]),
    "wide and constant": points(np.ones((4, 5)), [0, 1, 0, 1]),
    "one feature": points([[1], [2], [3]], [0, 1, 1]),
}


def picture_folder(place):
    """Dark bars on white, 90 × 70: six JPEG files in `flat` and six PNG files in `upright`."""
    for name, suffix in (("flat", "JPG"), ("upright", "png")):
        (place / "bars" / name).mkdir(parents=True)
        for number in range(6):
            pixels, bar = np.full((70, 90, 3), 255, np.uint8), slice(28 + number, 40 + number)
            pixels[(bar, slice(10, 80)) if name == "flat" else (slice(10, 60), bar)] = 0
            Image.fromarray(pixels).save(place / "bars" / name / f"{number}.{suffix}")
    return place / "bars"
