"""Pinned runs beside the present one."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import count, percent
from slp_gui.experiment import comparison
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.wording import ENDINGS, baseline, run_names
from slp_gui.ui.inspector.curves import CurveFigure, CurveView, mistake_series
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, boxed, button, column, label, progress_bar, row, shared
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.tables import table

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
        self.table.activated.connect(self._take_up)
        self.mistakes = CurveFigure("Mistakes", whole=True)
        self.progress = progress_bar("How far the pinned runs have come")
        stop = button("Stop comparing", "End the pinned runs where they are", session.player.stop)
        self._working = boxed(row(self.progress, stop, grow=self.progress))
        self._working.hide()
        self.table.setMinimumHeight(120)
        self._baseline = label(wrap=True, role=FAINT)
        buttons = row(self.pin, self.everything, self.remove, gap=theme.TIGHT)
        layout = column(buttons, self._working, self.table, self._baseline, self.mistakes)
        self.setLayout(shared(layout, 0, 0, 3, 0, 2))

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
            (name if i else f"Now: {name}", *_result(s))
            for i, (name, s) in enumerate(zip(names, evaluations, strict=True))
        ]
        colours = [look.curve, *map(look.pin_colour, range(len(cells) - 1))]
        reshaped = self.model.fill(
            ("Run", "Ending", "Accuracy"),
            len(cells),
            lambda line, place: cells[line][place],
            lambda line, place: None if place else colours[line],
        )
        if reshaped:
            header, metrics = self.table.horizontalHeader(), self.fontMetrics()
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            header.resizeSection(1, metrics.horizontalAdvance("3,000,000 epochs") + 14)
            header.resizeSection(2, metrics.horizontalAdvance("test 99.99%") + 14)
        self.table.verticalHeader().setDefaultSectionSize(
            2 * self.fontMetrics().lineSpacing() + theme.MARGIN
        )
        self._baseline.setText(f"{baseline(frame.evaluation)}." if frame.evaluation else "")
        self.remove.setEnabled(len(cells) > 1)
        self._working.setVisible(self.session.player.comparing)
        self.progress.setValue(round(100 * comparison.share_done(frame.pinned.values())))
        if frame.pinned or (frame.run and frame.run.latest.step):
            self.mistakes.display("Training mistakes", mistake_series(frame), [])
        else:
            self.mistakes.hide()
