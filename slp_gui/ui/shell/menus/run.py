"""The Run menu."""

from functools import partial

from PySide6.QtWidgets import QMenu

from slp_gui.ui.shell.menus.book import ActionBook
from slp_gui.ui.shell.workspace import Workspace


def _add_training(menu: QMenu, book: ActionBook) -> None:
    add = partial(book.add_for_tab, menu)
    add(
        "train",
        "&Train",
        lambda w: w.session.player.train(),
        "F5; Ctrl+Return",
        "Train, or go on after a pause",
    )
    add(
        "pause",
        "&Pause",
        lambda w: w.session.player.pause(),
        "F6; Ctrl+J",
        "Hold the run where it is",
        lambda w: w.session.player.playing,
    )
    add(
        "stop",
        "&Stop",
        lambda w: w.session.player.stop(),
        "Shift+F5; Ctrl+.",
        "End the run here",
        lambda w: w.session.player.stoppable,
    )
    add(
        "reset",
        "&Reset",
        lambda w: w.session.document.reset(),
        "Ctrl+R",
        "Go back to the starting weights",
    )


def _add_moves(menu: QMenu, book: ActionBook) -> None:
    add = partial(book.add_for_tab, menu)
    add("back", "Step &back", lambda w: w.timeline.step(forward=False), "F7; Ctrl+B")
    add("forward", "Step &forward", lambda w: w.timeline.step(forward=True), "F8; Ctrl+F")
    add("start", "Go to st&art", lambda w: w.session.player.seek(0), "Shift+F7; Ctrl+Shift+B")
    add("end", "Go to &end", lambda w: w.session.player.skip_to_end(), "Shift+F8; Ctrl+Shift+F")


def _add_comparing(menu: QMenu, book: ActionBook) -> None:
    def pin(workspace: Workspace) -> None:
        workspace.session.document.pin()
        book.show_page("compare", workspace)

    def run_all(workspace: Workspace) -> None:
        workspace.session.compare_algorithms()
        book.show_page("compare", workspace)

    def tick_live() -> None:
        if workspace := book.shell.workspace:
            live.setChecked(workspace.session.player.live)

    add = partial(book.add_for_tab, menu)
    live = add("live", "&Live", lambda w: w.session.set_live(not w.session.player.live), "Ctrl+L")
    live.setCheckable(True)
    book.updates.append(tick_live)
    add("pin", "P&in this run", pin, "Ctrl+P")
    add("every-algorithm", "Run e&very algorithm", run_all)


def _predict(book: ActionBook, workspace: Workspace) -> None:
    from slp_gui.ui.inspector.result import ResultPage

    if isinstance(page := book.show_page("result", workspace), ResultPage):
        page.predict()


def fill(menu: QMenu, book: ActionBook) -> None:
    for add_group in (_add_training, _add_moves, _add_comparing):
        add_group(menu, book)
        menu.addSeparator()
    predict = partial(_predict, book)
    book.add_for_tab(
        menu, "predict", "Pre&dict…", predict, when=lambda w: w.has_run() and w.is_plane()
    )
