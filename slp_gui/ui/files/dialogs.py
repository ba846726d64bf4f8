"""Messages, file choosers, and waiting for long work without freezing."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog, QWidget

from slp_gui import APP_NAME
from slp_gui.core.errors import Watch
from slp_gui.data.tables.formats import SUFFIXES
from slp_gui.ui import preferences
from slp_gui.ui.widgets.basic import label
from slp_gui.ui.worker import Worker

_T = TypeVar("_T")
Button = QMessageBox.StandardButton
_QUIET_MS = 250
_OTHER_SUFFIXES = (".libsvm", ".svm", ".train", ".test", ".npz", ".gz", ".bz2", ".zip", "ubyte*")


def ask(parent: QWidget, text: str, buttons: Button = Button.Ok) -> Button:
    icon = QMessageBox.Icon.Warning if buttons == Button.Ok else QMessageBox.Icon.Question
    box = QMessageBox(icon, APP_NAME, text, buttons, parent.window())
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(preferences.store().value("folder", documents)))
    return folder if folder.is_dir() else Path.home()


def _remembered(name: str) -> Path | None:
    if name:
        preferences.store().setValue("folder", str(Path(name).parent))
    return Path(name) if name else None


def choose_file(parent: QWidget, title: str = "Open") -> Path | None:
    endings = " ".join(f"*{suffix}" for suffix in (".slp", *SUFFIXES, *_OTHER_SUFFIXES))
    kinds = f"Experiments, tables and image sets ({endings});;All files (*)"
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0])


def choose_folder(parent: QWidget, title: str = "Open a folder of images") -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def choose_target(
    parent: QWidget, stem: str, kinds: dict[str, str], title: str = "Save"
) -> Path | None:
    """`kinds` maps endings to their descriptions. The name that comes back has one of them."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    proposal = _folder() / (stem + next(iter(kinds)) if len(kinds) == 1 else stem)
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(proposal), ";;".join(filters))
    path = _remembered(name)
    if path is None or path.suffix.casefold() in kinds:
        return path
    path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
    if path.exists() and ask(parent, f"Replace {path.name}?", Button.Yes | Button.No) != Button.Yes:
        return None
    return path


def progress_dialog(parent: QWidget, title: str, steps: int) -> QProgressDialog:
    dialog = QProgressDialog("", "Cancel", 0, steps, parent.window())
    dialog.setWindowTitle(APP_NAME)
    dialog.setLabel(label(title))
    dialog.setAutoReset(False)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.reset()  # It would otherwise show itself after a while.
    return dialog


def wait_for(parent: QWidget, title: str, work: Callable[[Watch], _T]) -> _T | None:
    """The work's result; None if it was cancelled, or refused with a message."""
    results: list[_T] = []
    refusals: list[str] = []
    dialog, loop = progress_dialog(parent, title, 100), QEventLoop()
    worker, timer = Worker(dialog), QTimer(dialog, interval=5)
    timer.timeout.connect(lambda: None if worker.busy and not dialog.wasCanceled() else loop.quit())
    dialog.setMinimumDuration(2**30)
    dialog.setValue(0)
    worker.submit(work, results.append, refusals.append)
    timer.start()
    # Quick work gets no dialog; clicks and keys wait until it is done.
    QTimer.singleShot(_QUIET_MS, loop, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    if worker.busy:
        dialog.show()
        timer.timeout.connect(lambda: dialog.setValue(min(99, int(100 * worker.share))))
        while worker.busy and not dialog.wasCanceled():
            loop.exec()
    timer.stop()
    worker.close()
    dialog.hide()
    dialog.deleteLater()
    for refusal in refusals:
        ask(parent, refusal)
    return results[0] if results else None
