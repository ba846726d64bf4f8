"""From the command to the first painted plot, beside a bare PySide6 and pyqtgraph window."""

import os
import subprocess
import sys
import tempfile

from tests.benchmarks.timing import row, side_by_side, table

EXIT_WHEN_PAINTED = """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
paint = pg.GraphicsView.paintEvent
def painted(view, event):
    paint(view, event)
    QTimer.singleShot(0, lambda: os._exit(0))
pg.GraphicsView.paintEvent = painted
"""
BARE = """
app, plot = QApplication([]), pg.PlotWidget()
plot.resize(1366, 740)
plot.plot([1, 2])
plot.show()
app.exec()
"""
OURS = "from slp_gui.ui.app import main; main()"


def main():
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | {"SLP_STATE_DIR": state}

        def process(script):
            return lambda: subprocess.run(
                [sys.executable, "-c", script], env=environment, check=True, capture_output=True
            )

        own, bare = side_by_side(
            process(EXIT_WHEN_PAINTED + OURS), process(EXIT_WHEN_PAINTED + BARE), rounds=11
        )
        table("work", "ours", "bare", "ratio", "goal")
        row(
            "the window appears",
            f"{own * 1e3:.0f} ms",
            f"{bare * 1e3:.0f} ms",
            f"{own / bare:.2f} ×",
            "1.5 ×",
        )
        table("slp train, whole command", "time")
        ten = "mnist --classes all --algorithm averaged --epochs 10 --order shuffle --init zeros"
        for words in ("viewer", "mnist", ten, f"{ten} --multiclass pairwise --deskew"):
            script = f"from slp_gui.cli.main import main; main({['train', *words.split()]})"
            row(f"`{words}`", f"{side_by_side(process(script), rounds=3)[0]:.2f} s")


if __name__ == "__main__":
    main()
