"""What goes into the frozen bundle. The spec calls this, inside the build environment."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

Entry = tuple[str, str, str]
"""PyInstaller's (name in the bundle, source, kind)."""

_HERE = Path(__file__).resolve().parent
ICON_SIZES = (16, 32, 48, 64, 128, 256, 512)
UNUSED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "sqlite3", "tkinter", "readline", "curses", "setuptools"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
    *("PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms", "PIL._imagingtk"),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool", "pyqtgraph.examples"),
]
_USED_PLUGINS = re.compile(
    r"qxcb\.|qwayland\.|qwindows\.|qcocoa|qoffscreen|qsvg|compose|ibus|xdgdesktopportal"
    r"|xdg-shell|wayland-decoration-client"
)
_UNUSED_FILES = re.compile(
    r"/translations/|opengl32sw|Qt6?(Qml|Quick|Pdf|Network|EglF|VirtualKeyboard|WlShell|Test)"
    r"|^ucrtbase|^api-ms-win"  # Part of Windows since Windows 10.
)
_CARRIED_LIBRARIES = re.compile(
    r"lib(python3|ffi|bz2|lzma|mpdec|expat|uuid|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)
"""System libraries that other Linux distributions lack, or name differently."""


def draw_icons(folder: Path) -> str | None:
    """PNG files of every size from the one SVG. Returns the icon for the programs, if any."""
    from PIL import Image
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    folder.mkdir(parents=True, exist_ok=True)
    drawing = QSvgRenderer(str(_HERE.parent / "resources" / "icons" / "perceptron-lab.svg"))
    for size in ICON_SIZES:
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            drawing.render(painter)
        image.save(str(folder / f"{size}.png"))
    name = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
    if name:
        Image.open(folder / "512.png").save(folder / name)
    return name and str(folder / name)


def _from_linux_itself(source: str) -> bool:
    in_python = "site-packages" in source or "lib-dynload" in source
    return sys.platform == "linux" and not in_python and Path(source).is_absolute()


def _is_needed(name: str) -> bool:
    path = name.replace("\\", "/")
    if "PySide6" in path and "/plugins/" in path:
        return bool(_USED_PLUGINS.search(path))
    return not _UNUSED_FILES.search(path)


def needed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    ours = [e for e in binaries if not _from_linux_itself(e[1]) or _CARRIED_LIBRARIES.match(e[0])]
    return [e for e in ours if _is_needed(e[0])], [e for e in datas if _is_needed(e[0])]


def strip(folder: Path) -> None:
    """Only LLVM and Python gain much, and stripping breaks libraries that wheels have patched."""
    python = [*folder.rglob("libpython*.so*"), *folder.rglob("lib-dynload/*.so")]
    subprocess.run(
        ["strip", "--strip-unneeded", *python, *folder.rglob("libllvmlite.so")], check=True
    )
    # Python may remember the folder that it was built in; the launcher tells it where it is.
    subprocess.run(["patchelf", "--remove-rpath", *python], check=True)


def _system_notices(sources: list[str]) -> dict[str, list[Path]]:
    """Of the libraries that come from Debian's or conda's packages rather than from wheels."""
    found: dict[str, list[Path]] = {}
    for source in filter(_from_linux_itself, sources):
        if ".so" in source and shutil.which("dpkg-query"):
            query = ["dpkg-query", "--search", f"*/{Path(source).name}"]
            package = subprocess.run(query, capture_output=True, text=True).stdout.partition(":")[0]
            if package:
                found[package] = [Path("/usr/share/doc", package, "copyright")]
    for folder in sorted(Path(sys.base_prefix, "licences").glob("*")):
        found[folder.name] = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return found


def write_notices(folder: Path, entries: list[Entry]) -> Path:
    """One file with the licence of everything that is bundled."""
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    sections = {
        "MNIST": [_HERE.parent / "resources" / "mnist" / "CREDIT.txt"],
        "Iris": [_HERE.parent / "resources" / "tables" / "CREDIT.txt"],
        "Inter": [_HERE.parent / "resources" / "fonts" / "LICENSE.txt"],
        f"Python {sys.version.split()[0]}": [
            f for place in python for f in place.glob("LICENSE*.txt")
        ],
    }
    sources = [source for _, source, _ in entries if source]
    bundled = set(map(Path, sources))
    for package in sorted(metadata.distributions(), key=lambda each: each.name.casefold()):
        files = [Path(str(package.locate_file(file))) for file in package.files or ()]
        # PyInstaller's own part is the program that starts the bundle.
        if bundled.intersection(files) or package.name.casefold() == "pyinstaller":
            texts = [
                f
                for f in files
                if re.search(
                    r"(?i)/(licen[cs]e|copying|notice)", f.as_posix().partition(".dist-info")[2]
                )
            ]
            if re.match("(?i)pyside|shiboken", package.name):
                # Their wheels hold no licence, but do list Qt's third-party parts with theirs.
                texts = sorted((_HERE / "licences").glob("*")) + [
                    f for f in files if f.suffix == ".spdx" and "tools" not in f.name
                ]
            sections[f"{package.name} {package.version}"] = texts
    sections |= _system_notices(sources)
    if missing := [title for title, texts in sections.items() if not texts]:
        sys.exit(f"No licence text was found for {', '.join(missing)}.")
    notices = folder / "NOTICES.txt"
    with notices.open("w", encoding="utf-8") as stream:
        for title, texts in sections.items():
            print("=" * 80, title, "=" * 80, sep="\n", file=stream)
            for text in texts:
                print(text.read_text(encoding="utf-8", errors="replace"), file=stream)
    return notices
