"""What a tab's widgets share. They talk to it, never to each other."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from slp_gui.core.analysis.diagnosis.finding import Remedy
from slp_gui.core.dataset import Dataset
from slp_gui.core.model import Model
from slp_gui.data import editing
from slp_gui.experiment.document import Change, Document
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.advisor import Advisor
from slp_gui.ui.playback.player import Player


class Session(QObject):
    """Edits go to `document` and wishes to move to `player`; what is to be seen comes as frames."""

    edited = Signal()
    """The document has changed, or has been saved."""
    replaced = Signal()
    """The data is other data, not an edit of the last: views should fit it afresh."""
    framed = Signal()
    typed = Signal()
    """A point is about to be typed in, and may lie out of view."""
    selected = Signal()
    clouded = Signal()
    rows_wanted = Signal(object)
    """The user wants to see the rows that pass this `Filter`."""
    refused = Signal(str)
    """An edit was turned down, for this reason."""

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(parent)
        self.selected_row: int | None = None
        self.cloud: tuple[Model, ...] = ()
        self.cloud_points: Dataset | None = None
        self.document = Document(experiment, self._follow, self.refused.emit)
        self.player = Player(self.document, self)
        self.advisor = Advisor(self.document, self.player)
        self.player.framed.connect(self.framed)

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def frame(self) -> Frame:
        return self.player.frame

    def _follow(self, change: Change) -> None:
        if self.selected_row is not None and self.selected_row >= len(self.experiment.dataset.y):
            self.selected_row = None
        if change is Change.OTHER_DATA:
            self.selected_row = None
            self.replaced.emit()
        self.player.follow(change)
        self.edited.emit()

    def select(self, row: int | None) -> None:
        self.selected_row = row
        self.selected.emit()

    def show_cloud(self, models: tuple[Model, ...], points: Dataset | None) -> None:
        """The models of repeated runs, which the canvas draws while it has these points."""
        if (models, points) != (self.cloud, self.cloud_points):
            self.cloud, self.cloud_points = models, points
            self.clouded.emit()

    def erase_selected(self) -> None:
        if (row := self.selected_row) is not None:
            self.select(None)
            self.document.edit_points(
                "erase a point", lambda old: editing.erased(old, np.array([row]))
            )

    def apply(self, remedy: Remedy) -> None:
        self.document.edit(remedy.title.lower(), lambda old: old.changed(**remedy.changes))
        self.player.play()

    def compare_algorithms(self) -> None:
        self.document.pin_other_algorithms()
        self.player.skip_to_end()

    def set_live(self, on: bool) -> None:
        self.player.live = on
        if on:
            self.player.skip_to_end()
        self.edited.emit()
