"""Reading all of a table's rows into a data set."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from operator import itemgetter

import numpy as np

from slp_gui.core.dataset import (
    MAX_CLASSES,
    MAX_FEATURES,
    MAX_ROWS,
    MAX_TABLE_VALUES,
    Array,
    Dataset,
)
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.data.tables.cells import clean, is_missing
from slp_gui.data.tables.columns import Roles
from slp_gui.data.tables.labels import classes_of
from slp_gui.data.tables.sources import Record
from slp_gui.data.tables.table import Table

_CHUNK_CELLS = 12_000
_REASONS_KEPT = 200
_SUMMARY = re.compile(r"(?i:(grand )?totals?|sum|summe|gesamt|mean|average|합계|평균):?")


@dataclass(frozen=True, eq=False)
class Loaded:
    """`reasons` says, for the first of the skipped rows, where each is and what is wrong."""

    dataset: Dataset
    reasons: tuple[str, ...]


def _check(table: Table, roles: Roles, max_values: int) -> None:
    if not roles.features:
        raise InputError("There is no column of numbers to learn from beside the label.")
    if roles.label in roles.features or len(set(roles.features)) < len(roles.features):
        raise InputError("A column can be used only once, as the label or as a feature.")
    if len(roles.features) > MAX_FEATURES:
        raise InputError(
            f"There are {len(roles.features):,} features; the limit is {MAX_FEATURES:,}."
        )
    for position in roles.features:
        column = table.columns[position]
        if np.isnan(column.numbers).all():
            raise InputError(f"The column “{column.name}” holds no numbers, so it is no feature.")
    # Half of the lines may be blank; the exact count is checked as the rows come.
    _check_size(table.source.line_count // 2 - 1000, len(roles.features), max_values)


def _check_size(rows: int, features: int, max_values: int) -> None:
    if rows > MAX_ROWS or rows * features > max_values:
        raise InputError(
            f"The table is over the limit of {MAX_ROWS:,} rows or {max_values:,} values."
        )


def _chunks(table: Table, watch: Watch) -> Iterator[list[Record]]:
    first = table.layout.first_line
    records = dropwhile(lambda record: record[0] < first, table.source.records())
    while chunk := list(islice(records, max(1, _CHUNK_CELLS // len(table.layout.headings)))):
        watch(min(1.0, chunk[0][0] / max(table.source.line_count, 1)))
        yield chunk


def load_table(
    table: Table, roles: Roles, watch: Watch = unwatched, *, pixels: bool = False
) -> Loaded:
    """Rows with a missing or unreadable value in a used column are skipped and counted.

    With `pixels`, only whole numbers from 0 to 255 are readable, and are kept as bytes.
    """
    max_values = MAX_TABLE_VALUES * (4 if pixels else 1)
    _check(table, roles, max_values)
    layout, label = table.layout, table.columns[roles.label]
    features = [table.columns[position] for position in roles.features]
    width, take = len(layout.headings), itemgetter(*(c.index for c in features), label.index)
    codes: dict[str, int] = {}
    x: list[Array] = []
    y: list[Array] = []
    reasons: list[tuple[int, str]] = []
    skipped = kept = 0
    last_row: Record = (0, [])

    def skip(line: int, why: str) -> None:
        nonlocal skipped
        skipped += 1
        if len(reasons) < _REASONS_KEPT:
            reasons.append((line, why))

    for chunk in _chunks(table, watch):
        records = []
        for record in chunk:
            line, row = record
            if len(row) == width and (0 in layout.numeric or not layout.is_filler(row)):
                records.append(record)
            elif not layout.is_filler(row):
                # In a short row, it is unknown which cell is missing unless only the last are.
                fitted = layout.fitted(row)
                if fitted is None or (len(row) < width and table.source.delimiter == " "):
                    skip(line, f"{len(row)} cells instead of {width}")
                else:
                    records.append((line, fitted))
        cells = list(chain.from_iterable(take(row) for _, row in records))
        names = cells[len(features) :: len(features) + 1]
        del cells[len(features) :: len(features) + 1]
        values = table.notation.read_all(cells).reshape(len(records), len(features))
        readable = (values == np.clip(np.round(values), 0, 255)) if pixels else ~np.isnan(values)
        good = readable.all(axis=1)
        if missing := {name for name in set(names) if is_missing(name)}:
            good &= np.fromiter((name not in missing for name in names), bool, len(names))
        for index in np.flatnonzero(~good):
            line, row = records[index]
            if not layout.is_filler(row):
                column = label if readable[index].all() else features[readable[index].argmin()]
                cell = clean(row[column.index])[:40]
                skip(line, f"{column.name} is “{cell}”" if cell else f"{column.name} is empty")
        rows = np.flatnonzero(good).tolist()
        x.append(values[good].astype(np.uint8) if pixels else values[good])
        y.append(np.array([codes.setdefault(names[i], len(codes)) for i in rows], np.int32))
        last_row = records[rows[-1]] if rows else last_row
        kept += len(rows)
        _check_size(kept, len(features), max_values)
        if len(codes) > 10 * MAX_CLASSES:
            break

    if kept and _is_summary(last_row[1], table):
        skip(last_row[0], "a summary of the rows above")
        kept -= 1
    if not kept:
        example = " Line {:,}: {}.".format(*reasons[0]) if reasons else ""
        raise InputError(f"No row has a label and a number for every feature.{example}")
    classes, labels = classes_of(list(codes), np.concatenate(y)[:kept], table.notation)
    if len(classes) > MAX_CLASSES or len(classes) > max(20, 0.7 * kept):
        raise InputError(
            f"“{label.name}” has too many different values to be the label (the limit is "
            f"{MAX_CLASSES} classes, each with several rows). Choose another column (--label)."
        )
    names_used = tuple(column.name for column in features)
    title = label.name if label.heading else "label"
    dataset = Dataset(
        np.concatenate(x)[:kept], labels, names_used, classes, table.name, title, skipped=skipped
    )
    return Loaded(dataset, tuple(f"Line {line:,}: {why}" for line, why in sorted(reasons)))


def _is_summary(row: list[str], table: Table) -> bool:
    """Whether the last row says “Total” in a column where no other row does."""
    return any(
        _SUMMARY.fullmatch(clean(row[column.index])) and column.cells.count(row[column.index]) < 2
        for column in table.columns
    )
