"""The settings under More, and the recipe of generated data."""

from functools import partial

from slp_gui.core.numbers import exact, short
from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.data.generators import PARAMETERS, Recipe
from slp_gui.experiment.document import Change
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import Choice, Field

_TYPED = "typed"


class More(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for name, setting in SETTINGS.items():
            if name == "init":
                self._add_init(setting)
            elif not setting.basic:
                self.add_setting(name)

    def _add_init(self, setting: Setting) -> None:
        """It must not name a start that typed weights have replaced."""

        def choose(value: str) -> None:
            if value != _TYPED:
                self.change(init=value)

        def display(experiment: Experiment) -> None:
            typed = {_TYPED: "Typed"} if experiment.settings.start else {}
            choice.offer(setting.options | typed)
            choice.display(_TYPED if typed else experiment.settings.init)

        choice = self.controls["init"] = Choice(setting.title, setting.help, {}, choose)
        self.add(setting.title, choice, display)


class RecipeForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for name, limit in PARAMETERS.items():
            tip = f"From {short(limit.low)} to {short(limit.high)}"
            field = self.controls[name] = Field(limit.title, tip, partial(self._enter, name))
            self.add(limit.title, field, partial(self._display, name), partial(self._has, name))

    @staticmethod
    def _has(name: str, experiment: Experiment) -> bool:
        return experiment.recipe is not None and name in experiment.recipe.values

    def _display(self, name: str, experiment: Experiment) -> None:
        if experiment.recipe:
            self.controls[name].display(exact(experiment.recipe.values[name]))

    def _enter(self, name: str, text: str) -> None:
        recipe = self.session.experiment.recipe
        if recipe and name in recipe.values:
            changed = Recipe(recipe.kind, {**recipe.changes, name: PARAMETERS[name].parse(text)})
            self.session.document.edit(
                "change the data", lambda e: e.with_recipe(changed), change=Change.OTHER_DATA
            )
