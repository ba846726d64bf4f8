"""The languages that a model can be written in: each one's title and writer."""

from collections.abc import Callable

from slp_gui.core.model import Model
from slp_gui.experiment.code.c import c_source
from slp_gui.experiment.code.python import python_source

LANGUAGES: dict[str, tuple[str, Callable[[Model], str]]] = {
    "python": ("Python", python_source),
    "c": ("C", c_source),
}
