"""One tab: its session, and all the widgets that show it."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QWidget

from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.panel import ControlPanel
from slp_gui.ui.digits.stage import DigitsStage
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.files.recovery import Recovery
from slp_gui.ui.inspector.pages import Inspector
from slp_gui.ui.plane.stage import PlaneStage
from slp_gui.ui.playback.diagnosis_bar import DiagnosisBar
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.timeline import Timeline
from slp_gui.ui.shell.note import NotePanel
from slp_gui.ui.widgets.basic import column

_INSPECTOR_WIDTH = 410


class Workspace(QWidget):
    """`controls` belongs to it too, but stands in the window's dock."""

    def __init__(
        self, experiment: Experiment, actions: Mapping[str, QAction], files: FileActions
    ) -> None:
        super().__init__()
        self.session = session = Session(experiment, self)
        self.recovery = Recovery(session)
        self.controls = ControlPanel(session, actions, files)
        self.note = NotePanel(session, self)
        self.stage = DigitsStage(session) if experiment.images else PlaneStage(session)
        self.inspector = Inspector(session)
        self.timeline, self.diagnosis = Timeline(session), DiagnosisBar(session)
        self.splitter = QSplitter(Qt.Orientation.Horizontal)
        self.splitter.addWidget(self.stage)
        self.splitter.addWidget(self.inspector)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.setSizes([700, _INSPECTOR_WIDTH])
        self.setLayout(
            column(
                self.note,
                self.splitter,
                self.timeline,
                self.diagnosis,
                margin=4,
                grow=self.splitter,
            )
        )
