"""The View menu."""

from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from slp_gui.ui.inspector.pages import PAGES
from slp_gui.ui.plane.stage import PlaneStage
from slp_gui.ui.shell.menus.book import ActionBook
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets import style, theme


def _has_page(name: str, workspace: Workspace) -> bool:
    return name in workspace.inspector.names


def _fit(workspace: Workspace) -> None:
    if isinstance(workspace.stage, PlaneStage):
        workspace.stage.canvas.fit()


def _add_pages(menu: QMenu, book: ActionBook) -> None:
    def toggle_card(workspace: Workspace) -> None:
        book.shell.columns.open_side()
        workspace.card.toggle()

    add = partial(book.add_for_tab, menu)
    for number, (name, page) in enumerate(PAGES.items(), 1):
        show, has_it = partial(book.show_page, name), partial(_has_page, name)
        add(f"page-{name}", f"{page.title} page", show, f"Alt+{number}", when=has_it)
    add("note", "&Note", toggle_card)
    add("fit", "&Fit the points", _fit, "Ctrl+0", when=Workspace.is_plane)


def _add_columns(menu: QMenu, book: ActionBook) -> None:
    columns = book.shell.columns
    controls = book.add(menu, "controls", "&Controls", columns.toggle_controls, "Ctrl+[")
    inspector = book.add(menu, "inspector", "&Inspector", columns.toggle_side, "Ctrl+]")
    controls.setCheckable(True)
    inspector.setCheckable(True)
    book.add(menu, "present", "P&resent", columns.toggle_presenting, "F11; Ctrl+Shift+P")
    leave = QShortcut(QKeySequence("Esc"), book.window, columns.toggle_presenting)

    def update() -> None:
        controls.setChecked(columns.controls_wanted)
        inspector.setChecked(columns.side_wanted)
        leave.setEnabled(columns.presenting)

    book.updates.append(update)


def _add_looks(menu: QMenu, book: ActionBook) -> None:
    looks, group = book.shell.looks, QActionGroup(menu)
    themes = {name: each.title for name, each in theme.THEMES.items()}
    for name, title in {style.SYSTEM: "Follow the &system", **themes}.items():
        action = book.add(menu, f"theme-{name}", title, partial(looks.set_theme, name))
        group.addAction(action).setCheckable(True)
        action.setChecked(name == looks.theme)
    large = book.add(
        menu, "large-text", "&Large text", lambda: looks.set_large_text(large.isChecked()), "Ctrl+T"
    )
    large.setCheckable(True)
    large.setChecked(looks.large_text)


def fill(menu: QMenu, book: ActionBook) -> None:
    for index, title in enumerate(("&Plane", "&Digits")):
        switch = partial(book.shell.columns.tabs.setCurrentIndex, index)
        book.add(menu, f"tab-{index}", title, switch, f"Ctrl+{index + 1}")
    for add_group in (_add_pages, _add_columns, _add_looks):
        menu.addSeparator()
        add_group(menu, book)
