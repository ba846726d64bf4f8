"""Compiling one variant of a kernel, and keeping it on disk where that is possible."""

import hashlib
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba

from slp_gui import paths

Kernel = Callable[..., Any]
Variant = tuple[tuple[str, int], ...]


def cache_folder() -> Path:
    """Named after all that goes into a kernel; numba alone would miss a changed constant."""
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "rules.py"]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources))
    if hasattr(sys, "frozen"):
        # Frozen, numba ties its cache to the running program, and ours are two.
        digest.update(Path(sys.executable).name.encode())
    return paths.cache_dir() / f"kernels-{digest.hexdigest()[:16]}"


numba.config.CACHE_DIR = str(cache_folder())
numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"


def array(dtype: Any, dimensions: int = 1, *, writable: bool = False) -> Any:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=not writable)


def _jit(function: FunctionType, **options: Any) -> Any:
    """Kernels allocate nothing, and without numba's reference counts a call to a part is free."""
    return numba.njit(function, error_model="numpy", no_cfunc_wrapper=True, _nrt=False, **options)


def _parts_of(function: Any) -> dict[str, FunctionType]:
    """The plain functions that `function` calls."""
    called = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: part for name, part in called.items() if isinstance(part, FunctionType)}


@cache
def _names_in(function: Any) -> frozenset[str]:
    """All that `function` and its parts refer to."""
    return frozenset(function.__code__.co_names).union(
        *map(_names_in, _parts_of(function).values())
    )


def _specialised(function: Any, variant: Variant) -> FunctionType:
    """A copy of `function` that sees the variant's values, as do all the parts that it calls."""
    names = function.__globals__ | dict(variant)
    for name, part in _parts_of(function).items():
        names[name] = _part(part, tuple(pair for pair in variant if pair[0] in _names_in(part)))
    copy = FunctionType(function.__code__, names, function.__name__)
    # Variants that shared a name would share a cache index, which two processes can corrupt.
    copy.__qualname__ = "_".join([function.__name__, *(f"{value:d}" for _, value in variant)])
    return copy


@cache
def _part(function: Any, variant: Variant) -> Any:
    """Kernels share a part if they agree on all that it tests."""
    copy = _specialised(function, variant)
    return _jit(copy, forceinline=True, no_cpython_wrapper=True)


def compiled(function: Kernel, variant: Mapping[str, int], *arguments: Any) -> Kernel:
    """Compile `function` for these argument types and these values of the names in `variant.py`."""
    kernel = _jit(_specialised(function, tuple(variant.items())), nogil=True)
    with suppress(RuntimeError):  # No folder is writable: compile on every launch.
        kernel.enable_caching()
    try:
        kernel.compile(arguments)
    except Exception:
        # numba does not flush its files to disk, so a crash can leave any garbage in them.
        if not kernel.signatures:
            kernel = _compiled_afresh(kernel, arguments)
    kernel.disable_compile()
    return kernel


def _compiled_afresh(kernel: Any, arguments: tuple[Any, ...]) -> Any:
    with suppress(OSError):
        kernel.recompile()  # This empties its cache.
        kernel.compile(arguments)
    if not kernel.signatures:
        kernel = _jit(kernel.py_func, nogil=True)
        kernel.compile(arguments)
    return kernel
