"""Scheduling: which frame of the document is worked out next, and what trains meanwhile."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from slp_gui.core.analysis.curves import CurveMeter
from slp_gui.core.errors import Watch
from slp_gui.experiment import comparison, moves
from slp_gui.experiment.document import Change, Document
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.framing import FrameRequest, make_frame
from slp_gui.experiment.moves import Move
from slp_gui.ui.playback.pace import FLAT_OUT, WATCHABLE, Pace
from slp_gui.ui.worker import Worker

_TICK_MS = 16


def _measure(meters: list[CurveMeter], watch: Watch) -> None:
    for meter in meters:
        meter.catch_up(watch)


class Player(QObject):
    """Widgets show `frame` and nothing else, so what is on screen always belongs together.

    live: every new run is trained at once, flat out.
    neuron: the one of several that the user has chosen to look at.
    axes: the two inputs of a table that the user has chosen to plot.
    """

    framed = Signal()
    """There is a new `frame`."""
    mode_changed = Signal()
    """Playing began or ended."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.frame = Frame(document.experiment)
        self.playing = self.live = self.explaining = False
        self.speed = WATCHABLE
        self.neuron: int | None = None
        self.axes: tuple[int, int] | None = None
        self._document = document
        self._shown: Frame | None = None
        self._same_run = False
        self._moves: list[Move] = []
        self._moves_under_way: list[Move] = []
        self._curve_watchers: set[object] = set()
        self._outdated, self._hurrying = True, False
        self._pace: Pace | None = None
        self._trainer, self._framer = Worker(self), Worker(self)
        self._pin_trainer, self._measurer = Worker(self), Worker(self)
        for worker in (self._trainer, self._framer, self._measurer):
            worker.failed.connect(self._halt)
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def settled(self) -> bool:
        """Whether the frame answers all that has been asked for."""
        return not (self._framer.busy or self._outdated)

    @property
    def comparing(self) -> bool:
        return any(pinned and not pinned.ending for pinned in self.frame.pinned.values())

    @property
    def catching_up(self) -> bool:
        """Whether pins or curves are still being worked out, so that more frames will come."""
        return self.comparing or self.frame.curves_are_behind

    @property
    def stoppable(self) -> bool:
        unfinished = self._document.midway and not self._document.end_seen
        return self.playing or self.comparing or unfinished or not self.settled

    def follow(self, change: Change) -> None:
        """The document has changed."""
        if change is Change.SAME_RUN:
            self._drop_request()
            self.refresh()
        elif change is not Change.NOTHING:
            self._begin(change)

    def _begin(self, change: Change) -> None:
        for worker in (self._trainer, self._pin_trainer, self._measurer):
            worker.cancel()
        if change is Change.OTHER_DATA:
            self.neuron = self.axes = None
        # In a drag the last frame stays until the next is ready, and one under way is still shown.
        smoothly = change is Change.DRAG and self.frame.moment is not None
        if self._same_run or not smoothly:
            self._framer.cancel()
        self._same_run, self._pace = False, None
        self._hurrying = (
            self.live and change is not Change.RESET and not self._document.progress.steps
        )
        self._moves, self._moves_under_way = [moves.head_start] if self._hurrying else [], []
        self._set_playing(self._hurrying)
        if not smoothly:
            self.frame = Frame(self._document.experiment)
            self.framed.emit()
        self.refresh()

    def train(self) -> None:
        """Go on from a pause; otherwise start from the beginning."""
        if self.playing or self._document.ended:
            self._document.reset()
        self.play()

    def play(self) -> None:
        if self._document.ended:
            self._drop_request()
            self._moves = [moves.to_step(0)]
        self._pace, self._hurrying = None, False
        self._set_playing(True)
        self.refresh()

    def pause(self) -> None:
        if self.playing:
            self._halt()
            self.refresh()

    def stop(self) -> None:
        """End the run and the pinned ones at the moments on show, or give up replaying one."""
        self._halt()
        self._document.stop_pins()
        if self._same_run:
            self._document.stop()
        elif self._document.progress.steps:
            self._document.reset()
        self.refresh()

    def seek(self, step: int, *, roughly: bool = False) -> None:
        """roughly: a quick frame matters more than this very step, as it does in mid-drag."""
        self._leave_playing()
        self._moves = [moves.towards_step(step) if roughly else moves.to_step(step)]
        self.refresh()

    def step_by(self, unit: str, forward: bool) -> None:
        self._leave_playing()
        self._moves.append(moves.by_one(unit, forward, self.neuron))
        self.refresh()

    def skip_to_end(self) -> None:
        if not self._document.ended:
            self.play()
            self._hurrying = True

    def set_speed(self, speed: float) -> None:
        self.speed, self._pace, self._hurrying = speed, None, False

    def choose_neuron(self, neuron: int | None) -> None:
        self.neuron = neuron
        self.refresh()

    def choose_axes(self, axes: tuple[int, int] | None) -> None:
        self.axes = axes
        self.refresh()

    def explain(self, on: bool) -> None:
        """Whether frames carry their step even while playing."""
        self.explaining = on
        self.refresh()

    def watch_curves(self, watcher: object, on: bool) -> None:
        """Frames carry curves for as long as anyone watches them."""
        if on:
            self._curve_watchers.add(watcher)
        else:
            self._curve_watchers.discard(watcher)
        if self.frame.moment or self._framer.busy:
            self.refresh()

    def refresh(self) -> None:
        self._outdated = True
        self._request()

    def _leave_playing(self) -> None:
        if self.playing:
            self._halt()

    def _halt(self) -> None:
        self._trainer.cancel()
        self._framer.cancel()
        self._moves, self._moves_under_way = [], []
        self._set_playing(False)

    def _drop_request(self) -> None:
        """The moves that it was to make are left to the next one."""
        self._framer.cancel()
        self._moves, self._moves_under_way = self._moves_under_way + self._moves, []

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self.mode_changed.emit()

    def _request(self) -> None:
        if self._framer.busy or not self._outdated:
            return
        self._moves_under_way, self._moves, self._outdated = self._moves, [], False
        request = FrameRequest(
            self._document.experiment,
            self._document.progress,
            self._document.revision,
            earlier=self._shown,
            same_run=self._same_run,
            moves=tuple(self._moves_under_way),
            neuron=self.neuron,
            axes=self.axes,
            explained=self.explaining or not self.playing,
            measured=bool(self._curve_watchers),
        )
        self._framer.submit(partial(make_frame, request), self._show)

    def _show(self, frame: Frame) -> None:
        self.frame, self._moves_under_way = frame, []
        if self._document.show(frame):
            self._keep_working_on(frame)
        if (self.playing or self.catching_up) and not self._timer.isActive():
            self._timer.start()
        self._request()
        self.framed.emit()

    def _keep_working_on(self, frame: Frame) -> None:
        earlier, self._shown = self._shown, frame
        self._same_run = frame.moment is not None
        if frame.moment is None:
            self._set_playing(False)
            return
        run = frame.moment.run
        if earlier is None or run is not earlier.run:
            self._trainer.cancel()
            self._pace = None
        if self.playing and frame.moment.evaluation.ending and not self._moves:
            self._set_playing(False)
        elif self.playing and not self._trainer.busy and not run.ending:
            self._trainer.submit(run.train)
        if earlier is None or frame.pinned.keys() != earlier.pinned.keys():
            self._pin_trainer.cancel()
        if self.comparing and not self._pin_trainer.busy:
            runs = [pinned.run for pinned in frame.pinned.values() if pinned]
            self._pin_trainer.submit(partial(comparison.finish, runs))
        if earlier is None or frame.meters != earlier.meters:
            self._measurer.cancel()

    def _tick(self) -> None:
        if self.playing and self._same_run and self.settled and self.frame.run:
            speed = FLAT_OUT if self._hurrying else self.speed
            self._pace = self._pace or Pace(self.frame.run, self.frame.step, speed)
            if (step := self._pace.step_now()) > self.frame.step:
                self._moves = [moves.to_step(step)]
                self._outdated = True
        if self.frame.curves_are_behind and self._same_run:
            self._measure_curves()
        if self.comparing:
            self._outdated = True
        self._request()
        if not (self.playing or self.catching_up):
            self._timer.stop()

    def _measure_curves(self) -> None:
        """Only from the tick after their frame, since in a drag the next edit comes sooner."""
        meters, shown = self.frame.meters, self.frame.curves
        behind = [meter for meter in meters.values() if meter.is_behind]
        if behind and not self._measurer.busy:
            self._measurer.submit(partial(_measure, behind))
        grown = any(len(meters[pin].curves.epochs) > len(shown[pin].epochs) for pin in meters)
        if grown or not behind:
            self._outdated = True
