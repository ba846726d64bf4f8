"""Opening a saved experiment, or only its model."""

from pathlib import Path

import numpy as np

from slp_gui.core import products
from slp_gui.core.classes import ClassCoding
from slp_gui.core.columns import Columns
from slp_gui.core.dataset import MAX_FEATURES, MAX_ROWS, MAX_TABLE_VALUES, Array, Dataset
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.features import FeatureMap
from slp_gui.core.learning.course import Course
from slp_gui.core.model import Model
from slp_gui.core.rules import LOSSES
from slp_gui.core.settings import LARGEST_INPUT, Settings
from slp_gui.data.generators import Recipe
from slp_gui.data.images.drawings import with_drawings
from slp_gui.data.images.sets import ImageSource, checksum, read_images
from slp_gui.experiment.experiment import Experiment, Pin, Progress
from slp_gui.experiment.format import schema
from slp_gui.experiment.format.archive import Archive, open_archive
from slp_gui.experiment.format.tables import read_use


def load(path: Path, watch: Watch = unwatched) -> Experiment:
    with open_archive(path, watch) as archive:
        stored, source = archive.document, None
        if stored.images:
            source, dataset = _images(stored.images, path, watch)
            dataset = _with_its_drawings(archive, stored.images, dataset)
        else:
            dataset = _points(archive)
        if (stored.recipe or stored.true_line or stored.classic) and not dataset.is_planar:
            raise archive.damaged("its recipe does not fit its points")
        return Experiment(
            dataset,
            stored.settings,
            recipe=Recipe(stored.recipe.kind, stored.recipe.changes) if stored.recipe else None,
            true_line=stored.true_line,
            images=source,
            table=read_use(archive, stored.table) if stored.table else None,
            is_classic=stored.classic,
            note=stored.note,
            card=stored.card,
            pins=tuple(Pin(pin.settings, _course(archive, pin.course)) for pin in stored.pins),
            progress=_progress(archive, stored.run) if stored.run else None,
        )


def load_model(path: Path, watch: Watch = unwatched) -> Model:
    """The model where the saved run had come to. Only a file that holds none needs its data."""
    with open_archive(path, watch) as archive:
        if archive.document.model:
            return _model(archive, archive.document.model)
    experiment = load(path, watch)
    run = experiment.run()
    return run.model(run.at(experiment.progress.steps if experiment.progress else 0, watch))


def _points(archive: Archive) -> Dataset:
    stored = archive.document.points
    if stored is None:
        raise archive.damaged("it holds no points")
    lines = archive.array(stored.lines, 1, "<i4") if stored.lines else None
    x, y = archive.array(stored.x, 2, gaps=lines is not None), archive.array(stored.y, 1, "<i4")
    classes = stored.classes
    fitting = (
        x.shape == (len(y), len(stored.features))
        and stored.test_count <= len(y) <= MAX_ROWS
        and ((y >= 0) & (y < len(classes))).all()
        and len(set(classes)) == len(classes)
        and (len(lines) == len(y) if lines is not None else not stored.categories)
        and _are_codes(x, stored.categories)
    )
    if not fitting:
        raise archive.damaged("its points do not fit their features and classes")
    return Dataset(
        x,
        y,
        stored.features,
        classes,
        stored.name,
        stored.label,
        test_count=stored.test_count,
        skipped=stored.skipped,
        categories=stored.categories,
        lines=lines,
    )


def _are_codes(x: Array, categories: schema.Categories) -> bool:
    """Whether each category's column holds only gaps and indices of its values."""
    if len(categories) not in (0, x.shape[1]):
        return False
    inputs = sum(len(names) or 1 for names in categories)
    if inputs > MAX_FEATURES or inputs * len(x) > MAX_TABLE_VALUES:
        return False
    return all(
        np.isin(np.nan_to_num(values), np.arange(len(names))).all()
        for values, names in zip(x.T, categories, strict=False)
        if names
    )


def _places(stored: schema.StoredImages, original: str, saved: Path) -> list[Path]:
    """Where an outside image set may be now."""
    folder, beside = saved.resolve().parent, original.replace("\\", "/").rpartition("/")[2]
    names = [stored.relative_path or beside, original, beside]
    # A network path in someone else's file must not make this machine connect anywhere.
    local = [folder / name for name in names if not name.replace("\\", "/").startswith("//")]
    places = list(dict.fromkeys(place.resolve() for place in local if place.exists()))
    if not places:
        raise InputError(
            f"The images of {saved.name} have moved from {original}. "
            "Put them back, or beside the experiment's file."
        )
    return places


def _images(stored: schema.StoredImages, saved: Path, watch: Watch) -> tuple[ImageSource, Dataset]:
    places = [None] if stored.path is None else _places(stored, stored.path, saved)
    for place in places:
        source = ImageSource(
            place, stored.transpose, stored.side, stored.invert, stored.class_names
        )
        dataset = read_images(source, watch)
        if checksum(dataset) == stored.sha256:
            return source, dataset
    raise InputError(
        f"The images at {places[0] or 'MNIST'} have changed since {saved.name} was saved."
    )


def _with_its_drawings(archive: Archive, stored: schema.StoredImages, dataset: Dataset) -> Dataset:
    if stored.drawings is None or stored.drawn_labels is None:
        return dataset
    images = archive.array(stored.drawings, 2, "u1")
    labels = archive.array(stored.drawn_labels, 1, "<i4")
    known = np.isin(labels, np.arange(len(dataset.classes))).all()
    if images.shape != (len(labels), len(dataset.features)) or not known:
        raise archive.damaged("its drawings do not fit its images")
    return with_drawings(dataset, images, labels)


def _course(archive: Archive, stored: schema.StoredCourse) -> Course:
    start = archive.array(stored.start, 2) if stored.start else None
    steps = [step for step, _ in stored.earlier_rates]
    if steps != sorted(steps) or (start is not None and (np.abs(start) > LARGEST_INPUT).any()):
        raise archive.damaged("a run's course is impossible")
    return Course(start, stored.earlier_rates, stored.chosen_rate, stored.stopped_at)


def _progress(archive: Archive, stored: schema.StoredRun) -> Progress:
    course, document = _course(archive, stored.course), archive.document
    changed_at = course.earlier_rates[-1][0] if course.earlier_rates else 0
    has_rate = document.settings.typed_rate or course.chosen_rate
    if stored.position > stored.steps or (stored.steps > changed_at and not has_rate):
        raise archive.damaged("a run's course is impossible")
    weights = archive.array(stored.weights, 2) if stored.weights else None
    model = _model(archive, document.model) if document.model else None
    return Progress(course, stored.steps, stored.position, stored.ending, weights, model)


def _feature_map(archive: Archive, stored: schema.StoredFeatureMap) -> FeatureMap:
    offset, spread = archive.array(stored.offset, 1), archive.array(stored.spread, 1)
    columns, shape = len(stored.columns), stored.images.shape if stored.images else None
    fills = archive.array(stored.fills, 1)
    inputs = sum(len(names) or 1 for names in stored.categories) or columns
    if stored.images:
        inputs = stored.images.size
    sound = (
        len(offset) == len(spread) == inputs + len(stored.extras)
        and len(fills) == (0 if shape else columns)
        and _are_codes(fills[None], stored.categories)
        and (spread > 0).all()
        and set(stored.extras) <= set(products.ALL)
        and (not stored.extras or (columns == inputs == 2 and shape is None))
        and (shape is None or (min(shape) > 0 and shape[0] * shape[1] == columns))
    )
    if not sound:
        raise archive.damaged("its model's inputs do not fit together")
    return FeatureMap(
        Columns(stored.columns, stored.categories, fills),
        stored.images,
        stored.extras,
        stored.bias_value,
        stored.standardised,
        offset,
        spread,
    )


def _model(archive: Archive, stored: schema.StoredModel) -> Model:
    features = _feature_map(archive, stored.features)
    try:  # These parts of a model take the values of the settings that chose them.
        Settings(bias_value=features.bias_value, multiclass=stored.multiclass, tie=stored.tie)
    except InputError as error:
        raise archive.damaged(str(error)) from error
    coding = ClassCoding(stored.classes, stored.multiclass)
    weights = archive.array(stored.weights, 2)
    fitting = len(stored.classes) > 1 and weights.shape == (coding.neurons, features.size + 1)
    if not fitting or stored.loss not in LOSSES:
        raise archive.damaged("its model's weights do not fit its inputs and classes")
    return Model(features, coding, weights, LOSSES[stored.loss], stored.tie, stored.tie_width)
