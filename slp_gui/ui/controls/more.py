"""The settings under More, and the recipe of generated data."""

from functools import partial

from slp_gui.core.numbers import exact, short, split_list
from slp_gui.core.settings import CHOICES, EXTRA_INPUTS, START_LIMIT
from slp_gui.data.generators import PARAMETERS, Recipe
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.text.wording import EXTRA_TITLES, SETTING_TITLES
from slp_gui.ui.controls.form import Form
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import Choice, Field, boxed, button, check_box, row

_TYPED = "typed"


def _mistake_driven(experiment: Experiment) -> bool:
    return experiment.settings.rule.mistake_driven


class More(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_choice("order", "The order in which samples are presented")
        self._add_start()
        self.add_choice(
            "scale", "Standardised inputs have mean 0 and deviation 1 on the training rows"
        )
        self.add_number("seed", "Fixes the generated data, the starting weights and the order")
        self.add_choice("tie", "What a score of exactly 0 counts as. Textbooks differ.")
        self.add_choice("targets", "With −1 and +1, each update is twice as large", _mistake_driven)
        self.add_number(
            "held_out",
            "The share of each class that is kept for testing, such as 0.2",
            lambda experiment: not experiment.dataset.test_count,
        )
        self._add_extra_inputs()
        self.add_switch(
            "batch", "One update an epoch, by the mean gradient", lambda e: not _mistake_driven(e)
        )
        self.add_switch("deskew", "Set each slanted image upright first", lambda e: e.images)

    def _add_start(self) -> None:
        session, title = self.session, SETTING_TITLES["init"]
        choice = Choice(
            title,
            "The starting weights",
            {},
            lambda v: None if v == _TYPED else session.change(init=v),
        )

        def display(experiment: Experiment) -> None:
            typed = {_TYPED: "Typed below"} if experiment.settings.start else {}
            choice.offer(CHOICES["init"] | typed)
            choice.display(_TYPED if typed else experiment.settings.init)

        self.add(title, choice, display)
        field = Field(
            SETTING_TITLES["start"],
            "Your own starting weights, the bias weight last, such as 0.5, -1, 0",
            lambda text: session.change(start=tuple(map(START_LIMIT.parse, split_list(text)))),
        )
        field.setPlaceholderText("w1, w2, bias")
        self.controls.update(init=choice, start=field)
        self.add(
            SETTING_TITLES["start"],
            field,
            lambda e: field.display(", ".join(map(exact, e.settings.start))),
            lambda e: not e.images,
        )

    def _add_extra_inputs(self) -> None:
        def toggled(_on: bool) -> None:
            self.session.change(extra_inputs=tuple(e for e in EXTRA_INPUTS if boxes[e].isChecked()))

        def display(experiment: Experiment) -> None:
            for name, box in boxes.items():
                box.setChecked(name in experiment.settings.extra_inputs)

        boxes = {
            extra: check_box(
                title, f"Feed the neuron {title} as well, so that its boundary can bend", toggled
            )
            for extra, title in EXTRA_TITLES.items()
        }
        self.controls.update(boxes)
        self.add(
            SETTING_TITLES["extra_inputs"],
            boxed(row(*boxes.values())),
            display,
            lambda e: e.dataset.is_planar,
        )


class RecipeForm(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for name, limit in PARAMETERS.items():
            tip = f"From {short(limit.low)} to {short(limit.high)}"
            field = self.controls[name] = Field(limit.title, tip, partial(self._enter, name))
            self.add(limit.title, field, partial(self._display, name), partial(self._has, name))
        self.new_data = button(
            "New data", "Draw fresh points by the next seed", session.draw_new_data
        )
        self.add("", self.new_data, lambda _: None)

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
            self.session.edit("change the data", lambda e: e.with_recipe(changed), refit=True)
