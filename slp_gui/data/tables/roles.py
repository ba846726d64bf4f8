"""Which of a table's columns are used, and as what."""

import re
from dataclasses import dataclass

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import parse_number
from slp_gui.data.tables.label import guess_label
from slp_gui.data.tables.table import Column, Table
from slp_gui.data.tables.unused import reason_as_feature, reason_to_leave_out

_THRESHOLD = re.compile(r"(.+?)\s*(?:>=|≥)\s*(\S+)")


@dataclass(frozen=True)
class Roles:
    """By position among the table's columns.

    threshold: where given, the classes are the label's numbers below it, and from it up.
    retyped: the columns of numbers that are taken as categories, and the reverse.
    skip_gaps: rows with a gap in a feature are skipped, not filled.
    """

    label: int
    features: tuple[int, ...]
    threshold: float | None = None
    retyped: frozenset[int] = frozenset()
    skip_gaps: bool = False

    def typed(self, table: Table, position: int) -> Column:
        column = table.columns[position]
        if position not in self.retyped:
            return column
        return column.as_category() if column.is_number else column.as_number(table.notation)


def why_unused(table: Table, position: int, label: int) -> str:
    column = table.columns[position]
    return reason_to_leave_out(column, table) or reason_as_feature(column, table.columns[label])


def roles_for(table: Table, label: int) -> Roles:
    """Every other column that can teach anything is a feature."""
    others = [position for position in range(len(table.columns)) if position != label]
    features = [position for position in others if not why_unused(table, position, label)]
    if not features:  # A lone feature may well equal the label.
        features = [p for p in others if not reason_to_leave_out(table.columns[p], table)]
    return Roles(label, tuple(features))


def with_label(table: Table, label: int, before: Roles | None) -> Roles:
    """Whatever the user had chosen against the guesses stays."""
    roles = roles_for(table, label)
    if before is None:
        return roles
    guessed, chosen = set(roles_for(table, before.label).features), set(before.features)
    features = (set(roles.features) - (guessed - chosen) | (chosen - guessed)) - {label}
    return Roles(label, tuple(sorted(features)), None, before.retyped, before.skip_gaps)


def question(table: Table, candidates: tuple[int, ...]) -> str:
    if not candidates:
        return (
            "No column is a label: none has a few values that repeat. A column of numbers can be "
            "the label by a threshold"
        )
    names = ", ".join(f"“{table.columns[position].name}”" for position in candidates[:8])
    return (
        f"Which column is the label? It could be {names}{' or another' if candidates[8:] else ''}"
    )


def sure_label(table: Table) -> int:
    guess = guess_label(table)
    if guess.label is None:
        example = "NAME" if guess.candidates else '"NAME>=NUMBER"'
        raise InputError(f"{question(table, guess.candidates)}. Choose it with --label {example}.")
    return guess.label


def label_from_text(table: Table, text: str) -> tuple[int, float | None]:
    """The position and the threshold that `quality` or `quality>=6` stands for."""
    if table.position_of(text) is None and (found := _THRESHOLD.fullmatch(text.strip())):
        return table.find(found[1]), parse_number(found[2])
    return table.find(text), None
