"""What the app remembers between launches."""

from PySide6.QtCore import QSettings

from slp_gui import paths


def store() -> QSettings:
    return QSettings(str(paths.state_dir() / "preferences.ini"), QSettings.Format.IniFormat)
