"""Tables that come as arrays, such as an npz file's X and y."""

from dataclasses import replace

import numpy as np

from slp_gui.core.dataset import MAX_FEATURES, MAX_TABLE_VALUES, Array
from slp_gui.core.errors import InputError
from slp_gui.data.arrays import Arrays
from slp_gui.data.tables.scanning import check_size
from slp_gui.data.tables.table import LABEL, Column, Table
from slp_gui.data.tables.words import recoded


def _column(name: str, number: int, values: Array, declared: str = "") -> Column:
    if values.dtype.kind in "US":
        spellings, codes = np.unique(values.astype(str), return_inverse=True)
        return Column(name, number, *recoded(codes, spellings.tolist()), declared=declared)
    numbers = values.astype(float)
    numbers[np.isinf(numbers)] = np.nan
    return Column(name, number, numbers, declared=declared)


def table_of(name: str, x: Array, labels: Array | None, lines: Array, first: int = 1) -> Table:
    """Without labels, the label is one of x's columns. `first` is the first feature's number."""
    word = "column" if labels is None else "feature"
    columns = [_column(f"{word} {i + first}", i + 1, values) for i, values in enumerate(x.T)]
    if labels is not None:
        columns.append(_column("label", len(columns) + 1, labels, LABEL))
    return Table(name, tuple(columns), lines, only_features=labels is not None)


def table_of_arrays(name: str, arrays: Arrays) -> Table:
    x = np.concatenate(arrays.samples)
    if x.ndim > 2:
        raise InputError(f"{name} holds images, not a table.")
    x = x.reshape(len(x), -1)
    check_size(*x.shape, MAX_TABLE_VALUES)
    if x.shape[1] > MAX_FEATURES:
        raise InputError(f"The table has {x.shape[1]:,} columns; the limit is {MAX_FEATURES:,}.")
    labels = np.concatenate(arrays.labels) if arrays.labels else None
    return replace(
        table_of(name, x, labels, np.arange(1, len(x) + 1)), test_count=arrays.test_count
    )
