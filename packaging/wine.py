"""Building the Windows installer on Debian, under wine."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from environment import BUILD, LOCKS, call
from installers import pyinstaller_arguments, windows_installer
from locking import new_uv
from system import need_packages

FOLDER = BUILD / "wine"
PREFIX = FOLDER / "prefix"
WINE = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=;winedbg.exe=;ucrtbase=n,b;mscms=n",
    "LC_ALL": "C.UTF-8",
}
_TOOL = "x86_64-w64-mingw32-"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _conda(name: str, package: str) -> Path:
    folder = FOLDER / name
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba, which fetches Python for Windows from conda-forge.")
    shutil.rmtree(folder, ignore_errors=True)
    channel = ("--override-channels", "--channel", "conda-forge")
    call(
        "micromamba",
        "create",
        "--yes",
        "--quiet",
        "--platform",
        "win-64",
        *channel,
        "--prefix",
        folder,
        package,
    )
    for stray in ("lib", "bin"):  # Made for Linux; under wine they would hide Lib.
        shutil.rmtree(folder / stray, ignore_errors=True)
    return folder


def _windows_python() -> Path:
    python = _conda("python", "python=3.11")
    # bundle.py looks here for the licences of the libraries that come with this Python.
    for record in (python / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.is_dir() and any(name.endswith(".dll") for name in package["files"]):
            shutil.copytree(texts, python / "licences" / package["name"])
    call(
        *(new_uv(), "pip", "install", "--quiet"),
        *("--target", python / "Lib" / "site-packages", "--requirement", LOCKS / "build.txt"),
        *("--python-platform", "windows", "--python-version", "3.11", "--link-mode", "copy"),
    )
    return python


def _imported(library: Path, source: str) -> list[str]:
    listing = subprocess.run(
        [f"{_TOOL}objdump", "-p", library], capture_output=True, text=True, check=True
    )
    section = re.search(rf"(?is)DLL Name: {source}\.dll\n(.*?)\n\n", listing.stdout)
    return re.findall(r"(?m)^\s+[0-9a-f]+\s+\d+\s+(\w+)", section[1]) if section else []


def _stand_in(name: str, exports: list[str], system: Path) -> None:
    """A DLL whose exports are forwarded elsewhere, or are a function that returns 0."""
    (FOLDER / "zero.s").write_text(".globl zero\nzero: xor %eax, %eax\nret\n")
    (FOLDER / "exports.def").write_text("\n".join(["EXPORTS", *exports, ""]))
    call(f"{_TOOL}as", "zero.s", "-o", "zero.o", folder=FOLDER)
    call(
        f"{_TOOL}ld",
        "--shared",
        "--entry=0",
        "zero.o",
        "exports.def",
        "-o",
        system / name,
        folder=FOLDER,
    )


def _prepare_prefix(python: Path) -> None:
    """Give wine what real Windows has. All of it stays in the prefix, out of the bundle."""
    shutil.rmtree(PREFIX, ignore_errors=True)
    call("wine", "winecfg", "-v", "win10", env=WINE)
    call("wineserver", "--wait", env=WINE)
    system, qt = (
        PREFIX / "drive_c" / "windows" / "system32",
        python / "Lib" / "site-packages" / "PySide6",
    )
    icu = _conda("icu", "icu") / "Library" / "bin"
    for library in (python / "ucrtbase.dll", *icu.glob("icu[ud][ct][0-9]*.dll")):
        shutil.copy(library, system)
    real = next(icu.glob("icuuc[0-9]*.dll")).stem
    version = real.removeprefix("icuuc")
    forwards = [
        f'{name} = "{real}.{name}_{version}"' for name in _imported(qt / "Qt6Core.dll", "icuuc")
    ]
    _stand_in("icuuc.dll", forwards, system)
    _stand_in("bcryptprimitives.dll", ["ProcessPrng = advapi32.SystemFunction036"], system)
    users = (qt / "Qt6Gui.dll", qt / "plugins" / "platforms" / "qwindows.dll")
    _stand_in(
        "mscms.dll",
        [f"{name} = zero" for user in users for name in _imported(user, "mscms")],
        system,
    )


def build() -> Path:
    need_packages("wine", "wine64", "nsis", "binutils-mingw-w64-x86-64")
    FOLDER.mkdir(parents=True, exist_ok=True)
    python, frozen = _windows_python(), FOLDER / "frozen"
    _prepare_prefix(python)
    arguments = [
        windows_path(a) if isinstance(a, Path) else a for a in pyinstaller_arguments(frozen)
    ]
    search = ";".join(map(windows_path, (python, python / "Library" / "bin")))
    # wine's Python needs real pipes or a terminal for its standard streams.
    command = [
        "sh",
        "-c",
        'true | "$@" 2>&1 | cat',
        "sh",
        "wine",
        str(python / "python.exe"),
        *arguments,
    ]
    shutil.rmtree(frozen, ignore_errors=True)
    call(*command, env=WINE | {"WINEPATH": search})
    if not (frozen / "perceptron-lab" / "slp-gui.exe").exists():
        sys.exit("PyInstaller failed under wine.")
    return windows_installer(frozen / "perceptron-lab")
