"""The changes that a step or a lesson asks for, which are written as a user would type them."""

from collections.abc import Mapping
from typing import Any

from slp_gui.core.classes import chosen_classes
from slp_gui.core.errors import InputError
from slp_gui.core.setting_kinds import ClassChoice, Switch
from slp_gui.core.settings import SETTINGS
from slp_gui.data.generators import PARAMETERS
from slp_gui.experiment.experiment import Experiment

Changes = Mapping[str, str]
CHANGEABLE = {**SETTINGS, **PARAMETERS}
SWITCH_WORDS = {"on": True, "off": False}


def _value(name: str, text: str, experiment: Experiment) -> Any:
    recipe = experiment.recipe
    if name not in SETTINGS and not (recipe and name in recipe.values):
        title = PARAMETERS[name].title if name in PARAMETERS else name
        raise InputError(f"This experiment has no setting “{title}”.")
    setting = CHANGEABLE[name]
    if isinstance(setting.kind, ClassChoice):
        return chosen_classes(text, experiment.dataset.classes)
    if isinstance(setting.kind, Switch):
        if text not in SWITCH_WORDS:
            raise InputError(f"{setting.title} is on or off.")
        return SWITCH_WORDS[text]
    return setting.parse(text)


def changed(experiment: Experiment, changes: Changes) -> Experiment:
    values = {name: _value(name, text, experiment) for name, text in changes.items()}
    parameters = {name: value for name, value in values.items() if name not in SETTINGS}
    if experiment.recipe and not parameters.items() <= experiment.recipe.values.items():
        experiment = experiment.with_recipe(experiment.recipe.changed(**parameters))
    return experiment.changed(**{name: v for name, v in values.items() if name in SETTINGS})


def are_made(experiment: Experiment, changes: Changes) -> bool:
    present = {
        **(experiment.recipe.values if experiment.recipe else {}),
        **vars(experiment.settings),
    }
    try:
        return all(
            _value(name, text, experiment) == present[name] for name, text in changes.items()
        )
    except InputError:
        return False
