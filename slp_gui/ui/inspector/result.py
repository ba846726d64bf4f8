"""How the run came out: its ending, its equation, and which classes it mixes up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QHeaderView, QLabel

from slp_gui.core.analysis.equations import true_equation
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.text import captions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    FAINT,
    boxed,
    column,
    fit_height,
    heading,
    label,
    of_kind,
    row,
    table,
    tool_button,
)
from slp_gui.ui.widgets.grid_model import GridModel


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
        self._rows, self.model = heading(""), GridModel(self)
        self.table = table("Confusion table", "Each line is a true class, each column an answer")
        self.table.setModel(self.model)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        run = column(heading("The run"), self.outcome, self.accuracy, gap=theme.TIGHT)
        legend = label("A line is a true class, a column an answer.", wrap=True, role=FAINT)
        self._mix_ups = boxed(column(self._rows, legend, self.table, gap=theme.TIGHT))
        self.setLayout(
            column(run, self._equation, self._mix_ups, None, gap=theme.MARGIN + theme.TIGHT)
        )

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.learned.text().replace("−", "-"))

    def draw(self, frame: Frame) -> None:
        moment, true_line = frame.moment, frame.experiment.true_line
        self.outcome.setText(captions.outcome_of(frame))
        self.accuracy.setText(captions.accuracy(moment) if moment else "")
        self.learned.setText(captions.boundary(moment) if moment else "")
        self.true.setText(f"The true line is {true_equation(true_line)}" if true_line else "")
        self.true.setVisible(true_line is not None)
        self._equation.setVisible(bool(self.learned.text() or true_line))
        self._mix_ups.setVisible(moment is not None)
        if moment:
            self._list_mix_ups(moment)

    def _list_mix_ups(self, moment: Moment) -> None:
        look, confusion = theme.current(), moment.focused.confusion()
        classes, counts = confusion.classes, confusion.counts
        self._rows.setText("UNSEEN TEST ROWS" if moment.focused.test else "TRAINING ROWS")

        def text(truth: int, column: int) -> str:
            return f"{counts[truth, column - 1]:,}" if column else classes[truth]

        def colour(truth: int, column: int) -> str | None:
            if not column or truth == column - 1:
                return None
            return look.warning if counts[truth, column - 1] else look.faint

        lines = len(moment.focused.model.coding.classes)
        self.model.fill(["", *classes], lines, text, colour)
        fit_height(self.table, min(lines, 10))
