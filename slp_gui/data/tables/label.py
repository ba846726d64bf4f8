"""Which column is the label. Where these rules do not tell, the user is asked.

1. What the file declares.
2. The one column whose name says so.
3. The last column, or the first, if it has few values and no other column is as likely.
"""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import MAX_CLASSES
from slp_gui.data.tables.table import LABEL, Column, Table
from slp_gui.data.tables.unused import reason_to_leave_out, words_in

_SURE_NAMES = {
    "label", "labels", "target", "outcome", "survived", "churn", "attrition", "diagnosis",
    "species", "variety", "레이블", "라벨", "클래스", "품종",
}  # fmt: skip
_LIKELY_NAMES = {
    "class", "classes", "classification", "y", "output", "result", "response", "quality", "type",
    "category", "kind", "status", "default", "spam", "fraud", "klasse", "classe", "clase",
}  # fmt: skip
_FEW = 12
_SEVERAL = 30
_TYPED_ROWS = 20


@dataclass(frozen=True)
class Guess:
    """Positions among the table's columns. candidates: all that could be, the likeliest first."""

    label: int | None
    candidates: tuple[int, ...]


def _is_named(column: Column, names: set[str]) -> bool:
    return column.heading.casefold() in names


def _hints(column: Column) -> bool:
    """Whether a word of its name is a label's, as in Loan_Status."""
    return bool(words_in(column.heading) & (_SURE_NAMES | _LIKELY_NAMES))


def could_be_label(column: Column) -> bool:
    given = len(column.values) - column.gap_count
    if 2 * given <= len(column.values):
        return False
    if column.is_number and not column.is_whole:
        return len(np.unique(column.given[:100])) <= 2 and column.distinct == 2
    most = max(2, min(MAX_CLASSES, 0.7 * given))
    if column.is_number and not _hints(column):
        most = min(most, max(min(_FEW, 3 + given / 5), min(_SEVERAL, given / 20)))
    return column.distinct <= most and (
        column.distinct > 1 or given < _TYPED_ROWS or _hints(column)
    )


def _values(column: Column) -> set[object]:
    return set(column.words or np.unique(column.given[:2_000]).tolist())


def _is_like_most(column: Column, others: list[Column]) -> bool:
    """Whether it is one of a row of answers on the same scale, such as votes."""
    own, sample = _values(column), others[:: 1 + len(others) // 40]
    alike = sum(2 * len(own & theirs) > len(own | theirs) for theirs in map(_values, sample))
    return 2 * alike > len(sample) > 1


def _by_name(usable: list[Column], possible: list[Column]) -> list[Column] | None:
    """The columns that names point to; None if no name does."""
    first, last = usable[0], usable[-1]
    if sure := [column for column in usable if _is_named(column, _SURE_NAMES)]:
        return sure if last not in sure or len(sure) == 1 else [last, *sure[:-1]]
    if _hints(last) and last in possible:
        return [last]
    likely = [column for column in possible if _is_named(column, _LIKELY_NAMES)]
    if any(_is_named(column, {"x"}) for column in usable):
        likely = [column for column in likely if not _is_named(column, {"y"})]
    if not likely:
        return [first] if _hints(first) and first in possible and last not in possible else None
    # An airline's travel class, in the middle, must not outrank a last column that could be it.
    return [*likely, last] if first not in likely and last in possible else likely


def _of_both_ends(first: Column, last: Column, between: list[Column]) -> Column | None:
    """Without headings: the end that stands out from the columns between."""
    first_blends, last_blends = _is_like_most(first, between), _is_like_most(last, between)
    if first_blends != last_blends:
        return last if first_blends else first
    if first.is_number and not last.is_number:
        return last
    if first.words and any(other.words == first.words for other in between):
        return last
    return last if last.distinct == 2 < first.distinct else None


def _by_place(table: Table, usable: list[Column], possible: list[Column]) -> Column | None:
    first, last = usable[0], usable[-1]
    rivals = [column for column in possible if column is not last]
    if last not in possible:
        worded = [column for column in possible if not column.is_number]
        if not table.is_headed and len(possible) == 1 and worded:
            return worded[0]
        alone = possible == [first] or worded == [first]
        return first if first in possible and (alone or not table.is_headed) else None
    if not rivals or len(table.lines) < _TYPED_ROWS:
        return last
    if not table.is_headed:
        return _of_both_ends(first, last, usable[1:-1]) if first in possible else last
    if last.distinct == 2:
        blends = _is_like_most(last, usable[1:-1]) and not _is_like_most(first, usable[1:-1])
        return None if blends and first in possible and not first.is_number else last
    if last.is_number:
        return None if any(not c.is_number or c.distinct == 2 for c in rivals) else last
    return None if any(c.is_number and c.distinct == 2 for c in rivals) else last


def guess_label(table: Table) -> Guess:
    usable = [column for column in table.columns if not reason_to_leave_out(column, table)]
    possible = [column for column in usable if could_be_label(column)]
    named = [column for column in table.columns if column.declared == LABEL]
    named = named or [c for c in table.columns if _is_named(c, {"label"}) and c.distinct <= _FEW]
    if len(named) == 1:
        possible = [*named, *possible]
    elif usable:
        named = named or _by_name(usable, possible) or []
        if not named and (placed := _by_place(table, usable, possible)):
            named = [placed]
    ends = [column for column in (*usable[-1:], *usable[:1]) if column in possible]
    ranked = [*named, *ends, *sorted(possible, key=lambda column: column.distinct)]
    candidates = tuple(dict.fromkeys(table.columns.index(c) for c in ranked[:50] if c in possible))
    is_sure = len(named) == 1 and named[0] in possible
    return Guess(candidates[0] if is_sure else None, candidates)
