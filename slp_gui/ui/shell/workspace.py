"""One tab: its session, and the three columns that show it."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.cards.card import CardView
from slp_gui.ui.cards.guide import Guide
from slp_gui.ui.controls.panel import ControlPanel
from slp_gui.ui.digits.stage import DigitsStage
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.files.recovery import Recovery
from slp_gui.ui.inspector.pages import Inspector
from slp_gui.ui.plane.stage import PlaneStage
from slp_gui.ui.playback.diagnosis_bar import DiagnosisBar
from slp_gui.ui.playback.headline import Headline
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.timeline import Timeline
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, column


class Workspace(QObject):
    """The main window places `controls`, `centre` and `side`."""

    def __init__(
        self,
        experiment: Experiment,
        actions: Mapping[str, QAction],
        files: FileActions,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.session = session = Session(experiment, self)
        self.recovery = Recovery(session)
        self.controls = ControlPanel(session, actions, files)
        self.headline = Headline(session)
        self.stage = DigitsStage(session) if experiment.images else PlaneStage(session)
        self.timeline, self.diagnosis = Timeline(session), DiagnosisBar(session)
        self.centre = boxed(
            column(self.headline, self.stage, self.timeline, self.diagnosis, grow=self.stage)
        )
        self.inspector = Inspector(session)
        guide = Guide(session, self.inspector, self.stage, self.diagnosis)
        self.card = CardView(session, files, guide, welcoming=not experiment.images)
        self.side = boxed(
            column(self.card, self.inspector, margin=theme.MARGIN, grow=self.inspector)
        )

    def begin_lesson(self, page: str) -> None:
        """Without what the lesson before has opened."""
        self.inspector.page(page)
        self.diagnosis.show_proof(False)
        if isinstance(self.stage, DigitsStage):
            self.stage.switch.buttons["weights"].click()
        self.controls.train.setFocus()

    def has_run(self) -> bool:
        return self.session.frame.moment is not None

    def is_plane(self) -> bool:
        return isinstance(self.stage, PlaneStage)

    def is_no_handout(self) -> bool:
        return self.session.experiment.card.handout is None

    def figure(self) -> Figure:
        """The one that holds the keyboard's focus, or else the tab's main one."""
        widget: QWidget | None = QApplication.focusWidget()
        while widget and not isinstance(widget, Figure):
            widget = widget.parentWidget()
        return widget if isinstance(widget, Figure) else self.stage.figure
