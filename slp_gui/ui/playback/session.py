"""The one owner of a tab's state. Widgets talk to it, never to each other."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from slp_gui.core.analysis.diagnosis import Remedy
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.settings import next_seed
from slp_gui.data import editing
from slp_gui.experiment import comparison
from slp_gui.experiment.experiment import Experiment, Pin
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.wording import SETTING_TITLES
from slp_gui.experiment.undo import Edition, UndoStack
from slp_gui.ui.playback.advisor import Advisor
from slp_gui.ui.playback.player import Player
from slp_gui.ui.worker import Worker


class Session(QObject):
    """The experiment being edited, its undo history and its file. `player` runs it."""

    edited = Signal()
    """`experiment`, or whether it is saved, has changed."""
    replaced = Signal()
    """The data is other data, not an edit of the last: views should fit it afresh."""
    typed = Signal()
    selected = Signal()
    refused = Signal(str)
    """An edit was turned down, for this reason."""

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(parent)
        self.path: Path | None = None
        self.live = False
        self.selected_row: int | None = None
        self.undo_stack = UndoStack()
        self.player = Player(experiment, self)
        self.advisor = Advisor(self.player)
        self._loader = Worker(self)
        self._numbers = count()
        self._edition = Edition(experiment, next(self._numbers))
        self._saved_number: int | None = self._edition.number

    @property
    def experiment(self) -> Experiment:
        return self._edition.experiment

    @property
    def frame(self) -> Frame:
        return self.player.frame

    @property
    def edition(self) -> int:
        return self._edition.number

    @property
    def opening(self) -> int:
        """Changes whenever another experiment takes this one's place."""
        return self._edition.opening

    @property
    def unsaved(self) -> bool:
        return self._edition.number != self._saved_number

    @property
    def has_unsaved_handiwork(self) -> bool:
        return self.unsaved and self._edition.handmade

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved_number = path, self._edition.number
        self._edition = replace(self._edition, handmade=False)
        self.edited.emit()

    def open(
        self, experiment: Experiment, path: Path | None = None, *, unsaved: bool = False
    ) -> None:
        """Take up another experiment. Undo leads back, but never into the new one's file."""
        self._record(f"open {experiment.dataset.name}", experiment)
        self._edition = replace(self._edition, handmade=unsaved, opening=self._edition.number)
        self.path, self._saved_number = path, None if unsaved else self._edition.number
        self._restart(other_data=True)

    def switch_to(self, experiment: Experiment) -> None:
        """Other data, with no question asked. If handiwork lies behind Undo, closing will ask."""
        self.open(experiment, unsaved=self.has_unsaved_handiwork)

    def switch_when_ready(self, load: Callable[[], Experiment]) -> None:
        self._loader.submit(lambda _watch: load(), self.switch_to, self.refused.emit)

    def edit(
        self, title: str, make: Callable[[Experiment], Experiment], *, refit: bool = False
    ) -> None:
        """Any change that needs a new run."""
        if experiment := self._made(make):
            self._record(title, experiment)
            self._restart(other_data=refit)

    def change(self, **changes: Any) -> None:
        """Change settings. A new learning rate in mid-run takes effect from there."""
        title = f"change {SETTING_TITLES[next(iter(changes))].lower()}"
        if changes.keys() == {"learning_rate"} and self.player.midway:
            self._annotate(title, lambda experiment: experiment.changed(**changes), handmade=False)
        else:
            self.edit(title, lambda experiment: experiment.changed(**changes))

    def edit_points(
        self,
        title: str,
        make: Callable[[Dataset], Dataset],
        *,
        joined: bool = False,
        reveal: bool = False,
    ) -> None:
        """joined: this goes on from the last edit, as a drag does, and is undone with it.
        reveal: the point was typed, and may lie out of view.
        """
        if experiment := self._made(lambda old: old.with_points(make(old.dataset))):
            self._record(title, experiment, handmade=True, joined=joined)
            if reveal:
                self.typed.emit()
            self._restart(smoothly=True)

    def draw_new_data(self) -> None:
        self.change(seed=next_seed(self.experiment.settings.seed, 1))

    def erase_selected(self) -> None:
        if (row := self.selected_row) is not None:
            self.select(None)
            self.edit_points(
                "erase a point", lambda dataset: editing.erased(dataset, np.array([row]))
            )

    def set_start(self, weights: tuple[float, ...], *, joined: bool) -> None:
        if experiment := self._made(lambda old: old.changed(start=weights)):
            self._record("move the starting line", experiment, joined=joined)
            self._restart(smoothly=True)

    def apply(self, remedy: Remedy) -> None:
        self.edit(remedy.title.lower(), lambda experiment: experiment.changed(**remedy.changes))
        self.player.play()

    def set_note(self, note: str) -> None:
        done = self.undo_stack.done
        joined = bool(done) and done[-1][0] == "edit the note"
        self._annotate("edit the note", lambda old: replace(old, note=note), joined=joined)

    def pin(self) -> None:
        run = self.player.run
        pin = Pin(self.experiment.settings, run.course if run else None)
        self._annotate("pin the run", lambda old: old.with_pins(*old.pins, pin))

    def unpin(self, *pins: Pin) -> None:
        self._annotate("unpin", lambda old: old.with_pins(*(p for p in old.pins if p not in pins)))

    def compare_algorithms(self) -> None:
        self._annotate(
            "run every algorithm",
            lambda old: old.with_pins(*old.pins, *comparison.other_algorithms(old)),
        )
        self.player.skip_to_end()

    def set_live(self, on: bool) -> None:
        self.live = on
        if on:
            self.player.skip_to_end()
        self.edited.emit()

    def select(self, row: int | None) -> None:
        self.selected_row = row
        self.selected.emit()

    def travel(self, *, back: bool) -> None:
        """Undo, or redo. The run that was on show comes back with its experiment."""
        present = self._edition
        if edition := self.undo_stack.travel(self._snapshot(), back=back):
            self._edition = edition
            if other := edition.opening != present.opening:
                self.path = None
            old, new = present.experiment.recipe, edition.experiment.recipe
            self._restart(other_data=other or bool(old and new and old != new))

    def _made(self, make: Callable[[Experiment], Experiment]) -> Experiment | None:
        try:
            experiment = make(self.experiment)
        except InputError as error:
            self.refused.emit(str(error))
            experiment = self.experiment
        if experiment is self.experiment:
            self.edited.emit()
            return None
        return experiment

    def _annotate(
        self,
        title: str,
        make: Callable[[Experiment], Experiment],
        *,
        handmade: bool = True,
        joined: bool = False,
    ) -> None:
        if experiment := self._made(make):
            self._record(title, experiment, handmade=handmade, joined=joined)
            self.player.go_on_with(experiment)
            self.edited.emit()

    def _snapshot(self) -> Edition:
        return replace(self._edition, experiment=self.player.snapshot())

    def _record(
        self, title: str, experiment: Experiment, *, handmade: bool = False, joined: bool = False
    ) -> None:
        if not joined:
            self.undo_stack.push(title, self._snapshot())
        last = self._edition
        self._edition = Edition(
            experiment, next(self._numbers), handmade or last.handmade, last.opening
        )

    def _restart(self, *, other_data: bool = False, smoothly: bool = False) -> None:
        experiment, row = self.experiment, self.selected_row
        if row is not None and (other_data or row >= len(experiment.dataset.y)):
            self.selected_row = None
        if other_data:
            self.player.neuron = 0
            self.replaced.emit()
        hurry = self.live and not (experiment.progress and experiment.progress.steps)
        self.player.begin(experiment, hurry=hurry, smoothly=smoothly)
        self.edited.emit()
