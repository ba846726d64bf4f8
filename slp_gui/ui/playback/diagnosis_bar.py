"""The sentence under the canvas, with its remedies and, behind Why?, its figures and proof."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    FAINT,
    WARNING,
    boxed,
    button,
    check_box,
    column,
    label,
    of_kind,
    row,
    tool_button,
)

_MOST_REMEDIES = 3
_MESSAGE_MS = 10_000
_ROOM_FOR_A_SENTENCE = 380
_WELCOME = Finding(
    "welcome",
    Tone.NEUTRAL,
    "The neuron's line starts in the wrong place. Press Train and watch it find the right one.",
)


_WITHHELD = Finding("withheld", Tone.NEUTRAL, "This handout leaves the diagnosis to you.")


def _tooltip(remedy: Remedy) -> str:
    changes = [
        f"{SETTINGS[name].title.lower()} {SETTINGS[name].kind.describe(value)}"
        for name, value in remedy.changes.items()
    ]
    return f"Train again with {', '.join(changes)}. Undo takes it back."


class DiagnosisBar(View):
    """It also says why an edit was turned down, until the next one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sentence, self.detail = label(wrap=True), label(wrap=True, role=FAINT)
        self.message = label(wrap=True, role=WARNING)
        for each, name in (
            (self.sentence, "Diagnosis"),
            (self.detail, "Reasons"),
            (self.message, "Message"),
        ):
            each.setAccessibleName(name)
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._build_controls()
        self._buttons = boxed(row(None, *self.remedies, self.decide))
        self._top = row(row(self.sentence, self.why, grow=self.sentence), self._buttons)
        self._top.setStretch(0, 1)
        self._reasons = boxed(row(self.detail, self.proof, grow=self.detail))
        layout = column(self.message, self._top, self._reasons, gap=theme.TIGHT)
        layout.setContentsMargins(theme.MARGIN + 2, theme.GAP, theme.GAP, theme.GAP)
        layout.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        for sometimes in (self.message, self.why, self._reasons, self.decide, *self.remedies):
            sometimes.hide()
        self._finding: Finding | None = None
        self._refused_at = -1
        self._timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._timer.timeout.connect(self.message.hide)
        session.advisor.changed.connect(self.redraw)
        session.refused.connect(self._tell)
        session.edited.connect(self._drop_message)

    def _build_controls(self) -> None:
        advisor = self.session.advisor
        tip = "The figures and the proof behind this"
        self.why = of_kind("link", tool_button("Why?", tip, self._toggle_why))
        self.why.setCheckable(True)
        self.remedies = [
            button("Remedy", "", partial(self._apply, i)) for i in range(_MOST_REMEDIES)
        ]
        tip = "Show the line with the widest margin, or the few points whose hulls overlap"
        self.proof = check_box("Proof", tip, advisor.show_proof)
        tip = "Examine whether a boundary exists. For a set this large it can take a minute."
        self.decide = button("Decide", tip, lambda: advisor.set_patient(advisor.advice is not None))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def _tell(self, reason: str) -> None:
        self.message.setText(reason)
        self.message.show()
        self._refused_at = self.document.edition
        self._timer.start()

    def _drop_message(self) -> None:
        if self.document.edition != self._refused_at:
            self.message.hide()

    def _toggle_why(self) -> None:
        if not self.why.isChecked():
            self.show_proof(False)
        self.redraw()

    def show_proof(self, on: bool) -> None:
        self.why.setChecked(on)
        self.proof.setChecked(on)
        self.session.advisor.show_proof(on)

    def _apply(self, index: int) -> None:
        if self._finding and index < len(self._finding.remedies):
            self.remedies[index].clearFocus()  # Qt would hand it on to some unrelated button.
            self.session.apply(self._finding.remedies[index])

    def _is_first_screen(self, frame: Frame) -> bool:
        untouched = not self.document.undo_stack.done and frame.experiment.is_classic
        return untouched and not (frame.run and frame.run.latest.step)

    def _finding_for(self, frame: Frame) -> Finding | None:
        if frame.trouble:
            return Finding("trouble", Tone.WARNING, frame.trouble)
        if frame.experiment.withholds:
            return _WITHHELD
        if self._is_first_screen(frame):
            return _WELCOME
        advice = self.session.advisor.advice
        return advice.diagnosis.finding if advice else None

    def _waiting_for(self, frame: Frame, deciding: bool) -> str:
        if frame.moment:
            return "Deciding, for up to a minute…" if deciding else "Examining…"
        return "Replaying the run…" if self.document.progress.steps else "Getting ready…"

    def draw(self, frame: Frame) -> None:
        advisor, finding = self.session.advisor, self._finding_for(frame)
        self._finding, advice = finding, None if finding is _WELCOME else advisor.advice
        deciding = bool(
            frame.moment and not advisor.advice and advisor.facts and advisor.facts.patient
        )
        self.sentence.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.sentence.setText(finding.sentence if finding else self._waiting_for(frame, deciding))
        self.sentence.setForegroundRole(self.foregroundRole() if finding else FAINT)
        has_proof = bool(advice and advice.has_proof)
        has_reasons = has_proof or bool(finding and finding.why)
        self.why.setVisible(has_reasons)
        self._reasons.setVisible(has_reasons and self.why.isChecked())
        self.detail.setText(finding.why if finding else "")
        self.proof.setVisible(has_proof)
        self._offer(finding.remedies if finding else ())
        self.decide.setVisible(deciding or bool(advice and advice.could_decide))
        self.decide.setText("Give up" if deciding else "Decide")
        self._arrange()
        self.update()

    def _offer(self, remedies: tuple[Remedy, ...]) -> None:
        for index, each in enumerate(self.remedies):
            each.setVisible(index < len(remedies))
        for each, remedy in zip(self.remedies, remedies, strict=False):
            each.setText(remedy.title)
            each.setAccessibleName(remedy.title)
            each.setToolTip(_tooltip(remedy))

    def _arrange(self) -> None:
        """The buttons go under the sentence where they would leave it too little room."""
        shown = [each for each in (*self.remedies, self.decide) if not each.isHidden()]
        self._buttons.setVisible(bool(shown))
        room = self.width() - sum(each.sizeHint().width() + theme.GAP for each in shown)
        beside = room >= theme.scaled(_ROOM_FOR_A_SENTENCE)
        ways = QBoxLayout.Direction
        self._top.setDirection(ways.LeftToRight if beside else ways.TopToBottom)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, card = theme.current(), QPainterPath()
        stripes = {Tone.GOOD: look.safe, Tone.NEUTRAL: look.accent, Tone.WARNING: look.warning}
        card.addRoundedRect(
            QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme.CORNER, theme.CORNER
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.border)
            painter.setBrush(QColor(look.panel))
            painter.drawPath(card)
            if self._finding:
                painter.setClipRect(0, 0, theme.TIGHT, self.height())
                painter.fillPath(card, QColor(stripes[self._finding.tone]))
