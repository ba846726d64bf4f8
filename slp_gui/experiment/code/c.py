"""A model as C."""

import textwrap
from collections.abc import Iterable

from slp_gui import APP_NAME
from slp_gui.core.model import Model
from slp_gui.experiment.code.parts import LARGEST, VOTE, Parts
from slp_gui.experiment.prediction import TIE

_INTRODUCTION = f"""/* A linear classifier from {APP_NAME}.
   predict() takes a number for each of COLUMNS, in that order, with NAN for a gap. */
"""
_CATEGORY = """
/* The number that stands for a category's value in a row; -1 if it is unknown. */
double category(int column, const char *value) {
    for (int i = 0, place = 0; i < INPUTS; i++) {
        if (OWNERS[i] != column) continue;
        if (VALUES[i] && strcmp(VALUES[i], value) == 0) return place;
        place++;
    }
    return -1;
}
"""
_SCORES = """    for (int k = 0; k < NEURONS; k++) {
        scores[k] = 0;
        for (int i = 0; i < INPUTS; i++) scores[k] += WEIGHTS[k][i] * x[i];
        scores[k] += WEIGHTS[k][INPUTS];
        if (-TIE <= scores[k] && scores[k] <= TIE) scores[k] = 0;
    }
"""
_VOTE = """    int votes[CLASS_COUNT] = {{0}}, most = 0;
    double merits[CLASS_COUNT] = {{0}};
    for (int a = 0, k = 0; a < CLASS_COUNT; a++)
        for (int b = a + 1; b < CLASS_COUNT; b++, k++) {{
            votes[a] += scores[k] {negative} 0;
            votes[b] += scores[k] {positive} 0;
            merits[a] -= scores[k];
            merits[b] += scores[k];
        }}
    for (int k = 0; k < CLASS_COUNT; k++) if (votes[k] > most) most = votes[k];
    for (int k = 0; k < CLASS_COUNT; k++) if (votes[k] < most) merits[k] = -INFINITY;
"""
_LARGEST = """    double best = -INFINITY;
    int winner = 0, on_top = 0;
    for (int k = 0; k < CLASS_COUNT; k++) if (merits[k] > best) best = merits[k];
    for (int k = CLASS_COUNT - 1; k >= 0; k--) if (merits[k] >= best - TIE) winner = k, on_top++;
"""


def _text(text: str) -> str:
    """All but plain characters are escaped, as is `?`, which can begin a trigraph."""
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in '"\\?' else f"\\{b:03o}" for b in text.encode()
    )
    return f'"{"".join(plain)}"'


def _numbers(values: Iterable[float]) -> str:
    return textwrap.fill(
        ", ".join(map(repr, values)), 96, subsequent_indent="    ", break_on_hyphens=False
    )


def _array(declaration: str, items: str) -> str:
    return f"{declaration} = {{{items}}};\n"


def _constants(model: Model, parts: Parts) -> str:
    columns, classes = model.features.columns, model.coding.classes
    sizes = f"INPUTS = {len(parts.offsets)}, NEURONS = {len(parts.weights)}"
    text = (
        f"enum {{ {sizes}, COLUMN_COUNT = {len(columns.names)}, CLASS_COUNT = {len(classes)} }};\n"
    )
    text += _array("const char *const COLUMNS[]", ", ".join(map(_text, columns.names)))
    text += _array("const char *const CLASSES[]", ", ".join(map(_text, classes)))
    text += _array("static const double FILLS[]", _numbers(columns.fills.tolist()))
    if columns.categories:
        values = [name for names in columns.categories for name in map(_text, names)]
        each = iter(values)
        listed = [next(each) if is_value else "0" for is_value in columns.is_indicator]
        text += _array("static const char *const VALUES[]", ", ".join(listed))
        text += _array("static const int OWNERS[]", _numbers(columns.owners.tolist()))
    if parts.is_scaled:
        text += _array("static const double OFFSETS[]", _numbers(parts.offsets))
        text += _array("static const double SPREADS[]", _numbers(parts.spreads))
    rows = ",\n".join(f"    {{{_numbers(row)}}}" for row in parts.weights)
    text += _array("static const double WEIGHTS[NEURONS][INPUTS + 1]", f"\n{rows}\n")
    return f"{text}static const double TIE = {model.tie_width!r};\n"


def _inputs(model: Model, parts: Parts) -> str:
    if model.features.columns.categories:
        text = """    for (int i = 0, place = 0; i < INPUTS; i++) {
        double value = isnan(row[OWNERS[i]]) ? FILLS[OWNERS[i]] : row[OWNERS[i]];
        place = i > 0 && OWNERS[i] == OWNERS[i - 1] ? place + 1 : 0;
        x[i] = VALUES[i] ? value == place : value;
    }
"""
    else:
        text = (
            "    for (int i = 0; i < COLUMN_COUNT; i++) x[i] = isnan(row[i]) ? FILLS[i] : row[i];\n"
        )
    for index, (of_x, of_y) in enumerate(parts.powers, 2):
        text += f"    x[{index}] = {' * '.join(['x[0]'] * of_x + ['x[1]'] * of_y)};\n"
    if parts.is_scaled:
        text += "    for (int i = 0; i < INPUTS; i++) x[i] = (x[i] - OFFSETS[i]) / SPREADS[i];\n"
    return text


def _decision(parts: Parts) -> str:
    positive = ">=" if parts.tie == "positive" else ">"
    if parts.decision == VOTE:
        vote = _VOTE.format(negative="<=" if parts.tie == "negative" else "<", positive=positive)
        return f"{vote}{_LARGEST}    return CLASSES[winner];\n"
    if parts.decision == LARGEST:
        shared = f'on_top > 1 ? "{TIE}" : ' if parts.tie == "mistake" else ""
        return (
            f"    const double *merits = scores;\n{_LARGEST}    return {shared}CLASSES[winner];\n"
        )
    tied = f'scores[0] == 0 ? "{TIE}" : ' if parts.tie == "mistake" else ""
    return f"    return {tied}CLASSES[scores[0] {positive} 0];\n"


def c_source(model: Model) -> str:
    parts, has_categories = Parts.of(model), bool(model.features.columns.categories)
    return "".join(
        [
            _INTRODUCTION,
            "#include <math.h>\n#include <string.h>\n\n",
            _constants(model, parts),
            _CATEGORY if has_categories else "",
            "\nconst char *predict(const double row[COLUMN_COUNT]) {\n",
            "    double x[INPUTS], scores[NEURONS];\n",
            _inputs(model, parts),
            _SCORES,
            _decision(parts),
            "}\n",
        ]
    )
