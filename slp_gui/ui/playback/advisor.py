"""Keeps the diagnosis, and on request its proof, in step with the frame."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from slp_gui.core.analysis.diagnosis.diagnose import Diagnosis, diagnose
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.analysis.margin import widest_line
from slp_gui.core.analysis.separability import is_large
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.experiment.document import Document
from slp_gui.ui.playback.player import Player
from slp_gui.ui.worker import Worker

_PAUSE_MS = 80


@dataclass(frozen=True, eq=False)
class Advice:
    """`widest` (fed weights) or `overlap` (rows) proves the diagnosis on the plane.
    `could_decide`: the set is large, and separability is examined only if the user asks.
    """

    diagnosis: Diagnosis
    widest: Array | None
    overlap: Array | None
    could_decide: bool

    @property
    def has_proof(self) -> bool:
        return self.widest is not None or self.overlap is not None


def _advise(run: Run, state: State, book: FactBook, neuron: int | None, watch: Watch) -> Advice:
    diagnosis = diagnose(run, state, book, neuron, watch)
    if neuron is None:
        return Advice(diagnosis, None, None, could_decide=False)
    facts, widest, overlap = book.about(neuron), None, None
    if run.problem.dataset.is_planar and not facts.one_sided:
        verdict = facts.verdict(watch)
        overlap = verdict.overlap
        if verdict.witness is not None:
            widest = widest_line(run.problem, neuron, verdict.witness, watch)
    untried = is_large(run.problem, neuron) and not book.patient
    return Advice(diagnosis, widest, overlap, untried and diagnosis.separable is None)


class Advisor(QObject):
    """`advice` is None while it is being worked out, so it is never about an earlier run."""

    changed = Signal()

    def __init__(self, document: Document, player: Player) -> None:
        super().__init__(player)
        self.advice: Advice | None = None
        self.facts: FactBook | None = None
        self.showing_proof = False
        self._document, self._player = document, player
        self._subject: tuple[Run, bool, int | None] | None = None
        self._worker = Worker(self)
        # Waiting a moment spares a linear program for every pixel of a drag.
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._start)
        player.framed.connect(self._follow)

    @property
    def settled(self) -> bool:
        return not (self._worker.busy or self._timer.isActive())

    def show_proof(self, on: bool) -> None:
        self.showing_proof = on
        self.changed.emit()

    def set_patient(self, patient: bool) -> None:
        """Try, or stop trying, to decide a large set."""
        if facts := self.facts:
            self.facts = FactBook(facts.problem, facts.settings, patient)
            self._restart()

    def _follow(self) -> None:
        frame = self._player.frame
        moment = None if frame.experiment.withholds else frame.moment
        subject = (moment.run, self._document.end_seen, moment.neuron) if moment else None
        if subject != self._subject:
            self._subject = subject
            self._restart()

    def _restart(self) -> None:
        self._worker.cancel()
        self._timer.start()
        if self.advice or (self.facts and self.facts.patient):
            self.advice = None
            self.changed.emit()

    def _start(self) -> None:
        if self._subject is None:
            return
        if self._player.frame.revision != self._document.revision and not self._player.settled:
            self._timer.start()  # Among very many points, a drag's frames are that far apart.
            return
        run, ended, neuron = self._subject
        if not (self.facts and self.facts.serves(run.problem, run.settings)):
            self.facts = FactBook(run.problem, run.settings)
        state = run.latest if ended else run.checkpoint(0)
        self._worker.submit(partial(_advise, run, state, self.facts, neuron), self._take)

    def _take(self, advice: Advice) -> None:
        self.advice = advice
        self.changed.emit()
