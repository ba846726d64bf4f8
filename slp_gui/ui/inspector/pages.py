"""The inspector's tabs. A page is imported and built when first opened, to keep start-up short."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from slp_gui.experiment.text.rows import Filter
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import ButtonRow, chain_after, column, row, scrolling, tab_bar

_FIRST_PAGE_MS = 20


@dataclass(frozen=True)
class Page:
    """tab: the one that holds it. Several pages in one tab are chosen by a row of buttons."""

    title: str
    tip: str
    tab: str


PAGES = {
    "curves": Page("Curves", "Mistakes and error, epoch by epoch", "curves"),
    "points": Page("Points", "Each sample with its answer; type points here", "points"),
    "step": Page("Step", "The current step, written out", "step"),
    "weights": Page("Weights", "The weights and their path over the error", "weights"),
    "compare": Page("Compare", "Pin runs and compare them", "study"),
    "sweep": Page("Sweep", "Try many values of one or two settings", "study"),
    "result": Page("Result", "How the run came out", "result"),
    "repeat": Page("Repeat", "Run it many times, and see the spread", "study"),
    "draw": Page("Draw", "Draw a digit, see how it is read, and teach it your hand", "draw"),
}
"""In the order of their keys, from Alt+1."""
_TABS = ("draw", "result", "curves", "step", "weights", "points", "study")
_STUDY = ("Study", "Many runs at once")
_STUDIES = {name: (page.title, page.tip) for name, page in PAGES.items() if page.tab == "study"}


def _built(name: str, session: Session) -> View:
    from slp_gui.ui.digits.drawing import DrawPage
    from slp_gui.ui.inspector import compare, curves, points, repeat, result, step, sweep, weights

    kinds: dict[str, Callable[[Session], View]] = {
        "curves": curves.CurvesPage,
        "points": points.PointsPage,
        "step": step.StepPage,
        "weights": weights.WeightsPage,
        "compare": compare.ComparePage,
        "sweep": sweep.SweepPage,
        "repeat": repeat.RepeatPage,
        "result": result.ResultPage,
        "draw": DrawPage,
    }
    return kinds[name](session)


class Inspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Inspector")
        self._session = session
        absent, first = ("points", "draw") if session.experiment.images else ("draw", "curves")
        self.names = [name for name in PAGES if name != absent]
        self.tabs = [tab for tab in _TABS if tab in self.names or tab == "study"]
        self.bar = tab_bar("Inspector pages")
        for tab in self.tabs:
            title, tip = (PAGES[tab].title, PAGES[tab].tip) if tab in PAGES else _STUDY
            self.bar.setTabToolTip(self.bar.addTab(title), tip)
        self.studies = ButtonRow(_STUDIES, self.page)
        self.studies.hide()
        self._pages: dict[str, View] = {}
        self._holders: dict[str, QWidget] = {}
        self._study = next(iter(_STUDIES))
        self._stack = QStackedWidget()
        self.setLayout(column(self.bar, row(self.studies, None), self._stack, grow=self._stack))
        self.bar.setCurrentIndex(self.tabs.index(first))
        self.bar.currentChanged.connect(self._open_current)
        session.rows_wanted.connect(self._list_rows)

    def _list_rows(self, wanted: Filter) -> None:
        from slp_gui.ui.inspector.points import PointsPage

        if "points" in self.names and isinstance(page := self.page("points"), PointsPage):
            page.show_only(wanted)

    def paintEvent(self, _event: QPaintEvent) -> None:
        """Plots are slow to make, so the first page waits until the rest is on screen."""
        if not self._pages:
            QTimer.singleShot(_FIRST_PAGE_MS, self, self._open_current)

    def _open_current(self) -> None:
        tab = self.tabs[self.bar.currentIndex()]
        self.page(tab if tab in PAGES else self._study)

    @property
    def front(self) -> View | None:
        return next((page for page in self._pages.values() if page.isVisible()), None)

    def is_showing(self, name: str) -> bool:
        return name in self._pages and self._pages[name].isVisible()

    def page(self, name: str) -> View:
        """Bring the page to the front."""
        if name not in self._pages:
            self._pages[name] = _built(name, self._session)
            self._holders[name] = scrolling(self._pages[name])
            self._stack.addWidget(self._holders[name])
            chain_after(self.studies.buttons["repeat"], self._pages[name])
        if name in _STUDIES:
            self._study = name
            self.studies.buttons[name].setChecked(True)
        self.studies.setVisible(name in _STUDIES)
        self._stack.setCurrentWidget(self._holders[name])
        self.bar.setCurrentIndex(self.tabs.index(PAGES[name].tab))
        return self._pages[name]
