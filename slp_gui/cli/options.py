"""The command line's options, and the settings that they stand for."""

import argparse
import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from slp_gui import APP_NAME, __version__
from slp_gui.core.classes import REST
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import split_list
from slp_gui.core.settings import CHOICES, EXTRA_INPUTS, LIMITS, START_LIMIT
from slp_gui.data.generators import GENERATORS
from slp_gui.data.tables.table import Reading
from slp_gui.data.tables.text import ENCODINGS

_HELP = {
    "learning_rate": "a number, or auto for a safe one",
    "bias_value": "the constant fed to the bias weight",
    "epochs": "the most epochs to run",
    "seed": "fixes generated data, starting weights and order",
    "held_out": "the share of rows kept for testing, where the source has no test set",
    "algorithm": "the learning rule",
    "order": "the order in which samples are presented",
    "init": "the starting weights",
    "scale": "the scaling of the inputs",
    "tie": "what a score of exactly 0 counts as",
    "targets": "the perceptron's targets: 0 and 1, or -1 and +1",
    "multiclass": "how more than two classes are learnt",
}
_TABLE_OPTIONS = ("label", "features", "sheet", "encoding", "decimal", "header")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(**keywords)
        # argparse would take `-1e3` and `-1,1` for options.
        self._negative_number_matcher = re.compile(r"-[.\d]")

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="slp", description=f"{APP_NAME} without its window.")
    top.add_argument("--version", action="version", version=f"{APP_NAME} {__version__}")
    train = top.add_subparsers(dest="command", required=True).add_parser(
        "train", help="train a neuron and report", description="Options override the source's own."
    )
    add: Callable[..., object] = train.add_argument
    add("source", help=f"{', '.join([*GENERATORS, 'mnist'])}; a table, an image set or a .slp file")
    for name, choices in CHOICES.items():
        add(f"--{name}", choices=list(choices), type=str.casefold, help=_HELP[name])
    for name in LIMITS:
        flag = "--bias" if name == "bias_value" else f"--{name.replace('_', '-')}"
        add(flag, dest=name, metavar="N", help=_HELP[name])
    switch = argparse.BooleanOptionalAction
    add("--start", metavar="W,...", help="typed starting weights, the bias weight last")
    add("--batch", action=switch, help="one update an epoch, for adaline and logistic")
    add("--extra-inputs", metavar="xx,yy,xy|none", help="products to feed beside two features")
    add("--classes", metavar="A,B|A,rest|all", help="B is the positive class; against the rest, A")
    add("--deskew", action=switch, help="set each image upright")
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
    add("--json", action="store_true", help="print one JSON object")
    return top


def names_in(text: str) -> list[str]:
    """Comma-separated names; one that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([" ".join(text.splitlines())]), [])]


def reading(options: argparse.Namespace) -> Reading:
    mark = {"point": ".", "comma": ",", None: None}[options.decimal]
    return Reading(options.sheet, options.encoding, mark, options.header)


def table_options(options: argparse.Namespace) -> list[str]:
    return [f"--{name}" for name in _TABLE_OPTIONS if getattr(options, name) is not None]


def changes(options: argparse.Namespace, classes: tuple[str, ...]) -> dict[str, Any]:
    """The settings that the options name, for data with these classes."""
    found = {
        name: value
        for name in (*CHOICES, *LIMITS, "batch", "deskew", "start", "extra_inputs", "classes")
        if (value := getattr(options, name)) is not None
    }
    for name in found.keys() & LIMITS.keys():
        auto = name == "learning_rate" and found[name].casefold() == "auto"
        found[name] = None if auto else LIMITS[name].parse(found[name])
    if "start" in found:
        found["start"] = tuple(map(START_LIMIT.parse, split_list(found["start"])))
    if "extra_inputs" in found:
        named = set(names_in(found["extra_inputs"])) - {"none"}
        found["extra_inputs"] = (
            *(e for e in EXTRA_INPUTS if e in named),
            *named - set(EXTRA_INPUTS),
        )
    if "classes" in found:
        found["classes"] = _classes(found["classes"], classes)
    return found


def _classes(text: str, classes: tuple[str, ...]) -> tuple[str, ...]:
    if text.casefold() == "all":
        return ()
    spelt = {name.casefold(): name for name in classes} | {name: name for name in classes}
    names = [spelt.get(n, spelt.get(n.casefold().removeprefix("+"), n)) for n in names_in(text)]
    if len(names) != 2:
        raise InputError("--classes takes A,B or A,rest or all.")
    return (names[0],) if names[1].casefold() == REST and names[1] not in classes else tuple(names)
