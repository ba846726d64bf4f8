"""The middle of the Plane tab: the canvas with its key and its tools."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent

from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text import captions
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.plane.axis_choice import AxisChoice
from slp_gui.ui.plane.canvas import Canvas
from slp_gui.ui.plane.overlay import class_styles
from slp_gui.ui.plane.tool_strip import ClassPicker, ToolStrip
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, paint_card, row, shared
from slp_gui.ui.widgets.key import Entry, Key


class PlaneStage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setProperty("classic", session.experiment.is_classic)
        self.canvas, self.key = Canvas(session), Key()
        self.figure = Figure("Canvas", self.canvas, self.key, grow=self.canvas)
        self.figure.caption = lambda: captions.caption(session.frame)
        self.strip = ToolStrip(self._choose_tool, self.canvas.fit)
        beside = column(self.strip, None)
        beside.setContentsMargins(0, theme.TIGHT, theme.TIGHT, 0)
        self.axes = AxisChoice(session.player)
        self.axes.hide()
        top = row(self.figure, beside, gap=theme.TIGHT, grow=self.figure)
        self.setLayout(shared(column(top, self.axes, margin=theme.TIGHT, gap=0), 1))
        self.picker = ClassPicker(self, self._choose_label)
        self._look: theme.Theme | None = None
        self.canvas.drawn.connect(self._show_key)
        session.selected.connect(self.canvas.draw_overlay)
        session.clouded.connect(self.canvas.draw_overlay)
        session.advisor.changed.connect(self.redraw)
        session.replaced.connect(self._suit_tool)

    def _suit_tool(self) -> None:
        """An empty canvas is there to be drawn on."""
        self._set_tool("move" if len(self.session.experiment.dataset.y) else "add")

    def _set_tool(self, tool: str) -> None:
        self.canvas.tools.tool = tool
        shape = Qt.CursorShape.ArrowCursor if tool == "move" else Qt.CursorShape.CrossCursor
        self.canvas.viewport().setCursor(shape)

    def _choose_tool(self, tool: str) -> None:
        self._set_tool(tool)
        self.redraw()

    def _choose_label(self, label: int) -> None:
        self.canvas.tools.label = label

    def draw(self, frame: Frame) -> None:
        dataset, tools = frame.experiment.dataset, self.canvas.tools
        self.setProperty("classic", frame.experiment.is_classic)
        if self._look is not theme.of(self):
            self._look = theme.of(self)
            self.canvas.restyle()
            self.update()
        self.strip.display(tools.tool, editable=dataset.is_planar)
        drawing = dataset.is_planar and tools.tool in ("add", "spray")
        tools.label = min(tools.label, len(dataset.classes))
        if drawing:
            self.picker.display(dataset, tools.label, self._look)
        self.picker.setVisible(drawing)
        self._place_picker()
        self.axes.display(frame)
        self.canvas.draw(frame)

    def _place_picker(self) -> None:
        self.picker.adjustSize()
        self.picker.move(self.strip.x() - self.picker.width() - theme.TIGHT, self.strip.y())
        covered = self.picker.geometry().translated(-self.canvas.mapTo(self, QPoint()))
        self.canvas.keep_clear = [] if self.picker.isHidden() else [QRectF(covered)]

    def _show_key(self) -> None:
        frame, look = self.session.frame, theme.of(self)
        dataset, moment = frame.experiment.dataset, frame.moment
        styles = [index % len(theme.SYMBOLS) for index in range(len(dataset.classes))]
        classes = list(zip(styles, dataset.classes, strict=True))
        if moment:
            classes = list(
                zip(class_styles(moment.problem), moment.problem.coding.classes, strict=True)
            )
        entries = [
            Entry(
                theme.SYMBOLS[style],
                look.class_colour(style),
                f"class {name}" if len(name) < 3 else name,
            )
            for style, name in (reversed(classes) if len(classes) == 2 else classes)
        ]
        if moment and len(moment.problem.test):
            entries.append(Entry("o", look.faint, "held out", hollow=True))
        if moment and dataset.is_planar and len(moment.problem.rows) < len(dataset.y):
            entries.append(Entry("x", look.faint, "other classes"))
        self.key.display(entries + self.canvas.marks.key)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._place_picker()

    def paintEvent(self, _event: QPaintEvent) -> None:
        paint_card(self)
