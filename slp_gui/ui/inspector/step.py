"""The current step: the neuron with its numbers, and the arithmetic written out."""

import html

import numpy as np
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTextBrowser

from slp_gui.core.learning.trace import Step
from slp_gui.core.numbers import full, short
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.text.step import written_out
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.diagram import Diagram, leading
from slp_gui.ui.inspector.trace_dialog import TraceDialog
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import button, column, described, of_kind, row
from slp_gui.ui.widgets.tiles import Tile, TileGrid


class StepPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.diagram = Diagram()
        self.images = TileGrid("The update as images", colour_bar=False)
        self.images.setFixedHeight(125)
        self.text = of_kind("bare", described(QTextBrowser(), "The step written out", ""))
        self.text.setMinimumHeight(150)
        self.text.setTabChangesFocus(True)
        self.trace_dialog: TraceDialog | None = None
        self.next_update = button(
            "Next update",
            "Go to the next step that changes the weights",
            lambda: session.player.step_by("update", True),
        )
        self.trace = button("Trace table…", "List any range of steps", self.open_trace)
        figure = Figure("Step", self.images, self.diagram, card=True)
        self._figure = figure
        self.images.setVisible(session.experiment.images is not None)
        self.setLayout(
            column(figure, self.text, row(self.next_update, None, self.trace), grow=self.text)
        )

    def open_trace(self) -> None:
        self.trace_dialog = self.trace_dialog or TraceDialog(self.session, self)
        self.trace_dialog.show()
        self.trace_dialog.raise_()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.session.player.explain(True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.session.player.explain(False)

    def draw(self, frame: Frame) -> None:
        moment = frame.moment
        step = moment.step if moment else None
        self._draw_diagram(moment, step)
        self._draw_images(moment, step)
        self._figure.setVisible(not (self.diagram.isHidden() and self.images.isHidden()))
        if not (moment and step):
            hint = (
                "This run ends without a step."
                if frame.has_result
                else "Step forward (F8) to present the first sample."
            )
            self.text.setPlainText("" if frame.step else hint)
            return
        written = written_out(moment.run, step, moment.neuron)
        faint = theme.current().faint
        rows = "".join(
            f"<tr><td style='color:{faint}'>{title}</td>"
            f"<td>{'<br>'.join(map(html.escape, lines))}</td></tr>"
            for title, lines in written.parts.items()
        )
        scrolled = self.text.verticalScrollBar().value()
        self.text.setHtml(
            f"<b>{html.escape(written.sample)}</b><table cellpadding=2>{rows}</table>"
        )
        self.text.verticalScrollBar().setValue(scrolled)

    def _draw_diagram(self, moment: Moment | None, step: Step | None) -> None:
        """Of one neuron; a whole model has no diagram."""
        self.diagram.setVisible(moment is None or moment.neuron is not None)
        if moment is None or moment.neuron is None:
            self.diagram.display([], [], "", "")
            return
        names, neuron = moment.problem.features.fed_names, moment.neuron
        if step is None or not step.concerned[neuron]:
            weights = step.before[neuron] if step else moment.focused.model.weights[0]
            shown = leading(np.ones(len(names)), weights)
            self.diagram.display([names[i] for i in shown], weights[shown].tolist(), "", "")
            return
        shown, signs = leading(step.inputs, step.before[neuron]), moment.run.settings.book.notation
        self.diagram.display(
            [f"{names[i]} = {full(step.inputs[i])}" for i in shown],
            step.before[neuron, shown].tolist(),
            f"{signs.score} = {full(step.scores[neuron])}",
            f"{signs.output} = {full(step.outputs[neuron])}",
        )

    def _draw_images(self, moment: Moment | None, step: Step | None) -> None:
        """Of the neuron on show, or else of the one that this step moves most."""
        inputs = moment.problem.features.image_inputs if moment else None
        if not (moment and inputs and step):
            self.images.display([])
            return
        problem, settings, neuron = moment.problem, moment.run.settings, moment.neuron
        if neuron is None:
            neuron = int(np.argmax(np.abs(step.errors) + 1e-9 * (step.targets > 0)))
        before, after = (w[neuron, :-1].reshape(inputs.layout) for w in (step.before, step.after))
        image = problem.values[step.row].reshape(inputs.layout)
        amount = (
            0.0
            if step.refused or settings.batched
            else step.rate * settings.rate_factor * step.errors[neuron]
        )
        caption = f"{'+' if amount > 0 else '−'} {short(abs(amount), 2)} ×" if amount else "+ 0 ×"
        if problem.features.standardised:
            caption += " scaled"
        whose = (
            problem.coding.title(neuron).replace("against", "vs")
            if problem.neurons > 1
            else "weights"
        )
        result = "→ weights" if settings.penalty or settings.batched else "= weights"
        self.images.display(
            [Tile(0, 0, before, whose), Tile(0, 1, image, caption), Tile(0, 2, after, result)]
        )
