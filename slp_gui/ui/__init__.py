"""The window."""

import os

# pyqtgraph would take PyQt if that is installed too.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
