"""A model as Python."""

from pprint import pformat

from slp_gui import APP_NAME
from slp_gui.core.model import Model
from slp_gui.data.tables.cells import GAPS
from slp_gui.experiment.code.parts import LARGEST, ONE_NEURON, VOTE, Parts
from slp_gui.experiment.prediction import TIE

_NUMBER = """

def number(value, fill):
    text = str(value).strip()
    return fill if text.casefold() in GAPS else float(text.strip("%$€£¥₩"))
"""
_CATEGORY = """

def category(value, fill, known):
    # A 0 or 1 for each known value; all 0 for an unknown one.
    text = " ".join(str(value).split()).removesuffix(".0" if isinstance(value, float) else "")
    if text not in known:
        same = [name for name in known if name.casefold() == text.casefold()]
        text = same[0] if same else fill if text.casefold() in GAPS else None
    return [float(name == text) for name in known]
"""
_VOTE = """    votes, sums = [0] * len(CLASSES), [0.0] * len(CLASSES)
    pairs = [(a, b) for a in range(len(CLASSES)) for b in range(a + 1, len(CLASSES))]
    for (a, b), score in zip(pairs, scores):
        votes[a] += score {negative} 0
        votes[b] += score {positive} 0
        sums[a], sums[b] = sums[a] - score, sums[b] + score
    scores = [s if v == max(votes) else float("-inf") for v, s in zip(votes, sums)]
"""
_LARGEST = (
    "    top = [name for name, score in zip(CLASSES, scores) if score >= max(scores) - TIE]\n"
)


def _constants(model: Model, parts: Parts) -> str:
    columns = model.features.columns
    described = []
    for index, (name, fill) in enumerate(zip(columns.names, columns.fills.tolist(), strict=True)):
        known = list(columns.values_of(index))
        described.append((name, known[int(fill)] if known else fill, known))
    values: dict[str, object] = {"COLUMNS": described, "CLASSES": list(model.coding.classes)}
    if parts.powers:
        values["POWERS"] = parts.powers
    if parts.is_scaled:
        values |= {"OFFSETS": parts.offsets, "SPREADS": parts.spreads}
    values |= {"WEIGHTS": parts.weights, "TIE": model.tie_width, "GAPS": sorted({*GAPS, "none"})}
    return "".join(f"{name} = {pformat(v, width=90, compact=True)}\n" for name, v in values.items())


def _decision(parts: Parts) -> str:
    if parts.decision == VOTE:
        negative, positive = ("<=" if parts.tie == "negative" else "<"), ">"
        vote = _VOTE.format(
            negative=negative, positive=">=" if parts.tie == "positive" else positive
        )
        return f"{vote}{_LARGEST}    return top[0]\n"
    if parts.decision == LARGEST:
        shared = f" if len(top) == 1 else {TIE!r}" if parts.tie == "mistake" else ""
        return f"{_LARGEST}    return top[0]{shared}\n"
    assert parts.decision == ONE_NEURON
    if parts.tie == "mistake":
        return f"    return CLASSES[scores[0] > 0] if scores[0] else {TIE!r}\n"
    return f"    return CLASSES[scores[0] {'>=' if parts.tie == 'positive' else '>'} 0]\n"


def python_source(model: Model) -> str:
    parts, has_categories = Parts.of(model), bool(model.features.columns.categories)
    read = "[number(row[name], fill)]"
    if has_categories:
        read = f"category(row[name], fill, known) if known else {read}"
    lines = [
        f"# A linear classifier from {APP_NAME}. A column is its name, what fills a gap, and its",
        "# categories. A neuron's weights end with its intercept.",
        _constants(model, parts) + _NUMBER + (_CATEGORY if has_categories else ""),
        "",
        "def predict(row: dict) -> str:",
        "    x = []",
        "    for name, fill, known in COLUMNS:",
        f"        x += {read}",
    ]
    if parts.powers:
        lines.append("    x += [x[0] ** i * x[1] ** j for i, j in POWERS]")
    if parts.is_scaled:
        lines.append(
            "    x = [(v - offset) / spread for v, offset, spread in zip(x, OFFSETS, SPREADS)]"
        )
    lines.append("    scores = [sum(w * v for w, v in zip(neuron, [*x, 1])) for neuron in WEIGHTS]")
    lines.append("    scores = [0 if abs(score) <= TIE else score for score in scores]")
    return "\n".join([*lines, _decision(parts)])
