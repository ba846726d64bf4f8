"""The File menu."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.data.spreadsheet import Row, point_rows
from slp_gui.experiment.text.tables import curve_rows, weight_rows
from slp_gui.ui.files.actions import FileActions, recent_files
from slp_gui.ui.files.animation import export_animation
from slp_gui.ui.files.exports import export_rows
from slp_gui.ui.files.picture_sizes import add_size_menu
from slp_gui.ui.shell.menus.book import ActionBook
from slp_gui.ui.shell.workspace import Workspace


def _export_run(
    stem: str, rows: Callable[[Run, State, Watch], Iterable[Row]], workspace: Workspace
) -> None:
    if evaluation := workspace.session.frame.evaluation:
        export_rows(workspace.centre, stem, partial(rows, evaluation.run, evaluation.state))


def _export_points(workspace: Workspace) -> None:
    export_rows(
        workspace.centre, "points", partial(point_rows, workspace.session.experiment.dataset)
    )


def _export_animation(workspace: Workspace) -> None:
    export_animation(workspace.session.player, workspace.stage.figure)


def _open_trace(book: ActionBook, workspace: Workspace) -> None:
    from slp_gui.ui.inspector.step import StepPage

    if isinstance(page := book.show_page("step", workspace), StepPage):
        page.open_trace()


def _save_handout(workspace: Workspace) -> None:
    from slp_gui.ui.cards.handouts import save_handout

    save_handout(workspace.centre.window(), workspace.session.document)


def _collect(window: QWidget) -> None:
    from slp_gui.ui.cards.handouts import collect

    collect(window)


def _list_recent(menu: QMenu, files: FileActions) -> None:
    menu.clear()
    for path in recent_files():
        menu.addAction(str(path).replace("&", "&&"), partial(files.open, path))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _fill_exports(menu: QMenu, book: ActionBook) -> None:
    add = partial(book.add_for_tab, menu, when=Workspace.has_run)
    book.add_for_tab(menu, "picture", "&Picture…", lambda w: w.figure().export(), "Ctrl+E")
    add("animation", "&Animation…", _export_animation)
    add_size_menu(menu)
    menu.addSeparator()
    add("points", "P&oints…", _export_points, when=Workspace.is_plane)
    add("curves", "&Curves…", partial(_export_run, "curves", curve_rows))
    add("weights", "&Weights…", partial(_export_run, "weights", weight_rows))
    add("trace", "&Trace…", partial(_open_trace, book))


def fill(menu: QMenu, book: ActionBook) -> None:
    files, keys, add = book.shell.files, QKeySequence.StandardKey, partial(book.add_for_tab, menu)
    book.add(menu, "open", "&Open…", files.choose_file, keys.Open)
    book.add(menu, "open-folder", "Open image &folder…", files.choose_folder)
    recent = menu.addMenu("Open &recent")
    recent.aboutToShow.connect(partial(_list_recent, recent, files))
    menu.addSeparator()
    add("save", "&Save", lambda w: files.save(w.session.document), keys.Save)
    save_as = partial(files.save, as_new=True)
    add("save-as", "Save &as…", lambda w: save_as(w.session.document), "Ctrl+Shift+S")
    add("save-handout", "Save as &handout…", _save_handout, when=Workspace.is_no_handout)
    book.add(menu, "collect", "&Collect handouts…", partial(_collect, book.window))
    _fill_exports(menu.addMenu("&Export"), book)
    menu.addSeparator()
    book.add(menu, "quit", "&Quit", book.window.close, "Ctrl+Q")
