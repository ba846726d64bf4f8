import gc
import sys

import pytest

from slp_gui.ui.app import SWITCH_SECONDS
from tests.ui.driver import User


@pytest.fixture(scope="session")
def _set_up_as_the_app(qapp):
    qapp.setStyle("Fusion")
    sys.setswitchinterval(SWITCH_SECONDS)


@pytest.fixture
def user(_set_up_as_the_app, qtbot, monkeypatch):
    """A settled window. As in the app, cycles are collected on the window's thread alone."""
    gc.disable()
    someone = User(monkeypatch)
    yield someone.launch().settle()
    someone.leave()
    gc.collect(0)
    gc.enable()
