"""The rules of the installers and the locks that need no build."""

import importlib
from pathlib import Path

import pytest

_PACKAGING = Path(__file__).parents[1] / "packaging"


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(_PACKAGING)
    return importlib.import_module


def test_an_installer_over_110_mb_fails_the_build(script, tmp_path):
    announce, installer = script("installers").announce, tmp_path / "setup.exe"
    with installer.open("wb") as stream:
        stream.truncate(110_000_000)
        assert announce(installer) == installer
        stream.truncate(110_000_001)
        with pytest.raises(SystemExit, match="over the limit of 110 MB"):
            announce(installer)


def test_a_bundle_without_a_picture_reader_fails_the_build(script):
    with pytest.raises(SystemExit, match=r"lacks PIL\.JpegImagePlugin"):
        script("bundle").check_modules([("PIL.PngImagePlugin", "", "PYMODULE")])


def test_the_lowest_lock_holds_the_lower_bounds(script):
    def release(pin):
        name, version = pin.casefold().split("==")
        return name, (*version.split("."), "0", "0", "0")[:4]

    locked = (_PACKAGING / "locks" / "lowest.txt").read_text().splitlines()
    assert set(map(release, script("locking").lower_bounds())) <= set(map(release, locked))


@pytest.mark.parametrize("lock", sorted(_PACKAGING.glob("locks/*.txt")), ids=lambda lock: lock.stem)
def test_a_lock_names_no_host_and_no_path(lock):
    assert not {"/", "\\", "@"} & set(lock.read_text())
