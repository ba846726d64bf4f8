"""Scrubbing, playing and stepping through a run."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout

from slp_gui.core.learning.timescale import share_at, step_at
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.moves import UNITS
from slp_gui.ui.playback.pace import SPEEDS
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, column, label, row
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.icons import IconButton
from slp_gui.ui.widgets.sliders import JumpSlider

_NOTCHES = 10_000
_ONE_LINE, _NARROWEST = 640, 400


class Timeline(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        player = session.player
        self.unit = Choice(
            "Step by",
            "What the back and forward buttons move by",
            {unit: f"by {unit}" for unit in UNITS},
        ).widened()
        # Nearly all steps on images change nothing.
        self.unit.display("update" if session.experiment.images else "step")
        self.buttons, self.slider = self._build_buttons(), self._build_slider()
        self._dragged_to: int | None = None
        self.position = label(role=FAINT)
        self.position.setAccessibleName("Position")
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Choice(
            "Speed",
            "How fast a run is shown. Watchable takes a few seconds.",
            SPEEDS,
            player.set_speed,
        ).widened()
        keys = row(*self.buttons.values(), gap=0)
        self._first_line = row(
            keys, self.unit, self.slider, self.position, self.speed, grow=self.slider
        )
        self._second_line = row()
        layout = column(self._second_line, self._first_line, gap=0)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        player.mode_changed.connect(self.redraw)

    def _build_slider(self) -> JumpSlider:
        tip = "Drag to any moment of the run. The start is stretched, since most happens early."
        slider = JumpSlider("Timeline", tip)
        slider.setMaximum(_NOTCHES)
        slider.setSingleStep(_NOTCHES // 200)
        slider.setPageStep(_NOTCHES // 10)
        slider.setMinimumWidth(60)
        slider.valueChanged.connect(self._scrub)
        slider.sliderReleased.connect(self._let_go)
        return slider

    def _build_buttons(self) -> dict[str, IconButton]:
        player = self.session.player
        buttons = {
            "start": IconButton(
                "start", "Go to start", "Go to the start (Shift+F7)", lambda: player.seek(0)
            ),
            "back": IconButton(
                "back", "Step back", "Step back (F7)", lambda: self.step(forward=False)
            ),
            "play": IconButton("play", "Play", "Train, or pause", self._toggle),
            "forward": IconButton(
                "forward", "Step forward", "Step forward (F8)", lambda: self.step(forward=True)
            ),
            "end": IconButton("end", "Go to end", "Go to the end (Shift+F8)", player.skip_to_end),
            "stop": IconButton(
                "stop", "Stop", "End the run, and any pinned ones, here (Shift+F5)", player.stop
            ),
        }
        buttons["back"].setAutoRepeat(True)
        buttons["forward"].setAutoRepeat(True)
        buttons["play"].hide()
        return buttons

    def offer_play(self, on: bool) -> None:
        """Only where the dock's Train button is out of sight."""
        play = self.buttons["play"]
        appearing = on and play.isHidden()
        play.setVisible(on)
        if appearing:
            play.setFocus()

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scaled(_NARROWEST), super().minimumSizeHint().height())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        """Where it is narrow, the slider and the position get a line of their own."""
        narrow = self.width() < theme.scaled(_ONE_LINE)
        if narrow and not self._second_line.count():
            self._second_line.addWidget(self.slider, 1)
            self._second_line.addWidget(self.position)
            self._first_line.insertStretch(2, 1)
        elif not narrow and self._second_line.count():
            self._first_line.takeAt(2)
            self._first_line.insertWidget(2, self.slider, 1)
            self._first_line.insertWidget(3, self.position)

    def step(self, *, forward: bool) -> None:
        self.session.player.step_by(self.unit.value, forward)

    def _toggle(self) -> None:
        player = self.session.player
        if player.playing:
            player.pause()
        else:
            player.play()

    def _scrub(self, notch: int) -> None:
        frame, player = self.session.frame, self.session.player
        if frame.run is None:
            return
        total = frame.run.latest.step
        step = step_at(notch / _NOTCHES, total)
        if self.slider.isSliderDown():
            self._dragged_to = step
            player.seek(step, roughly=True)
            return
        if step == frame.step:
            # In a short run a key's nudge is less than a step, and would spring back.
            nudge = notch / _NOTCHES - share_at(step, total)
            step = min(total, step + (nudge > 0.004) - (nudge < -0.004))
        player.seek(step)

    def _let_go(self) -> None:
        step, self._dragged_to = self._dragged_to, None
        if step is not None and (run := self.session.frame.run):
            self.session.player.seek(min(step, run.latest.step))

    def draw(self, frame: Frame) -> None:
        player, run = self.session.player, frame.run
        self.buttons["play"].shape = "pause" if player.playing else "play"
        self.buttons["play"].update()
        self.buttons["stop"].setEnabled(player.stoppable)
        total = run.latest.step if run else 0
        self.slider.setEnabled(total > 0)
        if not self.slider.isSliderDown() and (player.settled or player.playing or not total):
            self.slider.blockSignals(True)
            self.slider.setValue(round(_NOTCHES * share_at(frame.step, total)))
            self.slider.blockSignals(False)
        self.position.setText(f"step {frame.step:,}")
        # Room for the last step, so that the slider stays still as the number grows.
        widest = f"step {10 ** len(str(total)) - 1:,}".replace("9", "0")
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance(widest) + 4)
        if run and run.ending:
            self.position.setToolTip(f"The run has {total:,} steps, one for each sample shown")
        else:
            self.position.setToolTip("A step shows the neuron one sample")
