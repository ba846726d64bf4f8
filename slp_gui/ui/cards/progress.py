"""Which lessons the user has finished. It is kept with the preferences."""

from slp_gui.experiment.teaching.lessons import titles
from slp_gui.ui import preferences

_KEY = "finished_lessons"


def finished() -> set[str]:
    """Their titles."""
    return set(str(preferences.store().value(_KEY, "")).split("\n")) & set(titles())


def finish(number: int) -> None:
    preferences.store().setValue(_KEY, "\n".join(sorted({*finished(), titles()[number]})))


def next_lesson() -> int:
    """The first that is unfinished; after the whole course, the first."""
    done = finished()
    return next((number for number, title in enumerate(titles()) if title not in done), 0)
