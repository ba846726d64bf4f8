import gc

import pytest

from tests.ui.driver import User


@pytest.fixture
def user(qapp, qtbot, monkeypatch):
    """A settled window. As in the app, cycles are collected on the window's thread alone."""
    qapp.setStyle("Fusion")
    font = qapp.font()
    gc.disable()
    someone = User(monkeypatch)
    yield someone.launch().settle()
    someone.leave()
    qapp.setFont(font)
    gc.collect(0)
    gc.enable()
