"""From SOURCE and the options for reading it to an experiment."""

import argparse
from dataclasses import replace
from pathlib import Path

from slp_gui.cli import options as command_line
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import Limit, split_names
from slp_gui.data.generators import GENERATORS
from slp_gui.data.images.pictures import LARGEST_SIDE
from slp_gui.data.images.sets import adapted, is_picture_set, proposed_source, read_images
from slp_gui.data.tables.building import build
from slp_gui.data.tables.formats import open_table
from slp_gui.data.tables.label import guess_label
from slp_gui.data.tables.matching import with_test_set
from slp_gui.data.tables.roles import Roles, label_from_text, roles_for, sure_label
from slp_gui.data.tables.table import Table
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.opening import ImageSet, is_table, open_path


def _positions(table: Table, names: str | None) -> tuple[int, ...]:
    return tuple(table.find(name) for name in split_names(names or ""))


def _label_beside(table: Table, features: tuple[int, ...]) -> int:
    others = [position for position in range(len(table.columns)) if position not in features]
    if not others:
        raise InputError("Every column is a feature: none is left for the label.")
    if features and (label := guess_label(table).label) is not None and label in others:
        return label
    return others[sure_label(replace(table, columns=tuple(table.columns[p] for p in others)))]


def _roles(table: Table, options: argparse.Namespace, saved: Roles | None = None) -> Roles:
    features = _positions(table, options.features)
    if options.label is not None:
        label, threshold = label_from_text(table, options.label)
        roles = replace(roles_for(table, label), threshold=threshold)
    else:
        roles = saved or roles_for(table, _label_beside(table, features))
    retyped = set(roles.retyped)
    for names, as_numbers in ((options.numbers, True), (options.categories, False)):
        for position in _positions(table, names):
            retyped.discard(position)
            if table.columns[position].is_number != as_numbers:
                retyped.add(position)
    return replace(
        roles,
        features=roles.features if options.features is None else features,
        retyped=frozenset(retyped),
        skip_gaps=roles.skip_gaps if options.missing is None else options.missing == "skip",
    )


def _with_test(table: Table, roles: Roles, options: argparse.Namespace) -> Table:
    if options.test is None:
        return table
    names = tuple(column.name for column in table.columns)
    reading = replace(command_line.reading(options), sheet=None, has_header=None, expected=names)
    return with_test_set(table, roles, open_table(options.test, reading))


def _from_images(images: ImageSet, options: argparse.Namespace) -> Experiment:
    source = replace(proposed_source(images.path, images.dataset), transpose=options.transpose)
    if options.invert is not None:
        source = replace(source, invert=options.invert)
    if options.class_names is not None:
        source = replace(source, class_names=tuple(split_names(options.class_names)))
    if options.side is None:
        return presets.for_images(adapted(images.dataset, source), source)
    if not is_picture_set(images.path):
        raise InputError("--side is for folders and zips of pictures.")
    source = replace(source, side=int(Limit("The side", 4, LARGEST_SIDE, True).parse(options.side)))
    return presets.for_images(read_images(source), source)


def _opened(options: argparse.Namespace) -> Experiment | ImageSet | Table:
    name, path, reading = options.source, Path(options.source), command_line.reading(options)
    if name in GENERATORS:
        return presets.generated(name)
    if name == "mnist":
        return presets.classic_digits()
    if name == "iris" and not path.is_file():
        return replace(open_table(presets.IRIS), name=presets.IRIS_NAME)
    if not path.exists():
        raise InputError(
            f"There is no file or built-in source “{name}” (try viewer, clusters or mnist)."
        )
    if (options.label or options.features) and is_table(path):
        return open_table(path, reading)
    return open_path(path, reading=reading)


def experiment_from(options: argparse.Namespace) -> Experiment:
    """As its source has it, before the options for settings."""
    opened, given = _opened(options), command_line.table_options(options)
    for name in ("transpose", "invert", "side", "class_names"):
        if getattr(options, name) and not isinstance(opened, ImageSet):
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} is for image sets that are opened by their path.")
    if isinstance(opened, Table):
        roles = _roles(opened, options)
        return presets.for_table(*build(_with_test(opened, roles, options), roles))
    if isinstance(opened, ImageSet):
        if unfit := [flag for flag in given if flag in command_line.ROLE_OPTIONS]:
            raise InputError(f"{unfit[0]} is for tables, and this is a set of images.")
        return _from_images(opened, options)
    if given and opened.table and set(given) <= set(command_line.ROLE_OPTIONS):
        table = opened.table.table
        roles = _roles(table, options, opened.table.roles)
        return opened.with_table(*build(_with_test(table, roles, options), roles))
    if given:
        raise InputError(f"{given[0]} is for tables.")
    return opened
