"""Opening, replacing and saving experiments, and making sure that none of it loses work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QApplication, QWidget

from slp_gui import APP_NAME
from slp_gui.core.errors import Unclear, Watch
from slp_gui.core.textbooks import NO_TEXTBOOK
from slp_gui.data.images.sets import adapted
from slp_gui.data.tables.building import TableUse
from slp_gui.data.tables.formats import open_table, table_from_text
from slp_gui.data.tables.table import GUESSED, Table
from slp_gui.experiment import presets
from slp_gui.experiment.document import Change, Document
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.format.archive import fingerprint
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.schema import SUFFIX
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.opening import ImageSet, open_path
from slp_gui.experiment.teaching.lessons import lesson
from slp_gui.experiment.undo import Origin
from slp_gui.ui import preferences
from slp_gui.ui.files import dialogs, recovery
from slp_gui.ui.files.dialogs import Button, ask, choose_target, wait_for
from slp_gui.ui.files.image_preview import ImagePreview
from slp_gui.ui.files.table_preview import Loaded, Read, TablePreview

_RECENT = 8


class Tabs(Protocol):
    def document_for(self, experiment: Experiment) -> Document | None: ...
    def take_up(self, experiment: Experiment, origin: Origin, *, unsaved: bool = False) -> None: ...
    def adopt(self, copy: recovery.Copy) -> None: ...


def recent_files() -> list[Path]:
    stored = str(preferences.store().value("recent", ""))
    return [Path(name) for name in stored.split("\n") if name]


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    preferences.store().setValue("recent", "\n".join(map(str, list(paths)[:_RECENT])))


def _or_doubt(
    read: Callable[[Watch], Experiment | ImageSet | Table], watch: Watch
) -> Experiment | ImageSet | Table | str:
    """A doubt that the preview's options can settle goes to the preview, not to a message."""
    try:
        return read(watch)
    except Unclear as doubt:
        return str(doubt)


def _write(experiment: Experiment, path: Path, watch: Watch) -> str | None:
    save(experiment, path, watch)
    return fingerprint(path)


def _moves_on(document: Document, origin: Origin) -> bool:
    """From one lesson to another, with nothing worth a question. Undo leads back all the same."""
    left = document.origin
    if origin.lesson is None or left.lesson is None or not left.built_in:
        return False
    return not lesson(left.lesson).has_been_added_to(document.experiment)


class FileActions:
    def __init__(self, window: QWidget, tabs: Tabs) -> None:
        self._window, self._tabs = window, tabs

    def choose_file(self) -> None:
        if path := dialogs.choose_file(self._window):
            self.open(path)

    def choose_folder(self) -> None:
        if path := dialogs.choose_folder(self._window):
            self.open(path)

    def open(self, path: Path) -> None:
        before = fingerprint(path) if path.suffix.casefold() == SUFFIX else None
        read = partial(_or_doubt, partial(open_path, path))
        opened = wait_for(self._window, f"Opening {path.name}", read)
        if opened is None:
            return
        if isinstance(opened, Experiment):
            done = self._take_up(opened, Origin(path, fingerprint=before))
        elif isinstance(opened, ImageSet):
            done = self._preview_images(opened)
        else:
            done = self._open_table(path.name, partial(open_table, path), opened)
        if done:
            _remember(path)

    def open_lesson(self, number: int) -> None:
        self.take_up_preset(lesson(number).experiment, number)

    def take_up_preset(self, make: Callable[[], Experiment], number: int | None = None) -> None:
        """A preset, or lesson `number`. It has no file, so that Save never writes over it."""
        if experiment := wait_for(self._window, "Opening", lambda _watch: make()):
            self._take_up(experiment, Origin(built_in=True, lesson=number))

    def paste(self) -> None:
        clipboard = QApplication.clipboard().mimeData()
        urls = clipboard.urls() if clipboard else []
        files = [url.toLocalFile() for url in urls if url.isLocalFile()]
        if files:
            self.open(Path(files[0]))
        else:
            self.open_text(QApplication.clipboard().text())

    def open_text(self, text: str) -> None:
        """Pasted rows may exist nowhere else, so they count as unsaved work."""
        read = partial(table_from_text, "The pasted text", text)
        opened = wait_for(
            self._window, "Reading the table", partial(_or_doubt, partial(read, GUESSED))
        )
        if isinstance(opened, Table | str):
            self._open_table("the pasted text", read, opened, pasted=True)

    def _previewed(
        self, title: str, first: Table | TableUse | str, read: Read | None = None
    ) -> Loaded | None:
        preview = TablePreview(self._window, title, first, read)
        loaded = preview.loaded if preview.exec() else None
        preview.release()
        return loaded

    def _open_table(
        self, name: str, read: Read, first: Table | str, *, pasted: bool = False
    ) -> bool:
        loaded = self._previewed(f"Open {name}", first, read)
        if loaded is None:
            return False
        experiment = presets.for_table_in_window(*loaded)
        document = self._tabs.document_for(experiment)
        follows_a_book = document and document.experiment.settings.textbook != NO_TEXTBOOK
        if document and not experiment.is_real_table and (pasted or follows_a_book):
            experiment = presets.for_exercise(*loaded, document.experiment)
        return self._take_up(experiment, Origin(), unsaved=pasted)

    def edit_columns(self, document: Document) -> None:
        use = document.experiment.table
        if use and (loaded := self._previewed(f"Columns of {use.table.name}", use)):
            document.edit("change the columns", lambda e: e.with_table(*loaded), Change.OTHER_DATA)

    def _preview_images(self, images: ImageSet) -> bool:
        preview = ImagePreview(self._window, images)
        accepted, stored, source = preview.exec(), preview.stored, preview.source
        preview.deleteLater()
        if not accepted:
            return False
        dataset = wait_for(self._window, "Opening", lambda _: adapted(stored, source))
        return dataset is not None and self._take_up(
            presets.for_images_in_window(dataset, source), Origin()
        )

    def _take_up(self, experiment: Experiment, origin: Origin, *, unsaved: bool = False) -> bool:
        document = self._tabs.document_for(experiment)
        if document and document.holds_work and not _moves_on(document, origin):
            if not self.may_discard(document):
                return False
            if origin.path and not unsaved and fingerprint(origin.path) != origin.fingerprint:
                self.open(origin.path)  # The work was saved into the very file that was read.
                return True
        self._tabs.take_up(experiment, origin, unsaved=unsaved)
        return True

    def travel(self, document: Document, *, back: bool) -> None:
        """Undo, or redo."""
        if not document.would_leave_work(back=back) or self.may_discard(document):
            document.travel(back=back)

    def offer_recovery(self) -> None:
        for copy in recovery.abandoned():
            question = f"{APP_NAME} has a copy of unsaved work: {copy.description}. Open it again?"
            answer = ask(self._window, question, Button.Open | Button.Discard | Button.Ignore)
            if answer == Button.Discard:
                copy.remove()
            elif answer == Button.Open:
                experiment = wait_for(self._window, "Recovering", partial(load, copy.path))
                if experiment and self._take_up(experiment, copy.origin, unsaved=True):
                    self._tabs.adopt(copy)

    def may_discard(self, document: Document) -> bool:
        """Offer to save; False if the user would rather stay."""
        question = f"Save your changes to “{document.name}”?"
        if document.origin.path is None:
            question = f"Save your work on “{document.name}” as a new experiment file?"
        answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel)
        return self.save(document) if answer == Button.Save else answer == Button.Discard

    def save(self, document: Document, *, as_new: bool = False) -> bool:
        path = self._target(document, as_new)
        if path is None:
            return False
        snapshot = document.snapshot()
        written = wait_for(
            self._window, f"Saving {path.name}", partial(_write, snapshot.experiment, path)
        )
        if written is None:
            return False
        document.mark_saved(snapshot, path, written)
        _remember(path)
        return True

    def _target(self, document: Document, as_new: bool) -> Path | None:
        origin = document.origin
        if origin.path and not as_new:
            if fingerprint(origin.path) in (origin.fingerprint, None):
                return origin.path
            question = (
                f"{origin.path.name} has been changed by another window or program. "
                "Replace it with your version? No saves yours under another name."
            )
            answer = ask(self._window, question, Button.Yes | Button.No | Button.Cancel)
            if answer != Button.No:
                return origin.path if answer == Button.Yes else None
        return choose_target(
            self._window, Path(document.name).stem, {SUFFIX: "Experiment"}, "Save as an experiment"
        )
