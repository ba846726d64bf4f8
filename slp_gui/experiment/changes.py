"""Changes as a user types them: on the command line, in a lesson, or in a card's step."""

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
    """The generator's parameters come first, since they may give the data other classes."""
    parameters = {
        n: _value(n, text, experiment) for n, text in changes.items() if n not in SETTINGS
    }
    if experiment.recipe and not parameters.items() <= experiment.recipe.values.items():
        experiment = experiment.with_recipe(experiment.recipe.changed(**parameters))
    settings = {n: _value(n, text, experiment) for n, text in changes.items() if n in SETTINGS}
    return experiment.changed(**settings)


def _in_force(name: str, experiment: Experiment) -> Any:
    if name in SETTINGS:
        return getattr(experiment.settings, name)
    return experiment.recipe and experiment.recipe.values[name]


def are_made(experiment: Experiment, changes: Changes) -> bool:
    try:
        return all(
            _value(name, text, experiment) == _in_force(name, experiment)
            for name, text in changes.items()
        )
    except InputError:
        return False
