"""One tab's controls, as they stand in the dock."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QFont, QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar, QPushButton, QScrollArea

from slp_gui.core.learning.timescale import share_at
from slp_gui.experiment.frame import Frame
from slp_gui.ui.controls.basics import Basics
from slp_gui.ui.controls.form import Fold
from slp_gui.ui.controls.more import More, RecipeForm
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import WARNING, boxed, button, column, described, label

RUN_ACTIONS = ("train", "pause", "stop", "reset")
_COMPLAINT_MS = 10_000


def _emphasise(control: QPushButton) -> None:
    palette, bold = QPalette(), QFont()
    palette.setColor(QPalette.ColorRole.Button, QColor("#17629c"))
    palette.setColor(QPalette.ColorRole.ButtonText, QColor("white"))
    bold.setBold(True)
    control.setPalette(palette)
    control.setFont(bold)
    control.setMinimumHeight(34)


class ControlPanel(View):
    def __init__(
        self, session: Session, actions: Mapping[str, QAction], files: FileActions
    ) -> None:
        super().__init__(session)
        self.basics = Basics(session, files)
        self.complaint = label(wrap=True, role=WARNING)
        self.complaint.setAccessibleName("Message")
        self._complaint_timer = QTimer(self, singleShot=True, interval=_COMPLAINT_MS)
        self._complaint_timer.timeout.connect(self.complaint.hide)
        self._complained_at = -1

        self.buttons = {}
        grid = QGridLayout()
        for place, name in enumerate(RUN_ACTIONS):
            action = actions[name]
            each = self.buttons[name] = button(action.iconText(), action.toolTip(), action.trigger)
            each.setMinimumWidth(1)
            each.setEnabled(action.isEnabled())
            action.enabledChanged.connect(each.setEnabled)
            grid.addWidget(each, *((1, place - 1) if place else (0, 0, 1, 3)))
        _emphasise(self.buttons["train"])
        self.progress = described(
            QProgressBar(textVisible=False, maximum=1000), "Progress", "Progress"
        )
        self.progress.setFixedHeight(5)

        self.more = Fold(
            "More", "Order, starting weights, scaling, seed and conventions", lambda: More(session)
        )
        self.recipe = Fold(
            "Data recipe", "How the points are generated", lambda: RecipeForm(session)
        )
        content = column(
            self.basics, grid, self.progress, self.complaint, self.more, self.recipe, None, margin=8
        )
        content.setSpacing(7)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(boxed(content))
        self.setLayout(column(self._scroll))
        self.complaint.hide()
        session.refused.connect(self._complain)
        session.edited.connect(self._follow)
        self._follow()

    def minimumSizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("Held-out share One against the rest") + 44, 100
        )

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def _complain(self, reason: str) -> None:
        self.complaint.setText(reason)
        self.complaint.show()
        self._complained_at = self.session.document.edition
        self._complaint_timer.start()
        self._scroll.ensureWidgetVisible(self.complaint)

    def _follow(self) -> None:
        self.recipe.setVisible(self.session.experiment.is_random)
        if self.session.document.edition != self._complained_at:
            self.complaint.hide()

    def draw(self, frame: Frame) -> None:
        run = frame.evaluation.run if frame.evaluation else None
        total = (run.latest.step if run.ending else run.step_limit) if run else 0
        self.progress.setValue(round(1000 * share_at(frame.step, total)))
