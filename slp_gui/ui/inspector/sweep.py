"""Setting up a sweep, watching it fill, and loading the run behind a cell."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import Qt, QTimer

from slp_gui.core.analysis.sweep import METRICS, Cell, Sweep
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import short
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.tables import sweep_rows
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.sweep_form import SweepForm
from slp_gui.ui.inspector.sweep_plot import Place, SweepPlot, figure_text, metric_title
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import button, column, label, progress_bar, row
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.key import Key
from slp_gui.ui.worker import Worker

_REFRESH_MS = 100
_WELCOME = "A sweep tries many settings, each with several seeds."
_HINT = "Point at a cell for its figures; click it to load that run."


class SweepPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = SweepForm(images=session.experiment.images is not None)
        self.shown = Choice(
            "Show", "The median over the seeds of this figure", METRICS, lambda _: self._plot()
        )
        self.start = button("Start sweep", "Run every cell, on all cores", self._toggle)
        self.export = button("Export…", "Save the cells as CSV", self._export)
        self.export.setEnabled(False)
        self.plot, self._key = SweepPlot(self._describe, self._load), Key()
        self.caption = label(_WELCOME, wrap=True)
        self.caption.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        figure = Figure("Sweep", self._key, self.plot, grow=self.plot, card=True)
        self._figure = figure
        figure.hide()
        self.progress = progress_bar("How much of the sweep is done")
        self.progress.hide()
        actions = row(self.start, None, self.export)
        metric = row(label("Show"), self.shown, grow=self.shown)
        layout = column(self.form, metric, actions, self.progress, figure, self.caption, None)
        layout.setStretchFactor(figure, 100)
        self.setLayout(layout)
        self.sweep: Sweep | None = None
        self._base: Experiment | None = None
        self._cells: dict[Place, Cell] = {}
        self._worker = Worker(self)
        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._plot)
        self._stale = False
        self._look = theme.current()
        self._origin = session.document.origin

    @property
    def running(self) -> bool:
        return self._worker.busy

    def _toggle(self) -> None:
        if self.running:
            self._finish("Stopped. " + _HINT)
            return
        try:
            axes, seeds = self.form.axes(), self.form.seeds()
            base = self.session.experiment.changed(epochs=self.form.epochs())
        except InputError as error:
            self.caption.setText(str(error))
            return
        if not base.settings.rule.mistake_driven and self.shown.value == "epochs":
            self.shown.display("error")
        if any(axis.setting in ("l2", "degree") for axis in axes):
            self.shown.display("accuracy")
        self._base, self._stale = base, False
        datasets = lru_cache(maxsize=8)(base.dataset_for)
        self.sweep = Sweep(
            datasets, base.settings, axes[0], axes[1] if len(axes) > 1 else None, seeds
        )
        self._worker.submit(self.sweep.fill, lambda _: self._finish(_HINT), self._finish)
        self.start.setText("Stop")
        self.export.setEnabled(True)
        self._timer.start()
        self._plot()

    def _finish(self, message: str) -> None:
        self._worker.cancel()
        self._timer.stop()
        self.start.setText("Start sweep")
        self._plot()
        self.caption.setText(message)

    def _plot(self) -> None:
        self._look = theme.current()
        self._figure.setVisible(self.sweep is not None)
        self.progress.setVisible(self.running)
        if sweep := self.sweep:
            self.progress.setValue(round(100 * sweep.share_done))
            self._cells = sweep.cells(self.shown.value)
            self.plot.display(sweep, self._cells, self.shown.value)
            self._key.display(self.plot.key)
            if self.running:
                self.caption.setText(f"{sweep.share_done:.0%} done")

    def _describe(self, place: Place) -> None:
        sweep, cell, metric = self.sweep, self._cells.get(place), self.shown.value
        if sweep and cell:
            settings = sweep.settings(*place, cell.median_seed)
            axes = [axis.setting for axis in (sweep.across, sweep.up) if axis]
            where = ", ".join(f"{SETTINGS[a].name} {short(getattr(settings, a))}" for a in axes)
            median, low, high = (
                figure_text(v, metric) for v in (cell.median, cell.lowest, cell.highest)
            )
            counts = ((cell.diverged, "diverged"), (cell.unfinished, "unfinished"))
            trouble = "".join(f"; {n} of {len(sweep.seeds)} {what}" for n, what in counts if n)
            old = "Earlier settings: " if self._stale else ""
            self.caption.setText(
                f"{old}{metric_title(sweep, metric)} at {where}: "
                f"median {median}, from {low} to {high}{trouble}."
            )

    def _load(self, place: Place) -> None:
        sweep, base, cell = self.sweep, self._base, self._cells.get(place)
        if sweep and base and cell:
            settings = sweep.settings(*place, cell.median_seed)

            def swept(present: Experiment) -> Experiment:
                """Generated points are drawn as they were; the user's own are never replaced."""
                if present.recipe and base.recipe:
                    present = present.with_recipe(base.recipe)
                return replace(present.changed(seed=settings.seed), settings=settings)

            self.session.document.edit("load a sweep's run", swept)
            self.session.player.play()

    def _export(self) -> None:
        if sweep := self.sweep:
            export_rows(self, "sweep", lambda _watch: sweep_rows(sweep))

    def draw(self, frame: Frame) -> None:
        self.form.offer_for(frame.experiment)
        if self._origin is not self.session.document.origin:
            self._origin, self.sweep, self._cells = self.session.document.origin, None, {}
            self._finish(_WELCOME)
            self.plot.wipe()
            self._key.display([])
            self.export.setEnabled(False)
        sweep, base, present = self.sweep, self._base, frame.experiment
        if not (sweep and base):
            return
        free = [
            "seed",
            "epochs",
            "suggested",
            "start",
            *(a.setting for a in (sweep.across, sweep.up) if a),
        ]
        aligned = replace(present.settings, **{name: getattr(base.settings, name) for name in free})
        same_data = present.dataset is base.dataset or (
            base.recipe and present.recipe == base.recipe
        )
        stale = not same_data or aligned != base.settings
        if stale != self._stale:
            self._stale = stale
            self.caption.setText(
                f"This sweep is of earlier data or settings. {_HINT}" if stale else _HINT
            )
        if self._look is not theme.current():
            self._plot()
