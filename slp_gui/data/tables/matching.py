"""Finding known columns and categories in another table: a test set, or rows to predict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import count, listed
from slp_gui.data.tables.cells import as_word, is_missing
from slp_gui.data.tables.roles import Roles
from slp_gui.data.tables.table import MAX_CATEGORIES, Column, Table
from slp_gui.data.tables.words import GAP, key_of, recoded


def columns_called(names: Sequence[str], table: Table) -> list[Column]:
    """By name; or in order, if the table has no header and just that many columns."""
    if not table.is_headed and len(table.columns) == len(names):
        return list(table.columns)
    positions = [table.position_of(name) for name in names]
    missing = [f"“{name}”" for name, at in zip(names, positions, strict=True) if at is None]
    if missing and not table.is_headed:
        raise InputError(
            f"{table.name} has {count(len(table.columns), 'column')} and no header that names "
            f"them. It needs these {len(names)}: {listed(names)}."
        )
    if missing:
        raise InputError(f"{table.name} has no column {listed(missing)}.")
    return [table.columns[position] for position in positions if position is not None]


def known_as(column: Column, known: Sequence[str], table: Table) -> list[str | None]:
    """For each of the column's words, the known one that it spells, or itself; None for a gap."""
    by_key = {key_of(word): word for word in known}
    exactly, found = set(known), []
    for spelling in column.words or ():
        word = as_word(spelling)
        if word not in exactly:
            word = "" if is_missing(spelling) else by_key.get(key_of(word, table.notation), word)
        found.append(word or None)
    return found


def _joined(own: Column, other: Column | None, test: Table) -> Column:
    """A column that the test set lacks has gaps there."""
    if other is None or (own.words is not None and own.distinct > MAX_CATEGORIES):
        gaps: Array = np.full(len(test.lines), np.nan if own.is_number else GAP)
        return replace(
            own, values=np.append(own.values, gaps if own.is_number else gaps.astype(np.int32))
        )
    if own.words is None:
        return replace(own, values=np.append(own.values, other.as_number(test.notation).values))
    other = other.as_category()
    later = np.where(other.gaps, GAP, other.values + len(own.words))
    values, words = recoded(
        np.append(own.values, later), [*own.words, *known_as(other, own.words, test)]
    )
    return replace(own, values=values, words=words)


def with_test_set(table: Table, roles: Roles, test: Table) -> Table:
    """The table with the other's rows below its own. Any test rows that it had give way."""
    own_rows = np.arange(len(table.lines) - table.test_count)
    columns = [column.on_rows(own_rows) for column in table.columns]
    wanted = sorted((roles.label, *roles.features))
    if not test.is_headed and len(test.columns) == len(columns):
        wanted = list(range(len(columns)))
    found = dict(zip(wanted, columns_called([columns[p].name for p in wanted], test), strict=True))
    for position, column in enumerate(columns):
        at = None if position in found else test.position_of(column.name)
        if at is not None and column.is_number == test.columns[at].is_number:
            found[position] = test.columns[at]
    joined = tuple(_joined(column, found.get(p), test) for p, column in enumerate(columns))
    labels = joined[roles.label].values
    if roles.threshold is None and not np.isin(labels[len(own_rows) :], labels[own_rows]).any():
        raise InputError(f"No row of {test.name} has one of the training rows' classes.")
    return replace(
        table,
        columns=joined,
        lines=np.append(table.lines[own_rows], test.lines),
        test_count=len(test.lines),
        skipped=table.skipped + test.skipped,
        reasons=(*table.reasons, *(f"{test.name}: {reason}" for reason in test.reasons)),
        notes=(*table.notes, *test.notes, f"{test.name} is the test set."),
    )
