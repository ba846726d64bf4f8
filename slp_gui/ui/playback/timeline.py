"""Scrubbing, playing and stepping through a run."""

from PySide6.QtCore import QEvent, Qt

from slp_gui.core.learning.timescale import share_at, step_at
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.moves import UNITS
from slp_gui.ui.playback.pace import SPEEDS
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import Choice, JumpSlider, Line, described, row, tool_button
from slp_gui.ui.widgets.icons import icon

_NOTCHES = 10_000


class Timeline(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        player = session.player
        self.unit = Choice(
            "Step by",
            "What the back and forward buttons move by",
            {unit: f"by {unit}" for unit in UNITS},
            lambda _: None,
        ).widened()
        # Nearly all steps on images change nothing.
        self.unit.display("update" if session.experiment.images else "step")
        self.buttons = {
            "start": tool_button(
                "Go to start", "Go to the start (Shift+F7)", lambda: player.seek(0)
            ),
            "back": tool_button("Step back", "Step back (F7)", lambda: self.step(forward=False)),
            "play": tool_button("Play", "Play or pause", self._toggle),
            "forward": tool_button(
                "Step forward", "Step forward (F8)", lambda: self.step(forward=True)
            ),
            "end": tool_button("Go to end", "Go to the end (Shift+F8)", player.skip_to_end),
        }
        self.buttons["back"].setAutoRepeat(True)
        self.buttons["forward"].setAutoRepeat(True)
        self.slider = described(
            JumpSlider(Qt.Orientation.Horizontal),
            "Timeline",
            "Drag to any moment of the run. The start is stretched, since most happens early.",
        )
        self.slider.setMaximum(_NOTCHES)
        self.slider.setSingleStep(_NOTCHES // 200)
        self.slider.setPageStep(_NOTCHES // 10)
        self.slider.valueChanged.connect(self._scrub)
        self.position = Line("Position")
        self.speed = Choice(
            "Speed",
            "How fast a run is shown. Watchable takes a few seconds.",
            SPEEDS,
            player.set_speed,
        ).widened()
        layout = row(*self.buttons.values(), self.unit, self.slider, self.position, self.speed)
        layout.setStretchFactor(self.slider, 1)
        layout.setStretchFactor(self.position, 1)
        self.setLayout(layout)
        self._shown_playing = False
        self._set_icons()
        player.mode_changed.connect(self.redraw)

    def step(self, *, forward: bool) -> None:
        self.session.player.step_by(self.unit.value, forward)

    def _toggle(self) -> None:
        player = self.session.player
        (player.pause if player.playing else player.play)()

    def _scrub(self, notch: int) -> None:
        if run := self.session.frame.run:
            step, shown = step_at(notch / _NOTCHES, run.latest.step), self.session.frame.step
            if step == shown and not self.slider.isSliderDown():
                # In a short run a key's nudge is less than a step, and would spring back.
                nudge = notch / _NOTCHES - share_at(shown, run.latest.step)
                step = min(run.latest.step, step + (nudge > 0.004) - (nudge < -0.004))
            self.session.player.seek(step)

    def _set_icons(self) -> None:
        for name, each in self.buttons.items():
            each.setIcon(icon("pause" if name == "play" and self._shown_playing else name))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._set_icons()

    def draw(self, frame: Frame) -> None:
        player, evaluation = self.session.player, frame.evaluation
        if player.playing != self._shown_playing:
            self._shown_playing = player.playing
            self._set_icons()
        total = evaluation.run.latest.step if evaluation else 0
        self.slider.setEnabled(total > 0)
        if not self.slider.isSliderDown() and (player.settled or player.playing or not total):
            self.slider.blockSignals(True)
            self.slider.setValue(round(_NOTCHES * share_at(frame.step, total)))
            self.slider.blockSignals(False)
        if evaluation and total:
            run = evaluation.run
            last = f"{run.epoch_of(total):,}" if run.ending else f"≤ {run.settings.epochs:,}"
            self.position.setText(
                f" epoch {run.epoch_of(frame.step):,} of {last} · step {frame.step:,}"
            )
        else:
            self.position.setText(" not started")
