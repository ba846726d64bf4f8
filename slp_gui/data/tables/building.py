"""A data set from a table and its columns' roles, with an account of all that was left out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from slp_gui.core.dataset import MAX_CLASSES, MAX_FEATURES, MAX_TABLE_VALUES, Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import count, full
from slp_gui.data.tables.roles import Roles, why_unused
from slp_gui.data.tables.scanning import REASONS_KEPT
from slp_gui.data.tables.table import Column, Table
from slp_gui.data.tables.words import GAP

_BLOCK_VALUES = 1 << 16


@dataclass(frozen=True, eq=False)
class TableUse:
    """How a data set came from a table.

    unused: why each column is left out. reasons: why the first of the skipped rows are.
    notes: sentences on unreadable cells, and on what else the file held.
    """

    table: Table
    roles: Roles
    unused: Mapping[str, str]
    reasons: tuple[str, ...]
    notes: tuple[str, ...]


def label_column(table: Table, roles: Roles) -> Column:
    column = table.columns[roles.label]
    if roles.threshold is not None:
        numbers, level = column.as_number(table.notation), full(roles.threshold)
        sides = np.where(numbers.gaps, GAP, numbers.values >= roles.threshold).astype(np.int32)
        return replace(column, values=sides, words=(f"< {level}", f"≥ {level}"))
    if column.distinct > min(MAX_CLASSES, max(20, 0.7 * len(column.given))):
        advice = ', or a threshold such as "NAME>=5"' if column.is_number else ""
        raise InputError(
            f"“{column.name}” has too many different values to be the label (the limit is "
            f"{MAX_CLASSES} classes, each with several rows). Choose another column{advice} "
            "(--label)."
        )
    return column.as_category()


def _features(table: Table, roles: Roles) -> list[Column]:
    if not roles.features:
        label = table.columns[roles.label].name
        raise InputError(f"There is nothing to learn from here, only the labels in “{label}”.")
    if roles.label in roles.features or len(set(roles.features)) < len(roles.features):
        raise InputError("A column can be used only once, as the label or as a feature.")
    typed = [roles.typed(table, position) for position in roles.features]
    features = [column if column.is_number else column.as_category() for column in typed]
    inputs = sum(1 if column.is_number else column.distinct for column in features)
    if inputs > MAX_FEATURES:
        raise InputError(f"There are {inputs:,} features; the limit is {MAX_FEATURES:,}.")
    if inputs * len(table.lines) > MAX_TABLE_VALUES:
        raise InputError(
            f"{len(table.lines):,} rows of {inputs:,} features are over the limit of "
            f"{MAX_TABLE_VALUES:,} values. Leave some columns out."
        )
    return features


def rows_with(table: Table, needed: list[Column]) -> tuple[Array, list[str]]:
    """Which rows have a value in each of these columns, and why the first of the others do not."""
    kept = np.ones(len(table.lines), bool)
    for column in needed:
        kept &= ~column.gaps
    reasons = []
    for row in np.flatnonzero(~kept)[:REASONS_KEPT].tolist():
        name = next(column.name for column in needed if column.gaps[row])
        reasons.append(f"Line {table.lines[row]:,}: {name} is missing")
    if not kept.any():
        raise InputError(f"No row has all that is needed. {''.join(reasons[:1])}")
    return kept, reasons


def matrix_of(columns: list[Column], dtype: type = np.float64) -> Array:
    """(rows, columns), a block at a time so that the transposing stays in the processor's cache."""
    x: Array = np.empty((len(columns[0].values), len(columns)), dtype)
    size = max(512, _BLOCK_VALUES // len(columns))
    for start in range(0, len(x), size):
        x[start : start + size] = np.array([c.values[start : start + size] for c in columns]).T
    for index, column in enumerate(columns):
        if column.words is not None:
            x[column.gaps, index] = np.nan
    return x


def build(table: Table, roles: Roles) -> tuple[Dataset, TableUse]:
    features, label = _features(table, roles), label_column(table, roles)
    kept, reasons = rows_with(table, [label, *features] if roles.skip_gaps else [label])
    notes = (
        *table.notes,
        *(f"{c.name}: {c.unreadable}." for c in (*features, label) if c.unreadable),
    )
    if not kept.all():
        features, label = [column.on_rows(kept) for column in features], label.on_rows(kept)
    if empty := [column.name for column in features if column.gap_count == len(column.values)]:
        raise InputError(f"The column “{empty[0]}” is empty, so it is no feature.")
    categories = tuple(column.words or () for column in features)
    dataset = Dataset(
        matrix_of(features),
        label.values,
        tuple(column.name for column in features),
        label.words or (),
        table.name,
        label.name,
        test_count=int(np.count_nonzero(kept[len(kept) - table.test_count :])),
        skipped=table.skipped + int(np.count_nonzero(~kept)),
        categories=categories if any(categories) else (),
        lines=table.lines[kept],
    )
    used = {roles.label, *roles.features}
    unused = {
        column.name: why_unused(table, position, roles.label) or "not chosen"
        for position, column in enumerate(table.columns)
        if position not in used
    }
    return dataset, TableUse(table, roles, unused, (*table.reasons, *reasons), notes)


def account(dataset: Dataset, use: TableUse, most_reasons: int) -> Iterator[str]:
    """Everything that was left out, skipped or is to be filled, a line for each."""
    for name, reason in use.unused.items():
        yield f"Left out: {name} ({reason})."
    yield from use.notes
    if gaps := [f"{name} ({gaps:,})" for name, gaps in dataset.gap_counts.items()]:
        yield f"Filled with the training rows' median or commonest value: {', '.join(gaps)}."
    if dataset.skipped:
        yield f"{count(dataset.skipped, 'row')} skipped."
        yield from (f"Skipped. {reason}" for reason in use.reasons[:most_reasons])
