"""The menu bar. Every action works on whichever tab is in front."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.data.spreadsheet import Row, point_rows
from slp_gui.experiment.lessons import lessons
from slp_gui.experiment.text.tables import curve_rows, weight_rows
from slp_gui.ui.files.animation import export_animation
from slp_gui.ui.files.documents import recent_files
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.pages import PAGES
from slp_gui.ui.inspector.step import StepPage
from slp_gui.ui.plane.stage import PlaneStage
from slp_gui.ui.shell import help_dialogs
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import Field

if TYPE_CHECKING:
    from slp_gui.ui.shell.main_window import MainWindow

_Key = QKeySequence.StandardKey
_Condition = Callable[[Workspace], object]


def _has_run(workspace: Workspace) -> bool:
    return workspace.session.frame.moment is not None


def _on_plane(workspace: Workspace) -> bool:
    return isinstance(workspace.stage, PlaneStage)


def _figure(workspace: Workspace) -> Figure:
    """The one that holds the keyboard's focus, or else the tab's main one."""
    widget: QWidget | None = QApplication.focusWidget()
    while widget and not isinstance(widget, Figure):
        widget = widget.parentWidget()
    return widget if isinstance(widget, Figure) else workspace.stage.figure


def _export_run(
    stem: str, rows: Callable[[Run, State], Iterable[Row]], workspace: Workspace
) -> None:
    if evaluation := workspace.session.frame.evaluation:
        export_rows(workspace, stem, lambda _watch: rows(evaluation.run, evaluation.state))


def _export_points(workspace: Workspace) -> None:
    export_rows(workspace, "points", partial(point_rows, workspace.session.experiment.dataset))


def _open_trace(workspace: Workspace) -> None:
    if isinstance(page := workspace.inspector.page("Step"), StepPage):
        page.open_trace()


def _compare(action: Callable[[], None], workspace: Workspace) -> None:
    action()
    workspace.inspector.page("Compare")


class Menus:
    """`actions` holds each action under its text, without its mnemonic and dots."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: list[tuple[QAction, _Condition]] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._run(bar.addMenu("&Run"))
        menu = bar.addMenu("&Lessons")
        for title, path in lessons().items():
            self._add(menu, title, partial(window.documents.open, path, lesson=True))
        self._view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self._add(
            menu, "&Shortcuts", lambda: help_dialogs.shortcuts(window, self.actions.values()), "F1"
        )
        self._add(menu, "&About", partial(help_dialogs.about, window))

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        keys: str | _Key = "",
        tip: str = "",
    ) -> QAction:
        def triggered() -> None:
            # A shortcut moves no focus, so a number that is being typed would be left behind.
            if isinstance(field := QApplication.focusWidget(), Field):
                field.commit()
            act()

        action = menu.addAction(text)
        action.setObjectName(text.replace("&", "").rstrip("…"))
        self.actions[action.objectName()] = action
        action.setShortcut(QKeySequence(keys))
        if tip:
            action.setToolTip(
                f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(triggered)
        return action

    def _add_for_tab(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[Workspace], object],
        keys: str | _Key = "",
        tip: str = "",
        when: _Condition = lambda _: True,
    ) -> QAction:
        action = self._add(menu, text, lambda: (w := self._window.workspace) and act(w), keys, tip)
        self._conditions.append((action, when))
        return action

    def update(self) -> None:
        workspace = self._window.workspace
        for action, when in self._conditions:
            action.setEnabled(bool(workspace and when(workspace)))
        if workspace:
            stack = workspace.session.undo_stack
            for name, entries in (("Undo", stack.done), ("Redo", stack.undone)):
                what = entries[-1][0].replace("&", "&&") if entries else ""
                self.actions[name].setText(f"&{name} {what}".strip())
            self.actions["Live"].setChecked(workspace.session.live)

    def _file(self, menu: QMenu) -> None:
        window, documents, add = self._window, self._window.documents, self._add_for_tab
        self._add(menu, "&Open…", window.choose_file, _Key.Open)
        self._add(menu, "Open image &folder…", window.choose_folder)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addSeparator()
        add(menu, "&Save", lambda w: documents.save(w.session), _Key.Save)
        add(menu, "Save &as…", lambda w: documents.save(w.session, as_new=True), "Ctrl+Shift+S")
        export = menu.addMenu("&Export")
        add(export, "&Picture…", lambda w: _figure(w).export(), "Ctrl+E")
        add(
            export,
            "&Animation…",
            lambda w: export_animation(w.session.player, w.stage.figure),
            when=_has_run,
        )
        export.addSeparator()
        add(export, "P&oints…", _export_points, when=_on_plane)
        add(export, "&Curves…", partial(_export_run, "curves", curve_rows), when=_has_run)
        add(export, "&Weights…", partial(_export_run, "weights", weight_rows), when=_has_run)
        add(export, "&Trace…", _open_trace, when=_has_run)
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(self._window.documents.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        add = self._add_for_tab
        add(
            menu,
            "&Undo",
            lambda w: w.session.travel(back=True),
            _Key.Undo,
            when=lambda w: w.session.undo_stack.done,
        )
        redo = add(
            menu,
            "&Redo",
            lambda w: w.session.travel(back=False),
            when=lambda w: w.session.undo_stack.undone,
        )
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addSeparator()
        add(menu, "&Copy picture", lambda w: _figure(w).copy(), "Ctrl+Shift+C")
        self._add(menu, "&Paste a table", self._window.documents.paste, _Key.Paste)
        menu.addSeparator()
        add(
            menu,
            "&New data",
            lambda w: w.session.draw_new_data(),
            "Ctrl+N",
            when=lambda w: w.session.experiment.is_random,
        )

    def _run(self, menu: QMenu) -> None:
        add = self._add_for_tab

        def going(workspace: Workspace) -> bool:
            return workspace.session.player.playing

        add(
            menu,
            "&Train",
            lambda w: w.session.player.train(),
            "F5",
            "Train, or go on after a pause",
        )
        add(
            menu,
            "&Pause",
            lambda w: w.session.player.pause(),
            "F6",
            "Hold the run where it is",
            going,
        )
        add(
            menu,
            "&Stop",
            lambda w: w.session.player.stop(),
            "Shift+F5",
            "End the run here",
            lambda w: w.session.player.stoppable,
        )
        add(
            menu,
            "&Reset",
            lambda w: w.session.player.reset(),
            "Ctrl+R",
            "Go back to the starting weights",
        )
        menu.addSeparator()
        add(menu, "Step &back", lambda w: w.timeline.step(forward=False), "F7")
        add(menu, "Step &forward", lambda w: w.timeline.step(forward=True), "F8")
        add(menu, "Go to st&art", lambda w: w.session.player.seek(0), "Shift+F7")
        add(menu, "Go to &end", lambda w: w.session.player.skip_to_end(), "Shift+F8")
        menu.addSeparator()
        add(menu, "&Live", lambda w: w.session.set_live(not w.session.live), "Ctrl+L").setCheckable(
            True
        )
        add(menu, "P&in this run", lambda w: _compare(w.session.pin, w), "Ctrl+P")
        add(menu, "Run e&very algorithm", lambda w: _compare(w.session.compare_algorithms, w))

    def _view(self, menu: QMenu) -> None:
        window, add = self._window, self._add_for_tab
        for index, title in enumerate(("&Plane", "&Digits")):
            self._add(menu, title, partial(window.tabs.setCurrentIndex, index), f"Ctrl+{index + 1}")
        menu.addSeparator()
        for number, name in enumerate(PAGES, 1):
            add(
                menu,
                f"{name} page",
                partial(lambda page, w: w.inspector.page(page), name),
                f"Alt+{number}",
                when=partial(lambda page, w: page in w.inspector.names, name),
            )
        add(menu, "&Note", lambda w: w.note.toggle())
        add(
            menu,
            "&Fit the points",
            lambda w: w.stage.canvas.fit() if isinstance(w.stage, PlaneStage) else None,
            "Ctrl+0",
            when=_on_plane,
        )
        menu.addSeparator()
        looks = QActionGroup(menu)
        for name, look in theme.THEMES.items():
            action = looks.addAction(self._add(menu, look.title, partial(window.set_theme, name)))
            action.setCheckable(True)
            action.setChecked(look is theme.current())
        large = self._add(
            menu, "&Large text", lambda: window.set_large_text(large.isChecked()), "Ctrl+T"
        )
        large.setCheckable(True)
        large.setChecked(window.large_text)
