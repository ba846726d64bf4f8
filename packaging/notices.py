"""NOTICES.txt: the licence of everything in the bundle. The spec calls this."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from bundle import Entry, from_linux_itself
from environment import PACKAGING, ROOT

_LICENCES, _RESOURCES = PACKAGING / "licences", ROOT / "resources"
_LICENCE_NAME = re.compile(r"(?i)/(licen[cs]e|copying|notice)")
_QT = """\
Qt, PySide6 and Shiboken are copyright The Qt Company Ltd. and other contributors. They are used
under the GNU Lesser General Public License, version 3, and their source is unchanged. They are
separate libraries in the PySide6 and shiboken6 folders, which you may replace with your own builds.

Qt's source, with that of its third-party parts:
https://download.qt.io/archive/qt/{series}/{qt}/single/
PySide6's and Shiboken's source:
https://download.qt.io/official_releases/QtForPython/pyside6/PySide6-{pyside}-src/
"""


def _system_notices(sources: list[str]) -> dict[str, list[Path]]:
    """Of the libraries that come from Debian's or conda's packages rather than from wheels."""
    found: dict[str, list[Path]] = {}
    for source in filter(from_linux_itself, sources):
        if ".so" in source and shutil.which("dpkg-query"):
            query = ["dpkg-query", "--search", f"*/{Path(source).name}"]
            package = subprocess.run(query, capture_output=True, text=True).stdout.partition(":")[0]
            if package:
                found[package] = [Path("/usr/share/doc", package, "copyright")]
    for folder in sorted(Path(sys.base_prefix, "licences").glob("*")):
        found[folder.name] = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return found


def _wheel_notices(sources: list[str]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    bundled = set(map(Path, sources))
    for package in sorted(metadata.distributions(), key=lambda each: each.name.casefold()):
        files = [Path(str(package.locate_file(file))) for file in package.files or ()]
        # PyInstaller's own part is the program that starts the bundle.
        is_used = bundled.intersection(files) or package.name.casefold() == "pyinstaller"
        if is_used and not re.match("(?i)pyside|shiboken", package.name):
            found[f"{package.name} {package.version}"] = [
                f for f in files if _LICENCE_NAME.search(f.as_posix().partition(".dist-info")[2])
            ]
    return found


def _qt_notices(folder: Path) -> dict[str, list[Path]]:
    """Qt's wheels hold no licence, neither their own nor those of the parts compiled into Qt."""
    from PySide6 import QtCore, __version__

    qt, preface = QtCore.qVersion(), folder / "qt-preface.txt"
    preface.write_text(_QT.format(qt=qt, series=qt.rpartition(".")[0], pyside=__version__))
    names = ("LGPL-3.0.txt", "GPL-3.0.txt", "Qt-third-party.txt", "ICU.txt")
    return {f"Qt {qt} and PySide6 {__version__}": [preface, *(_LICENCES / name for name in names)]}


def write_notices(folder: Path, entries: list[Entry]) -> Path:
    homes = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    sources = [source for _, source, _ in entries if source]
    sections = {
        "MNIST": [_RESOURCES / "mnist" / "CREDIT.txt"],
        "Iris": [_RESOURCES / "tables" / "CREDIT.txt"],
        "Inter": [_RESOURCES / "fonts" / "LICENSE.txt"],
        f"Python {sys.version.split()[0]}": [f for h in homes for f in h.glob("LICENSE*.txt")],
        **_qt_notices(folder),
        **_wheel_notices(sources),
        **_system_notices(sources),
    }
    if missing := [title for title, texts in sections.items() if not texts]:
        sys.exit(f"No licence text was found for {', '.join(missing)}.")
    notices = folder / "NOTICES.txt"
    with notices.open("w", encoding="utf-8") as stream:
        for title, texts in sections.items():
            print("=" * 80, title, "=" * 80, sep="\n", file=stream)
            for text in texts:
                print(text.read_text(encoding="utf-8", errors="replace"), file=stream)
    return notices
