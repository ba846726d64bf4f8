"""Typed starting weights: one field, or one for each of a few joint classes."""

from functools import partial

from slp_gui.core import products
from slp_gui.core.errors import InputError
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form
from slp_gui.ui.widgets.basic import boxed, label, row, shared
from slp_gui.ui.widgets.fields import Field

_START = SETTINGS["start"]
_MOST_CLASSES = 6


def _size(experiment: Experiment) -> int:
    """The number of one neuron's weights."""
    dataset = experiment.dataset
    extras = products.chosen(experiment.settings) if dataset.is_planar else ()
    return dataset.input_count + len(extras) + 1


def _rows(experiment: Experiment) -> list[tuple[float, ...]]:
    """Each class's typed weights; none at all where the classes have no fields of their own."""
    dataset, typed, size = experiment.dataset, experiment.settings.start, _size(experiment)
    classes = len(dataset.classes)
    if not experiment.settings.is_joint_on(dataset) or classes > _MOST_CLASSES or dataset.is_images:
        return []
    if len(typed) in (0, size):
        return [typed] * classes
    if len(typed) == classes * size:
        return [typed[start : start + size] for start in range(0, len(typed), size)]
    return []


def add_start_fields(form: Form) -> None:
    field = Field(_START.title, _START.help, lambda text: form.change(start=_START.parse(text)))
    field.setPlaceholderText(_START.kind.example)
    form.add(
        _START.title,
        field,
        lambda e: field.display(_START.kind.spell(e.settings.start)),
        lambda e: _START.applies(e.settings, e.dataset) and not _rows(e),
    )
    for index in range(_MOST_CLASSES):
        _add_class_field(form, index)


def _add_class_field(form: Form, index: int) -> None:
    tip = "This class's starting weights, the bias weight last. A class left empty starts at zero."
    name, field = label(wrap=True), Field("", tip, partial(_enter, form, index))
    field.setPlaceholderText(_START.kind.example)
    field.refused.connect(form.session.refused)

    def display(experiment: Experiment) -> None:
        name.setText(f"Start of {experiment.dataset.classes[index]}")
        field.setAccessibleName(name.text())
        field.display(_START.kind.spell(_rows(experiment)[index]))

    form.add("", boxed(shared(row(name, field), 1, 1)), display, lambda e: index < len(_rows(e)))


def _enter(form: Form, index: int, text: str) -> None:
    experiment, typed = form.session.experiment, _START.parse(text)
    rows, size = _rows(experiment), _size(experiment)
    if index >= len(rows):
        return
    if len(typed) not in (0, size):
        raise InputError(
            f"A class has {size} weights, the bias weight last; {len(typed)} were given."
        )
    rows[index] = typed
    weights = tuple(weight for each in rows for weight in each or (0.0,) * size)
    form.change(start=weights if typed or any(weights) else ())
