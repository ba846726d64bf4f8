"""Endings, settings and runs in words."""

from collections.abc import Sequence

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.course import Course
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State
from slp_gui.core.numbers import count, listed, percent, short
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.experiment.experiment import Experiment, Pin

ENDINGS = {
    Ending.CONVERGED: "Converged",
    Ending.EPOCH_LIMIT: "Reached the epoch limit",
    Ending.DIVERGED: "Diverged",
    Ending.STOPPED: "Stopped",
}
REPLAY_DIFFERS = "The result stored in the file is not the one that its data and settings give."


def outcome(run: Run, state: State) -> str:
    ending = run.ending_at(state)
    if not run.settings.epochs:
        return "The start itself, with no epochs"
    counts = f"{count(run.epoch_of(state.step), 'epoch')}, {count(state.updates, 'update')}"
    return f"{ENDINGS[ending]} after {counts}" if ending else counts


def baseline(result: Evaluation) -> str:
    """What an accuracy is to be held against."""
    largest = result.model.coding.classes[result.largest_class]
    share = percent(result.baseline(test=result.test is not None).accuracy)
    return f"Always answering “{largest}” gets {share}{' of the test rows' if result.test else ''}"


def _rates_used(settings: Settings, course: Course) -> str:
    """Such as `0.05 then 0.001`. A rate that a stopped run never reached is left out."""
    rates = []
    for last_step, rate in course.earlier_rates:
        rates.append(short(rate))
        if course.stopped_at is not None and last_step >= course.stopped_at:
            break
    else:
        rates.append(SETTINGS["learning_rate"].kind.describe(settings.learning_rate))
    return " then ".join(rates) if len(rates) < 4 else listed(rates, 3)


def run_names(experiment: Experiment, course: Course) -> list[str]:
    """For the present run, of this course, and each pinned one: its rule and how it differs."""

    def described(run: Pin) -> dict[str, str]:
        values = {
            name: setting.kind.describe(getattr(run.settings, name))
            for name, setting in SETTINGS.items()
            if name != "algorithm" and setting.applies(run.settings, experiment.dataset)
        }
        return values | {"learning_rate": _rates_used(run.settings, run.course)}

    def name_of(run: Pin, others: Sequence[Pin]) -> str:
        defaults = {name: s.kind.describe(getattr(Settings, name)) for name, s in SETTINGS.items()}
        theirs = [defaults | described(other) for other in others]
        differing = [
            f"{SETTINGS[name].name} {text}"
            for name, text in described(run).items()
            if text != "Auto" and any(other[name] != text for other in theirs)
        ]
        return ", ".join([run.settings.rule.title, *differing])

    present, pins = Pin(experiment.settings, course), experiment.pins
    return [name_of(present, pins), *(name_of(pin, [present]) for pin in pins)]
