"""Every action under its id, and when it is enabled. It works on the tab in front."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.view import View
from slp_gui.ui.shell.columns import Columns
from slp_gui.ui.shell.looks import Looks
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets.fields import commit_typing

_Key = QKeySequence.StandardKey
_Condition = Callable[[Workspace], object]


def _keys_for(keys: str | _Key) -> list[QKeySequence]:
    """Alternatives are parted by semicolons."""
    if not isinstance(keys, str):
        return [QKeySequence(keys)]
    return [QKeySequence(each) for each in keys.split("; ") if each]


class Shell(Protocol):
    """What the menus need of the main window."""

    files: FileActions
    columns: Columns
    looks: Looks

    @property
    def workspace(self) -> Workspace | None: ...


class ActionBook:
    """updates: what else is to be done whenever the actions are brought up to date."""

    def __init__(self, window: QMainWindow, shell: Shell) -> None:
        self.window, self.shell = window, shell
        self.actions: dict[str, QAction] = {}
        self.updates: list[Callable[[], object]] = []
        self._conditions: list[tuple[QAction, _Condition]] = []

    def add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        act: Callable[[], object],
        keys: str | _Key = "",
        tip: str = "",
    ) -> QAction:
        def triggered() -> None:
            commit_typing()
            act()

        action = menu.addAction(text)
        action.setObjectName(text.replace("&", "").rstrip("…"))
        self.actions[name] = action
        action.setShortcuts(_keys_for(keys))
        self.window.addAction(action)  # So that its keys work while the menu bar is hidden.
        if tip:
            action.setToolTip(
                f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(triggered)
        return action

    def add_for_tab(
        self,
        menu: QMenu,
        name: str,
        text: str,
        act: Callable[[Workspace], object],
        keys: str | _Key = "",
        tip: str = "",
        when: _Condition = lambda _: True,
    ) -> QAction:
        action = self.add(
            menu, name, text, lambda: (w := self.shell.workspace) and act(w), keys, tip
        )
        self._conditions.append((action, when))
        return action

    def update(self) -> None:
        workspace = self.shell.workspace
        for action, when in self._conditions:
            action.setEnabled(bool(workspace and when(workspace)))
        for update in self.updates:
            update()

    def show_page(self, name: str, workspace: Workspace) -> View:
        self.shell.columns.open_side()
        return workspace.inspector.page(name)
