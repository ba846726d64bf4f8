"""The .deb and the portable tarball."""

import gzip
import hashlib
import platform
import shutil
import subprocess
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

from bundle import ICON_SIZES
from environment import BUILD, DIST, PACKAGING, ROOT, VERSION, call
from installers import announce, icons_of
from system import need_packages

NAME = "perceptron-lab"
_MAINTAINER = "Perceptron Lab maintainers <maintainers@perceptron-lab.example>"
_COMPONENT = "org.perceptronlab.PerceptronLab"


def _output(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(
        command, check=True, capture_output=True, text=True, cwd=folder
    ).stdout.strip()


def _is_elf(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def _dependencies(stage: Path, installed: Path) -> str:
    """The packages of the libraries that the bundle links to and does not hold."""
    (stage.parent / "control").write_text(f"Source: {NAME}\n\nPackage: {NAME}\nArchitecture: any\n")
    programs = [path for path in _files(installed) if _is_elf(path)]
    private = {f"-l{path.parent}" for path in programs}
    found = _output(
        "dpkg-shlibdeps",
        "-O",
        "--ignore-missing-info",
        *private,
        *programs,
        folder=stage.parents[1],
    )
    return found.removeprefix("shlibs:Depends=")


def debian_package(bundle: Path) -> Path:
    need_packages("dpkg-dev", "lintian", "desktop-file-utils", "appstream")
    stage, now = BUILD / "deb" / "debian" / NAME, datetime.now(UTC)
    shutil.rmtree(stage, ignore_errors=True)
    installed, share = stage / "usr" / "lib" / NAME, stage / "usr" / "share"
    shutil.copytree(bundle, installed, symlinks=True)
    values = {
        "version": VERSION,
        "maintainer": _MAINTAINER,
        "date": f"{now:%Y-%m-%d}",
        "mail_date": format_datetime(now),
        "architecture": _output("dpkg", "--print-architecture"),
    }

    def put(target: Path, content: bytes) -> Path:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(gzip.compress(content, mtime=0) if target.suffix == ".gz" else content)
        return target

    def fill(template: str, target: Path) -> Path:
        return put(target, (PACKAGING / "linux" / template).read_text().format_map(values).encode())

    entry = fill(f"{NAME}.desktop", share / "applications" / f"{NAME}.desktop")
    metainfo = fill("metainfo.xml", share / "metainfo" / f"{_COMPONENT}.metainfo.xml")
    fill("mime.xml", share / "mime" / "packages" / f"{NAME}.xml")
    fill("copyright", share / "doc" / NAME / "copyright")
    fill("changelog", share / "doc" / NAME / "changelog.gz")
    fill("lintian-overrides", share / "lintian" / "overrides" / NAME)
    icons = {
        f"{size}x{size}/apps/{NAME}.png": icons_of(bundle) / f"{size}.png" for size in ICON_SIZES
    }
    icons[f"scalable/apps/{NAME}.svg"] = ROOT / "resources" / "icons" / f"{NAME}.svg"
    for place, icon in icons.items():
        put(share / "icons" / "hicolor" / place, icon.read_bytes())
    (stage / "usr" / "bin").mkdir()
    for program in ("slp", "slp-gui"):
        (stage / "usr" / "bin" / program).symlink_to(f"../lib/{NAME}/{program}")
        fill("slp.1", share / "man" / "man1" / f"{program}.1.gz")

    files = _files(stage)
    values["size"] = str(sum(path.stat().st_size for path in files) // 1024)
    sums = (f"{hashlib.md5(p.read_bytes()).hexdigest()}  {p.relative_to(stage)}\n" for p in files)
    put(stage / "DEBIAN" / "md5sums", "".join(sums).encode())
    values["libraries"] = _dependencies(stage, installed)
    fill("control", stage / "DEBIAN" / "control")
    for path in (stage, *stage.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path.parent == installed else 0o644)

    package = DIST / f"{NAME}_{VERSION}_{values['architecture']}.deb"
    DIST.mkdir(exist_ok=True)
    call("desktop-file-validate", entry)
    call("appstreamcli", "validate", "--no-net", metainfo)
    call("dpkg-deb", "--build", "--root-owner-group", "-Zxz", "-z9", stage, package)
    call("lintian", "--allow-root", "--fail-on", "error,warning", package)
    return announce(package)


def tarball(bundle: Path) -> Path:
    need_packages("xz-utils")
    archive = DIST / f"{NAME}-{VERSION}-linux-{platform.machine()}.tar.xz"
    options = ("--create", "--xz", "--owner=0", "--group=0", "--sort=name")
    call(
        "tar",
        *options,
        "--file",
        archive,
        bundle.name,
        folder=bundle.parent,
        env={"XZ_OPT": "-9 -T0"},
    )
    return announce(archive)
