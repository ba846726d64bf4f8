"""The menu bar. Every action works on whichever tab is in front."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.data.spreadsheet import Row, point_rows
from slp_gui.experiment.teaching.lessons import titles
from slp_gui.experiment.text.tables import curve_rows, weight_rows
from slp_gui.ui.cards import progress
from slp_gui.ui.files.actions import FileActions, recent_files
from slp_gui.ui.files.animation import export_animation
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.picture_sizes import add_size_menu
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.inspector.pages import PAGES
from slp_gui.ui.plane.stage import PlaneStage
from slp_gui.ui.playback.view import View
from slp_gui.ui.shell import help_dialogs
from slp_gui.ui.shell.columns import Columns
from slp_gui.ui.shell.looks import Looks
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets import style, theme
from slp_gui.ui.widgets.basic import commit_typing

_Key = QKeySequence.StandardKey
_Condition = Callable[[Workspace], object]


def _keys_for(keys: str | _Key) -> list[QKeySequence]:
    """Alternatives are parted by semicolons."""
    if not isinstance(keys, str):
        return [QKeySequence(keys)]
    return [QKeySequence(each) for each in keys.split("; ") if each]


def _has_run(workspace: Workspace) -> bool:
    return workspace.session.frame.moment is not None


def _on_plane(workspace: Workspace) -> bool:
    return isinstance(workspace.stage, PlaneStage)


def _is_no_handout(workspace: Workspace) -> bool:
    return workspace.session.experiment.card.handout is None


def _has_page(name: str, workspace: Workspace) -> bool:
    return name in workspace.inspector.names


def _fit(workspace: Workspace) -> None:
    if isinstance(workspace.stage, PlaneStage):
        workspace.stage.canvas.fit()


def _figure(workspace: Workspace) -> Figure:
    """The one that holds the keyboard's focus, or else the tab's main one."""
    widget: QWidget | None = QApplication.focusWidget()
    while widget and not isinstance(widget, Figure):
        widget = widget.parentWidget()
    return widget if isinstance(widget, Figure) else workspace.stage.figure


def _export_run(
    stem: str, rows: Callable[[Run, State, Watch], Iterable[Row]], workspace: Workspace
) -> None:
    if evaluation := workspace.session.frame.evaluation:
        export_rows(workspace.centre, stem, partial(rows, evaluation.run, evaluation.state))


def _export_points(workspace: Workspace) -> None:
    export_rows(
        workspace.centre, "points", partial(point_rows, workspace.session.experiment.dataset)
    )


class Shell(Protocol):
    """What the menus need of the main window."""

    files: FileActions
    columns: Columns
    looks: Looks

    @property
    def workspace(self) -> Workspace | None: ...


class Menus:
    """`actions` holds each action under its id."""

    def __init__(self, window: QMainWindow, shell: Shell) -> None:
        self._window, self._shell = window, shell
        self.actions: dict[str, QAction] = {}
        self._conditions: list[tuple[QAction, _Condition]] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._run(bar.addMenu("&Run"))
        self._lessons(bar.addMenu("&Lessons"))
        self._view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self._add(menu, "manual", "&Manual", partial(help_dialogs.manual, window), "Ctrl+Shift+H")
        list_keys = partial(help_dialogs.shortcuts, window, self.actions.values())
        self._add(menu, "shortcuts", "&Shortcuts", list_keys, "F1; Ctrl+/")
        self._add(menu, "about", "&About", partial(help_dialogs.about, window))

    def _add(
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
        self._window.addAction(action)  # So that its keys work while the menu bar is hidden.
        if tip:
            action.setToolTip(
                f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(triggered)
        return action

    def _add_for_tab(
        self,
        menu: QMenu,
        name: str,
        text: str,
        act: Callable[[Workspace], object],
        keys: str | _Key = "",
        tip: str = "",
        when: _Condition = lambda _: True,
    ) -> QAction:
        action = self._add(
            menu, name, text, lambda: (w := self._shell.workspace) and act(w), keys, tip
        )
        self._conditions.append((action, when))
        return action

    def update(self) -> None:
        workspace = self._shell.workspace
        for action, when in self._conditions:
            action.setEnabled(bool(workspace and when(workspace)))
        columns = self._shell.columns
        self.actions["controls"].setChecked(columns.controls_wanted)
        self.actions["inspector"].setChecked(columns.side_wanted)
        self._leave.setEnabled(columns.presenting)
        if workspace:
            stack = workspace.session.document.undo_stack
            for name, entries in (("undo", stack.done), ("redo", stack.undone)):
                what = entries[-1][0].replace("&", "&&") if entries else ""
                self.actions[name].setText(f"&{self.actions[name].objectName()} {what}".strip())
            self.actions["live"].setChecked(workspace.session.player.live)

    def _file(self, menu: QMenu) -> None:
        window, files, add = self._window, self._shell.files, self._add_for_tab
        self._add(menu, "open", "&Open…", files.choose_file, _Key.Open)
        self._add(menu, "open-folder", "Open image &folder…", files.choose_folder)
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addSeparator()
        add(menu, "save", "&Save", lambda w: files.save(w.session.document), _Key.Save)
        add(
            menu,
            "save-as",
            "Save &as…",
            lambda w: files.save(w.session.document, as_new=True),
            "Ctrl+Shift+S",
        )
        add(menu, "save-handout", "Save as &handout…", self._save_handout, when=_is_no_handout)
        self._add(menu, "collect", "&Collect handouts…", self._collect)
        export = menu.addMenu("&Export")
        add(export, "picture", "&Picture…", lambda w: _figure(w).export(), "Ctrl+E")
        add(
            export,
            "animation",
            "&Animation…",
            lambda w: export_animation(w.session.player, w.stage.figure),
            when=_has_run,
        )
        add_size_menu(export)
        export.addSeparator()
        add(export, "points", "P&oints…", _export_points, when=_on_plane)
        add(export, "curves", "&Curves…", partial(_export_run, "curves", curve_rows), when=_has_run)
        add(
            export,
            "weights",
            "&Weights…",
            partial(_export_run, "weights", weight_rows),
            when=_has_run,
        )
        add(export, "trace", "&Trace…", self._open_trace, when=_has_run)
        menu.addSeparator()
        self._add(menu, "quit", "&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(str(path).replace("&", "&&"), partial(self._shell.files.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        add = self._add_for_tab
        add(
            menu,
            "undo",
            "&Undo",
            lambda w: self._shell.files.travel(w.session.document, back=True),
            _Key.Undo,
            when=lambda w: w.session.document.undo_stack.done,
        )
        add(
            menu,
            "redo",
            "&Redo",
            lambda w: self._shell.files.travel(w.session.document, back=False),
            "Ctrl+Shift+Z; Ctrl+Y",
            when=lambda w: w.session.document.undo_stack.undone,
        )
        menu.addSeparator()
        add(menu, "copy", "&Copy picture", lambda w: _figure(w).copy(), "Ctrl+Shift+C")
        self._add(menu, "paste", "&Paste a table", self._shell.files.paste, _Key.Paste)
        menu.addSeparator()
        add(
            menu,
            "new-data",
            "&New data",
            lambda w: w.session.document.draw_new_data(),
            "Ctrl+N",
            when=lambda w: w.session.experiment.is_random,
        )
        add(menu, "edit-card", "Car&d…", self._edit_card, when=_is_no_handout)

    def _run(self, menu: QMenu) -> None:
        add = self._add_for_tab

        def going(workspace: Workspace) -> bool:
            return workspace.session.player.playing

        add(
            menu,
            "train",
            "&Train",
            lambda w: w.session.player.train(),
            "F5; Ctrl+Return",
            "Train, or go on after a pause",
        )
        add(
            menu,
            "pause",
            "&Pause",
            lambda w: w.session.player.pause(),
            "F6; Ctrl+J",
            "Hold the run where it is",
            going,
        )
        add(
            menu,
            "stop",
            "&Stop",
            lambda w: w.session.player.stop(),
            "Shift+F5; Ctrl+.",
            "End the run here",
            lambda w: w.session.player.stoppable,
        )
        add(
            menu,
            "reset",
            "&Reset",
            lambda w: w.session.document.reset(),
            "Ctrl+R",
            "Go back to the starting weights",
        )
        menu.addSeparator()
        add(menu, "back", "Step &back", lambda w: w.timeline.step(forward=False), "F7; Ctrl+B")
        add(menu, "forward", "Step &forward", lambda w: w.timeline.step(forward=True), "F8; Ctrl+F")
        add(
            menu,
            "start",
            "Go to st&art",
            lambda w: w.session.player.seek(0),
            "Shift+F7; Ctrl+Shift+B",
        )
        add(
            menu,
            "end",
            "Go to &end",
            lambda w: w.session.player.skip_to_end(),
            "Shift+F8; Ctrl+Shift+F",
        )
        menu.addSeparator()
        add(
            menu, "live", "&Live", lambda w: w.session.set_live(not w.session.player.live), "Ctrl+L"
        ).setCheckable(True)
        add(
            menu,
            "pin",
            "P&in this run",
            lambda w: self._compare(w.session.document.pin, w),
            "Ctrl+P",
        )
        add(
            menu,
            "every-algorithm",
            "Run e&very algorithm",
            lambda w: self._compare(w.session.compare_algorithms, w),
        )
        menu.addSeparator()
        add(
            menu, "predict", "Pre&dict…", self._predict, when=lambda w: _has_run(w) and _on_plane(w)
        )

    def _lessons(self, menu: QMenu) -> None:
        for number, title in enumerate(titles()):
            open_it = partial(self._shell.files.open_lesson, number)
            self._add(menu, f"lesson-{number}", title, open_it)
        menu.aboutToShow.connect(self._tick_lessons)

    def _tick_lessons(self) -> None:
        finished = progress.finished()
        for number, title in enumerate(titles()):
            tick = "\t✓" if title in finished else ""
            self.actions[f"lesson-{number}"].setText(f"{number + 1}.  {title}{tick}")

    def _edit_card(self, workspace: Workspace) -> None:
        self._shell.columns.open_side()
        workspace.card.edit()

    def _save_handout(self, workspace: Workspace) -> None:
        from slp_gui.ui.cards.handouts import save_handout

        save_handout(self._window, workspace.session.document)

    def _collect(self) -> None:
        from slp_gui.ui.cards.handouts import collect

        collect(self._window)

    def _predict(self, workspace: Workspace) -> None:
        from slp_gui.ui.inspector.result import ResultPage

        if isinstance(page := self._page("result", workspace), ResultPage):
            page.predict()

    def _page(self, name: str, workspace: Workspace) -> View:
        self._shell.columns.open_side()
        return workspace.inspector.page(name)

    def _open_trace(self, workspace: Workspace) -> None:
        from slp_gui.ui.inspector.step import StepPage

        if isinstance(page := self._page("step", workspace), StepPage):
            page.open_trace()

    def _compare(self, action: Callable[[], None], workspace: Workspace) -> None:
        action()
        self._page("compare", workspace)

    def _toggle_note(self, workspace: Workspace) -> None:
        self._shell.columns.open_side()
        workspace.card.toggle()

    def _view(self, menu: QMenu) -> None:
        columns, add = self._shell.columns, self._add_for_tab
        for index, title in enumerate(("&Plane", "&Digits")):
            self._add(
                menu,
                f"tab-{index}",
                title,
                partial(columns.tabs.setCurrentIndex, index),
                f"Ctrl+{index + 1}",
            )
        menu.addSeparator()
        for number, (name, page) in enumerate(PAGES.items(), 1):
            has_it = partial(_has_page, name)
            add(
                menu,
                f"page-{name}",
                f"{page.title} page",
                partial(self._page, name),
                f"Alt+{number}",
                when=has_it,
            )
        add(menu, "note", "&Note", self._toggle_note)
        add(menu, "fit", "&Fit the points", _fit, "Ctrl+0", when=_on_plane)
        menu.addSeparator()
        self._add(menu, "controls", "&Controls", columns.toggle_controls, "Ctrl+[").setCheckable(
            True
        )
        self._add(menu, "inspector", "&Inspector", columns.toggle_side, "Ctrl+]").setCheckable(True)
        self._add(menu, "present", "P&resent", columns.toggle_presenting, "F11; Ctrl+Shift+P")
        self._leave = QShortcut(QKeySequence("Esc"), self._window, columns.toggle_presenting)
        menu.addSeparator()
        self._looks(menu)

    def _looks(self, menu: QMenu) -> None:
        looks, group = self._shell.looks, QActionGroup(menu)
        themes = {style.SYSTEM: "Follow the &system"} | {
            name: t.title for name, t in theme.THEMES.items()
        }
        for name, title in themes.items():
            action = group.addAction(
                self._add(menu, f"theme-{name}", title, partial(looks.set_theme, name))
            )
            action.setCheckable(True)
            action.setChecked(name == looks.theme)
        large = self._add(
            menu,
            "large-text",
            "&Large text",
            lambda: looks.set_large_text(large.isChecked()),
            "Ctrl+T",
        )
        large.setCheckable(True)
        large.setChecked(looks.large_text)
