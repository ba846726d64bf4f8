"""How the run came out: what it mixes up, what it goes by, and its answers for new rows."""

from itertools import islice
from textwrap import shorten

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QToolTip, QWidget

from slp_gui.core.analysis.equations import true_equation
from slp_gui.data.tables.building import account
from slp_gui.experiment.code.languages import LANGUAGES
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text import captions
from slp_gui.ui.inspector.mix_ups import MixUps
from slp_gui.ui.inspector.predict_dialog import PredictDialog
from slp_gui.ui.inspector.ranked_weights import RankedWeights
from slp_gui.ui.inspector.try_row import TryRow
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    FAINT,
    boxed,
    button,
    column,
    heading,
    label,
    of_kind,
    row,
    tool_button,
)
from slp_gui.ui.widgets.fields import Choice

_MOST_LINES, _LONGEST_LINE = 12, 300


def _sentence(name: str, *, faint: bool = False) -> QLabel:
    text = label(wrap=True, role=FAINT if faint else None)
    text.setAccessibleName(name)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return text


class ResultPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.outcome, self.accuracy = _sentence("Outcome"), _sentence("Accuracy", faint=True)
        self.learned, self.true = _sentence("Learned line"), _sentence("True line", faint=True)
        copy = of_kind("link", tool_button("Copy", "Copy the equation", self._copy))
        self._equation = boxed(
            column(
                row(heading("The neuron's boundary"), None, copy),
                self.learned,
                self.true,
                gap=theme.TIGHT,
            )
        )
        self.mix_ups, self.ranked, self.trial = MixUps(session), RankedWeights(), TryRow()
        self._using = self._build_using()
        self._account = _sentence("Left out and filled", faint=True)
        run = column(
            heading("The run"), self.outcome, self.accuracy, self._account, gap=theme.TIGHT
        )
        parts = (self.mix_ups, self.ranked, self._using, self._equation)
        self._parts = column(*parts, run, None, gap=theme.MARGIN + theme.TIGHT)
        self.setLayout(self._parts)

    def _build_using(self) -> QWidget:
        predict = button("Predict…", "Get answers for typed rows, or for a file", self.predict)
        languages = {None: "Copy as code"} | {name: title for name, (title, _) in LANGUAGES.items()}
        tip = "Copy the model as source code that needs no library"
        self._code = Choice("Copy as code", tip, languages, self._copy_code).widened()
        buttons = row(predict, None, self._code)
        return boxed(column(heading("Try a row"), self.trial, buttons, gap=theme.TIGHT))

    def predict(self) -> None:
        if evaluation := self.session.frame.evaluation:
            dialog = PredictDialog(self, evaluation.model)
            dialog.exec()
            dialog.release()

    def _copy_code(self, language: str | None) -> None:
        evaluation = self.session.frame.evaluation
        if evaluation and language:
            title, source_of = LANGUAGES[language]
            QApplication.clipboard().setText(source_of(evaluation.model))
            QToolTip.showText(self._code.mapToGlobal(QPoint()), f"Copied as {title}", self._code)
        self._code.display(None)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.learned.text().replace("−", "-"))

    def draw(self, frame: Frame) -> None:
        moment, true_line = frame.moment, frame.experiment.true_line
        self.outcome.setText(captions.outcome_of(frame))
        self.accuracy.setText(captions.accuracy(moment) if moment else "")
        self.learned.setText(captions.boundary(moment) if moment else "")
        self.true.setText(f"The true line is {true_equation(true_line)}" if true_line else "")
        self.true.setVisible(true_line is not None)
        experiment = frame.experiment
        self._equation.setVisible(bool(self.learned.text() or true_line))
        # On the plane the line is the result; a table's long equation comes after all else.
        place = 0 if experiment.dataset.is_planar else 3
        if self._parts.indexOf(self._equation) != place:
            self._parts.removeWidget(self._equation)
            self._parts.insertWidget(place, self._equation)
        use = experiment.table
        lines = list(islice(account(experiment.dataset, use, 0), _MOST_LINES)) if use else []
        self._account.setText("\n".join(shorten(line, _LONGEST_LINE) for line in lines))
        self.mix_ups.setVisible(moment is not None)
        for part in (self.ranked, self._using):
            part.setVisible(frame.has_result and not experiment.images)
        if moment:
            self.mix_ups.display(moment)
        if moment and not self.ranked.isHidden():
            self.ranked.display(moment)
            self.trial.display(moment.evaluation.model, self.ranked.strengths)
