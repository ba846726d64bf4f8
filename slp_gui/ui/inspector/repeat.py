"""Running the experiment many times, and loading one of those runs."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit

from slp_gui.core.errors import InputError
from slp_gui.core.numbers import count
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.repeat import report
from slp_gui.experiment.repeat.series import METRICS, Series
from slp_gui.experiment.repeat.study import RUNS_LIMIT, Repeat, size_limit, sizes_between
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.repeat_plot import Pick, RepeatPlot
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    boxed,
    button,
    check_box,
    column,
    described,
    label,
    progress_bar,
    row,
    shared,
)
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.key import Key
from slp_gui.ui.widgets.tables import fit_height, table
from slp_gui.ui.worker import Worker

_REFRESH_MS = 150
_WELCOME = "Each run has its own seed, and so its own data or split, order and start."
_HINT = "Click a line to plot it, and the plot to load a run."
_USUAL_SIZES = (5, 200)


class RepeatPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.repeat: Repeat | None = None
        self._metric = "updates"
        self._looked_at: Series | None = None
        self._loaded: Experiment | None = None
        self._origin = session.document.origin
        self._drawn: tuple[object, ...] = ()
        self._worker = Worker(self)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.redraw)
        self.runs = described(
            QLineEdit("10" if session.experiment.images else "1,000"), "Runs", "Up to 100,000"
        )
        self.runs.returnPressed.connect(self.begin)
        self.start = button("Start repeats", "Run the experiment that many times", self._toggle)
        self.export = button("Export…", "Save the runs as CSV", self._export)
        self.new_points = check_box(
            "New points for each run", "Untick it to see all the lines on these points"
        )
        self.new_points.setChecked(True)
        self.vary = check_box("Vary points", "Repeat at several sizes: a learning curve")
        self.sizes = [
            described(QLineEdit(), name, "The number of training points")
            for name in ("Fewest points", "Most points")
        ]
        self._sizes = boxed(row(self.vary, self.sizes[0], label("to"), self.sizes[1]))
        self.progress = progress_bar("How many of the runs are done")
        self._build_results()
        top = shared(row(label("Runs"), self.runs, self.start, self.export, gap=theme.TIGHT), 0, 1)
        layout = column(top, self.new_points, self._sizes, self.progress, gap=theme.GAP - 2)
        layout.addWidget(self._results, 100)
        layout.addWidget(self.caption)
        layout.addStretch(1)
        self.setLayout(layout)

    def _build_results(self) -> None:
        self.model, self.table = GridModel(self), table("Figures of the runs", _HINT)
        self.table.setModel(self.model)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.selectionModel().currentRowChanged.connect(lambda at: self._plot_line(at.row()))
        self.plot, self._key = RepeatPlot(self._point_at, self._load), Key()
        figure = Figure("Repeat", self._key, self.plot, grow=self.plot, card=True)
        figure.caption = lambda: [self._facts.text()]
        self._facts = label(wrap=True)
        self._facts.setAccessibleName("About the runs")
        self._results = boxed(column(self._facts, self.table, figure, grow=figure, gap=theme.TIGHT))
        self.caption = label(_WELCOME, wrap=True)
        self.caption.setAccessibleName("Repeat caption")
        self.caption.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)

    def _toggle(self) -> None:
        if self._worker.busy:
            self._finish(f"Stopped. {_HINT}")
        else:
            self.begin()

    def begin(self) -> None:
        experiment, sizes = self.session.experiment, None
        try:
            runs = int(RUNS_LIMIT.parse(self.runs.text()))
            if self.vary.isChecked() and (limit := size_limit(experiment)):
                typed = [field.text() or field.placeholderText() for field in self.sizes]
                sizes = sizes_between(*(int(limit.parse(text)) for text in typed))
        except InputError as error:
            self.caption.setText(str(error))
            return
        self.repeat = Repeat(experiment, runs, new_points=self.new_points.isChecked(), sizes=sizes)
        self._looked_at = self._loaded = None
        if sizes or not (experiment.settings.rule.mistake_driven and experiment.settings.epochs):
            self._metric = "test_error"
        self._worker.submit(self.repeat.fill, lambda _: self._finish(_HINT), self._finish)
        self.caption.clear()
        self._timer.start()
        self.redraw()

    def _finish(self, message: str) -> None:
        self._worker.cancel()
        self._timer.stop()
        self.caption.setText(message)
        self.redraw()

    def _plot_line(self, line: int) -> None:
        if line >= 0 and list(METRICS)[line] != self._metric:
            self._metric = list(METRICS)[line]
            self.redraw()

    def _point_at(self, pick: Pick) -> None:
        self.caption.setText(f"{pick.text} A click loads the middle one.")
        self._looked_at = pick.series
        self._list(pick.series)

    def _load(self, pick: Pick) -> None:
        self.document.edit("load a repeated run", lambda e: pick.series.loaded_into(e, pick.run))
        self._loaded = self.session.experiment
        self.session.player.play()

    def _export(self) -> None:
        if repeat := self.repeat:
            export_rows(self, "repeats", lambda _watch: report.run_rows(repeat))

    def _is_about(self, present: Experiment) -> bool:
        """Whether the runs are of the experiment on show, or have given it."""
        for known in (self.repeat.experiment if self.repeat else None, self._loaded):
            if known and replace(present.settings, seed=known.settings.seed) == known.settings:
                same_recipe = self._has_new_points and present.recipe == known.recipe
                if same_recipe or present.dataset is known.dataset:
                    return True
        return False

    @property
    def _has_new_points(self) -> bool:
        return bool(self.repeat and self.repeat.series and self.repeat.series[0].new_points)

    def draw(self, frame: Frame) -> None:
        if self._origin is not self.document.origin:
            self._origin, self.repeat = self.document.origin, None
            self._finish(_WELCOME)
            return
        repeat, running = self.repeat, self._worker.busy
        self._offer_for(frame.experiment)
        self.start.setText("Stop" if running else "Start repeats")
        self.progress.setVisible(running)
        share = repeat.share_done if repeat else 0.0
        self.progress.setValue(round(100 * share))
        self.export.setEnabled(share > 0)
        self._results.setVisible(share > 0)
        current = self._is_about(frame.experiment)
        self._show_cloud(current)
        drawn = (repeat, share, self._metric, current, theme.current())
        if repeat and share > 0 and drawn != self._drawn:
            self._drawn = drawn
            self._show_results(repeat)

    def _offer_for(self, experiment: Experiment) -> None:
        self.new_points.setVisible(experiment.is_random)
        limit = size_limit(experiment)
        self._sizes.setVisible(limit is not None)
        if limit:
            usual = _USUAL_SIZES if experiment.is_random else (limit.low, limit.high)
            for field, size in zip(self.sizes, usual, strict=True):
                field.setPlaceholderText(f"{size:,.0f}")

    def _show_cloud(self, current: bool) -> None:
        repeat = self.repeat
        if current and repeat and repeat.series and not repeat.sizes:
            models = tuple(repeat.series[0].models.copy().values())
            self.session.show_cloud(models, self.session.experiment.dataset)
        else:
            self.session.show_cloud((), None)

    def _show_results(self, repeat: Repeat) -> None:
        series = self._looked_at or [each for each in repeat.series if len(each.finished)][-1]
        if series.summary(self._metric) is None:
            self._metric = "train_error"
        self._list(series)
        if repeat.sizes:
            self.plot.show_curve(list(repeat.series), self._metric)
        else:
            self.plot.show_histogram(series, self._metric)
        self._key.display(self.plot.key)

    def _list(self, series: Series) -> None:
        lines = report.table(series)
        self.model.fill(report.HEADINGS, len(lines), lambda line, place: lines[line][place])
        fit_height(self.table, len(lines))
        self.table.selectRow(list(METRICS).index(self._metric))
        runs = f"{count(len(series.finished), 'run')} on {count(series.training_rows, 'point')}"
        old = "" if self._is_about(self.session.experiment) else ", of earlier data or settings"
        self._facts.setText(" ".join([f"{runs}{old}.", *report.sentences(series)]))

    def hideEvent(self, _event: QHideEvent) -> None:
        self.session.show_cloud((), None)
