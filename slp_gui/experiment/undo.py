"""Undo and redo. Experiments never change in place, so an edit is undone by going back to one."""

from dataclasses import dataclass

from slp_gui.experiment.experiment import Experiment

_MOST_EDITS = 200
_MOST_BYTES = 150_000_000


@dataclass(frozen=True, eq=False)
class Edition:
    """`number` identifies the content, to tell whether it has been saved.
    `handmade`: it holds points, pins or a note that exist nowhere else.
    `opening`: the number of the opened edition that it descends from.
    """

    experiment: Experiment
    number: int
    handmade: bool = False
    opening: int = 0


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
        return sum({id(a): a.nbytes for d in datasets for a in (d.x, d.y)}.values())

    def travel(self, present: Edition, *, back: bool) -> Edition | None:
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        if not source:
            return None
        title, edition = source.pop()
        target.append((title, present))
        return edition
