"""Builds one form of the app and tries it out: `dev.py verify wheel|bundle|deb|wine`."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import installers
import wine
from environment import BUILD, ROOT, call, clean_environment
from linux_packages import NAME, debian_package
from rehearsal import App, Command, check_classics, require, running, screen, train, wait
from system import need_packages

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


def _bare_root() -> Path:
    need_packages("debootstrap")
    root = BUILD / "root"
    shutil.rmtree(root, ignore_errors=True)
    query = ["apt-get", "indextargets", "--format", "$(CODENAME) $(REPO_URI)"]
    sources = subprocess.run(query, capture_output=True, text=True, check=True).stdout.splitlines()
    release, mirror = next(line.split() for line in sources if "-" not in line.split()[0])
    subprocess.run(
        ["debootstrap", "--variant=minbase", release, root, mirror],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    shutil.copy("/etc/hosts", root / "etc" / "hosts")
    return root


def deb() -> None:
    if os.geteuid():
        sys.exit("This check makes a bare system to install into, which only root can do.")
    package, root = debian_package(installers.freeze()), _bare_root()
    # The mount lives in a namespace of its own, and so ends with its command.
    enter = ["unshare", "--mount", f"--mount-proc={root / 'proc'}", "chroot"]
    admin: Command = [*enter, root, "env", "DEBIAN_FRONTEND=noninteractive", "LC_ALL=C.UTF-8"]
    shutil.copy(package, root / "tmp")
    quietly = ("apt-get", "-qq", "--no-install-recommends", "-o", "Dpkg::Use-Pty=0")
    call(*admin, *quietly, "update")
    subprocess.run(
        [*admin, *quietly, "install", f"/tmp/{package.name}"], check=True, stdout=subprocess.DEVNULL
    )
    call(*admin, "useradd", "--create-home", "student")
    require(not any(root.glob("usr/bin/python*")), "the system has no Python")
    with screen():
        variables = (
            "HOME=/home/student",
            "LANG=C.UTF-8",
            "PATH=/usr/bin",
            f"DISPLAY={os.environ['DISPLAY']}",
        )
        user: Command = [*enter, "--userspec=student:student", root, "env", "-i", *variables]
        home = root / "home" / "student"
        App([*user, "slp-gui"], [*user, "slp"], home, "/home/student/").rehearse(
            BUILD / "screenshots" / "deb"
        )
        check_classics([*user, "slp"])
        require(not any(home.rglob("errors.log")), "no error was logged")

        shutil.copytree(root / "usr" / "lib" / NAME, root / "opt" / _AWKWARD, symlinks=True)
        homeless: Command = [*user, "HOME=/nowhere"]
        moved = App(
            [*homeless, f"/opt/{_AWKWARD}/slp-gui"], [*homeless, f"/opt/{_AWKWARD}/slp"], home, ""
        )
        with moved.trained("Read-only, under a Korean path, with no writable cache"):
            check_classics(moved.slp)
    call(*admin, "dpkg", "--purge", NAME)
    left = [
        *root.glob("usr/bin/slp*"),
        *root.glob(f"usr/**/*{NAME}*"),
        *root.glob("usr/**/*PerceptronLab*"),
    ]
    require(not left and (home / "plane.slp").exists(), "uninstalling leaves only the user's files")


def under_wine() -> None:
    installer = wine.build()
    os.environ.update(wine.WINE)
    drive = wine.PREFIX / "drive_c"
    target, documents = drive / _AWKWARD, drive / "documents"
    documents.mkdir()

    def run(*command: str | Path) -> None:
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
        case ["deb"]:
            deb()
        case ["wine"]:
            under_wine()
        case _:
            sys.exit(__doc__)
