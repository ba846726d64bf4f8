"""Rows of controls that are each tied to one setting."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from slp_gui.core.setting_kinds import Number, OneOf, SomeOf, Switch
from slp_gui.core.settings import SETTINGS, Setting
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import (
    FAINT,
    boxed,
    chain_after,
    check_box,
    column,
    heading,
    label,
    row,
    tool_button,
)
from slp_gui.ui.widgets.fields import Choice, Field
from slp_gui.ui.widgets.icons import icon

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


def control_for(setting: Setting, chosen: Callable[[Any], object]) -> _Control:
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
    if isinstance(kind, Number) and kind.auto:
        field.setPlaceholderText("Auto")
    return field, lambda value: field.display(kind.spell(value))


class Form(QWidget):
    """Each row shows the experiment's value, and hides while its condition does not hold."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.change = session.document.change
        self.controls: dict[str, Any] = {}
        self._rows: list[tuple[QWidget, Callable[[Experiment], object], Condition]] = []
        self.lines = column(gap=theme.GAP - 2)
        self.setLayout(self.lines)
        session.edited.connect(self.follow)

    def add(
        self,
        title: str,
        widget: QWidget,
        display: Callable[[Experiment], object] = always,
        when: Condition = always,
    ) -> None:
        """With a title, the widget stands at its right; without, it fills the row."""
        line = widget
        if title:
            name = label(title)
            name.setBuddy(widget)
            line = boxed(row(name, None, widget, gap=theme.TIGHT))
            if isinstance(widget, Choice):
                widget.widened()
        self.lines.addWidget(line)
        if isinstance(widget, Field):
            widget.refused.connect(self.session.refused)
        self._rows.append((line, display, when))

    def add_heading(self, title: str) -> None:
        self.lines.addSpacing(theme.GAP)
        self.add("", heading(title))

    def add_setting(self, name: str, when: Condition = always) -> None:
        """The usual control for the setting's kind of value, shown where the setting applies."""
        setting = SETTINGS[name]
        control, display = control_for(setting, lambda value: self.change(**{name: value}))
        self.controls[name] = control
        self.add(
            "" if isinstance(setting.kind, Switch) else setting.title,
            control,
            lambda experiment: display(getattr(experiment.settings, name)),
            lambda e: when(e) and setting.applies(e.settings, e.dataset),
        )

    def follow(self) -> None:
        experiment = self.session.experiment
        for widget, display, when in self._rows:
            wanted = bool(when(experiment))
            widget.setVisible(wanted)
            if wanted:
                display(experiment)


class Fold(QWidget):
    """A heading that opens onto a form, which is built only then. `beside` shares its line."""

    def __init__(self, title: str, tip: str, build: Callable[[], Form], *beside: QWidget) -> None:
        super().__init__()
        self._build = build
        self.form: Form | None = None
        self.heading = tool_button(title, tip, self._toggle)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setIconSize(QSize(13, 13))
        self.summary = label(wrap=True, role=FAINT)
        self._layout = column(row(self.heading, None, *beside, gap=0), self.summary, gap=2)
        self.setLayout(self._layout)
        self._show()

    def sum_up(self, text: str) -> None:
        """What is set within, for as long as it is closed."""
        self.summary.setText(text)
        self._show()

    def _show(self) -> None:
        is_open = self.form is not None and not self.form.isHidden()
        self.heading.setIcon(icon("down" if is_open else "forward", "#8b929e"))
        self.summary.setVisible(bool(self.summary.text()) and not is_open)

    def _toggle(self) -> None:
        opening = self.form is None or self.form.isHidden()
        if self.form is None:
            self.form = self._build()
            self._layout.addWidget(self.form)
            self.form.follow()
            chain_after(self.heading, self.form)
        self.form.setVisible(opening)
        self._show()
