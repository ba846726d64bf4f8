"""The settings under More, and the recipe of generated data."""

from functools import partial

from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.data.generators import PARAMETERS
from slp_gui.experiment.document import Change
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form, control_for
from slp_gui.ui.controls.start import add_start_fields
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import FAINT, label
from slp_gui.ui.widgets.fields import Choice

_TYPED = "typed"


class More(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for name, setting in SETTINGS.items():
            if name == "init":
                self._add_init(setting)
            elif name == "start":
                add_start_fields(self)
            elif name == "order":
                self._add_source()
                self._add_order(setting)
            elif name == "held_out":
                self.add_setting(name, when=lambda experiment: not experiment.is_real_table)
            elif not setting.basic:
                self.add_setting(name)

    def _add_source(self) -> None:
        """Under the textbook's short name."""
        source = label(wrap=True, role=FAINT)
        self.add(
            "",
            source,
            lambda e: source.setText(e.settings.book.source),
            lambda e: e.settings.book.source,
        )

    def _add_order(self, setting: Setting) -> None:
        def display(experiment: Experiment) -> None:
            options = setting.options
            if not experiment.settings.rule.mistake_driven:
                del options["mistakes"]
            choice.offer(options)
            choice.display(experiment.settings.order)

        choice = Choice(setting.title, setting.help, {}, lambda value: self.change(order=value))
        self.add(setting.title, choice, display)

    def _add_init(self, setting: Setting) -> None:
        """It must not name a start that typed weights have replaced."""

        def choose(value: str) -> None:
            if value != _TYPED:
                self.change(init=value)

        def display(experiment: Experiment) -> None:
            typed = {_TYPED: "Typed"} if experiment.settings.start else {}
            choice.offer(setting.options | typed)
            choice.display(_TYPED if typed else experiment.settings.init)

        choice = Choice(setting.title, setting.help, {}, choose)
        self.add(setting.title, choice, display)


class RecipeForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for name, parameter in PARAMETERS.items():
            self._add_parameter(name, parameter)

    def _add_parameter(self, name: str, parameter: Setting) -> None:
        control, display = control_for(parameter, partial(self._enter, name))
        self.add(
            parameter.title,
            control,
            lambda experiment: experiment.recipe and display(experiment.recipe.values[name]),
            lambda experiment: experiment.recipe and name in experiment.recipe.values,
        )

    def _enter(self, name: str, value: object) -> None:
        recipe = self.session.experiment.recipe
        if recipe and name in recipe.values:
            changed = recipe.changed(**{name: value})
            self.session.document.edit(
                "change the data", lambda e: e.with_recipe(changed), change=Change.OTHER_DATA
            )
