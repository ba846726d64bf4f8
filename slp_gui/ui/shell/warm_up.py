"""Compiling kernels before they are asked for, once for each installation.

numba holds the GIL while it compiles, so that is done in other processes, at the lowest priority.
They leave the kernels in the cache on disk, and end when the window's process does.
"""

import multiprocessing
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from slp_gui.core.threads import thread_count

_MOST_PROCESSES = 3
_WINDOWS_IDLE_PRIORITY = 0x40


def _yield_to_others() -> None:
    if sys.platform == "win32":
        import ctypes

        own = ctypes.c_void_p(ctypes.windll.kernel32.GetCurrentProcess())
        ctypes.windll.kernel32.SetPriorityClass(own, _WINDOWS_IDLE_PRIORITY)
    else:
        os.nice(19)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _compile_share(share: int, shares: int, receipt: Path) -> None:
    _yield_to_others()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from slp_gui.experiment.rehearsals import rehearsals, rehearse

    for experiment in list(rehearsals())[share::shares]:
        rehearse(experiment)
    with suppress(OSError):
        receipt.touch()


def start_compiling() -> None:
    """It imports numba, so it is not for the window's thread."""
    from slp_gui.core.kernels.compiler import cache_folder

    folder, shares = cache_folder(), min(thread_count(), _MOST_PROCESSES)
    with suppress(OSError):  # Without a cache there is nothing to gain.
        folder.mkdir(parents=True, exist_ok=True)
        for share in range(shares if os.access(folder, os.W_OK) else 0):
            receipt = folder / f"compiled-{share + 1}-of-{shares}"
            if not receipt.exists():
                multiprocessing.get_context("spawn").Process(
                    target=_compile_share, args=(share, shares, receipt), daemon=True
                ).start()
