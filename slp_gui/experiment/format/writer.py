"""Saving an experiment."""

import json
import os
import zipfile
from pathlib import Path

import msgspec
import numpy as np

from slp_gui import APP_NAME, __version__
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.course import Course
from slp_gui.core.model import Model
from slp_gui.data.files import replacing
from slp_gui.data.images.drawings import drawn_rows
from slp_gui.data.images.sets import ImageSource, checksum
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format import schema
from slp_gui.experiment.format.tables import stored_use

_PIECE = 1 << 20


class _Writer:
    """Describes an experiment, and collects the arrays that the description names."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}

    def _array(self, name: str, array: Array, dtype: str = "<f8") -> schema.StoredArray:
        self.arrays[name] = np.ascontiguousarray(array, dtype)
        return schema.StoredArray(name, array.shape)

    def _course(self, course: Course, owner: str) -> schema.StoredCourse:
        start = None if course.start is None else self._array(f"{owner}-start.f64", course.start)
        return schema.StoredCourse(
            start, course.earlier_rates, course.chosen_rate, course.stopped_at
        )

    def _run(self, progress: Progress) -> schema.StoredRun:
        weights = None
        if progress.weights is not None:
            weights = self._array("run-weights.f64", progress.weights)
        course = self._course(progress.course, "run")
        return schema.StoredRun(course, progress.steps, progress.position, progress.ending, weights)

    def _model(self, model: Model) -> schema.StoredModel:
        features = model.features
        return schema.StoredModel(
            features=schema.StoredFeatureMap(
                columns=features.columns.names,
                categories=features.columns.categories,
                fills=self._array("model-fills.f64", features.columns.fills),
                images=features.image_inputs,
                extras=features.extras,
                bias_value=features.bias_value,
                standardised=features.standardised,
                offset=self._array("model-offset.f64", features.offset),
                spread=self._array("model-spread.f64", features.spread),
            ),
            classes=model.coding.classes,
            multiclass=model.coding.multiclass,
            weights=self._array("run-weights.f64", model.weights),
            loss=model.loss.id,
            tie=model.tie,
            tie_width=model.tie_width,
        )

    def _points(self, dataset: Dataset) -> schema.StoredPoints:
        x, y = self._array("x.f64", dataset.x), self._array("y.i32", dataset.y, "<i4")
        lines = None if dataset.lines is None else self._array("lines.i32", dataset.lines, "<i4")
        return schema.StoredPoints(
            name=dataset.name,
            features=dataset.features,
            label=dataset.label,
            classes=dataset.classes,
            skipped=dataset.skipped,
            x=x,
            y=y,
            test_count=dataset.test_count,
            categories=dataset.categories,
            lines=lines,
        )

    def _images(self, source: ImageSource, dataset: Dataset, saved: Path) -> schema.StoredImages:
        full_path = relative_path = drawings = labels = None
        if source.path:
            full_path, folder = str(source.path), saved.resolve().parent
            if source.path.drive == folder.drive:
                relative_path = Path(os.path.relpath(source.path, folder)).as_posix()
        if dataset.drawn:
            drawings = self._array("drawings.u8", dataset.x[drawn_rows(dataset)], "u1")
            labels = self._array("drawn-labels.i32", dataset.y[drawn_rows(dataset)], "<i4")
        return schema.StoredImages(
            path=full_path,
            relative_path=relative_path,
            transpose=source.transpose,
            sha256=checksum(dataset),
            side=source.side,
            invert=source.invert,
            class_names=source.class_names,
            drawings=drawings,
            drawn_labels=labels,
        )

    def experiment(self, experiment: Experiment, path: Path) -> schema.StoredExperiment:
        progress, recipe, source = experiment.progress, experiment.recipe, experiment.images
        return schema.StoredExperiment(
            format=schema.FORMAT,
            version=schema.VERSION,
            written_by=f"{APP_NAME} {__version__}",
            note=experiment.note,
            card=experiment.card,
            settings=experiment.settings,
            recipe=schema.StoredRecipe(recipe.kind, dict(recipe.changes)) if recipe else None,
            true_line=experiment.true_line,
            classic=experiment.is_classic,
            pins=tuple(
                schema.StoredPin(pin.settings, self._course(pin.course, f"pin{number}"))
                for number, pin in enumerate(experiment.pins, 1)
            ),
            run=self._run(progress) if progress else None,
            model=self._model(progress.model) if progress and progress.model else None,
            points=None if source else self._points(experiment.dataset),
            table=stored_use(experiment.table, self._array) if experiment.table else None,
            images=self._images(source, experiment.dataset, path) if source else None,
        )


def save(experiment: Experiment, path: Path, watch: Watch = unwatched) -> None:
    writer = _Writer()
    document = msgspec.to_builtins(writer.experiment(experiment, path), order="deterministic")
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        text = json.dumps(document, indent=1, allow_nan=False)
        archive.writestr(zipfile.ZipInfo(schema.DOCUMENT), text)
        for name, array in writer.arrays.items():
            content = array.reshape(-1).view(np.uint8)
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                for start in range(0, len(content), _PIECE):
                    watch(start / len(content))
                    member.write(content[start : start + _PIECE].data)
