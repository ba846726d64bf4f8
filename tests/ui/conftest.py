import gc

import pytest

from tests.ui.driver import User


@pytest.fixture
def user(qapp, qtbot, monkeypatch):
    """A settled window. As in the app, cycles are collected on the window's thread alone."""
    qapp.setStyle("Fusion")
    gc.disable()
    someone = User(monkeypatch)
    yield someone.launch().settle()
    someone.leave()
    gc.collect(0)
    gc.enable()
