"""Pinned runs beside the present one."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import count, percent
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.wording import ENDINGS, run_names
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.curve_plot import CurvePlot
from slp_gui.ui.inspector.curves import CurveView, mistake_series
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import button, column, row, table
from slp_gui.ui.widgets.grid_model import GridModel

_ENDINGS = ENDINGS | {Ending.EPOCH_LIMIT: "Epoch limit", None: "So far"}


def _result(evaluation: Evaluation | None) -> tuple[str, str]:
    if evaluation is None:
        return "No run", ""
    epochs = count(evaluation.run.epoch_of(evaluation.state.step), "epoch")
    test = f"\ntest {percent(evaluation.test.accuracy)}" if evaluation.test else ""
    return f"{_ENDINGS[evaluation.ending]}\n{epochs}", f"{percent(evaluation.train.accuracy)}{test}"


class ComparePage(CurveView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pin = button(
            "Pin", "Keep this run on the canvas while you try another", session.document.pin
        )
        self.everything = button(
            "Run every algorithm",
            "Pin the other rules, on the same points, start and order",
            session.compare_algorithms,
        )
        self.remove = button(
            "Unpin", "Unpin the selected run, or all if none is selected", self._unpin
        )
        self.model = GridModel(self)
        self.table = table("Runs", "Double-click a pinned run to take up its settings")
        self.table.setModel(self.model)
        self.table.setWordWrap(True)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.activated.connect(self._take_up)
        self.mistakes = CurvePlot("Mistakes", whole=True)
        figure = Figure("Mistakes", self.mistakes)
        layout = column(row(self.pin, self.everything, self.remove), self.table, figure, margin=2)
        layout.setStretchFactor(self.table, 3)
        layout.setStretchFactor(figure, 2)
        self.setLayout(layout)

    def _unpin(self) -> None:
        pins = self.session.experiment.pins
        chosen = [index.row() - 1 for index in self.table.selectionModel().selectedRows()]
        self.session.document.unpin(*([pins[i] for i in chosen if 0 <= i < len(pins)] or pins))

    def _take_up(self, index: QModelIndex) -> None:
        pins = self.session.experiment.pins
        if 0 < index.row() <= len(pins):
            pin = pins[index.row() - 1]
            self.session.document.edit(
                "take up a pinned run", lambda experiment: experiment.as_pinned(pin)
            )
            self.session.player.skip_to_end()

    def draw(self, frame: Frame) -> None:
        look, names = theme.current(), run_names(frame.experiment, self.document.progress.course)
        evaluations = [frame.evaluation, *(frame.pinned.get(pin) for pin in frame.experiment.pins)]
        cells = [
            (f"{'━' if i else 'Now:'} {name}", *_result(s))
            for i, (name, s) in enumerate(zip(names, evaluations, strict=True))
        ]
        if self.model.fill(
            ("Run", "Ending", "Accuracy"),
            len(cells),
            lambda r, c: cells[r][c],
            lambda r, c: look.pin_colour(r - 1) if r and not c else None,
        ):
            header, metrics = self.table.horizontalHeader(), self.fontMetrics()
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            header.resizeSection(1, metrics.horizontalAdvance("3,000,000 epochs") + 10)
            header.resizeSection(2, metrics.horizontalAdvance("test 99.99%") + 10)
        self.remove.setEnabled(len(cells) > 1)
        self.mistakes.display(mistake_series(frame))
