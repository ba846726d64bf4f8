"""Rows of controls that are each tied to one setting."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from slp_gui.core.numbers import exact
from slp_gui.core.settings import CHOICES, LIMITS
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.text.wording import SETTING_TITLES
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import Choice, Field, check_box, column, tool_button

Condition = Callable[[Experiment], object]


def always(_experiment: Experiment) -> bool:
    return True


class Form(QWidget):
    """Each row shows the experiment's value, and hides while its condition does not hold."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.controls: dict[str, Any] = {}
        self._rows: list[tuple[QWidget, Callable[[Experiment], object], Condition]] = []
        self.grid = QFormLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(5)
        self.grid.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        session.edited.connect(self.follow)

    def add(
        self,
        title: str,
        widget: QWidget,
        display: Callable[[Experiment], object],
        when: Condition = always,
    ) -> None:
        if title:
            self.grid.addRow(title, widget)
        else:
            self.grid.addRow(widget)
        if isinstance(widget, Field):
            widget.refused.connect(self.session.refused)
        self._rows.append((widget, display, when))

    def add_choice(self, name: str, tip: str, when: Condition = always) -> None:
        title = SETTING_TITLES[name]
        choice = Choice(
            title, tip, CHOICES[name], lambda value: self.session.change(**{name: value})
        )
        self.controls[name] = choice
        self.add(title, choice, lambda e: choice.display(getattr(e.settings, name)), when)

    def add_number(self, name: str, tip: str, when: Condition = always) -> None:
        title, limit = SETTING_TITLES[name], LIMITS[name]
        field = Field(title, tip, lambda text: self.session.change(**{name: limit.parse(text)}))
        self.controls[name] = field
        spelt = "{:,}".format if name == "epochs" else exact
        self.add(title, field, lambda e: field.display(spelt(getattr(e.settings, name))), when)

    def add_switch(self, name: str, tip: str, when: Condition = always) -> None:
        box = check_box(SETTING_TITLES[name], tip, lambda on: self.session.change(**{name: on}))
        self.controls[name] = box
        self.add("", box, lambda e: box.setChecked(getattr(e.settings, name)), when)

    def follow(self) -> None:
        experiment = self.session.experiment
        for widget, display, when in self._rows:
            wanted = bool(when(experiment))
            if wanted == widget.isHidden() or not self.isVisible():
                self.grid.setRowVisible(widget, wanted)
            if wanted:
                display(experiment)


class Fold(QWidget):
    """A heading that opens onto a form, which is built only then."""

    def __init__(self, title: str, tip: str, build: Callable[[], Form]) -> None:
        super().__init__()
        self._build = build
        self.form: Form | None = None
        self.heading = tool_button(title, tip, self._toggle)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setArrowType(Qt.ArrowType.RightArrow)
        self.heading.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._layout = column(self.heading)
        self.setLayout(self._layout)

    def _toggle(self) -> None:
        opening = self.form is None or self.form.isHidden()
        if self.form is None:
            self.form = self._build()
            self._layout.addWidget(self.form)
            self.form.follow()
            chain_after(self.heading, self.form)
        self.form.setVisible(opening)
        self.heading.setArrowType(Qt.ArrowType.DownArrow if opening else Qt.ArrowType.RightArrow)


def chain_after(previous: QWidget, late: QWidget) -> None:
    """Put the controls of a widget that was built late in their place for the Tab key."""
    for control in late.findChildren(QWidget):
        if control.focusPolicy() & Qt.FocusPolicy.TabFocus and control.window() is late.window():
            QWidget.setTabOrder(previous, control)
            previous = control
