"""One tab's controls, as they stand in the dock."""

from collections.abc import Mapping

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from slp_gui.experiment.text.captions import more_summary
from slp_gui.ui.controls.data import DataSection
from slp_gui.ui.controls.form import Fold
from slp_gui.ui.controls.learning import LearningSection
from slp_gui.ui.controls.more import More
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, button, column, of_kind, row, scrolling
from slp_gui.ui.widgets.icons import icon

WIDTH = 250


class ControlPanel(QFrame):
    """Train stays at the top, whatever scrolls beneath it, and turns into Pause."""

    def __init__(
        self, session: Session, actions: Mapping[str, QAction], files: FileActions
    ) -> None:
        super().__init__()
        self._session, self._actions = session, actions
        self.train = of_kind("primary", button("Train", "", self._train_or_pause))
        self.reset = button("Reset", actions["reset"].toolTip(), actions["reset"].trigger)
        for each in (self.train, self.reset):
            each.setMinimumHeight(38)
        self.data, self.learning = DataSection(session, files), LearningSection(session)
        self.more = Fold(
            "More", "Order, starting weights, scaling, seed and conventions", lambda: More(session)
        )
        top = row(self.train, self.reset, grow=self.train)
        top.setContentsMargins(theme.MARGIN, theme.MARGIN, theme.MARGIN, 0)
        sections = column(self.data, self.learning, self.more, None)
        sections.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.MARGIN)
        of_kind("panel", self).setLayout(column(top, scrolling(boxed(sections)), gap=theme.TIGHT))
        session.edited.connect(self._sum_up)
        session.player.mode_changed.connect(self._show_mode)
        self._sum_up()
        self._show_mode()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scaled(WIDTH), 100)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    @property
    def _action(self) -> QAction:
        return self._actions["pause" if self._session.player.playing else "train"]

    def _train_or_pause(self) -> None:
        self._action.trigger()

    def _show_mode(self) -> None:
        title = self._action.objectName()
        if title != self.train.text() or self.train.icon().isNull():
            self.train.setText(title)
            self.train.setAccessibleName(title)
            self.train.setToolTip(self._action.toolTip())
            shape = "pause" if self._session.player.playing else "play"
            self.train.setIcon(icon(shape, theme.current().on_accent))

    def _sum_up(self) -> None:
        self.more.sum_up(more_summary(self._session.experiment))
