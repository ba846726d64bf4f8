"""The table behind an experiment's rows, which is saved so that its roles can still be changed."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.data.tables.building import TableUse
from slp_gui.data.tables.cells import Notation
from slp_gui.data.tables.roles import Roles
from slp_gui.data.tables.table import MAX_CATEGORIES, Column, Table
from slp_gui.data.tables.unused import AN_ID, FREE_TEXT
from slp_gui.data.tables.words import GAP
from slp_gui.experiment.format import schema
from slp_gui.experiment.format.archive import Archive

Store = Callable[[str, Array, str], schema.StoredArray]


def _without_personal_columns(use: TableUse) -> tuple[Table, Roles]:
    """Experiments get passed around, so the IDs and free text that were left out stay out."""
    roles, kept = use.roles, []
    for position, column in enumerate(use.table.columns):
        too_long = len(column.words or ()) > MAX_CATEGORIES and column.name in use.unused
        if use.unused.get(column.name) not in (AN_ID, FREE_TEXT) and not too_long:
            kept.append(position)
    new = {position: place for place, position in enumerate(kept)}
    table = replace(use.table, columns=tuple(use.table.columns[position] for position in kept))
    features = tuple(new[position] for position in roles.features)
    retyped = frozenset(new[position] for position in roles.retyped if position in new)
    return table, replace(roles, label=new[roles.label], features=features, retyped=retyped)


def stored_use(use: TableUse, store: Store) -> schema.StoredTableUse:
    table, roles = _without_personal_columns(use)
    columns = []
    for place, c in enumerate(table.columns, 1):
        ending, dtype = ("f64", "<f8") if c.is_number else ("i32", "<i4")
        values = store(f"column{place}.{ending}", c.values, dtype)
        columns.append(
            schema.StoredColumn(
                c.name, c.number, values, c.words, c.heading, c.declared, c.unreadable
            )
        )
    stored = schema.StoredTable(
        name=table.name,
        columns=tuple(columns),
        lines=store("table-lines.i32", table.lines, "<i4"),
        skipped=table.skipped,
        reasons=table.reasons,
        notes=table.notes,
        test_count=table.test_count,
        only_features=table.only_features,
        decimal_mark="," if table.notation.mark == "," else ".",
    )
    return schema.StoredTableUse(stored, roles, dict(use.unused), use.reasons, use.notes)


def _column(archive: Archive, c: schema.StoredColumn, rows: int) -> Column:
    values = archive.array(c.values, 1, "<f8" if c.words is None else "<i4", gaps=True)
    in_range = c.words is None or bool(np.all((values >= GAP) & (values < len(c.words))))
    if len(values) != rows or not in_range:
        raise archive.damaged(f"its column “{c.name}” does not fit its table")
    return Column(c.name, c.number, values, c.words, c.heading, c.declared, c.unreadable)


def read_use(archive: Archive, stored: schema.StoredTableUse) -> TableUse:
    own, roles = stored.table, stored.roles
    lines = archive.array(own.lines, 1, "<i4")
    positions = {roles.label, *roles.features, *roles.retyped}
    if not positions <= set(range(len(own.columns))) or not own.test_count < len(lines):
        raise archive.damaged("its columns' roles do not fit its table")
    table = Table(
        own.name,
        tuple(_column(archive, column, len(lines)) for column in own.columns),
        lines,
        skipped=own.skipped,
        reasons=own.reasons,
        notes=own.notes,
        test_count=own.test_count,
        only_features=own.only_features,
        notation=Notation(own.decimal_mark),
    )
    return TableUse(table, roles, stored.unused, stored.reasons, stored.notes)
