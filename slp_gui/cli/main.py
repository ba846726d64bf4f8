"""From arguments to a finished run. Bad input exits 2 with one line on stderr."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from slp_gui.cli import options as command_line
from slp_gui.cli import report
from slp_gui.cli.sources import experiment_from
from slp_gui.core.errors import InputError, unwatched
from slp_gui.core.model import Model
from slp_gui.data.files import check_writable
from slp_gui.data.spreadsheet import write_rows
from slp_gui.data.tables.formats import open_table
from slp_gui.experiment.card import NO_CARD
from slp_gui.experiment.changes import changed
from slp_gui.experiment.code.languages import LANGUAGES
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format.archive import open_archive
from slp_gui.experiment.format.reader import load_model
from slp_gui.experiment.format.schema import SUFFIX
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.image_prediction import ImagePrediction, predict_images
from slp_gui.experiment.prediction import Prediction, predict, reading_for
from slp_gui.experiment.repeat.study import RUNS_LIMIT
from slp_gui.experiment.teaching.marking import marked


def _check_target(path: Path, experiment: Experiment, force: bool) -> None:
    """Refuse to save where that would fail, or lose what someone has written."""
    if path.suffix.casefold() != SUFFIX:
        raise InputError(f"--save takes a name that ends in {SUFFIX}.")
    check_writable(path)
    if force or not path.exists() or not path.stat().st_size:
        return
    try:
        with open_archive(path, unwatched) as archive:
            old = archive.document
    except InputError as error:
        raise InputError(f"{error} To replace it, add --force.") from error
    pinned = [pin.settings for pin in experiment.pins]
    other_card = old.note not in ("", experiment.note) or old.card not in (NO_CARD, experiment.card)
    if other_card or any(pin.settings not in pinned for pin in old.pins):
        raise InputError(
            f"{path} holds another experiment's note or pins. To replace it, add --force."
        )


def _train(options: argparse.Namespace) -> None:
    experiment = experiment_from(options)
    experiment = changed(experiment, command_line.changes(options, experiment))
    if options.save:
        _check_target(options.save, experiment, options.force)
    runs = None if options.repeat is None else int(RUNS_LIMIT.parse(options.repeat))
    run = experiment.run()
    try:
        run.train()
    except KeyboardInterrupt:
        run = run.branch(run.settings, run.course.stopped(run.latest.step))
    if options.save:
        _check_target(options.save, experiment, options.force)  # It may have changed meanwhile.
        save(replace(experiment, progress=Progress.of(run)), options.save)
    result = report.Result.of(experiment, run, runs)
    if options.json:
        print(json.dumps(report.summary(result), allow_nan=False))
    else:
        print(*report.lines(result), sep="\n")


def _model_in(path: Path) -> Model:
    if path.suffix.casefold() != SUFFIX:
        raise InputError(f"The model must be a {SUFFIX} file, such as slp train --save writes.")
    return load_model(path)


def _predict(options: argparse.Namespace) -> None:
    model = _model_in(options.model)
    prediction: Prediction | ImagePrediction
    if model.features.images:
        prediction = predict_images(model, options.rows)
    elif len(options.rows) > 1:
        raise InputError("Predict one table at a time.")
    else:
        reading = reading_for(model, command_line.reading(options))
        prediction = predict(model, open_table(options.rows[0], reading))
    for note in prediction.notes:
        print(f"slp: {note}", file=sys.stderr)
    write_rows(sys.stdout, prediction.rows(), end="\n")


def _code(options: argparse.Namespace) -> None:
    _, source_of = LANGUAGES[options.language]
    print(source_of(_model_in(options.model)), end="")


def _mark(options: argparse.Namespace) -> None:
    write_rows(sys.stdout, marked(options.handout, options.files), end="\n")


_COMMANDS = {"train": _train, "predict": _predict, "code": _code, "mark": _mark}


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = command_line.parser().parse_args(arguments)
        _COMMANDS[options.command](options)
    except InputError as error:
        print(f"slp: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130
    return 0
