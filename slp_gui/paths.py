"""The one place that knows where resources and the user's folders are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
_FOLDER_NAME = "perceptron-lab"


def _shipped(folder: str) -> Path:
    """Inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder


def resource(*parts: str) -> Path:
    return _shipped("resources").joinpath(*parts)


def manual() -> Path:
    return _shipped("docs")


def cache_dir() -> Path:
    """Compiled kernels. May be missing or read-only."""
    return Path(os.environ.get("SLP_CACHE_DIR") or platformdirs.user_cache_dir(_FOLDER_NAME, False))


def state_dir() -> Path:
    """Preferences, the error log and recovery files. May be missing or read-only."""
    return Path(os.environ.get("SLP_STATE_DIR") or platformdirs.user_state_dir(_FOLDER_NAME, False))
