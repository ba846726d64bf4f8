"""The middle of the Plane tab: the tools, the canvas and its readout."""

from PySide6.QtCore import Qt

from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text.wording import run_names
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.plane.canvas import Canvas
from slp_gui.ui.plane.overlay import class_styles
from slp_gui.ui.plane.tools import TOOLS
from slp_gui.ui.playback.neuron_choice import NeuronChoice
from slp_gui.ui.playback.readout import Readout
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import ButtonRow, Choice, check_box, column, row, tool_button
from slp_gui.ui.widgets.key import Key


class PlaneStage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas, self.key, self.readout = Canvas(session), Key(), Readout(session)
        self.switch = ButtonRow(TOOLS, self._choose_tool)
        self.label = Choice("Class to add", "The class of new points", {}, self._choose_label)
        self.label.widened()
        self.neuron = NeuronChoice(session)
        self.fit = tool_button("Fit", "Show all the points", self.canvas.fit)
        self.live = check_box(
            "Live", "Retrain at once after every change, even in mid-drag", session.set_live
        )
        self.figure = Figure("Canvas", self.key, self.canvas, self.readout, grow=self.canvas)
        tools = row(self.switch, self.label, None, self.neuron, self.fit, self.live)
        self.setLayout(column(tools, self.figure, grow=self.figure))
        self.label.setMinimumWidth(50)
        self.label.hide()
        session.selected.connect(self.canvas.draw_overlay)
        session.advisor.changed.connect(self.redraw)
        session.edited.connect(lambda: self.live.setChecked(session.player.live))

    def _choose_tool(self, tool: str) -> None:
        self.canvas.tools.tool = tool
        self.canvas.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if tool == "move" else Qt.CursorShape.CrossCursor
        )
        self.redraw()

    def _choose_label(self, label: int) -> None:
        self.canvas.tools.label = label

    def draw(self, frame: Frame) -> None:
        look, dataset, tools = theme.current(), frame.experiment.dataset, self.canvas.tools
        glyphs = theme.GLYPHS
        self.switch.setVisible(dataset.is_planar)
        self.label.setVisible(dataset.is_planar and tools.tool in ("add", "spray"))
        self.label.offer(
            {i: f"{glyphs[i % len(glyphs)]} {name}" for i, name in enumerate(dataset.classes)}
        )
        tools.label = min(tools.label, len(dataset.classes) - 1)
        self.label.display(tools.label)
        classes = list(enumerate(dataset.classes))
        if moment := frame.moment:
            problem = moment.problem
            classes = list(zip(class_styles(problem), problem.coding.classes, strict=True))
        entries = [
            (f"{glyphs[i % len(glyphs)]} {name}", look.class_colour(i))
            for i, name in classes[:: -1 if len(classes) == 2 else 1]
        ]
        if moment and frame.step and self.canvas.overlay.marks(moment):
            entries.append(("○ misclassified", look.mark))
        if moment and len(moment.problem.test):
            entries.append(("hollow: held out", look.faint))
        entries += [
            (f"━ {name}", look.pin_colour(i))
            for i, name in enumerate(run_names(frame.experiment, self.document.progress.course)[1:])
        ]
        advisor = self.session.advisor
        if advisor.showing_proof and advisor.advice and advisor.advice.has_proof:
            overlap = advisor.advice.widest is None
            entries.append(("━ overlapping hulls" if overlap else "━ widest margin", look.mark))
        self.key.display(entries)
        self.canvas.draw(frame)
