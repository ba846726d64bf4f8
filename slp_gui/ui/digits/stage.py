"""The middle of the Digits tab: the weight images, or the mistakes."""

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from slp_gui.experiment.text import captions
from slp_gui.ui.digits.heatmaps import Heatmaps
from slp_gui.ui.digits.mistakes import Mistakes
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ButtonRow, Choice, boxed, column, paint_card, row, scrolling

_VIEWS = {
    "weights": ("Weights", "Each neuron's weights as an image"),
    "mistakes": ("Mistakes", "The confusion matrix and the images behind each cell"),
}


class DigitsStage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.heatmaps, self.mistakes = Heatmaps(session), Mistakes(session)
        self._views = dict(zip(_VIEWS, (self.heatmaps, self.mistakes), strict=True))
        self.switch = ButtonRow(_VIEWS, self._choose_view)
        self.shown = Choice(
            "Show",
            "Random starting weights hide the pattern; the change since the start shows it",
            {False: "Show weights", True: "Show change since the start"},
            self._choose_shown,
        ).widened()
        self.figure = Figure("Digits", *self._views.values())
        self.figure.caption = lambda: captions.caption(session.frame)
        top = row(self.switch, None, self.shown, margin=theme.TIGHT)
        below = scrolling(boxed(column(self.figure)))
        self.setLayout(column(top, below, margin=theme.TIGHT, gap=0, grow=below))
        for view in self._views.values():
            self.figure.parts.setStretchFactor(view, 1)
        self.shown.setMinimumWidth(130)
        self._choose_view("weights")

    def paintEvent(self, _event: QPaintEvent) -> None:
        paint_card(self)

    def _choose_view(self, name: str) -> None:
        for each, view in self._views.items():
            view.setVisible(each == name)
        self.shown.setVisible(name == "weights")

    def _choose_shown(self, since_start: bool) -> None:
        self.heatmaps.since_start = since_start
        self.heatmaps.redraw()
