"""Freezing the app, and wrapping the bundle for Windows and macOS."""

import os
import platform
import shutil
import sys
from pathlib import Path

from environment import BUILD, DIST, LOCKS, PACKAGING, VERSION, call, clean_environment
from system import need_packages, need_qt_libraries

LARGEST_INSTALLER = 110_000_000
SPEC = PACKAGING / "perceptron-lab.spec"


def pyinstaller_arguments(folder: Path) -> list[str | Path]:
    places: list[str | Path] = ["--distpath", folder, "--workpath", folder / "work"]
    return ["-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "WARN", *places, SPEC]


def icons_of(bundle: Path) -> Path:
    return bundle.parent / "work" / SPEC.stem / "made"


def freeze() -> Path:
    """The folder that holds `slp` and `slp-gui`."""
    need_qt_libraries()
    if sys.platform == "linux":
        python = f"libpython{sys.version_info.major}.{sys.version_info.minor}"
        need_packages("binutils", "patchelf", *[python] * (sys.base_prefix == "/usr"))
    folder = BUILD / "frozen"
    call(
        clean_environment("freezer", "--requirement", LOCKS / "build.txt"),
        *pyinstaller_arguments(folder),
    )
    return folder / "perceptron-lab"


def announce(installer: Path) -> Path:
    size = installer.stat().st_size
    print(f"{installer}: {size / 1e6:.1f} MB")
    if size > LARGEST_INSTALLER:
        sys.exit(f"That is over the limit of {LARGEST_INSTALLER / 1e6:.0f} MB.")
    return installer


def _makensis() -> str:
    def found() -> str | None:
        usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
        return shutil.which("makensis") or shutil.which("makensis", path=usual)

    if not found() and shutil.which("choco"):
        call("choco", "install", "--yes", "nsis")
    elif not found() and shutil.which("winget"):
        call("winget", "install", "--exact", "--id", "NSIS.NSIS", "--accept-source-agreements")
    return found() or sys.exit("Install NSIS 3, which makes the Windows installer.")


def windows_installer(bundle: Path) -> Path:
    installer = DIST / f"perceptron-lab-{VERSION}-setup.exe"
    DIST.mkdir(exist_ok=True)
    values = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "ICON": icons_of(bundle) / "icon.ico",
        "OUTPUT": installer,
    }
    # Debian's NSIS makes 64-bit installers, which 64-bit wine needs; the official one does not.
    values["TARGET"] = "x86-unicode" if os.name == "nt" else "amd64-unicode"
    call(
        _makensis(),
        "-V2",
        *(f"-D{k}={v}" for k, v in values.items()),
        PACKAGING / "windows" / "installer.nsi",
    )
    return announce(installer)


def _disk_image(bundle: Path) -> Path:
    content, image = (
        BUILD / "dmg",
        DIST / f"perceptron-lab-{VERSION}-macos-{platform.machine()}.dmg",
    )
    shutil.rmtree(content, ignore_errors=True)
    call("ditto", bundle.parent / "Perceptron Lab.app", content / "Perceptron Lab.app")
    (content / "Applications").symlink_to("/Applications")
    call(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "ULMO",
        "-volname",
        "Perceptron Lab",
        "-srcfolder",
        content,
        image,
    )
    return announce(image)


def build() -> None:
    bundle = freeze()
    DIST.mkdir(exist_ok=True)
    if sys.platform == "linux":
        from linux_packages import debian_package, tarball

        debian_package(bundle)
        tarball(bundle)
    elif sys.platform == "darwin":
        _disk_image(bundle)
    else:
        windows_installer(bundle)
