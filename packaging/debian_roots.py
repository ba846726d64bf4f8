"""Bare Debian systems to install the package into. Only root can make them."""

import shutil
import subprocess
from pathlib import Path

from environment import BUILD, call
from rehearsal import Command
from system import need_packages

RELEASES = {"debian-12": "bookworm", "debian-13": "trixie"}
_FOLDER = BUILD / "roots"
_MIRROR = "http://deb.debian.org/debian"


def _pristine(release: str) -> Path:
    """Made once, and never changed."""
    root, partial = _FOLDER / release, _FOLDER / "partial"
    if not root.exists():
        need_packages("debootstrap", "debian-archive-keyring")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        command: Command = ["debootstrap", "--variant=minbase", release, partial, _MIRROR]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        partial.rename(root)
    return root


def bare_root(release: str) -> Path:
    root = _FOLDER / "in-use"
    shutil.rmtree(root, ignore_errors=True)
    call("cp", "--archive", _pristine(release), root)
    shutil.copy("/etc/hosts", root / "etc" / "hosts")
    return root


def _entering(root: Path, *options: str) -> Command:
    # The mount lives in a namespace of its own, and so ends with its command.
    return ["unshare", "--mount", f"--mount-proc={root / 'proc'}", "chroot", *options, root]


def as_admin(root: Path) -> Command:
    return [*_entering(root), "env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C.UTF-8"]


def as_user(root: Path, name: str, display: str) -> Command:
    variables = (f"HOME=/home/{name}", "LANG=C.UTF-8", "PATH=/usr/bin", f"DISPLAY={display}")
    return [*_entering(root, f"--userspec={name}:{name}"), "env", "-i", *variables]


def install(root: Path, package: Path) -> None:
    shutil.copy(package, root / "tmp")
    apt = [*as_admin(root), "apt-get", "-qq", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0"]
    call(*apt, "update")
    subprocess.run([*apt, "install", f"/tmp/{package.name}"], check=True, stdout=subprocess.DEVNULL)
