"""Compiling in another process, at the lowest priority: in a thread, numba would hold the GIL.

The process leaves its kernels in the cache on disk, and ends at the latest when this one does.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress

_WINDOWS_IDLE_PRIORITY = 0x40

allowed = False
"""The window turns this on. A command has nothing else to do while it waits."""
_starting = threading.Lock()
_taken: set[tuple[object, ...]] = set()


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


def _work(job: Callable[..., object], *arguments: Hashable) -> None:
    _yield_to_others()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    job(*arguments)


def offer(job: Callable[..., object], *arguments: Hashable) -> None:
    """Start the job, unless it has been started before or another one is under way."""
    work = (job, *arguments)
    with _starting, suppress(OSError):
        if work not in _taken and not multiprocessing.active_children():
            _taken.add(work)
            multiprocessing.get_context("spawn").Process(
                target=_work, args=work, daemon=True
            ).start()
