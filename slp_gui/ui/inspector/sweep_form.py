"""What a sweep varies, and how finely."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from slp_gui.core.analysis.sweep import SEEDS_LIMIT, STEPS_LIMIT, Axis
from slp_gui.core.errors import InputError
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.widgets.basic import check_box, column, described, label, row, shared

_RANGES = {
    "learning_rate": ("0.0001", "1"),
    "bias_value": ("0.1", "1000"),
    "l2": ("0.0001", "1"),
    "degree": ("1", "10"),
}
_MOST_AXES = 2


class SweepForm(QWidget):
    """Ticking a third setting unticks the one that was ticked first."""

    def __init__(self, *, images: bool) -> None:
        super().__init__()
        grid = QGridLayout()
        self._ticked = list(_RANGES)[:_MOST_AXES]
        self._boxes, self._ranges, self._lines = {}, {}, {}
        for line, (name, ends) in enumerate(_RANGES.items()):
            title = SETTINGS[name].title
            box = check_box(title, "Vary this setting", partial(self._tick, name))
            box.setAccessibleName(f"Vary {title}")
            box.setChecked(name in self._ticked)
            low, high = (
                described(QLineEdit(text), f"{title} {end}", f"The {end} value to try")
                for text, end in zip(ends, ("lowest", "highest"), strict=True)
            )
            self._boxes[name], self._ranges[name] = box, (low, high)
            self._lines[name] = (box, low, label("to"), high)
            for place, widget in enumerate(self._lines[name]):
                grid.addWidget(widget, line, place)
        self._steps = described(
            QLineEdit("6" if images else "20"), "Steps", "Values along each axis"
        )
        self._seeds = described(QLineEdit("3" if images else "5"), "Seeds", "Runs for each cell")
        self._epochs = described(
            QLineEdit("20" if images else "1000"), "Sweep epochs", "The most epochs of each run"
        )
        sizes = row(
            label("Steps"), self._steps, label("seeds"), self._seeds, label("epochs"), self._epochs
        )
        self.setLayout(column(grid, shared(sizes, 0, 1, 0, 1, 0, 2)))

    def _tick(self, name: str, on: bool) -> None:
        others = [each for each in self._ticked if each != name]
        self._ticked = [*others, name][-_MOST_AXES:] if on else others
        for each, box in self._boxes.items():
            box.setChecked(each in self._ticked)

    def offer_for(self, experiment: Experiment) -> None:
        for name, widgets in self._lines.items():
            applies = SETTINGS[name].applies(experiment.settings, experiment.dataset)
            for widget in widgets:
                widget.setVisible(applies)
            if not applies and name in self._ticked:
                self._tick(name, False)

    def axes(self) -> list[Axis]:
        if not self._ticked:
            raise InputError("Tick a setting to vary.")
        steps, axes = int(STEPS_LIMIT.parse(self._steps.text())), []
        for name, fields in self._ranges.items():
            if name in self._ticked:
                low, high = (SETTINGS[name].limit.parse(field.text()) for field in fields)
                axes.append(Axis.between(name, low, high, steps))
        return axes

    def seeds(self) -> int:
        return int(SEEDS_LIMIT.parse(self._seeds.text()))

    def epochs(self) -> int:
        return int(SETTINGS["epochs"].limit.parse(self._epochs.text()))
