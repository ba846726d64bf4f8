"""Kaggle-style tables: a label and one column for each pixel."""

import math
import re
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import MAX_CLASSES, Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.data.images.assembly import as_bytes, pixel_names
from slp_gui.data.tables.building import label_column, matrix_of, rows_with
from slp_gui.data.tables.label import could_be_label, guess_label
from slp_gui.data.tables.roles import Roles
from slp_gui.data.tables.table import Column, Table

_PIXEL = re.compile(r"(?i:(?:pixel|pix|px)[ _]?\d+(?:[_,]\d+)?|\d+x\d+)")
_FEWEST_UNNAMED = 14 * 14
_GLANCE = 40


def _could_be_pixels(column: Column) -> bool:
    """Going by its first rows. A later one that cannot is skipped."""
    top = column.values[:_GLANCE]
    top = top[~np.isnan(top)]
    return column.is_number and bool((top == np.clip(top.round(), 0, 255)).all())


def _label_beside(table: Table, pixels: list[int]) -> int | None:
    others = sorted(set(range(len(table.columns))) - set(pixels))
    if not others:
        return None
    beside = guess_label(replace(table, columns=tuple(table.columns[i] for i in others)))
    return others[beside.candidates[0] if beside.candidates else -1]


def _label_at_an_end(columns: tuple[Column, ...]) -> int:
    """The corner pixel is nearly always blank, so the end that varies more is the label."""
    first, last = (
        c.distinct if c.distinct <= MAX_CLASSES else 0 for c in (columns[0], columns[-1])
    )
    label = len(columns) - 1 if last > first else 0
    if not could_be_label(columns[label]) and could_be_label(columns[-1 - label]):
        return len(columns) - 1 - label
    return label


def _shape_of(pixels: list[Column]) -> tuple[int, int] | None:
    """As the headings give it, or else a square."""
    side = math.isqrt(len(pixels))
    shapes = [(side, side)]
    places = [tuple(map(int, re.findall(r"\d{1,5}", each.heading))) for each in pixels]
    if all(len(place) == 2 for place in places):
        shapes.insert(0, (len({row for row, _ in places}), len({column for _, column in places})))
    return next((s for s in shapes if s[0] * s[1] == len(pixels) >= 4), None)


def pixel_layout(table: Table) -> tuple[Roles, tuple[int, int]] | None:
    """The label and pixel columns and the images' shape, if the table is one of images."""
    columns = table.columns
    positions = [i for i, column in enumerate(columns) if _PIXEL.fullmatch(column.heading)]
    are_named = bool(positions)
    label = _label_beside(table, positions) if are_named else None
    if not are_named and len(columns) > _FEWEST_UNNAMED:
        label = _label_at_an_end(columns)
        positions = [i for i in range(len(columns)) if i != label]
    pixels = [columns[i] for i in positions]
    if label is None or not all(map(_could_be_pixels, pixels)):
        return None
    brightest = max(np.nan_to_num(each.values[:_GLANCE]).max() for each in pixels)
    if not are_named and brightest < 128:
        return None
    shape = _shape_of(pixels)
    return (Roles(label, tuple(positions)), shape) if shape else None


def _only_pixels(column: Column) -> Column:
    """With gaps for any other values."""
    values = column.values
    if values.dtype == np.uint8:
        return column
    return replace(
        column, values=np.where(values == np.clip(values.round(), 0, 255), values, np.nan)
    )


def read_pixel_table(table: Table, roles: Roles, shape: tuple[int, int]) -> Dataset:
    """Rows with a gap are skipped."""
    label = label_column(table, roles)
    pixels = [_only_pixels(table.columns[position]) for position in roles.features]
    kept, _ = rows_with(table, [label, *(c for c in pixels if c.values.dtype.kind == "f")])
    if not kept.all():
        pixels, label = [column.on_rows(kept) for column in pixels], label.on_rows(kept)
    return Dataset(
        matrix_of(pixels, np.uint8),
        label.values,
        pixel_names(*shape),
        label.words or (),
        table.name,
        label.heading or "label",
        image_shape=shape,
        skipped=table.skipped + int(np.count_nonzero(~kept)),
    )


def unlabelled_pixels(table: Table, shape: tuple[int, int]) -> Array:
    """(rows, height, width) uint8. A label's column, if there is one, is passed over."""
    columns = [c for c in table.columns if _PIXEL.fullmatch(c.heading)] or list(table.columns)
    if len(columns) != shape[0] * shape[1] and (layout := pixel_layout(table)):
        columns = [table.columns[position] for position in layout[0].features]
    if len(columns) != shape[0] * shape[1] or not all(column.is_number for column in columns):
        raise InputError(f"{table.name} is no table of {shape[0] * shape[1]:,} pixels in each row.")
    return as_bytes(table.name, [matrix_of(columns, np.float32).reshape(-1, *shape)])
