"""Which columns cannot teach anything, and why."""

import re

import numpy as np

from slp_gui.data.tables.table import UNUSED, Column, Table

MOST_CATEGORIES = 100
AN_ID, FREE_TEXT = "an ID or a row number", "names, codes or free text"
_ID_NAME = re.compile(
    r"(?i:|#|id|idx|index|no\.?|nr\.?|num|number|row|row[ _.]?(no\.?|num|number|names)"
    r"|(sample|patient|customer|case|obs|subject|record)([ _.]?code)?([ _.]?(number|no|id))?"
    r"|(serial|s|sl|sr)([ _.]+no\.?)|serial|unnamed: ?[\d.]+|.*[ _.-]id|id[ _.-].*|userid"
    r"|.*번호|순번|연번|(zip|post|postal)([ _.]?code)?|.*phone([ _]?number)?)|.*[a-z]I[Dd]"
)
_NUMBERING = re.compile(r"(?i:.*(number|num|no\.?|nr|code|id))")
_COORDINATE_NAME = re.compile(r"(?i:[xy]_?\d*)")
_SPLIT_WORDS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}
_FEW = 12
_ENOUGH_ROWS, _MANY_ROWS = 10, 50
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")


def _counts_rows(column: Column, *, first: bool) -> bool:
    """Whether it counts up from 0 or 1, or as a first column from a serial number or shuffled."""
    values = column.given.astype(float)
    if len(values) < 3 or not (values.min() in (0, 1) or (first and values.min() >= 3_000)):
        return False
    steps = np.diff(values[:200])
    if (steps > 0).all() and np.median(steps) == 1:
        return True
    return first and len(values) >= _ENOUGH_ROWS and bool((np.diff(np.sort(values)) == 1).all())


def _is_id(column: Column, table: Table) -> bool:
    rows, first = len(table.lines), column is table.columns[0]
    if table.only_features or not column.is_whole or _COORDINATE_NAME.fullmatch(column.heading):
        return False
    named = table.is_headed and _ID_NAME.fullmatch(column.heading) and (column.heading or first)
    if named and (column.heading.casefold() == "id" or column.distinct > min(_FEW, 0.7 * rows)):
        return True
    # In a few typed rows of two features, 1, 2, 3 is more likely a coordinate.
    if len(table.columns) < 3 or (rows < _ENOUGH_ROWS and (len(table.columns) == 3 or not first)):
        return False
    if _counts_rows(column, first=first):
        return True
    is_serial = first and not table.is_headed and column.given.min() >= 5_000
    if is_serial or _NUMBERING.fullmatch(column.heading):
        return column.distinct >= (0.9 if is_serial else 1) * rows
    return False


def _is_free_text(column: Column) -> bool:
    given = len(column.given)
    return column.distinct > max(given / 2, 8) or column.distinct == given > 3


def reason_to_leave_out(column: Column, table: Table) -> str:
    """Whatever the label is; empty for a column that can be used."""
    if column.declared:
        return "the file marks it as no feature" if column.declared == UNUSED else ""
    if column.gap_count == len(table.lines):
        return "empty"
    if column.is_number and _is_id(column, table):
        return AN_ID
    if column.words is not None and _is_free_text(column):
        return FREE_TEXT
    values = {word.casefold() for word in (column.words or ())[:10]}
    named_so = column.heading.casefold() in ("train", "is_train", "is_test", "split")
    if (len(values) > 1 and values <= _SPLIT_WORDS) or (named_so and column.distinct == 2):
        return "marks training and test rows"
    return ""


def reason_as_feature(column: Column, label: Column) -> str:
    """Why a column that could be a label is no feature beside this one; or empty."""
    rows = len(column.values)
    if 2 * column.gap_count > rows:
        return "mostly empty"
    if column.words is not None and column.distinct > MOST_CATEGORIES:
        return f"{column.distinct:,} different values, too many for a category"
    if column.words is not None and column.distinct == 1 and rows >= _ENOUGH_ROWS:
        return "the same in every row"
    # In a short table, a real feature can match the label by luck or by design.
    suspect = rows >= _MANY_ROWS or (rows >= _ENOUGH_ROWS and _are_akin(column, label))
    if suspect and _repeats(column, label):
        return "only repeats the label"
    return ""


def words_in(heading: str) -> set[str]:
    """Of `Loan_Status` or `loanStatus`, loan and status."""
    return {word.casefold() for word in _WORD.findall(heading)}


def _are_akin(column: Column, label: Column) -> bool:
    return bool(words_in(column.heading) & words_in(label.heading))


def _repeats(column: Column, label: Column) -> bool:
    """Whether each value of one goes with just one value of the other."""
    for rows in (slice(50), slice(None)):
        both = ~(column.gaps[rows] | label.gaps[rows])
        values, classes = column.values[rows][both], label.values[rows][both]
        pairs = np.unique(values + 1j * classes)
        if not len(pairs) == len(np.unique(pairs.real)) == len(np.unique(pairs.imag)):
            return False
    return 1 < len(pairs) <= len(values) / 2
