"""An experiment: data, settings and all else that is saved with them. It never changes in place."""

from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.learning.course import Course
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings
from slp_gui.data.generators import Draw, Recipe
from slp_gui.data.images.sets import ImageSource
from slp_gui.data.tables.building import TableUse
from slp_gui.experiment.card import LONGEST_ANSWER, LONGEST_LINE, MOST_ITEMS, NO_CARD, Card

MAX_PINS = 12
REAL_TABLE_ROWS = 50
MAX_NOTE_LENGTH = 100_000
VIEWER_EPOCHS = 3_000_000
USUAL_EPOCHS = 1_000


@dataclass(frozen=True, eq=False)
class Progress:
    """A run's course, how many steps it has come, and the step on show.

    ending, weights, model: as they are after `steps`, where they are known.
    """

    course: Course = field(default_factory=Course)
    steps: int = 0
    position: int = 0
    ending: Ending | None = None
    weights: Array | None = None
    model: Model | None = None

    @classmethod
    def of(cls, run: Run, position: int | None = None) -> "Progress":
        last = run.latest
        shown, model = last.step if position is None else position, run.model(last)
        return cls(run.course, last.step, shown, run.ending_at(last), model.weights, model)

    def is_replayed_by(self, run: Run) -> bool:
        """Whether the run arrives at the saved result, to the last bit."""
        state = run.at(self.steps)
        if not self.steps or self.weights is None:
            return True
        same_end = (state.step, run.ending_at(state)) == (self.steps, self.ending)
        return same_end and np.array_equal(run.weights(state), self.weights)


@dataclass(frozen=True, eq=False)
class Pin:
    """A run kept for comparison. It is always run on the experiment's present points."""

    settings: Settings
    course: Course = field(default_factory=Course)


@dataclass(frozen=True, eq=False)
class Experiment:
    """recipe: what generated the points, for as long as they are unedited.
    true_line: (slope, intercept) of the line that labelled them.
    table: where the rows came from, with its columns' roles, for as long as they are unedited.
    is_classic: it is the classic viewer, or was made from it.
    images: where an image set is kept; it is saved by reference.
    note: the text of its card.
    progress: a run to replay on opening. An open `Document` keeps it apart.
    """

    dataset: Dataset
    settings: Settings
    recipe: Recipe | None = None
    true_line: tuple[float, float] | None = None
    images: ImageSource | None = None
    table: TableUse | None = None
    is_classic: bool = False
    note: str = ""
    card: Card = NO_CARD
    pins: tuple[Pin, ...] = ()
    progress: Progress | None = None

    @property
    def is_random(self) -> bool:
        """Whether another seed would give other points."""
        return bool(self.recipe and self.recipe.values)

    @property
    def is_real_table(self) -> bool:
        """Whether it is a table too long to be an exercise."""
        return self.table is not None and len(self.dataset.y) >= REAL_TABLE_ROWS

    @property
    def has_card(self) -> bool:
        return bool(self.note) or self.card != NO_CARD

    @property
    def withholds(self) -> bool:
        """Whether it is a handout that shows no diagnosis, proof or true line."""
        return self.card.handout is not None and self.card.handout.withheld

    def dataset_for(self, seed: int) -> Dataset:
        """The points that this seed gives: new ones, where a recipe generates them at random."""
        if self.recipe and self.is_random and seed != self.settings.seed:
            return self.recipe.generate(seed)
        return self.dataset

    def changed(self, **changes: Any) -> "Experiment":
        """With these settings changed by the user."""
        settings = self.settings.changed(**changes)
        for name in changes:
            settings.refuse_unfitting(name, self.dataset)
        if "epochs" in settings.suggested:
            # The viewer's millions of epochs suit only the rules that can stop by themselves.
            epochs = VIEWER_EPOCHS if settings.rule.mistake_driven else USUAL_EPOCHS
            settings = replace(settings, epochs=epochs)
        if settings == self.settings:
            return self
        experiment = replace(self, settings=settings, progress=None)
        if self.recipe and self.is_random and settings.seed != self.settings.seed:
            return experiment.with_recipe(self.recipe)
        return experiment

    def _on(self, dataset: Dataset) -> "Experiment":
        """On other points the pinned runs start afresh too, and Auto finds their rates anew."""
        pins = self.pins if dataset is self.dataset else tuple(Pin(p.settings) for p in self.pins)
        return replace(self, dataset=dataset, pins=pins, progress=None)

    def with_points(self, dataset: Dataset) -> "Experiment":
        return replace(
            self._on(dataset), recipe=None, table=self.table if dataset is self.dataset else None
        )

    def with_table(self, dataset: Dataset, use: TableUse) -> "Experiment":
        """With other roles for its table's columns."""
        pins = tuple(Pin(pin.settings.fitted_to(dataset, self.dataset)) for pin in self.pins)
        settings = self.settings.fitted_to(dataset, self.dataset)
        return replace(
            self, dataset=dataset, table=use, settings=settings, pins=pins, progress=None
        )

    def with_recipe(self, recipe: Recipe) -> "Experiment":
        draw = Draw(recipe, self.settings.seed)
        settings = self.settings.fitted_to(draw.dataset, self.dataset)
        true_line = None if self.withholds else draw.true_line
        return replace(
            self._on(draw.dataset), settings=settings, recipe=recipe, true_line=true_line
        )

    def as_pinned(self, pin: Pin) -> "Experiment":
        """With a pinned run as the present one, on these very points."""
        recipe = self.recipe if pin.settings.seed == self.settings.seed else None
        return replace(self, settings=pin.settings, recipe=recipe, progress=Progress(pin.course))

    def with_pins(self, *pins: Pin) -> "Experiment":
        if len(pins) > MAX_PINS:
            raise InputError(f"Up to {MAX_PINS} runs can be pinned. Remove one first.")
        return replace(self, pins=pins)

    def with_note(self, note: str) -> "Experiment":
        if len(note) > MAX_NOTE_LENGTH:
            raise InputError(f"A note holds up to {MAX_NOTE_LENGTH:,} characters.")
        return replace(self, note=note)

    def with_card(self, card: Card) -> "Experiment":
        """A card that a saved file could not hold is refused."""
        try:
            msgspec.convert(msgspec.to_builtins(card), Card)
        except msgspec.ValidationError as error:
            raise InputError(
                f"A card holds up to {MOST_ITEMS} steps and as many questions, with "
                f"{LONGEST_LINE:,} characters in a line and {LONGEST_ANSWER:,} in an answer."
            ) from error
        return self if card == self.card else replace(self, card=card)

    def run(self, problem: Problem | None = None) -> Run:
        """Its run, not yet trained. `problem` is reused if it serves."""
        course = self.progress.course if self.progress else Course()
        return Run(self.problem(self.settings, problem), self.settings, course)

    def problem(self, settings: Settings, *known: Problem | None) -> Problem:
        for problem in known:
            if problem and problem.serves(self.dataset, settings):
                return problem
        return Problem(self.dataset, settings)
