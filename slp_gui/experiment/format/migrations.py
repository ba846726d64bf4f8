"""Bringing the JSON document of any earlier version up to the present one, a version at a time.

A migration may assume a sound document: whatever it trips over is reported as damage.
"""

from collections.abc import Callable
from typing import Any

from slp_gui.experiment.format.schema import VERSION

Json = dict[str, Any]


def _settings_to_2(settings: Json, has_true_line: bool) -> None:
    settings["arithmetic"] = "float"
    settings["suggested"] = ["learning_rate"] if settings.pop("rate_is_preset") else []
    can_converge = settings["algorithm"] in ("perceptron", "pocket", "averaged")
    if has_true_line and can_converge and settings["epochs"] == 3_000_000:
        settings["suggested"].append("epochs")


def _course_to_2(course: Json, settings: Json) -> None:
    """Version 1 held the last rate in both the course and the settings, and they could differ."""
    steps, rates = zip(*course.pop("rates"), strict=True)
    if steps[0] != 0:
        raise ValueError("The first rate holds from step 0.")
    course["earlier_rates"] = list(zip(steps[1:], rates, strict=False))
    if settings["learning_rate"] is None or "learning_rate" in settings["suggested"]:
        course["chosen_rate"] = rates[-1]
    elif settings["learning_rate"] != rates[-1] and course["stopped_at"]:
        # The typed one came later.
        course["earlier_rates"].append((course["stopped_at"], rates[-1]))
    else:
        settings["learning_rate"] = rates[-1]  # The one that really ran.


def _keep_whole_numbers(changes: Json) -> None:
    """Narrow ranges would now get decimals."""
    if changes.keys() & {"x_low", "x_high", "y_low", "y_high"}:
        changes["places"] = 0


def _to_2(document: Json) -> None:
    for owner in (document, *document["pins"]):
        _settings_to_2(owner["settings"], document["true_line"] is not None)
    document["classic"] = document["true_line"] is not None
    if document["recipe"] and document["recipe"]["kind"] == "viewer":
        _keep_whole_numbers(document["recipe"]["changes"])
    if document["run"]:
        _course_to_2(document["run"]["course"], document["settings"])
    for pin in document["pins"]:
        if pin["course"]:
            _course_to_2(pin["course"], pin["settings"])
        else:
            pin["course"] = {}


_FROM_VERSION: dict[int, Callable[[Json], None]] = {1: _to_2}


def migrate(document: Json) -> None:
    while document["version"] != VERSION:
        _FROM_VERSION[document["version"]](document)
        document["version"] += 1
