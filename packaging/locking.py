"""Renewing the locked versions, and checking that every system we claim has wheels for them."""

import subprocess
import sys
import tomllib
from pathlib import Path

from environment import BUILD, LOCKS, ROOT, call, clean_environment

_GROUPS = ("dev", "benchmark", "build")
_PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_SYSTEMS = {
    "x86_64-manylinux_2_35": _PYTHONS,  # Ubuntu 22.04
    "aarch64-manylinux_2_35": _PYTHONS[:-1],
    "aarch64-manylinux_2_39": _PYTHONS,  # Ubuntu 24.04
    "x86_64-pc-windows-msvc": _PYTHONS,
    "aarch64-apple-darwin": _PYTHONS,
    "x86_64-apple-darwin": _PYTHONS[:-1],
}
_OLDEST_MACOS = "13.0"


def new_uv() -> Path:
    return clean_environment("uv", "uv").parent / "uv"


def lower_bounds() -> list[str]:
    """Each dependency of the app, pinned to the lowest version that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [each.partition(",")[0].replace(">=", "==") for each in project["dependencies"]]


def _compile(uv: Path, name: str, constraints: Path, *options: str) -> None:
    call(
        *(uv, "pip", "compile", "pyproject.toml", "--python-version", "3.11"),
        *("--upgrade", "--quiet", "--no-header", "--no-annotate", *options),
        *("--constraint", constraints, "--output-file", LOCKS / f"{name}.txt"),
    )


def _has_wheels(uv: Path, lock: str, system: str, python: str) -> bool:
    try:
        call(
            *(uv, "pip", "install", "--dry-run", "--quiet", "--only-binary", ":all:"),
            *("--target", BUILD / "nowhere", "--requirement", LOCKS / f"{lock}.txt"),
            *("--python-platform", system, "--python-version", python),
            env={"MACOSX_DEPLOYMENT_TARGET": _OLDEST_MACOS},
        )
    except subprocess.CalledProcessError:
        return False
    return True


def check_wheels(uv: Path) -> None:
    """The dev lock holds the run lock, so this speaks for both `run` and `test`."""
    for system, pythons in _SYSTEMS.items():
        for python in pythons:
            if not _has_wheels(uv, "dev", system, python):
                sys.exit(f"Python {python} on {system} lacks a wheel; add a limit to limits.in.")
        print(f"ok: {system} has wheels for Python {pythons[0]} to {pythons[-1]}")


def renew() -> None:
    uv, lowest = new_uv(), BUILD / "lowest.in"
    _compile(uv, "run", LOCKS / "limits.in", "--universal")
    for group in _GROUPS:
        _compile(uv, group, LOCKS / "run.txt", "--universal", "--group", group)
    lowest.write_text("\n".join(lower_bounds()))
    _compile(uv, "lowest", lowest, "--python-platform", "x86_64-manylinux_2_35", "--group", "dev")
    check_wheels(uv)
