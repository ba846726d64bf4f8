"""The command line's options, and the settings that they stand for."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from slp_gui import APP_NAME, __version__
from slp_gui.core.errors import InputError
from slp_gui.core.setting_kinds import OneOf, Switch
from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.data.generators import GENERATORS, PARAMETERS
from slp_gui.data.tables.table import Reading
from slp_gui.data.tables.text import ENCODINGS
from slp_gui.experiment.changes import CHANGEABLE, SWITCH_WORDS, Changes
from slp_gui.experiment.code.languages import LANGUAGES
from slp_gui.experiment.experiment import Experiment

ROLE_OPTIONS = ("--label", "--features", "--categories", "--numbers", "--missing", "--test")
_READING_OPTIONS = ("--sheet", "--encoding", "--decimal", "--header")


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


def _add_reading(command: argparse.ArgumentParser) -> None:
    add: Callable[..., object] = command.add_argument_group("reading a table").add_argument
    add("--sheet", help="the sheet of a workbook, or the table in a zip")
    add("--encoding", choices=list(ENCODINGS), type=lambda text: text.casefold().replace("-", "_"))
    add("--decimal", choices=["point", "comma"], help="a table's decimal mark")
    switch = argparse.BooleanOptionalAction
    add("--header", action=switch, help="whether a table's first row holds its column names")


def _add_roles(command: argparse.ArgumentParser) -> None:
    add: Callable[..., object] = command.add_argument_group("a table's columns").add_argument
    add("--label", metavar="COLUMN", help='a name, a number from 1, or a threshold: "quality>=6"')
    add("--features", metavar="COLUMN,...", help="the columns to learn from")
    add("--categories", metavar="COLUMN,...", help="columns whose numbers are categories")
    add("--numbers", metavar="COLUMN,...", help="columns whose words are gaps among numbers")
    add("--missing", choices=["fill", "skip"], type=str.casefold, help="what to do about gaps")
    add("--test", metavar="FILE", type=Path, help="a second table, to test on")


def _add_train(train: argparse.ArgumentParser) -> None:
    add: Callable[..., object] = train.add_argument
    built_in = ", ".join([*GENERATORS, "iris", "mnist"])
    add("source", help=f"{built_in}; a table, an image set or a .slp file")
    for name, setting in SETTINGS.items():
        _add_setting(train, name, setting)
    add("--repeat", metavar="N", help="run it N times by successive seeds, and sum the runs up")
    add("--transpose", action="store_true", help="swap images' rows and columns, as for EMNIST")
    add(
        "--invert",
        action=argparse.BooleanOptionalAction,
        help="make dark ink light, and paper dark",
    )
    add("--side", metavar="PIXELS", help="the size of square that pictures are resized to")
    add("--class-names", metavar="NAME,...", help="names for an image set's classes, in order")
    add("--save", metavar="FILE.slp", type=Path, help="save the experiment with its result")
    add("--force", action="store_true", help="let --save replace another file's note and pins")
    add("--json", action="store_true", help="print one JSON object")
    recipe = train.add_argument_group("generated data")
    for name, parameter in PARAMETERS.items():
        _add_setting(recipe, name, parameter)
    _add_roles(train)
    _add_reading(train)


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="slp", description=f"{APP_NAME} without its window.")
    top.add_argument("--version", action="version", version=f"{APP_NAME} {__version__}")
    command = top.add_subparsers(dest="command", required=True).add_parser
    overriding = "Options override the source's own."
    _add_train(command("train", help="train a neuron and report", description=overriding))
    predict = command("predict", help="print a saved model's answers for new rows, as CSV")
    code = command("code", help="print a saved model as source code")
    for each in (predict, code):
        each.add_argument("model", metavar="MODEL.slp", type=Path)
    predict.add_argument("rows", metavar="ROWS", type=Path, nargs="+", help="a table, or images")
    _add_reading(predict)
    code.add_argument("--language", choices=list(LANGUAGES), type=str.casefold, default="python")
    mark = command("mark", help="print a row of CSV for each returned handout")
    mark.add_argument("handout", metavar="HANDOUT.slp", type=Path)
    mark.add_argument("files", metavar="FILE", type=Path, nargs="+", help="a file, or a folder")
    return top


def reading(options: argparse.Namespace) -> Reading:
    mark = {"point": ".", "comma": ",", None: None}[options.decimal]
    return Reading(options.sheet, options.encoding, mark, options.header)


def table_options(options: argparse.Namespace) -> list[str]:
    flags = (*ROLE_OPTIONS, *_READING_OPTIONS)
    return [flag for flag in flags if getattr(options, flag.removeprefix("--")) is not None]


def changes(options: argparse.Namespace, experiment: Experiment) -> Changes:
    """The settings and the generator's parameters that the options name."""
    given = {name: text for name in CHANGEABLE if (text := getattr(options, name)) is not None}
    at_hand = experiment.recipe.values if experiment.recipe else {}
    for name in given:
        if name in PARAMETERS and name not in at_hand:
            kinds = ", ".join(kind for kind, each in GENERATORS.items() if name in each.defaults)
            raise InputError(f"{flag_of(name, PARAMETERS[name])} is for generated data: {kinds}.")
    words = {on: word for word, on in SWITCH_WORDS.items()}
    return {name: words.get(text, text) for name, text in given.items()}
