import gc

import pytest

from tests.ui.driver import User


@pytest.fixture(scope="session")
def _styled(qapp):
    qapp.setStyle("Fusion")


@pytest.fixture
def user(_styled, qtbot, monkeypatch):
    """A settled window. As in the app, cycles are collected on the window's thread alone."""
    gc.disable()
    someone = User(monkeypatch)
    yield someone.launch().settle()
    someone.leave()
    gc.collect(0)
    gc.enable()
