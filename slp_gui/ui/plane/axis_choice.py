"""Choosing which two of a table's inputs the canvas plots. The model uses them all regardless."""

from functools import partial

from PySide6.QtWidgets import QWidget

from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.player import Player
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, label, row, shared
from slp_gui.ui.widgets.fields import Choice

_OWN_VIEW = "the model's view"


class AxisChoice(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        tip = "Plot two columns. The model still uses all of them."
        self._choices = [
            Choice(name, tip, {}, partial(self._choose, axis))
            for axis, name in enumerate(("Plot across", "Plot up"))
        ]
        self._names: tuple[str, ...] = ()
        across, up = self._choices
        layout = row(label("Across", role=FAINT), across, label("up", role=FAINT), up)
        layout.setContentsMargins(theme.GAP, 0, theme.GAP, theme.TIGHT)
        self.setLayout(shared(layout, 0, 1, 0, 1))

    def _choose(self, axis: int, index: int | None) -> None:
        if index is None:
            self._player.choose_axes(None)
            return
        other = self._player.axes[1 - axis] if self._player.axes else int(index == 0)
        self._player.choose_axes((other, index) if axis else (index, other))

    def display(self, frame: Frame) -> None:
        dataset, moment = frame.experiment.dataset, frame.moment
        self.setVisible(not dataset.is_planar and dataset.input_count > 1)
        if moment and not self.isHidden():
            names = moment.problem.features.names
            for choice, index in zip(self._choices, moment.axes or (None, None), strict=True):
                if names != self._names:
                    choice.offer({None: _OWN_VIEW, **dict(enumerate(names))})
                choice.display(index)
            self._names = names
