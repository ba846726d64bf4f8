"""Compiling a kernel once, and keeping it on disk where that is possible."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba

from slp_gui import paths

Kernel = Callable[..., None]


def _cache_folder() -> Path:
    """Named after all that goes into a kernel; numba alone would miss a changed constant."""
    here = Path(__file__).parent
    sources = [
        *sorted(here.glob("*.py")),
        here.parent / "learning" / "state.py",
        here.parent / "rules.py",
    ]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    # Frozen, numba ties its cache to the running program, and ours are two.
    digest.update(Path(sys.executable).name.encode() * hasattr(sys, "frozen"))
    return paths.cache_dir() / f"kernels-{digest.hexdigest()[:16]}"


numba.config.CACHE_DIR = str(_cache_folder())
numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"


def array(dtype: Any, dimensions: int = 1, *, writable: bool = False) -> Any:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writable)


def compiled(function: Kernel, variant: tuple[object, ...], *arguments: Any) -> Kernel:
    """Compile `function` for these argument types, to run without the GIL."""
    # Variants that shared a name would share a cache index, which two processes can corrupt.
    function.__qualname__ = "_".join([function.__name__, *map(str, variant)])
    kernel = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    with suppress(RuntimeError):  # No folder is writable: compile on every launch.
        kernel.enable_caching()
    with suppress(OSError):  # The disk is full: the kernel is compiled, only not saved.
        kernel.compile(arguments)
    kernel.disable_compile()
    return kernel
