"""`slp-gui [FILE]`"""

import argparse
import gc
import os
import signal
import sys
from pathlib import Path

from slp_gui import APP_NAME, __version__

SWITCH_SECONDS = 0.0002
"""A repaint takes the GIL back hundreds of times, and would wait 5 ms for each by default."""


def _has_screen() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, names))


def main() -> int:
    if hasattr(sys, "frozen"):
        import multiprocessing

        multiprocessing.freeze_support()  # The processes that compile kernels start here too.
    parser = argparse.ArgumentParser(prog="slp-gui", description=f"Open {APP_NAME}.")
    parser.add_argument("file", nargs="?", type=Path, help="an experiment, a table or an image set")
    parser.add_argument("--version", action="version", version=f"{APP_NAME} {__version__}")
    path = parser.parse_args().file
    if not _has_screen():
        parser.error("there is no screen to open a window on; `slp train` needs none")
    gc.disable()
    # Our own workers already use the cores, and BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(SWITCH_SECONDS)

    from slp_gui.ui.shell.launch import launch

    return launch(path)
