"""The manual, the list of shortcuts, and About."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QColor,
    QImage,
    QKeySequence,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QMessageBox,
    QTextBrowser,
    QWidget,
)

from slp_gui import APP_NAME, __version__, paths
from slp_gui.data.images.sets import MNIST_CREDIT
from slp_gui.experiment.presets import IRIS_CREDIT
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, described, row
from slp_gui.ui.widgets.dialog import Dialog

MANUAL_PAGES = {
    "window.md": "The window",
    "teaching.md": "Lessons and handouts",
    "rules.md": "What is computed",
    "data.md": "Your own data",
    "command-line.md": "The command line",
    "file-format.md": "The .slp file",
}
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
        f"{IRIS_CREDIT}\n\n"
        "Built with Qt for Python (LGPL 3), pyqtgraph, NumPy, Numba, HiGHS and msgspec, and set in "
        "Inter (SIL Open Font License). It never uses the network.",
    )


def _close_button(dialog: QDialog) -> QDialogButtonBox:
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.reject)
    return close


def shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {
        action.objectName(): " or ".join(key.toString(native) for key in action.shortcuts())
        for action in actions
        if action.shortcuts()
    }
    rows = "".join(
        f"<tr><td>{what}</td><td>{key}</td></tr>" for what, key in (keys | _ON_THE_CANVAS).items()
    )
    dialog = Dialog(window, "Shortcuts", 480, 600)
    text = described(QTextBrowser(), "Shortcuts", "")
    text.setTabChangesFocus(True)
    text.setHtml(f"<table width='100%' cellpadding=3>{rows}</table>")
    dialog.setLayout(column(text, _close_button(dialog), margin=theme.MARGIN))
    dialog.exec()
    dialog.deleteLater()


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        """Pictures are scaled to the page."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, url)
        image, ratio = QImage(str(paths.manual() / QUrl(url).path())), self.devicePixelRatio()
        width = round(min(theme.scaled(640), image.width()) * ratio)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class Manual(Dialog):
    """The pages of docs/, which ship with the app. It stays open beside the window."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, "Manual", 920, 640)
        self.contents = described(QListWidget(), "Contents", "The manual's pages")
        self.contents.addItems(list(MANUAL_PAGES.values()))
        self.contents.setFixedWidth(theme.scaled(160))
        self.contents.setSpacing(3)
        self.page = described(_Pages(openLinks=False), "Manual page", "")
        self.page.document().setDocumentMargin(2 * theme.GAP)
        self.page.anchorClicked.connect(self._follow_link)
        self.contents.currentRowChanged.connect(self._open)
        self.contents.setCurrentRow(0)
        self.setLayout(
            column(row(self.contents, self.page), _close_button(self), margin=theme.MARGIN)
        )

    def _follow_link(self, url: QUrl) -> None:
        if url.path() in MANUAL_PAGES:
            self.contents.setCurrentRow(list(MANUAL_PAGES).index(url.path()))

    def _open(self, index: int) -> None:
        file = paths.manual() / list(MANUAL_PAGES)[index]
        self.page.setMarkdown(file.read_text(encoding="utf-8"))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        for frame in self.page.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(theme.TIGHT + 1)
                look.setBorderBrush(QColor(theme.current().border))
                frame.setFormat(look)


def manual(window: QWidget) -> None:
    dialog = window.findChild(Manual) or Manual(window)
    dialog.show()
    dialog.raise_()
