"""Rows of controls that are each tied to one setting."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from slp_gui.core.setting_kinds import OneOf, SomeOf, Switch, Weights
from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import Choice, Field, boxed, check_box, column, row, tool_button

Condition = Callable[[Experiment], object]
_Control = tuple[QWidget, Callable[[Any], None]]
"""A widget, and what makes it show a value."""


def always(_experiment: Experiment) -> bool:
    return True


def _tick_boxes(setting: Setting, chosen: Callable[[Any], object]) -> _Control:
    def toggled(_on: bool) -> None:
        chosen(tuple(name for name, box in boxes.items() if box.isChecked()))

    def display(value: tuple[str, ...]) -> None:
        for name, box in boxes.items():
            box.setChecked(name in value)

    boxes = {
        name: check_box(title, setting.help, toggled) for name, title in setting.options.items()
    }
    return boxed(row(*boxes.values())), display


def _control_for(setting: Setting, chosen: Callable[[Any], object]) -> _Control:
    kind = setting.kind
    if isinstance(kind, OneOf):
        choice = Choice(setting.title, setting.help, kind.options, chosen)
        return choice, choice.display
    if isinstance(kind, Switch):
        box = check_box(setting.title, setting.help, chosen)
        return box, box.setChecked
    if isinstance(kind, SomeOf):
        return _tick_boxes(setting, chosen)
    field = Field(setting.title, setting.help, lambda text: chosen(setting.parse(text)))
    if isinstance(kind, Weights):
        field.setPlaceholderText(kind.example)
    return field, lambda value: field.display(kind.spell(value))


class Form(QWidget):
    """Each row shows the experiment's value, and hides while its condition does not hold."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.change = session.document.change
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

    def add_setting(self, name: str) -> None:
        """The usual control for the setting's kind of value, shown where the setting applies."""
        setting = SETTINGS[name]
        control, display = _control_for(setting, lambda value: self.change(**{name: value}))
        self.controls[name] = control
        self.add(
            "" if isinstance(setting.kind, Switch) else setting.title,
            control,
            lambda experiment: display(getattr(experiment.settings, name)),
            lambda experiment: setting.applies(experiment.settings, experiment.dataset),
        )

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
