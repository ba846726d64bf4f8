"""What Qt is told of the command line. A process has only one application, so each has its own."""

import subprocess
import sys

import pytest

_SHOW = """
from slp_gui.ui.shell.launch import Application
print(ascii(Application().arguments()[1:]))
"""


def _seen_by_qt(argument):
    command = [sys.executable, "-c", _SHOW, argument]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_qt_knows_the_file_argument_so_that_macos_opens_it_once():
    assert _seen_by_qt("my work.slp") == "['my work.slp']"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
def test_a_file_name_that_is_not_utf_8_does_not_crash_qt():
    assert _seen_by_qt(b"caf\xe9.csv") == "['caf?.csv']"
