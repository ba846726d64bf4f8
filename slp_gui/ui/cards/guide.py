"""Seeing that a card's step is done, and doing it for the reader."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from slp_gui.core.dataset import Dataset
from slp_gui.data import editing
from slp_gui.experiment.card import Step
from slp_gui.experiment.changes import are_made, changed
from slp_gui.ui.digits.stage import DigitsStage
from slp_gui.ui.inspector.pages import Inspector
from slp_gui.ui.playback.diagnosis_bar import DiagnosisBar
from slp_gui.ui.playback.session import Session

if TYPE_CHECKING:
    from slp_gui.ui.inspector.repeat import RepeatPage


class Guide:
    """Some goals are measured from the moment at which their step became the next one."""

    def __init__(
        self, session: Session, inspector: Inspector, stage: QWidget, diagnosis: DiagnosisBar
    ) -> None:
        self._session, self._inspector, self._diagnosis = session, inspector, diagnosis
        self._digits = stage if isinstance(stage, DigitsStage) else None
        self._points: Dataset = session.experiment.dataset
        self._updates = 0

    def begin_step(self) -> None:
        evaluation, document = self._session.frame.evaluation, self._session.document
        self._points = document.experiment.dataset
        self._updates = evaluation.state.updates if evaluation and document.progress.position else 0

    def _repeat_page(self) -> "RepeatPage | None":
        """If it is in front."""
        from slp_gui.ui.inspector.repeat import RepeatPage

        page = self._inspector.front
        return page if isinstance(page, RepeatPage) else None

    def is_done(self, step: Step) -> bool:
        session, document = self._session, self._session.document
        frame = session.frame
        if frame.revision != document.revision or not are_made(document.experiment, step.changes):
            return False
        evaluation = frame.evaluation
        match step.goal:
            case "train":
                return document.ended
            case "update":
                return evaluation is not None and evaluation.state.updates > self._updates
            case "page":
                return self._inspector.is_showing(step.page)
            case "place":
                return evaluation is not None and not frame.step and not evaluation.train.wrong
            case "drag":
                return not np.array_equal(self._points.x, frame.experiment.dataset.x, True)
            case "proof":
                return session.advisor.showing_proof
            case "repeat":
                page = self._repeat_page()
                return bool(page and page.repeat and page.repeat.share_done == 1)
            case "mistakes":
                return self._digits is not None and self._digits.mistakes.isVisible()
        return step.goal == "change"

    def can_do(self, step: Step) -> bool:
        dataset = self._session.experiment.dataset
        if step.goal in ("place", "drag"):
            sound = len(step.example) == 3 and np.isfinite(step.example).all() and dataset.is_planar
            return bool(sound and (step.goal == "place" or 0 <= step.example[0] < len(dataset.y)))
        return step.goal != "tick"

    def do(self, step: Step) -> None:
        session, document = self._session, self._session.document
        document.edit("do a step", lambda old: changed(old, step.changes))
        page = "repeat" if step.goal == "repeat" else step.page
        if page in self._inspector.names:
            self._inspector.page(page)
        match step.goal:
            case "train" if not document.ended:
                session.player.play()
            case "update":
                session.player.step_by("update", True)
            case "place":
                document.reset()
                document.change(start=step.example)
            case "drag":
                row, place = int(step.example[0]), np.array(step.example[1:])
                document.edit_points("move a point", lambda old: editing.moved(old, row, place))
                session.player.skip_to_end()
            case "proof":
                self._diagnosis.show_proof(True)
            case "repeat" if repeat_page := self._repeat_page():
                repeat_page.begin()
            case "mistakes" if self._digits:
                self._digits.switch.buttons["mistakes"].click()
