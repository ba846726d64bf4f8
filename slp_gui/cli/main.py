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
from slp_gui.core.errors import InputError, unwatched
from slp_gui.core.numbers import split_names
from slp_gui.data.files import check_writable
from slp_gui.data.generators import GENERATORS
from slp_gui.data.images.assembly import transposed
from slp_gui.data.images.sets import ImageSource
from slp_gui.data.tables.columns import Roles, find_column, guess_roles
from slp_gui.data.tables.loading import load_table
from slp_gui.data.tables.table import Table, open_table
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format.archive import open_archive
from slp_gui.experiment.format.schema import SUFFIX
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.opening import ImageSet, is_table, open_path
from slp_gui.experiment.repeat.study import RUNS_LIMIT

_REASONS_SHOWN = 5


def _from_table(table: Table, options: argparse.Namespace) -> tuple[Experiment, Sequence[str]]:
    label = None if options.label is None else find_column(table.columns, options.label)
    if options.features is None:
        roles = guess_roles(table.columns, label)
    else:
        features = tuple(find_column(table.columns, n) for n in split_names(options.features))
        others = [i for i in range(len(table.columns)) if i not in features]
        if label is None and not others:
            raise InputError("Every column is a feature: none is left for the label.")
        if label is None:
            label = guess_roles(table.columns).label
            if label in features:
                label = others[guess_roles([table.columns[i] for i in others]).label]
        roles = Roles(label, features)
    loaded = load_table(table, roles)
    return presets.for_table(loaded.dataset), loaded.reasons


def _source(options: argparse.Namespace) -> tuple[Experiment, Sequence[str]]:
    """The experiment as its source has it, and why any rows were skipped."""
    name, path, reading = options.source, Path(options.source), command_line.reading(options)
    opened: Experiment | ImageSet | Table
    if name in GENERATORS:
        opened = presets.generated(name)
    elif name == "mnist":
        opened = presets.classic_digits()
    elif name == "iris" and not path.is_file():
        opened = open_table(presets.IRIS)
    elif not path.exists():
        raise InputError(
            f"There is no file or built-in source “{name}” (try viewer, clusters or mnist)."
        )
    elif (options.label or options.features) and is_table(path):
        opened = open_table(path, reading)
    else:
        opened = open_path(path, reading=reading)
    if options.transpose and not isinstance(opened, ImageSet):
        raise InputError("--transpose is for image sets that are opened by their path.")
    if isinstance(opened, Table):
        return _from_table(opened, options)
    if isinstance(opened, ImageSet):
        dataset = transposed(opened.dataset) if options.transpose else opened.dataset
        return presets.for_images(dataset, ImageSource(opened.path, options.transpose)), ()
    if unused := command_line.table_options(options):
        raise InputError(f"{unused[0]} is for tables.")
    return opened, ()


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
    if old.note not in ("", experiment.note) or any(pin.settings not in pinned for pin in old.pins):
        raise InputError(
            f"{path} holds another experiment's note or pins. To replace it, add --force."
        )


def _train(options: argparse.Namespace) -> None:
    experiment, reasons = _source(options)
    experiment = command_line.with_parameters(options, experiment)
    experiment = experiment.changed(**command_line.changes(options, experiment.dataset.classes))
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
        print(json.dumps(report.summary(result) | {"skipped": reasons}, allow_nan=False))
    else:
        skipped = [f"Skipped. {reason}" for reason in reasons[:_REASONS_SHOWN]]
        print(*skipped, *report.lines(result), sep="\n")


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        _train(command_line.parser().parse_args(arguments))
    except InputError as error:
        print(f"slp: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except (KeyboardInterrupt, BrokenPipeError):
        return 130
    return 0
