"""The sentence under the canvas, with its remedies."""

from functools import partial

from PySide6.QtCore import Qt

from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets.basic import FAINT, WARNING, button, check_box, label, row

_MOST_REMEDIES = 3


class DiagnosisBar(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        advisor = session.advisor
        self.sentence = label(wrap=True)
        self.sentence.setAccessibleName("Diagnosis")
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._usual_role = self.sentence.foregroundRole()
        self.remedies = [
            button("Remedy", "", partial(self._apply, i)) for i in range(_MOST_REMEDIES)
        ]
        self.proof = check_box(
            "Proof",
            "Show the line with the widest margin, or the few points whose hulls overlap",
            advisor.show_proof,
        )
        self.decide = button(
            "Decide",
            "Examine whether a boundary exists. For a set this large it can take a minute.",
            lambda: advisor.set_patient(advisor.advice is not None),
        )
        self.setLayout(
            row(self.sentence, *self.remedies, self.proof, self.decide, grow=self.sentence)
        )
        for sometimes in (*self.remedies, self.proof, self.decide):
            sometimes.hide()
        advisor.changed.connect(self.redraw)

    def _apply(self, index: int) -> None:
        if advice := self.session.advisor.advice:
            self.session.apply(advice.diagnosis.finding.remedies[index])

    def draw(self, frame: Frame) -> None:
        advisor = self.session.advisor
        advice = advisor.advice
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 6)
        deciding = bool(frame.moment and not advice and advisor.facts and advisor.facts.patient)
        if frame.trouble:
            text, role = frame.trouble, WARNING
        elif advice:
            text, role = advice.diagnosis.finding.text, self._usual_role
        elif frame.moment:
            text, role = "Deciding, for up to a minute…" if deciding else "Examining…", FAINT
        else:
            progress = self.document.progress
            text, role = ("Replaying the run…" if progress.steps else "Getting ready…", FAINT)
        self.sentence.setText(text)
        self.sentence.setForegroundRole(role)
        remedies = advice.diagnosis.finding.remedies if advice else ()
        for index, each in enumerate(self.remedies):
            each.setVisible(index < len(remedies))
            if index < len(remedies) and each.text() != remedies[index].title:
                each.setText(remedies[index].title)
                each.setAccessibleName(remedies[index].title)
            if index < len(remedies):
                changes = remedies[index].changes.items()
                what = ", ".join(
                    f"{SETTINGS[k].title}: {SETTINGS[k].kind.describe(v)}" for k, v in changes
                )
                each.setToolTip(f"Train again with {what}. Undo takes it back.")
        self.proof.setVisible(bool(advice and advice.has_proof))
        self.decide.setVisible(deciding or bool(advice and advice.could_decide))
        self.decide.setText("Give up" if deciding else "Decide")
