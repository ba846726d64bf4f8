"""LIBSVM's sparse format: a label, then `index:value` for each feature that is not zero."""

import re
from collections.abc import Sequence

import numpy as np

from slp_gui.core.dataset import MAX_FEATURES, MAX_TABLE_VALUES
from slp_gui.core.errors import InputError, Watch
from slp_gui.data.tables.matrix import table_of
from slp_gui.data.tables.scanning import check_size
from slp_gui.data.tables.table import Table
from slp_gui.data.tables.text import Text

_ROW = re.compile(
    r"^[ \t]*[+-]?[\d.]+(?:[ \t]+qid:\d+)?(?:[ \t]+\d+:[-+\d.eE]+)+[ \t]*(?:#.*)?$", re.M
)
_PASSED_OVER = re.compile(r"#.*|qid:\d+")


def is_libsvm(text: str) -> bool:
    """Whether most of the first lines are such rows; a lone time of day is not."""
    lines = [line for line in text.split("\n")[:20] if line.strip() and line[0] != "#"]
    return 2 * sum(bool(_ROW.fullmatch(line)) for line in lines) > len(lines)


def libsvm_table(name: str, text: Text, expected: Sequence[str], watch: Watch) -> Table:
    """A column that is `expected` and never mentioned holds zeros, like any other."""
    check_size(text.fewest_rows, 1, MAX_TABLE_VALUES)
    lines, labels, rows = [], [], []
    for number, line in enumerate(text.lines(), 1):
        watch(number / (text.line_count + 1))
        row = _PASSED_OVER.sub("", line)
        if parts := row.replace(":", " ").split():
            try:
                rows.append(np.array(parts[1:], float).reshape(row.count(":"), 2))
                labels.append(float(parts[0]))
            except ValueError as error:
                raise InputError(f"Line {number:,} of {name} is not in LIBSVM's format.") from error
            lines.append(number)
    indices, values = np.concatenate(rows).T
    if not (0 <= indices.min() <= indices.max() <= MAX_FEATURES) or (indices % 1).any():
        raise InputError(f"The features of {name} must be numbered from 1 to {MAX_FEATURES:,}.")
    first = min(1, int(indices.min()))
    last = max(
        int(indices.max()),
        *(int(n[8:]) for n in expected if re.fullmatch(r"feature \d{1,4}", n)),
        0,
    )
    check_size(len(rows), last, MAX_TABLE_VALUES)
    x = np.zeros((len(rows), last + 1 - first))
    x[np.repeat(np.arange(len(rows)), list(map(len, rows))), indices.astype(int) - first] = values
    return table_of(name, x, np.array(labels), np.array(lines), first)
