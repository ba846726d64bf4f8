"""How work is refused or called off."""

from collections.abc import Callable


class InputError(Exception):
    """Something that the user can put right. The text is one line that names the cause."""


class Unclear(InputError):
    """A table that could be read if the user said how: its sheet, encoding or decimal mark."""


class Cancelled(Exception):
    """Raised by a `Watch` when its work is no longer wanted."""


Watch = Callable[[float], None]
"""Long work calls this often with the share done, 0 to 1. It may raise `Cancelled`."""


def unwatched(_share: float) -> None:
    """The `Watch` of work that nobody follows."""
