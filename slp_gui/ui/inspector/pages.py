"""The inspector's tabs. A page is built when first opened, to keep start-up short."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget, QWidget

from slp_gui.ui.controls.form import chain_after
from slp_gui.ui.inspector.compare import ComparePage
from slp_gui.ui.inspector.curves import CurvesPage
from slp_gui.ui.inspector.points import PointsPage
from slp_gui.ui.inspector.step import StepPage
from slp_gui.ui.inspector.sweep import SweepPage
from slp_gui.ui.inspector.weights import WeightsPage
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import boxed, column

_FIRST_PAGE_MS = 20


@dataclass(frozen=True)
class Page:
    title: str
    tip: str
    build: Callable[[Session], View]


PAGES = {
    "curves": Page("Curves", "Mistakes and error, epoch by epoch", CurvesPage),
    "points": Page("Points", "Each sample's score; type points here", PointsPage),
    "step": Page("Step", "The current step, written out", StepPage),
    "weights": Page("Weights", "The weights and their path over the error surface", WeightsPage),
    "compare": Page("Compare", "Pin runs and compare them", ComparePage),
    "sweep": Page("Sweep", "Try many learning rates and bias values", SweepPage),
}


class Inspector(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(documentMode=True, usesScrollButtons=False)
        self.setAccessibleName("Inspector")
        self.tabBar().setAccessibleName("Inspector pages")
        self._session = session
        self._pages: dict[str, View] = {}
        self._holders: dict[str, QWidget] = {}
        for name, page in PAGES.items():
            if name != "points" or not session.experiment.images:
                self._holders[name] = boxed(column())
                self.setTabToolTip(self.addTab(self._holders[name], page.title), page.tip)
        self.currentChanged.connect(self._open_current)
        # Plots are slow to make, and would lengthen the pause in which the whole tab is made.
        QTimer.singleShot(_FIRST_PAGE_MS, self, self._open_current)

    @property
    def names(self) -> list[str]:
        return list(self._holders)

    def _open_current(self) -> None:
        self.page(self.names[self.currentIndex()])

    def page(self, name: str) -> View:
        """Bring the page to the front."""
        if name not in self._pages:
            page = self._pages[name] = PAGES[name].build(self._session)
            if layout := self._holders[name].layout():
                layout.addWidget(page)
            page.show()
            chain_after(self.tabBar(), page)
        self.setCurrentWidget(self._holders[name])
        return self._pages[name]
