"""Opening and saving, and making sure that neither loses work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QApplication, QWidget

from slp_gui.core.errors import Unclear, Watch
from slp_gui.data.images.assembly import transposed
from slp_gui.data.images.sets import ImageSource
from slp_gui.data.tables.table import Reading, Table, open_table, table_from_text
from slp_gui.experiment import presets, storage
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.opening import ImageSet, open_path
from slp_gui.ui import preferences
from slp_gui.ui.files.dialogs import Button, ask, choose_target, wait_for
from slp_gui.ui.files.image_preview import ImagePreview
from slp_gui.ui.files.table_preview import TablePreview
from slp_gui.ui.playback.session import Session

_RECENT = 8


class Tabs(Protocol):
    def session_for(self, experiment: Experiment) -> Session | None: ...
    def take_up(
        self, experiment: Experiment, path: Path | None = None, *, unsaved: bool = False
    ) -> None: ...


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


class Documents:
    def __init__(self, window: QWidget, tabs: Tabs) -> None:
        self._window, self._tabs = window, tabs

    def open(self, path: Path, *, lesson: bool = False) -> None:
        """A lesson opens as a copy, so that Save never writes over it."""
        for opened in wait_for(
            self._window, f"Opening {path.name}", partial(_or_doubt, partial(open_path, path))
        ):
            if isinstance(opened, Experiment):
                done = self._take_up(opened, None if lesson else path)
            elif isinstance(opened, ImageSet):
                done = self._preview_images(opened)
            else:
                done = self._preview_table(path.name, partial(open_table, path), opened)
            if done and not lesson:
                _remember(path)

    def paste(self) -> None:
        clipboard = QApplication.clipboard().mimeData()
        files = (
            [url.toLocalFile() for url in clipboard.urls() if url.isLocalFile()]
            if clipboard
            else []
        )
        if files:
            self.open(Path(files[0]))
        else:
            self.open_text(QApplication.clipboard().text())

    def open_text(self, text: str) -> None:
        read = partial(table_from_text, "The pasted text", text)
        for opened in wait_for(
            self._window, "Reading the table", partial(_or_doubt, lambda _: read())
        ):
            if isinstance(opened, Table | str):
                self._preview_table("the pasted text", read, opened)

    def _preview_table(
        self, name: str, read: Callable[[Reading], Table], first: Table | str
    ) -> bool:
        preview = TablePreview(self._window, name, read, first)
        loaded = preview.loaded if preview.exec() else None
        preview.release()
        return loaded is not None and self._take_up(presets.for_table(loaded.dataset))

    def _preview_images(self, images: ImageSet) -> bool:
        preview = ImagePreview(self._window, images.dataset)
        accepted, transpose = preview.exec(), preview.transpose.isChecked()
        preview.deleteLater()
        if not accepted:
            return False
        ready = (
            wait_for(self._window, "Transposing", lambda _: transposed(images.dataset))
            if transpose
            else [images.dataset]
        )
        return any(
            self._take_up(presets.for_images(d, ImageSource(images.path, transpose))) for d in ready
        )

    def _take_up(self, experiment: Experiment, path: Path | None = None) -> bool:
        session = self._tabs.session_for(experiment)
        if session and session.has_unsaved_handiwork and not self.may_discard(session):
            return False
        self._tabs.take_up(experiment, path)
        return True

    def may_discard(self, session: Session) -> bool:
        """Offer to save; False if the user would rather stay."""
        name = session.path.name if session.path else session.experiment.dataset.name
        answer = ask(
            self._window,
            f"Save your changes to “{name}”?",
            Button.Save | Button.Discard | Button.Cancel,
        )
        return self.save(session) if answer == Button.Save else answer == Button.Discard

    def save(self, session: Session, *, as_new: bool = False) -> bool:
        stem = session.path.stem if session.path else Path(session.experiment.dataset.name).stem
        path = None if as_new else session.path
        path = path or choose_target(self._window, stem, {storage.SUFFIX: "Experiment"})
        if path and wait_for(
            self._window,
            f"Saving {path.name}",
            partial(storage.save, session.player.snapshot(), path),
        ):
            session.mark_saved(path)
            _remember(path)
            return True
        return False
