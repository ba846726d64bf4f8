"""The command line's options, and the settings that they stand for."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from slp_gui import APP_NAME, __version__
from slp_gui.core.classes import chosen_classes
from slp_gui.core.errors import InputError
from slp_gui.core.setting_kinds import ClassChoice, OneOf, Switch
from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.data.generators import GENERATORS, PARAMETERS
from slp_gui.data.tables.table import Reading
from slp_gui.data.tables.text import ENCODINGS
from slp_gui.experiment.experiment import Experiment

_TABLE_OPTIONS = ("label", "features", "sheet", "encoding", "decimal", "header")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        # argparse would take `-1e3` and `-1,1` for options.
        self._negative_number_matcher = re.compile(r"-[.\d]")

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def flag_of(name: str, setting: Setting) -> str:
    return f"--{setting.flag or name.replace('_', '-')}"


def _add_setting(command: argparse._ActionsContainer, name: str, setting: Setting) -> None:
    how: dict[str, Any] = {"metavar": setting.kind.example.replace(" ", "")}
    if isinstance(setting.kind, Switch):
        how = {"action": argparse.BooleanOptionalAction}
    elif isinstance(setting.kind, OneOf):
        how = {"choices": list(setting.options), "type": str.casefold}
    command.add_argument(
        flag_of(name, setting), dest=name, help=setting.help.replace("%", "%%"), **how
    )


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="slp", description=f"{APP_NAME} without its window.")
    top.add_argument("--version", action="version", version=f"{APP_NAME} {__version__}")
    train = top.add_subparsers(dest="command", required=True).add_parser(
        "train", help="train a neuron and report", description="Options override the source's own."
    )
    add: Callable[..., object] = train.add_argument
    add(
        "source",
        help=f"{', '.join([*GENERATORS, 'iris', 'mnist'])}; a table, an image set or a .slp file",
    )
    for name, setting in SETTINGS.items():
        _add_setting(train, name, setting)
    recipe = train.add_argument_group("generated data")
    for name, parameter in PARAMETERS.items():
        _add_setting(recipe, name, parameter)
    add("--repeat", metavar="N", help="run it N times by successive seeds, and sum the runs up")
    switch = argparse.BooleanOptionalAction
    add(
        "--transpose",
        action="store_true",
        help="swap the rows and columns of images, as for EMNIST",
    )
    add("--label", metavar="COLUMN", help="a table's label: a name, or a number from 1")
    add("--features", metavar="COLUMN,...", help="a table's features")
    add("--sheet", help="the sheet of a workbook")
    add("--encoding", choices=list(ENCODINGS), type=lambda text: text.casefold().replace("-", "_"))
    add("--decimal", choices=["point", "comma"], help="a table's decimal mark")
    add("--header", action=switch, help="whether a table's first row holds its column names")
    add("--save", metavar="FILE.slp", type=Path, help="save the experiment with its result")
    add(
        "--force", action="store_true", help="let --save replace another experiment's note and pins"
    )
    add("--json", action="store_true", help="print one JSON object")
    return top


def reading(options: argparse.Namespace) -> Reading:
    mark = {"point": ".", "comma": ",", None: None}[options.decimal]
    return Reading(options.sheet, options.encoding, mark, options.header)


def table_options(options: argparse.Namespace) -> list[str]:
    return [f"--{name}" for name in _TABLE_OPTIONS if getattr(options, name) is not None]


def changes(options: argparse.Namespace, classes: tuple[str, ...]) -> dict[str, Any]:
    """The settings that the options name, for data with these classes."""
    found: dict[str, Any] = {}
    for name, setting in SETTINGS.items():
        given = getattr(options, name)
        if given is None:
            continue
        if isinstance(setting.kind, ClassChoice):
            found[name] = chosen_classes(given, classes)
        else:
            found[name] = given if isinstance(given, bool) else setting.parse(given)
    return found


def with_parameters(options: argparse.Namespace, experiment: Experiment) -> Experiment:
    """With the generator's parameters that the options name."""
    given = {name: text for name in PARAMETERS if (text := getattr(options, name)) is not None}
    recipe = experiment.recipe
    for name in given:
        if recipe is None or name not in recipe.values:
            kinds = ", ".join(kind for kind, each in GENERATORS.items() if name in each.defaults)
            raise InputError(f"{flag_of(name, PARAMETERS[name])} is for generated data: {kinds}.")
    if recipe is None or not given:
        return experiment
    values = {name: PARAMETERS[name].parse(text) for name, text in given.items()}
    return experiment.with_recipe(recipe.changed(**values))
