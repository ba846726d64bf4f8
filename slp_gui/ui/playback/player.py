"""Training and playing one experiment, and turning its moments into frames."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from slp_gui.core.errors import InputError, Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.problem import Problem
from slp_gui.experiment import comparison, moves
from slp_gui.experiment.experiment import Experiment, Pin, Progress
from slp_gui.experiment.frame import Evaluation, Frame, Moment
from slp_gui.experiment.moves import Move
from slp_gui.experiment.text.wording import REPLAY_DIFFERS
from slp_gui.ui.playback.pace import FLAT_OUT, WATCHABLE, Pace
from slp_gui.ui.worker import Worker

_TICK_MS = 16
_HEAD_START_SECONDS = 0.002


def _next_frame(
    experiment: Experiment,
    origin: tuple[Run, State] | Problem | None,
    pinned: dict[Pin, Evaluation | None],
    steps: list[Move],
    neuron: int,
    explained: bool,
    watch: Watch,
) -> Frame:
    """On a worker: go on from a moment, or make the run, reusing a problem if it serves."""
    trouble = ""
    if isinstance(origin, tuple):
        run, state = origin
        if run.settings != experiment.settings:
            run = run.with_rate(state, experiment.settings)
    else:
        try:
            run = experiment.run(origin)
        except InputError as error:
            return Frame(experiment, trouble=str(error))
        state = run.latest
        if saved := experiment.progress:
            run.train(watch, saved.steps)
            trouble = "" if saved.is_replayed_by(run) else REPLAY_DIFFERS
            state = run.at(saved.position)
    for move in steps:
        state = move(run, state, watch)
    moment = Moment.of(run, state, neuron, explained)
    return Frame(
        experiment, moment, trouble, comparison.evaluations(experiment, run.problem, pinned, watch)
    )


class Player(QObject):
    """Widgets show `frame` and nothing else, so what is on screen always belongs together."""

    framed = Signal()
    """There is a new `frame`."""
    mode_changed = Signal()
    """Playing began or ended."""

    def __init__(self, experiment: Experiment, parent: QObject) -> None:
        super().__init__(parent)
        self.frame = Frame(experiment)
        self.playing = False
        self.speed = WATCHABLE
        self.neuron = 0
        self.explaining = False
        self.end_seen = False
        self._experiment = experiment
        self._at: tuple[Run, State] | None = None
        self._problem: Problem | None = None
        self._pinned: dict[Pin, Evaluation | None] = {}
        self._moves: list[Move] = []
        self._outdated, self._hurrying = True, False
        self._runs_begun = 0
        self._pace: Pace | None = None
        self._trainer, self._framer, self._pin_trainer = Worker(self), Worker(self), Worker(self)
        self._trainer.failed.connect(self._halt)
        self._framer.failed.connect(self._halt)
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def settled(self) -> bool:
        """Whether the frame answers all that has been asked for."""
        return not (self._framer.busy or self._outdated)

    @property
    def comparing(self) -> bool:
        return any(evaluation and not evaluation.ending for evaluation in self._pinned.values())

    @property
    def run(self) -> Run | None:
        return self._at[0] if self._at else None

    @property
    def midway(self) -> bool:
        """Whether the moment on show has steps both behind it and ahead of it."""
        return self._at is not None and self._at[1].step > 0 and not self.ended

    @property
    def ended(self) -> bool:
        """Whether the moment on show is the run's last."""
        return self._at is not None and self._at[0].ending_at(self._at[1]) is not None

    @property
    def stoppable(self) -> bool:
        return self.playing or (self.midway and not self.end_seen) or not self.settled

    def snapshot(self) -> Experiment:
        """The experiment with its runs as they stand, to be saved or come back to."""
        experiment = self._experiment
        if not self._at or self._at[0].settings != experiment.settings:
            return experiment
        pins = tuple(
            Pin(pin.settings, evaluation.run.course)
            if pin.course is None and (evaluation := self._pinned.get(pin))
            else pin
            for pin in experiment.pins
        )
        return replace(experiment, pins=pins, progress=Progress.of(self._at[0], self._at[1].step))

    def begin(self, experiment: Experiment, *, hurry: bool = False, smoothly: bool = False) -> None:
        """Drop the run and start on this experiment's.

        hurry: train it at once, flat out.
        smoothly: in the midst of a drag, the last frame stays until the next is ready.
        """
        self._trainer.cancel()
        self._pin_trainer.cancel()
        if self._at:
            self._framer.cancel()
        self._runs_begun += 1
        self._experiment, self._at, self._pace = experiment, None, None
        self.end_seen, self._hurrying = False, hurry
        self._moves = [lambda run, _, watch: run.train(watch, None, _HEAD_START_SECONDS)] * hurry
        self._set_playing(hurry)
        if not (smoothly and self.frame.moment):
            self._framer.cancel()
            self.frame = Frame(experiment)
            self.framed.emit()
        self.refresh()

    def go_on_with(self, experiment: Experiment) -> None:
        """Keep the run: only its notes, its pins or its learning rate from here on have changed."""
        self._framer.cancel()
        self._experiment = experiment
        self.refresh()

    def train(self) -> None:
        """Go on from a pause; otherwise start from the beginning."""
        if self.playing or self.ended:
            self.reset()
        self.play()

    def play(self) -> None:
        if self._at and self.ended:
            self._framer.cancel()
            self._at = self._at[0], self._at[0].at(0)
        self._pace, self._hurrying = None, False
        self._set_playing(True)
        self.refresh()

    def pause(self) -> None:
        if self.playing:
            self._halt()
            self.refresh()

    def stop(self) -> None:
        """End the run at the moment on show. One that was seen to end stays whole."""
        self._halt()
        if self._at and self.midway and not self.end_seen:
            self._at = self._at[0].stopped(self._at[1]), self._at[1]
        elif not self._at:
            self._experiment = replace(self._experiment, progress=None)
        self.refresh()

    def reset(self) -> None:
        """Back to the start. Starting weights that came from a file are kept."""
        experiment, run = self._experiment, self.run
        fresh = None
        if run and experiment.progress and len(run.course.rates) == 1:
            fresh = Progress.unstarted(replace(run.course, stopped_at=None))
        self.begin(replace(experiment, progress=fresh))

    def seek(self, step: int) -> None:
        self._leave_playing()
        self._moves = [moves.to_step(step)]
        self.refresh()

    def step_by(self, unit: str, forward: bool) -> None:
        self._leave_playing()
        self._moves.append(moves.by_one(unit, forward, self.neuron))
        self.refresh()

    def skip_to_end(self) -> None:
        if not self.ended:
            self.play()
            self._hurrying = True

    def set_speed(self, speed: float) -> None:
        self.speed, self._pace, self._hurrying = speed, None, False

    def select_neuron(self, neuron: int) -> None:
        self.neuron = neuron
        self.refresh()

    def explain(self, on: bool) -> None:
        """Whether frames carry their step even while playing."""
        self.explaining = on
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
        self._moves = []
        self._set_playing(False)

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self.mode_changed.emit()

    def _request(self) -> None:
        if self._framer.busy or not self._outdated:
            return
        steps, self._moves, self._outdated = self._moves, [], False
        origin, explained = self._at or self._problem, self.explaining or not self.playing
        self._framer.submit(
            partial(
                _next_frame, self._experiment, origin, self._pinned, steps, self.neuron, explained
            ),
            partial(self._show, self._runs_begun),
        )

    def _show(self, runs_begun: int, frame: Frame) -> None:
        self.frame = frame
        if runs_begun == self._runs_begun:
            self._adopt(frame)
        if (self.playing or self.comparing) and not self._timer.isActive():
            self._timer.start()
        self._request()
        self.framed.emit()

    def _adopt(self, frame: Frame) -> None:
        fresh_pins = frame.pinned.keys() != self._pinned.keys() or not self._pin_trainer.busy
        self._pinned = frame.pinned
        if self.comparing and fresh_pins:
            runs = [evaluation.run for evaluation in frame.pinned.values() if evaluation]
            self._pin_trainer.submit(partial(comparison.finish, runs))
        elif not self.comparing:
            self._pin_trainer.cancel()
        if frame.moment is None:
            self._set_playing(False)
            return
        evaluation = frame.moment.evaluation
        if evaluation.run is not self.run:
            self._trainer.cancel()
            self._pace, self.end_seen = None, False
        self._at, self._problem = (evaluation.run, evaluation.state), evaluation.problem
        self.neuron = self.neuron if self._outdated else frame.moment.neuron
        self.end_seen |= evaluation.ending is not None
        if self.playing and evaluation.ending:
            self._set_playing(False)
        elif self.playing and not self._trainer.busy and not evaluation.run.ending:
            self._trainer.submit(evaluation.run.train)

    def _tick(self) -> None:
        if self.playing and self._at and self.settled:
            run, state = self._at
            speed = FLAT_OUT if self._hurrying else self.speed
            self._pace = self._pace or Pace(run, state.step, speed)
            if (step := self._pace.step_now()) > state.step:
                self._moves = [moves.to_step(step)]
                self._outdated = True
        self._outdated |= self.comparing
        self._request()
        if not (self.playing or self.comparing):
            self._timer.stop()
