"""Undo and redo. Experiments never change in place, so an edit is undone by going back to one."""

from dataclasses import dataclass
from pathlib import Path

from slp_gui.experiment.experiment import Experiment, Progress

_MOST_EDITS = 200
_MOST_BYTES = 150_000_000


@dataclass(eq=False)
class Origin:
    """Where an experiment was opened from or saved to. All its editions share this.

    built_in: it is a preset or a lesson, and has not been saved.
    lesson: which one it is, counted from 0.
    saved: what tells the saved state from others; None if it has never been saved.
    fingerprint: of the file as it was last read or written.
    """

    path: Path | None = None
    built_in: bool = False
    lesson: int | None = None
    saved: tuple[object, ...] | None = None
    fingerprint: str | None = None


@dataclass(frozen=True, eq=False)
class Edition:
    """number: identifies the content. handmade: it holds points, weights, pins or a card."""

    experiment: Experiment
    progress: Progress
    origin: Origin
    number: int
    handmade: bool = False


class UndoStack:
    """Each entry is an edit's title and the edition on its other side."""

    def __init__(self) -> None:
        self.undone: list[tuple[str, Edition]] = []
        self.done: list[tuple[str, Edition]] = []

    def push(self, title: str, before: Edition) -> None:
        self.undone.clear()
        self.done.append((title, before))
        while len(self.done) > _MOST_EDITS or (len(self.done) > 1 and self._bytes() > _MOST_BYTES):
            del self.done[0]

    def _bytes(self) -> int:
        datasets = [edition.experiment.dataset for _, edition in self.done]
        tables = {use.table for _, edition in self.done if (use := edition.experiment.table)}
        arrays = [array for dataset in datasets for array in (dataset.x, dataset.y)]
        arrays += [column.values for table in tables for column in table.columns]
        return sum({id(array): array.nbytes for array in arrays}.values())

    def next_edition(self, *, back: bool) -> Edition | None:
        entries = self.done if back else self.undone
        return entries[-1][1] if entries else None

    def travel(self, present: Edition, *, back: bool) -> Edition:
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        title, edition = source.pop()
        target.append((title, present))
        return edition
