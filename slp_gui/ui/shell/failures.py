"""An unexpected error is logged and shown, and the window stays up."""

import sys
import traceback
from datetime import datetime
from functools import cache
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from slp_gui import APP_NAME, __version__, paths

_MOST_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return paths.state_dir() / "errors.log"


def _log(details: str) -> str:
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        full = path.exists() and path.stat().st_size > _MOST_LOG_BYTES
        with path.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {APP_NAME} {__version__}\n{details}\n")
    except OSError:
        return f"The details could not be written to {path}."
    return f"The details are in {path}."


def report_errors(window: QWidget) -> None:
    """One dialog serves all, so an error that repeats in every frame cannot bury the window."""

    @cache
    def box() -> QMessageBox:
        made = QMessageBox(QMessageBox.Icon.Critical, APP_NAME, "", parent=window)
        made.setTextFormat(Qt.TextFormat.PlainText)
        made.setWindowModality(Qt.WindowModality.NonModal)
        return made

    def show(text: str) -> None:
        box().setText(text)
        box().show()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        where = _log("".join(traceback.format_exception(kind, error, trace)))
        cause = (
            "There is not enough memory for that."
            if kind is MemoryError
            else "Something went wrong."
        )
        text = f"{cause} Your work is still here; it may be wise to save it.\n\n{where}"
        QTimer.singleShot(0, window, lambda: show(text))

    sys.excepthook = report
