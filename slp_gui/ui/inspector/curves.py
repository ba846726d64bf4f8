"""The reported model's mistakes, loss and accuracy, epoch by epoch."""

from PySide6.QtGui import QHideEvent, QShowEvent

from slp_gui.core.analysis.curves import running_counts
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.curve_plot import CurvePlot, Series
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, Line, column, label
from slp_gui.ui.widgets.key import Entry, Key


def _epoch_on_show(moment: Moment) -> float:
    return moment.evaluation.state.step / moment.run.epoch_steps


def mistake_series(frame: Frame) -> list[Series]:
    """The present run's, which ends in the moment on show, and then the pinned runs'."""
    look, moment, series = theme.current(), frame.moment, []
    if moment and (curves := frame.curves.get(None)):
        tip = moment.focused.train.wrong
        series.append(
            Series(curves.epochs, curves.mistakes, look.curve, _epoch_on_show(moment), tip)
        )
    for index, pin in enumerate(frame.experiment.pins):
        if curves := frame.curves.get(pin):
            series.append(Series(curves.epochs, curves.mistakes, look.pin_colour(index)))
    return series


def _loss_series(frame: Frame, moment: Moment) -> list[Series]:
    """Only runs with the same loss can share a plot."""
    look, own = theme.current(), frame.curves[None]
    series = [Series(own.epochs, own.loss, look.curve, _epoch_on_show(moment))]
    for index, pin in enumerate(frame.experiment.pins):
        curves = frame.curves.get(pin)
        if curves and pin.settings.rule.loss is moment.run.settings.rule.loss:
            series.append(Series(curves.epochs, curves.loss, look.pin_colour(index)))
    return series


class CurveView(View):
    """A view whose frames carry curves."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.session.player.watch_curves(self, True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.session.player.watch_curves(self, False)


class CurveFigure(Figure):
    def __init__(self, name: str, *, whole: bool = False, from_zero: bool = True) -> None:
        self.heading, self.key = Line(f"{name} heading"), Key()
        self.plot = CurvePlot(name, whole=whole, from_zero=from_zero)
        super().__init__(name, self.heading, self.key, self.plot, grow=self.plot, card=True)
        self.setMaximumHeight(theme.scaled(340))
        self.setMinimumHeight(170)
        self.heading.setContentsMargins(theme.MARGIN, theme.TIGHT, 0, 0)

    def display(self, heading: str, series: list[Series], key: list[Entry]) -> None:
        self.heading.setText(heading)
        self.plot.display(series)
        if self.plot.has_band:
            key = [*key, Entry("block", theme.current().surface, "range nearby")]
        self.key.display(key)
        self.key.setVisible(bool(key))
        self.show()


class CurvesPage(CurveView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.mistakes, self.loss = CurveFigure("Mistakes", whole=True), CurveFigure("Loss")
        self.accuracy = CurveFigure("Accuracy", from_zero=False)
        self.hint = label(wrap=True, role=FAINT)
        self._figures = (self.mistakes, self.loss, self.accuracy)
        layout = column(self.hint, *self._figures, None)
        for figure in self._figures:
            layout.setStretchFactor(figure, 100)
            figure.hide()
        self.setLayout(layout)

    def draw(self, frame: Frame) -> None:
        moment = frame.moment
        if moment is None and self.session.player.playing:
            for figure in self._figures:  # A new run is coming: the page need not jump about.
                figure.plot.display([])
            return
        self.hint.setText(
            "This run ends without a step, so it has no curves."
            if frame.has_result and not frame.step
            else "Press Train, and the mistakes are plotted here epoch by epoch."
        )
        begun = moment is not None and moment.run.latest.step > 0 and None in frame.curves
        self.hint.setVisible(not begun)
        if moment is None or not begun:
            for figure in self._figures:
                figure.hide()
            return
        whose = ""
        if moment.neuron is not None and moment.problem.neurons > 1:
            whose = f", {moment.problem.coding.title(moment.neuron)}"
        self._draw_mistakes(frame, moment, whose)
        loss = moment.run.settings.rule.loss
        if loss.mistake_driven:
            self.loss.hide()
        else:
            self.loss.display(loss.title.capitalize() + whose, _loss_series(frame, moment), [])
        self._draw_accuracy(frame, moment, whose)

    def _draw_mistakes(self, frame: Frame, moment: Moment, whose: str) -> None:
        look, series, key = theme.current(), mistake_series(frame), []
        if counts := running_counts(moment.run, moment.run.latest, moment.neuron):
            until = _epoch_on_show(moment)
            series.append(Series(counts.epochs, counts.mistakes, look.faint, until, aside=True))
            key = [
                Entry("line", look.curve, "on all rows"),
                Entry("dashed", look.faint, "counted during the epoch"),
            ]
        self.mistakes.display(f"Training mistakes{whose}", series, key)

    def _draw_accuracy(self, frame: Frame, moment: Moment, whose: str) -> None:
        look, curves, result = theme.current(), frame.curves[None], moment.focused
        if result.test is None:
            self.accuracy.hide()
            return
        series = []
        # Untrained weights do so badly that they would squeeze all the rest against the top.
        trained = curves.epochs > 0
        for tally, mistakes, colour in (
            (result.train, curves.mistakes, look.curve),
            (result.test, curves.test_mistakes, look.test_curve),
        ):
            accuracy = 100 * (1 - mistakes[trained] / max(tally.rows, 1))
            until = _epoch_on_show(moment)
            series.append(
                Series(curves.epochs[trained], accuracy, colour, until, 100 * tally.accuracy)
            )
        key = [
            Entry("line", look.curve, "training rows"),
            Entry("line", look.test_curve, "unseen rows"),
        ]
        self.accuracy.display(f"Right, in %{whose}", series, key)
