"""A card's steps, which tick themselves in turn."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from slp_gui.experiment.card import Step
from slp_gui.ui.cards.guide import Guide
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    FAINT,
    check_box,
    column,
    keep_room,
    label,
    of_kind,
    row,
    tool_button,
)

_LOOKING_MS = 120
_TOP = Qt.AlignmentFlag.AlignTop


class _Line(QWidget):
    def __init__(self, number: int, step: Step, steps: "StepList") -> None:
        super().__init__()
        self.box: QCheckBox = check_box("", "Whether this step is done", lambda _: steps.tick())
        self.box.setAccessibleName(f"Step {number}")
        self.text = label(step.text, wrap=True)
        self.do = of_kind("link", tool_button("Do it", "Have this step done for you", steps.do))
        layout = row(self.box, self.text, self.do, gap=2, grow=self.text)
        for part in (self.box, self.text, self.do):
            layout.setAlignment(part, _TOP)
        keep_room(self.do)
        self.setLayout(layout)


class StepList(QWidget):
    """done: how many are ticked."""

    finished = Signal()

    def __init__(self, steps: tuple[Step, ...], guide: Guide, *, helping: bool) -> None:
        super().__init__()
        self._steps, self._guide, self._helping = steps, guide, helping
        self.done = 0
        self._lines = [_Line(number, step, self) for number, step in enumerate(steps, 1)]
        self.setLayout(column(*self._lines, gap=theme.TIGHT))
        self._timer = QTimer(self, interval=_LOOKING_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self._begin_step()

    def _look(self) -> None:
        if self.done == len(self._steps):
            self._timer.stop()
        elif self._guide.is_done(self._steps[self.done]):
            self.tick()

    def do(self) -> None:
        self._guide.do(self._steps[self.done])

    def tick(self) -> None:
        had_focus = self._lines[self.done].do.hasFocus()
        self.done += 1
        self._begin_step()
        if self.done == len(self._steps):
            self.finished.emit()
        elif had_focus:
            self._lines[self.done].do.setFocus()

    def _begin_step(self) -> None:
        self._guide.begin_step()
        for number, (line, step) in enumerate(zip(self._lines, self._steps, strict=True)):
            is_next = number == self.done
            line.box.setChecked(number < self.done)
            line.box.setEnabled(is_next)
            line.text.setForegroundRole(self.foregroundRole() if is_next else FAINT)
            line.do.setVisible(is_next and self._helping and self._guide.can_do(step))
