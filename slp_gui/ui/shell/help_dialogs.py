"""About, and the list of shortcuts."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QWidget

from slp_gui import APP_NAME, __version__
from slp_gui.data.images.sets import MNIST_CREDIT
from slp_gui.ui.widgets.basic import column, described

_ON_THE_CANVAS = {
    "Pan the canvas": "Arrow keys",
    "Zoom the canvas": "+ and −, or the wheel",
    "Erase the selected point": "Delete",
    "Export any plot": "Right click, or the Menu key",
}


def about(window: QWidget) -> None:
    QMessageBox.about(
        window,
        f"About {APP_NAME}",
        f"{APP_NAME} {__version__}\nSee how one neuron learns.\n\n{MNIST_CREDIT}\n\n"
        "Built with Qt for Python (LGPL 3), pyqtgraph, NumPy, Numba and HiGHS. "
        "It never uses the network.",
    )


def shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {
        a.objectName(): a.shortcut().toString(native) for a in actions if not a.shortcut().isEmpty()
    }
    rows = "".join(
        f"<tr><td>{what}</td><td>{key}</td></tr>" for what, key in (keys | _ON_THE_CANVAS).items()
    )
    dialog = QDialog(window)
    dialog.setWindowTitle("Shortcuts")
    dialog.resize(460, 600)
    text = described(QTextBrowser(), "Shortcuts", "")
    text.setTabChangesFocus(True)
    text.setHtml(f"<table width='100%' cellpadding=2>{rows}</table>")
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.reject)
    dialog.setLayout(column(text, close, margin=10))
    dialog.exec()
    dialog.deleteLater()
