"""Orange's headers: three rows of names, types and roles, or one row of names with flags."""

import re

from slp_gui.data.tables.cells import clean
from slp_gui.data.tables.sources import CATEGORY, NUMBER, Heading, Record
from slp_gui.data.tables.table import LABEL, UNUSED

_KINDS = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), NUMBER),
    **dict.fromkeys(("d", "discrete", "categorical"), CATEGORY),
    **dict.fromkeys(("s", "string", "text", "t", "time"), UNUSED),
}
_ROLES = {
    **dict.fromkeys(("c", "class"), LABEL),
    **dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), UNUSED),
}
_FLAGGED = re.compile(r"([cmiw]?[CDST]|[CDST]?[cmiw])#(.+)")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")


def _heading(name: str, kind: str, flags: list[str]) -> Heading:
    """A type may also be the list of a category's values."""
    role = next((_ROLES[flag] for flag in flags if flag in _ROLES), "")
    known = _KINDS.get(kind, CATEGORY if kind else "")
    if known == UNUSED:
        return Heading(clean(name), CATEGORY, role or UNUSED)
    return Heading(clean(name), known, role)


def _three_rows(head: list[Record]) -> tuple[list[Heading], int] | None:
    """The third row may be blank, and is then not in the head."""
    if len(head) < 3 or head[1][0] != head[0][0] + 1:
        return None
    (line, names), kinds = head[0], [cell.strip() for cell in head[1][1]]
    third = head[2][1] if head[2][0] == line + 2 else []
    flags = [_UNESCAPED_SPACE.split(cell.strip()) if cell.strip() else [] for cell in third]
    are_kinds = any(kind in _KINDS for kind in kinds) and all(
        kind in _KINDS or not kind or " " in kind for kind in kinds
    )
    are_flags = all(flag in _ROLES or "=" in flag for each in flags for flag in each)
    # Samples of single letters can look the same, but fill the third row and come again.
    is_like_the_rest = len(flags) == len(names) and all(len("".join(f)) == 1 for f in flags)
    if not are_kinds or not are_flags or is_like_the_rest or len(kinds) > len(names):
        return None
    kinds += [""] * len(names)
    flags += [[]] * len(names)
    return list(map(_heading, names, kinds, flags)), line + 3


def _one_row(head: list[Record]) -> tuple[list[Heading], int] | None:
    line, names = head[0]
    found = [_FLAGGED.fullmatch(name.strip()) for name in names]
    if not any(found):
        return None
    headings = []
    for name, flagged in zip(names, found, strict=True):
        letters, name = flagged.groups() if flagged else ("", name)
        kind = "".join(filter(str.isupper, letters)).lower()
        headings.append(_heading(name, kind, list(letters)))
    return headings, line + 1


def orange_header(head: list[Record]) -> tuple[list[Heading], int] | None:
    """The headings, and the first line below them."""
    return _three_rows(head) or _one_row(head)
