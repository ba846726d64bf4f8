"""Virtual environments that hold exactly the locked versions."""

import hashlib
import importlib.util
import os
import runpy
import subprocess
import sys
import venv
from collections.abc import Mapping
from pathlib import Path

from system import need_packages

ROOT = Path(__file__).resolve().parent.parent
PACKAGING = ROOT / "packaging"
LOCKS = PACKAGING / "locks"
BUILD, DIST = ROOT / "build", ROOT / "dist"
VERSION: str = runpy.run_path(str(ROOT / "slp_gui" / "__init__.py"))["__version__"]


def call(*command: str | Path, folder: Path | None = ROOT, env: Mapping[str, str] = {}) -> None:
    subprocess.run(command, check=True, cwd=folder, env={**os.environ, **env})


def _create(folder: Path, *, clear: bool) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if clear or not (python.exists() and any(python.parent.glob("pip*"))):
        if not importlib.util.find_spec("ensurepip"):  # Debian and Ubuntu ship it separately.
            need_packages(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
            importlib.invalidate_caches()
        venv.create(folder, clear=True, symlinks=os.name != "nt", with_pip=True)
    return python


def environment(lock: str, folder: Path = ROOT / ".venv") -> Path:
    """The Python of `folder`, with this lock's packages and the checkout itself installed."""
    locked = LOCKS / f"{lock}.txt"
    python, stamp = _create(folder, clear=False), folder / f"{lock}.stamp"
    inputs = locked.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(inputs).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print("Installing the locked packages; only the first time takes a while.", flush=True)
        call(python, "-m", "pip", "install", "--quiet", "--requirement", locked)
        call(python, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ROOT)
        stamp.write_text(digest)
    return python


def clean_environment(name: str, *requirements: str | Path) -> Path:
    """The Python of a new environment under build/, which holds nothing else."""
    python = _create(BUILD / name, clear=True)
    call(python, "-m", "pip", "install", "--quiet", "--no-compile", *requirements)
    return python
