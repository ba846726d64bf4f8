"""The lessons that ship with the app: ordinary experiments with a note, listed by file name."""

from pathlib import Path

from slp_gui import paths
from slp_gui.experiment.format.schema import SUFFIX


def lessons() -> dict[str, Path]:
    """Title and file of each; `03 Some title.slp` is the third."""
    files = sorted(paths.resource("lessons").glob(f"*{SUFFIX}"))
    return {file.stem.partition(" ")[2]: file for file in files}
