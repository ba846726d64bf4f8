"""Kaggle-style tables: a label and one column for each pixel."""

import math
import re
from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import Watch
from slp_gui.data.images.assembly import pixel_names
from slp_gui.data.tables.columns import Roles, guess_roles
from slp_gui.data.tables.loading import load_table
from slp_gui.data.tables.table import Table

_PIXEL = re.compile(r"(?i:(?:pixel|pix|px)[ _]?\d+(?:[_,]\d+)?|\d+x\d+)")
_FEWEST_UNNAMED = 14 * 14


def pixel_layout(table: Table) -> tuple[Roles, tuple[int, int]] | None:
    """The label and pixel columns and the images' shape, if the table is one of images."""
    columns = table.columns
    pixels = [i for i, column in enumerate(columns) if _PIXEL.fullmatch(column.heading)]
    if pixels:
        others = sorted(set(range(len(columns))) - set(pixels))
        if not others:
            return None
        label = others[guess_roles([columns[i] for i in others]).label]
    elif len(columns) > _FEWEST_UNNAMED:
        # The corner pixel is nearly always blank, so the end that varies more is the label.
        first, last = columns[0], columns[-1]
        at_end = last.could_be_label and (
            not first.could_be_label or last.distinct > first.distinct
        )
        label = len(columns) - 1 if at_end else 0
        pixels = [i for i in range(len(columns)) if i != label]
    else:
        return None
    values = np.array([columns[i].numbers for i in pixels])
    values = values[~np.isnan(values)]
    if not len(values) or (values != np.clip(np.round(values), 0, 255)).any():
        return None
    if not _PIXEL.fullmatch(columns[pixels[0]].heading) and values.max() < 128:
        return None
    side = math.isqrt(len(pixels))
    shapes = [(side, side)]
    places = [tuple(map(int, re.findall(r"\d{1,5}", columns[i].heading))) for i in pixels]
    if all(len(place) == 2 for place in places):
        shapes.insert(0, (len({row for row, _ in places}), len({column for _, column in places})))
    shape = next((s for s in shapes if s[0] * s[1] == len(pixels) >= 4), None)
    return (Roles(label, tuple(pixels)), shape) if shape else None


def read_pixel_table(table: Table, roles: Roles, shape: tuple[int, int], watch: Watch) -> Dataset:
    dataset = load_table(table, roles, watch, pixels=True).dataset
    return replace(dataset, features=pixel_names(*shape), image_shape=shape)
