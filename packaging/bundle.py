"""What goes into the frozen bundle. The spec calls this, inside the build environment."""

import re
import subprocess
import sys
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
    # Of pandas only read_csv is used, and it is never asked for dates.
    *("pandas.io.clipboard", "pandas.io.formats.style", "pandas.io.formats.style_render"),
    *("pandas.plotting._matplotlib", "pandas.core._numba.kernels", "tzdata"),
]
_PICTURE_READERS = {"PIL.PngImagePlugin", "PIL.JpegImagePlugin"}
_USED_PLUGINS = re.compile(
    r"qxcb\.|qwayland\.|qwindows\.|qcocoa|qoffscreen|qsvg|compose|ibus|xdgdesktopportal"
    r"|xdg-shell|wayland-decoration-client"
)
_UNUSED_FILES = re.compile(
    r"/translations/|opengl32sw|Qt6?(Qml|Quick|Pdf|Network|EglF|VirtualKeyboard|WlShell|Test)"
    r"|^pandas/io/formats/templates|^dateutil/zoneinfo/"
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


def from_linux_itself(source: str) -> bool:
    in_python = "site-packages" in source or "lib-dynload" in source
    return sys.platform == "linux" and not in_python and Path(source).is_absolute()


def _is_needed(name: str) -> bool:
    path = name.replace("\\", "/")
    if "PySide6" in path and "/plugins/" in path:
        return bool(_USED_PLUGINS.search(path))
    return not _UNUSED_FILES.search(path)


def needed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    ours = [e for e in binaries if not from_linux_itself(e[1]) or _CARRIED_LIBRARIES.match(e[0])]
    return [e for e in ours if _is_needed(e[0])], [e for e in datas if _is_needed(e[0])]


def check_modules(modules: list[Entry]) -> None:
    """Pillow finds its readers by name as it runs, so no import would miss them earlier."""
    if missing := _PICTURE_READERS - {name for name, _, _ in modules}:
        sys.exit(f"The bundle lacks {' and '.join(sorted(missing))}.")


def strip(folder: Path) -> None:
    """Only LLVM and Python gain much, and stripping breaks libraries that wheels have patched."""
    python = [*folder.rglob("libpython*.so*"), *folder.rglob("lib-dynload/*.so")]
    subprocess.run(
        ["strip", "--strip-unneeded", *python, *folder.rglob("libllvmlite.so")], check=True
    )
    # Python may remember the folder that it was built in; the launcher tells it where it is.
    subprocess.run(["patchelf", "--remove-rpath", *python], check=True)
