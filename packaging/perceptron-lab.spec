# The one PyInstaller spec, for Linux, Windows and macOS. `dev.py installer` runs it.
import sys
from pathlib import Path

ROOT = Path(SPECPATH).parent
sys.path[:0] = [SPECPATH, str(ROOT)]

import bundle
from notices import write_notices
from slp_gui import APP_NAME, __version__

made = Path(workpath) / "made"
icon = bundle.draw_icons(made)

analysis = Analysis(
    [str(ROOT / "packaging" / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / folder), f"slp_gui/{folder}") for folder in ("resources", "docs")],
    hiddenimports=["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"],
    excludes=bundle.UNUSED_MODULES,
    module_collection_mode={
        # As plain files the largest libraries pack far smaller than in PyInstaller's archive.
        **dict.fromkeys(("numba", "numpy", "pandas"), "pyc"),
        # numba caches only what has a source file, and the cache folder is named after these.
        "slp_gui.core.kernels": "py",
        "slp_gui.core.rules": "pyz+py",
    },
)
binaries, datas = bundle.needed(analysis.binaries, analysis.datas)
bundle.check_modules(analysis.pure)
notices = write_notices(made, analysis.pure + binaries)
datas.append((notices.name, str(notices), "DATA"))

archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == "slp",
        icon=icon,
        contents_directory="perceptron-lab-files",
    )
    for name in ("slp", "slp-gui")
]
folder = COLLECT(*programs, binaries, datas, name="perceptron-lab")

if sys.platform == "linux":
    bundle.strip(Path(folder.name))
elif sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{APP_NAME}.app",
        icon=icon,
        version=__version__,
        bundle_identifier="org.perceptronlab.PerceptronLab",
        info_plist={
            "CFBundleExecutable": "slp-gui",
            "LSBackgroundOnly": False,
            # Built on macOS 14 or later, the bundle gets the wheel of numpy that needs 14.0.
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": f"{APP_NAME} experiment",
                    "CFBundleTypeExtensions": ["slp"],
                    "CFBundleTypeRole": "Editor",
                }
            ],
        },
    )
