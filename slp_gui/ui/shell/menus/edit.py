"""The Edit menu."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from slp_gui.ui.shell.menus.book import ActionBook
from slp_gui.ui.shell.workspace import Workspace


def _name_the_edits(book: ActionBook) -> None:
    if workspace := book.shell.workspace:
        stack = workspace.session.document.undo_stack
        for name, entries in (("undo", stack.done), ("redo", stack.undone)):
            what = entries[-1][0].replace("&", "&&") if entries else ""
            book.actions[name].setText(f"&{book.actions[name].objectName()} {what}".strip())


def fill(menu: QMenu, book: ActionBook) -> None:
    files, keys, add = book.shell.files, QKeySequence.StandardKey, partial(book.add_for_tab, menu)

    def edit_card(workspace: Workspace) -> None:
        book.shell.columns.open_side()
        workspace.card.edit()

    add(
        "undo",
        "&Undo",
        lambda w: files.travel(w.session.document, back=True),
        keys.Undo,
        when=lambda w: w.session.document.undo_stack.done,
    )
    add(
        "redo",
        "&Redo",
        lambda w: files.travel(w.session.document, back=False),
        "Ctrl+Shift+Z; Ctrl+Y",
        when=lambda w: w.session.document.undo_stack.undone,
    )
    menu.addSeparator()
    add("copy", "&Copy picture", lambda w: w.figure().copy(), "Ctrl+Shift+C")
    book.add(menu, "paste", "&Paste a table", files.paste, keys.Paste)
    menu.addSeparator()
    add(
        "new-data",
        "&New data",
        lambda w: w.session.document.draw_new_data(),
        "Ctrl+N",
        when=lambda w: w.session.experiment.is_random,
    )
    add("edit-card", "Car&d…", edit_card, when=Workspace.is_no_handout)
    book.updates.append(partial(_name_the_edits, book))
