"""The one owner of an open experiment: its edits, its run's course and position, undo, saving."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.learning.course import Course
from slp_gui.core.learning.run import Ending
from slp_gui.core.settings import SETTINGS, next_seed
from slp_gui.experiment import comparison
from slp_gui.experiment.card import Card
from slp_gui.experiment.experiment import Experiment, Pin, Progress
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.undo import Edition, Origin, UndoStack

Edit = Callable[[Experiment], Experiment]


class Change(Enum):
    OTHER_DATA = auto()
    """A new run, on data that is no mere edit of the last."""
    NEW_RUN = auto()
    DRAG = auto()
    """A new run, one of many in quick succession."""
    RESET = auto()
    """A new run that must stay at its start."""
    SAME_RUN = auto()
    """The steps up to the position stand. The rate from there, the stop, pins or note are new."""
    NOTHING = auto()
    """The content is as it was, though it may have been saved."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """All that is saved, and what tells the document that this very state has been."""

    experiment: Experiment
    origin: Origin
    mark: tuple[object, ...]


def _ignore(_: object) -> None:
    pass


class Document:
    """Every change is complete when its method returns; frames only catch up with it.

    changed: hears of each change. refused: hears why an edit was turned down.
    revision: counts the changes, so that a frame for an earlier one can be told.
    end_seen: whether the run's last moment has been on show.
    """

    def __init__(
        self,
        experiment: Experiment,
        changed: Callable[[Change], None] = _ignore,
        refused: Callable[[str], None] = _ignore,
    ) -> None:
        self._changed, self._refused = changed, refused
        self.undo_stack = UndoStack()
        self.revision = 0
        self.end_seen = False
        self._numbers = count()
        self._frame = Frame(experiment)
        self._edition = self._new_edition(experiment, Origin(built_in=True), handmade=False)
        self.origin.saved = self._mark

    @property
    def experiment(self) -> Experiment:
        """Without its progress."""
        return self._edition.experiment

    @property
    def progress(self) -> Progress:
        return self._edition.progress

    @property
    def origin(self) -> Origin:
        """It is another whenever another experiment takes this one's place."""
        return self._edition.origin

    @property
    def edition(self) -> int:
        return self._edition.number

    @property
    def name(self) -> str:
        return self.origin.path.name if self.origin.path else self.experiment.dataset.name

    @property
    def ended(self) -> bool:
        """Whether the position is the run's last."""
        return self.progress.ending is not None and self.progress.position == self.progress.steps

    @property
    def midway(self) -> bool:
        return self.progress.position > 0 and not self.ended

    @property
    def _mark(self) -> tuple[object, ...]:
        return self.edition, self.progress.position, self.progress.course.stopped_at

    @property
    def unsaved(self) -> bool:
        """Moving through a run changes a file, which holds the position, but no mere preset."""
        saved = self.origin.saved
        if saved is None:
            return True
        return self._mark != saved if self.origin.path else self.edition != saved[0]

    @property
    def holds_work(self) -> bool:
        """Whether to ask before replacing it. Mere settings on a preset are not worth it."""
        return self.unsaved and (self._edition.handmade or not self.origin.built_in)

    def snapshot(self) -> Snapshot:
        pins = tuple(map(self._as_run, self.experiment.pins))
        experiment = replace(self.experiment, pins=pins, progress=self.progress)
        return Snapshot(experiment, self.origin, self._mark)

    def _as_run(self, pin: Pin) -> Pin:
        """With the start and the rate that its run has chosen."""
        evaluation = self._frame.pinned.get(pin)
        return Pin(pin.settings, evaluation.run.course) if evaluation else pin

    def mark_saved(self, snapshot: Snapshot, path: Path, fingerprint: str) -> None:
        origin = snapshot.origin
        origin.path, origin.fingerprint = path, fingerprint
        origin.saved, origin.built_in = snapshot.mark, False
        self._changed(Change.NOTHING)

    def open(self, experiment: Experiment, origin: Origin, *, unsaved: bool = False) -> None:
        """Take up another experiment. Undo leads back to this one, and to its own file."""
        self.undo_stack.push(f"open {experiment.dataset.name}", self._edition)
        self._edition = self._new_edition(experiment, origin, handmade=False)
        origin.saved = None if unsaved else self._mark
        self._announce(Change.OTHER_DATA)

    def show(self, frame: Frame) -> bool:
        """Move to the frame's moment, unless it was made for an earlier state of the document."""
        if frame.revision != self.revision:
            return False
        self._frame = frame
        if frame.moment:
            self._set_progress(Progress.of(frame.moment.run, frame.step))
            self.end_seen |= self.ended
        return True

    def edit(
        self,
        title: str,
        make: Edit,
        change: Change = Change.NEW_RUN,
        *,
        handmade: bool = False,
        joined: bool = False,
    ) -> None:
        """joined: this goes on from the last edit, as a drag does, and is undone with it."""
        try:
            experiment = make(self.experiment)
        except InputError as error:
            self._refused(str(error))
            experiment = self.experiment
        if experiment is self.experiment:
            self._changed(Change.NOTHING)
            return
        if change is Change.SAME_RUN and experiment.progress is None:
            experiment = replace(experiment, progress=self.progress)
        if not joined:
            self.undo_stack.push(title, self._edition)
        self._edition = self._new_edition(
            experiment, self.origin, handmade or self._edition.handmade
        )
        self._announce(change)

    def change(self, **changes: Any) -> None:
        """Change settings. A new learning rate in mid-run takes effect from the position."""
        title = f"change {SETTINGS[next(iter(changes))].name}"
        if changes.keys() == {"learning_rate"} and self.midway:
            self.edit(title, lambda _: self._with_rate(changes["learning_rate"]), Change.SAME_RUN)
        else:
            self.edit(
                title, lambda old: old.changed(**changes), handmade=bool(changes.get("start"))
            )

    def slide(self, name: str, value: float, *, joined: bool, afresh: bool) -> None:
        """Change a setting as a slider moves. `afresh`: even a new rate starts a new run."""
        title = f"change {SETTINGS[name].name}"
        if name == "learning_rate" and self.midway and not afresh:
            self.edit(title, lambda _: self._with_rate(value), Change.SAME_RUN, joined=joined)
        else:
            self.edit(title, lambda old: old.changed(**{name: value}), Change.DRAG, joined=joined)

    def _with_rate(self, rate: float | None) -> Experiment:
        before = self.experiment
        experiment = before.changed(learning_rate=rate)
        if experiment is before:
            return before
        course = self.progress.course.with_new_rate_after(self.progress.position, before.settings)
        return replace(experiment, progress=self._cut_at_position(course, None))

    def _cut_at_position(self, course: Course, ending: Ending | None) -> Progress:
        position, shown = self.progress.position, self._frame.evaluation
        if shown is None or shown.state.step != position:
            return Progress(course, position, position, ending)
        return Progress(course, position, position, ending, shown.model.weights, shown.model)

    def edit_points(
        self, title: str, make: Callable[[Dataset], Dataset], *, joined: bool = False
    ) -> None:
        self.edit(
            title,
            lambda old: old.with_points(make(old.dataset)),
            Change.DRAG,
            handmade=True,
            joined=joined,
        )

    def drag_start(self, weights: tuple[float, ...], *, joined: bool) -> None:
        self.edit(
            "move the starting line",
            lambda old: old.changed(start=weights),
            Change.DRAG,
            handmade=True,
            joined=joined,
        )

    def draw_new_data(self) -> None:
        self.change(seed=next_seed(self.experiment.settings.seed, 1))

    def set_note(self, note: str) -> None:
        self._type("edit the note", lambda old: old.with_note(note))

    def fill_in(self, card: Card) -> None:
        """A student types a name or an answer."""
        self._type("fill in the handout", lambda old: old.with_card(card))

    def _type(self, title: str, make: Edit) -> None:
        """Key after key is one edit."""
        stack, joined = self.undo_stack, False
        if stack.done and not stack.undone:
            last_title, before = stack.done[-1]
            joined = last_title == title and before.origin is self.origin
        self.edit(title, make, Change.SAME_RUN, handmade=True, joined=joined)

    def pin(self) -> None:
        self._add_pins("pin the run", (Pin(self.experiment.settings, self.progress.course),))

    def pin_other_algorithms(self) -> None:
        self._add_pins("run every algorithm", comparison.other_algorithms(self.experiment))

    def _add_pins(self, title: str, pins: tuple[Pin, ...]) -> None:
        if pins:
            self.edit(
                title, lambda old: old.with_pins(*old.pins, *pins), Change.SAME_RUN, handmade=True
            )

    def unpin(self, *pins: Pin) -> None:
        kept = [pin for pin in self.experiment.pins if pin not in pins]
        self.edit("unpin", lambda old: old.with_pins(*kept), Change.SAME_RUN)

    def stop(self) -> None:
        """End the run at the position. One that was seen to end stays whole."""
        if self.midway and not self.end_seen:
            course = self.progress.course.stopped(self.progress.position)
            self._set_progress(self._cut_at_position(course, Ending.STOPPED))
            self._announce(Change.SAME_RUN)

    def stop_pins(self) -> None:
        """End each unfinished pinned run where it was last shown."""
        pins = []
        for pin in self.experiment.pins:
            shown = self._frame.pinned.get(pin)
            if shown and not shown.ending:
                pin = Pin(pin.settings, shown.run.course.stopped(shown.state.step))
            pins.append(pin)
        if pins != list(self.experiment.pins):
            self.edit("stop the pinned runs", lambda old: old.with_pins(*pins), Change.SAME_RUN)

    def reset(self) -> None:
        """Back to the starting weights, with the settings' own rate from the first step."""
        self._set_progress(Progress(Course(self.progress.course.start)))
        self._announce(Change.RESET)

    def would_leave_work(self, *, back: bool) -> bool:
        """Whether undoing, or redoing, would replace unsaved work by another experiment."""
        edition = self.undo_stack.next_edition(back=back)
        return edition is not None and edition.origin is not self.origin and self.holds_work

    def travel(self, *, back: bool) -> None:
        """Undo, or redo. The run that was on show comes back with its experiment."""
        if self.undo_stack.next_edition(back=back) is None:
            return
        present = self._edition
        self._edition = self.undo_stack.travel(present, back=back)
        old, new = present.experiment.recipe, self.experiment.recipe
        other_data = self.origin is not present.origin or bool(old and new and old != new)
        self._announce(Change.OTHER_DATA if other_data else Change.NEW_RUN)

    def _new_edition(self, experiment: Experiment, origin: Origin, handmade: bool) -> Edition:
        progress = experiment.progress or Progress()
        bare = replace(experiment, progress=None)
        return Edition(bare, progress, origin, next(self._numbers), handmade)

    def _set_progress(self, progress: Progress) -> None:
        self._edition = replace(self._edition, progress=progress)

    def _announce(self, change: Change) -> None:
        if self.progress.ending is None or change is not Change.SAME_RUN:
            self.end_seen = False
        if change is not Change.SAME_RUN:
            self._frame = replace(self._frame, moment=None)
        self.revision += 1
        self._changed(change)
