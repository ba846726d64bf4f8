"""Lines, endings and settings in words, the same in the window and on the command line."""

from collections.abc import Sequence

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State
from slp_gui.core.numbers import count, short
from slp_gui.core.settings import CHOICES, Settings
from slp_gui.experiment.experiment import Experiment

ENDINGS = {
    Ending.CONVERGED: "Converged",
    Ending.EPOCH_LIMIT: "Reached the epoch limit",
    Ending.DIVERGED: "Diverged",
    Ending.STOPPED: "Stopped",
}
SETTING_TITLES = {
    "algorithm": "Algorithm",
    "learning_rate": "Learning rate",
    "bias_value": "Bias value",
    "epochs": "Epochs",
    "seed": "Seed",
    "order": "Order",
    "init": "Start from",
    "start": "Start weights",
    "scale": "Scaling",
    "tie": "s = 0 is",
    "targets": "Targets",
    "batch": "Batch updates",
    "extra_inputs": "Extra inputs",
    "classes": "Classes",
    "multiclass": "Many classes",
    "deskew": "Deskew",
    "held_out": "Held-out share",
}
EXTRA_TITLES = {"xx": "x²", "yy": "y²", "xy": "x·y"}
REPLAY_DIFFERS = "The result stored in the file is not the one that its data and settings give."


def weighted_sum(factors: Sequence[float], names: Sequence[str], constant: float) -> str:
    """Such as `0.5x − 2y + 300`, without the terms that are zero."""
    terms = [
        (factor, name if len(name) == 1 or name in EXTRA_TITLES.values() else f"·{name}")
        for factor, name in zip(factors, names, strict=True)
        if factor
    ]
    terms += [(constant, "")] if constant or not terms else []
    text = "".join(
        f" {'−' if factor < 0 else '+'} "
        + (name.lstrip("·") if name and abs(factor) == 1 else short(abs(factor)) + name)
        for factor, name in terms
    )
    return text[3:] if text[1] == "+" else f"−{text[3:]}"


def equation(slopes: Array, intercept: float, names: Sequence[str], always: str = "") -> str:
    """The boundary s = 0. `always` is the class that everything gets when there is none."""
    if not np.any(slopes):
        cause = "all weights are zero" if intercept == 0 else "the input weights are zero"
        return f"no line: {cause}" + f", so every point is {always}" * bool(always)
    if len(slopes) == 2:
        with np.errstate(all="ignore"):
            slope, height, across = -np.array([slopes[0], intercept, intercept]) / slopes[[1, 1, 0]]
        if np.isfinite([slope, height]).all():
            return f"{names[1]} = {weighted_sum([slope], names[:1], height)}"
        if np.isfinite(across):
            return f"{names[0]} = {short(across)} (vertical)"
    return f"{weighted_sum(slopes.tolist(), names, intercept)} = 0"


def true_equation(true_line: tuple[float, float]) -> str:
    return equation(np.array([true_line[0], -1.0]), true_line[1], "xy")


def outcome(run: Run, state: State) -> str:
    ending = run.ending_at(state)
    counts = f"{count(run.epoch_of(state.step), 'epoch')}, {count(state.updates, 'update')}"
    return f"{ENDINGS[ending]} after {counts}" if ending else counts


def setting_text(name: str, value: object) -> str:
    if name in CHOICES:
        return CHOICES[name][str(value)]
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        parts = [
            short(v) if name == "start" else EXTRA_TITLES[v] if name == "extra_inputs" else v
            for v in value
        ]
        if name == "classes":
            return " against ".join([*parts, "rest"][:2]) if parts else "all"
        return ", ".join(parts) or "none"
    if isinstance(value, int | float):
        return f"{value:,}" if name == "epochs" else short(value)
    return "Auto"


def run_names(experiment: Experiment) -> list[str]:
    """For the present run and then each pinned one: its rule and how it differs from the first."""
    present = experiment.settings

    def name(settings: Settings, others: Sequence[Settings]) -> str:
        differing = [
            f"{title.lower()} {setting_text(key, getattr(settings, key))}"
            for key, title in SETTING_TITLES.items()
            if key != "algorithm"
            and any(getattr(other, key) != getattr(settings, key) for other in others)
            and getattr(settings, key) is not None  # An Auto rate goes without saying.
        ]
        return ", ".join([settings.rule.title, *differing])

    pinned = [pin.settings for pin in experiment.pins]
    return [name(present, pinned), *(name(settings, [present]) for settings in pinned)]
