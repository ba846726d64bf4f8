"""Builds one form of the app and tries it out.

dev.py verify wheel | bundle [FOLDER] | deb [PACKAGE] | wine
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import installers
import wine
from debian_roots import RELEASES, as_admin, as_user, bare_root, install
from environment import BUILD, ROOT, call, clean_environment
from linux_packages import NAME, debian_package
from rehearsal import (
    App,
    Command,
    check_classics,
    check_large_table,
    check_pictures,
    require,
    running,
    screen,
    train,
    wait,
)

_AWKWARD = "퍼셉트론 lab"


def _smoke(gui: Command, slp: Command) -> None:
    """The window warms its kernels up only once it is on screen, which shows in the cache."""
    with tempfile.TemporaryDirectory() as name, screen():
        folder = Path(name)
        os.environ.update(SLP_CACHE_DIR=str(folder / "cache"), SLP_STATE_DIR=str(folder / "state"))
        os.chdir(folder)
        with running(gui) as window:
            wait(
                lambda: window.poll() is not None or any(folder.rglob("*score*.nbc")), "the window"
            )
            require(
                window.poll() is None and not any(folder.rglob("errors.log")), "the window opens"
            )
        check_classics(slp)
        check_large_table(slp, folder, "")
        check_pictures(slp, folder, "")
        os.chdir(ROOT)


def wheel() -> None:
    """A built wheel, and the committed state through a git URL, each installed with pip."""
    folder = BUILD / "wheel"
    shutil.rmtree(folder, ignore_errors=True)
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    for source in (next(folder.glob("*.whl")), f"git+{ROOT.as_uri()}"):
        scripts = clean_environment("installed", source).parent
        _smoke([scripts / "slp-gui"], [scripts / "slp"])


def bundle(built: str = "") -> None:
    """`built` names a folder that holds the two programs already."""
    folder = Path(built).resolve() if built else installers.freeze()
    _smoke([folder / "slp-gui"], [folder / "slp"])


def _use_package(root: Path, screenshots: Path) -> None:
    user = as_user(root, "student", os.environ["DISPLAY"])
    home = root / "home" / "student"
    App([*user, "slp-gui"], [*user, "slp"], home, "/home/student/").rehearse(screenshots)
    check_classics([*user, "slp"])
    require(not any(home.rglob("errors.log")), "no error was logged")

    shutil.copytree(root / "usr" / "lib" / NAME, root / "opt" / _AWKWARD, symlinks=True)
    homeless: Command = [*user, "HOME=/nowhere"]
    moved = App(
        [*homeless, f"/opt/{_AWKWARD}/slp-gui"], [*homeless, f"/opt/{_AWKWARD}/slp"], home, ""
    )
    with moved.trained("Read-only, under a Korean path, with no writable cache"):
        check_classics(moved.slp)


def _check_removal(root: Path) -> None:
    call(*as_admin(root), "dpkg", "--purge", NAME)
    patterns = ("usr/bin/slp*", f"usr/**/*{NAME}*", "usr/**/*PerceptronLab*")
    left = [path for pattern in patterns for path in root.glob(pattern)]
    own = root / "home" / "student" / "plane.slp"
    require(not left and own.exists(), "uninstalling leaves only the user's files")


def deb(built: str = "") -> None:
    """`built` names a package that exists already."""
    if os.geteuid():
        sys.exit("This check makes bare systems to install into, which only root can do.")
    package = Path(built).resolve() if built else debian_package(installers.freeze())
    for system, release in RELEASES.items():
        print(f"In a bare root of {system}:", flush=True)
        root = bare_root(release)
        install(root, package)
        call(*as_admin(root), "useradd", "--create-home", "student")
        require(not any(root.glob("usr/bin/python*")), "the system has no Python")
        with screen():
            _use_package(root, BUILD / "screenshots" / system)
        _check_removal(root)


def _check_refusal_while_running(installer: Path, target: Path) -> None:
    """Of the two programs `slp` is the harder case: the installer comes to it second."""
    before, cache = set(target.rglob("*")), wine.PREFIX / "drive_c" / "busy"
    slp: Command = ["env", "SLP_CACHE_DIR=C:\\busy", "wine", target / "slp.exe"]
    with running([*slp, "train", "mnist", "--classes", "all", "--epochs", "1000000"]):
        try:
            wait(lambda: any(cache.rglob("*.nbc")), "the long run to start")
            status = subprocess.run(["wine", installer, "/S"]).returncode
        finally:
            call("wineserver", "--kill")  # It serves this prefix alone.
    require(
        status == 2 and set(target.rglob("*")) == before,
        "the installer refuses to touch a program that is running",
    )


def under_wine() -> None:
    installer = wine.build()
    os.environ.update(wine.WINE)
    drive = wine.PREFIX / "drive_c"
    target, documents = drive / _AWKWARD, drive / "documents"
    documents.mkdir()

    def run(*command: str | Path) -> None:
        call("wineserver", "--wait")  # One that is shutting down lets no further program start.
        call("wine", *command)
        call("wineserver", "--wait")

    def registered() -> bool:
        return "PerceptronLab" in (wine.PREFIX / "user.reg").read_text(errors="replace")

    def shortcuts() -> list[Path]:
        return list(drive.glob("users/*/AppData/Roaming/Microsoft/**/Perceptron Lab.lnk"))

    with screen():
        # NSIS wants its /D option unquoted, which takes one argument for each word.
        run(installer, "/S", *f"/D=C:\\{_AWKWARD}".split())
        require(registered() and shortcuts(), "a silent install adds the Start Menu entry and .slp")
        for_wine = [
            p
            for p in target.rglob("*.dll")
            if p.name.casefold().startswith(("icu", "mscms", "ucrtbase", "bcrypt"))
        ]
        require(not for_wine, "the bundle holds nothing that only wine needs")
        outdated, own = target / "perceptron-lab-files" / "old.dll", target / "homework.slp"
        outdated.touch()
        slp: Command = ["wine", target / "slp.exe"]
        train(slp, "and-gate", "--save", wine.windows_path(own))
        _check_refusal_while_running(installer, target)
        run(installer, "/S")
        require(own.exists() and not outdated.exists(), "an upgrade replaces the program in place")
        check_classics(slp)
        saved = train(slp, wine.windows_path(ROOT / "tests" / "experiment" / "version-1.slp"))
        require(saved["matches_saved"], "a file from Linux replays to the same bits")
        App(["wine", target / "slp-gui.exe"], slp, documents, "C:\\documents\\").rehearse(
            BUILD / "screenshots" / "wine"
        )
        require(not any(drive.rglob("errors.log")), "no error was logged")
        run(target / "uninstall.exe", "/S")
    require(list(target.iterdir()) == [own], "uninstalling leaves only the user's files")
    require(not registered() and not shortcuts(), "uninstalling removes the entry and .slp")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["wheel"]:
            wheel()
        case ["bundle", *folder] if len(folder) < 2:
            bundle(*folder)
        case ["deb", *package] if len(package) < 2:
            deb(*package)
        case ["wine"]:
            under_wine()
        case _:
            sys.exit(__doc__)
