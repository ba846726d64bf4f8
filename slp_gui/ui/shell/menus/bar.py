"""The menus in their order, and the two short ones."""

from functools import partial

from PySide6.QtWidgets import QMenu

from slp_gui.experiment.teaching.lessons import titles
from slp_gui.ui.cards import progress
from slp_gui.ui.shell import help_dialogs
from slp_gui.ui.shell.menus import edit, file, run, view
from slp_gui.ui.shell.menus.book import ActionBook


def _tick_lessons(book: ActionBook) -> None:
    finished = progress.finished()
    for number, title in enumerate(titles()):
        tick = "\t✓" if title in finished else ""
        book.actions[f"lesson-{number}"].setText(f"{number + 1}.  {title}{tick}")


def _fill_lessons(menu: QMenu, book: ActionBook) -> None:
    for number, title in enumerate(titles()):
        book.add(menu, f"lesson-{number}", title, partial(book.shell.files.open_lesson, number))
    menu.aboutToShow.connect(partial(_tick_lessons, book))


def _fill_help(menu: QMenu, book: ActionBook) -> None:
    window = book.window
    book.add(menu, "manual", "&Manual", partial(help_dialogs.manual, window), "Ctrl+Shift+H")
    list_keys = partial(help_dialogs.shortcuts, window, book.actions.values())
    book.add(menu, "shortcuts", "&Shortcuts", list_keys, "F1; Ctrl+/")
    book.add(menu, "about", "&About", partial(help_dialogs.about, window))


def fill_menu_bar(book: ActionBook) -> None:
    bar = book.window.menuBar()
    file.fill(bar.addMenu("&File"), book)
    edit.fill(bar.addMenu("&Edit"), book)
    run.fill(bar.addMenu("&Run"), book)
    _fill_lessons(bar.addMenu("&Lessons"), book)
    view.fill(bar.addMenu("&View"), book)
    _fill_help(bar.addMenu("&Help"), book)
