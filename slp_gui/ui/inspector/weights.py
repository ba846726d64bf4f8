"""The weights by name, and their path through weight space."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from slp_gui.core.analysis.equations import FEWEST_DIGITS
from slp_gui.core.analysis.weight_space import SURFACE_ROWS
from slp_gui.core.numbers import short
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.weight_space import Route, Slice, WeightSpace, slice_of
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, column, label, row
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.grid_model import GridModel
from slp_gui.ui.widgets.key import Entry, Key
from slp_gui.ui.widgets.tables import fit_height, stretch_columns, table
from slp_gui.ui.worker import Worker

_MOST_LINES = 6
_SHORT_NAME = 9


class WeightsPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = GridModel(self)
        self.table = table(
            "Weights", "The reported weights. The score is Σ weight × input + intercept."
        )
        self.table.setModel(self.model)
        stretch_columns(self.table, True)
        self.whose = Choice(
            "Weights of", "The neuron whose weights these are", {}, lambda _: self.redraw()
        )
        self.axes = [
            Choice(name, "A weight to plot", {}, lambda _: self.redraw())
            for name in ("Across", "Up")
        ]
        self.surface, self._key = WeightSpace(session.player.seek), Key()
        self.caption = label(wrap=True, role=FAINT)
        figure = Figure("Weight space", self._key, self.surface, grow=self.surface, card=True)
        figure.caption = lambda: [self.caption.text()]
        figure.setMinimumHeight(200)
        picks = self._picks = row(
            *(row(label(axis.accessibleName()), axis, grow=axis) for axis in self.axes)
        )
        self.setLayout(column(self.whose, self.table, picks, figure, self.caption, grow=figure))
        self.whose.hide()
        self._names: tuple[str, ...] = ()
        self._route: Route | None = None
        self._subject: tuple[object, ...] = ()
        self._outdated = False
        self._worker = Worker(self)

    def _neuron(self, moment: Moment) -> int:
        """The one on show; of a whole model, the one chosen on this page."""
        self.whose.setVisible(moment.neuron is None)
        if moment.neuron is not None:
            return moment.neuron
        coding = moment.problem.coding
        self.whose.offer({k: f"Weights of {coding.title(k)}" for k in range(coding.neurons)})
        return self.whose.value

    def draw(self, frame: Frame) -> None:
        moment = frame.moment
        neuron = self._neuron(moment) if moment else 0
        subject = (moment.run, neuron) if moment else ()
        if subject != self._subject:
            self._subject, self._route = subject, None
            self._worker.cancel()
            self.surface.wipe()
            self.caption.clear()
        if moment is None:
            self.model.clear()
            return
        self._list(moment, neuron)
        pair = self._pair(moment)
        self._outdated = self._worker.busy
        if not self._worker.busy:
            work = partial(slice_of, moment.run, moment.evaluation.state, neuron, pair, self._route)
            self._worker.submit(work, self._take)

    def _list(self, moment: Moment, neuron: int) -> None:
        """In the data's own units and, where that is something else, as the neuron holds them."""
        model = moment.evaluation.model.neuron(neuron)
        features, held = model.features, model.weights[0]
        own, names = np.column_stack(model.own_units())[0], [*features.names, "intercept"]
        headings = ["input", "weight"]
        if features.standardised:
            headings.append("when scaled")
        elif features.bias_value != 1:
            own, names = np.append(own, held[-1]), [*names, "bias weight"]
        digits = moment.boundary.digits if moment.boundary else FEWEST_DIGITS

        def text(line: int, column: int) -> str:
            if column == 0:
                return names[line]
            return short(own[line], digits) if column == 1 else short(held[line])

        self.model.fill(headings, len(names), text)
        fit_height(self.table, min(len(names), _MOST_LINES))

    def _pair(self, moment: Moment) -> tuple[int, int]:
        names, inputs = moment.problem.features.fed_names, moment.problem.features.image_inputs
        if names != self._names:
            self._names, first = names, (0, 1)
            if inputs:
                middle = np.ravel_multi_index([side // 2 for side in inputs.layout], inputs.layout)
                first = (int(middle), len(names) - 1)
            for axis, index in zip(self.axes, first, strict=True):
                axis.offer(dict(enumerate(names)))
                axis.display(index)
            ways, long = QBoxLayout.Direction, max(map(len, names)) > _SHORT_NAME
            self._picks.setDirection(ways.TopToBottom if long else ways.LeftToRight)
        across, up = (axis.currentIndex() for axis in self.axes)
        if across == up:
            up = (across + 1) % len(names)
            self.axes[1].display(up)
        return across, up

    def _take(self, cut: Slice) -> None:
        self._route, run, look = cut.route, cut.route.run, theme.current()
        self.surface.display(cut, self._names)
        key = [Entry("s", look.faint, "start"), Entry("o", look.learned_line, "now")]
        if self.surface.smoothed:
            key += [
                Entry("dotted", look.faint, "visited"),
                Entry("line", look.learned_line, "their running mean"),
            ]
        if cut.route.fit:
            key.append(Entry("star", look.mark, "least-squares optimum"))
        self._key.display(key)
        least, most = short(cut.losses.min(), 2), short(cut.losses.max(), 2)
        text = f"Shading: {run.settings.rule.loss.title}, from {least} (unshaded) to {most}"
        if run.problem.rows_per_neuron[cut.route.neuron] > SURFACE_ROWS:
            text += f", on {SURFACE_ROWS} of the rows"
        if len(self._names) > 2 or run.problem.coding.joint:
            text += f". The other weights are held as at step {cut.step:,}"
        self.caption.setText(f"{text}.")
        if self._outdated:
            self.redraw()
