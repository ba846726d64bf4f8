"""Compiling one variant of a kernel, and keeping it on disk where that is possible."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding

from slp_gui import paths
from slp_gui.core.kernels.specialising import Variant, jit, name_of, specialised

Kernel = Callable[..., Any]


@cache
def cache_folder() -> Path:
    """Named after all that goes into a kernel; numba alone would miss a changed constant."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "rules.py"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    # Lab computers share home folders, and a receipt must hold for the one that reads it.
    digest.update(f"{numba.__version__} {sys.version} {binding.get_host_cpu_name()}".encode())
    if hasattr(sys, "frozen"):
        # Frozen, numba ties its cache to the running program, and ours are two.
        digest.update(Path(sys.executable).name.encode())
    return paths.cache_dir() / f"kernels-{digest.hexdigest()[:16]}"


numba.config.CACHE_DIR = str(cache_folder())
numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"


def array(dtype: Any, dimensions: int = 1, *, writable: bool = False) -> Any:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writable)


def _receipt(function: Kernel, variant: Variant) -> Path:
    return cache_folder() / f"{name_of(function, variant)}.done"


def is_on_disk(function: Kernel, variant: Variant) -> bool:
    """Whether `compiled` would only have to load it."""
    return os.path.exists(_receipt(function, variant))  # noqa: PTH110, as it never raises


def compiled(function: Kernel, variant: Variant, *arguments: Any) -> Kernel:
    """Compile `function` for these argument types and these values of the names in `variant.py`."""
    kernel = jit(specialised(function, variant), nogil=True)
    with suppress(RuntimeError):  # No folder is writable: compile on every launch.
        kernel.enable_caching()
    try:
        kernel.compile(arguments)
    except Exception:
        # numba does not flush its files to disk, so a crash can leave any garbage in them.
        if not kernel.signatures:
            kernel = _compiled_afresh(kernel, arguments)
    kernel.disable_compile()
    with suppress(OSError):
        _receipt(function, variant).touch()
    return kernel


def _compiled_afresh(kernel: Any, arguments: tuple[Any, ...]) -> Any:
    with suppress(OSError):
        kernel.recompile()  # This empties its cache.
        kernel.compile(arguments)
    if not kernel.signatures:
        kernel = jit(kernel.py_func, nogil=True)
        kernel.compile(arguments)
    return kernel
