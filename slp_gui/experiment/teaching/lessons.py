"""The course: a TOML file in `resources/lessons` for each lesson, in the order of their names."""

from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from slp_gui import paths
from slp_gui.core.settings import Settings
from slp_gui.data import editing
from slp_gui.data.generators import Recipe
from slp_gui.experiment import presets
from slp_gui.experiment.card import Card, Question, Step
from slp_gui.experiment.changes import changed
from slp_gui.experiment.experiment import Experiment, Pin

_PRESETS = {"mnist": presets.classic_digits, "iris": presets.iris}
_CLASSIC = ("viewer", "clusters")


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """data: `mnist`, `iris` or a generator. The classic experiments start with their own settings,
    and other generators with the defaults.
    changes: to those settings and the generator's parameters. pins: the changes of each pinned run.
    added: further points as x, y and the index of a class. page: the inspector's, to start with.
    """

    title: str
    text: str
    data: str
    steps: tuple[Step, ...]
    question: str
    answer: str
    page: str = "curves"
    changes: dict[str, str] = {}
    pins: tuple[dict[str, str], ...] = ()
    added: tuple[tuple[float, float, int], ...] = ()

    def experiment(self) -> Experiment:
        experiment = changed(self._start(), self.changes)
        for x, y, label in self.added:
            points = editing.added(experiment.dataset, np.array([[x, y]]), label)
            experiment = experiment.with_points(points)
        return replace(
            experiment,
            pins=tuple(Pin(changed(experiment, pin).settings) for pin in self.pins),
            note=_unwrapped(self.text),
            card=Card(self.title, self.steps, (Question(self.question, _unwrapped(self.answer)),)),
        )

    def has_been_added_to(self, present: Experiment) -> bool:
        """Whether the reader has made more of it than its steps ask for, which may move things."""

        def extent(experiment: Experiment) -> tuple[object, ...]:
            return len(experiment.dataset.y), len(experiment.pins), experiment.note, experiment.card

        return extent(present) != extent(self.experiment())

    def _start(self) -> Experiment:
        if self.data in _PRESETS:
            return _PRESETS[self.data]()
        preset = presets.generated(self.data)
        if self.data in _CLASSIC:
            return preset
        return replace(preset, settings=Settings()).with_recipe(Recipe(self.data))


def _unwrapped(text: str) -> str:
    return " ".join(text.split())


@cache
def titles() -> tuple[str, ...]:
    """From the files' names, so that the menu needs none of them read: `03 Some title.toml`."""
    files = sorted(paths.resource("lessons").glob("*.toml"))
    return tuple(file.stem.partition(" ")[2] for file in files)


def lesson(number: int) -> Lesson:
    """Counted from 0."""
    path = paths.resource("lessons", f"{number + 1:02} {titles()[number]}.toml")
    content = msgspec.toml.decode(path.read_bytes())
    return msgspec.convert({"title": titles()[number], **content}, Lesson)
