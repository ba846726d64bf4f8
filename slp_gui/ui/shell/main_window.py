"""The window: two tabs, the dock that holds their controls, and the menus."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import (
    QApplication,
    QDockWidget,
    QMainWindow,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from slp_gui import APP_NAME, paths
from slp_gui.experiment import presets
from slp_gui.experiment.document import Document
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.undo import Origin
from slp_gui.ui import preferences
from slp_gui.ui.files import recovery
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.shell.menus import Menus
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, column, commit_typing, label
from slp_gui.ui.worker import Worker, close_workers

_TABS = ("Plane", "Digits")
PLANE, DIGITS = range(2)
_BUILDING_MS = 90


class MainWindow(QMainWindow):
    """Nothing slow happens, and numba is not loaded, until `start` is called."""

    def __init__(self) -> None:
        super().__init__()
        stored = preferences.store()
        self.usual_font = QApplication.font()
        self.large_text = str(stored.value("large_text")).lower() == "true"
        theme.apply(name if (name := str(stored.value("theme"))) in theme.THEMES else "dark")
        theme.set_text_size(self.usual_font, self.large_text)
        self.setWindowIcon(QIcon(str(paths.resource("icons", "perceptron-lab.svg"))))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

        self.workspaces: dict[int, Workspace] = {}
        self._panels = QStackedWidget()
        self._panels.addWidget(QWidget())
        self.dock = QDockWidget("Controls", self)
        self.dock.setObjectName("controls")
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetMovable)
        self.dock.setAllowedAreas(
            Qt.DockWidgetArea.LeftDockWidgetArea | Qt.DockWidgetArea.RightDockWidgetArea
        )
        self.dock.setWidget(self._panels)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Plane or Digits")
        self._waiting = label("Loading MNIST…")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._holders = [column(), column(self._waiting)]
        for holder, title in zip(self._holders, _TABS, strict=True):
            self.tabs.addTab(boxed(holder), title)
        self.setCentralWidget(self.tabs)

        self.files = FileActions(self, self)
        self.menus = Menus(self, self)
        self._loader = Worker(self)
        self._add_workspace(PLANE, presets.generated("viewer"))
        self.tabs.currentChanged.connect(self._switch)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 740)))
        for key, restore in (("geometry", self.restoreGeometry), ("dock", self.restoreState)):
            if isinstance(value := stored.value(key), QByteArray):
                restore(value)
        self.workspaces[PLANE].controls.buttons["train"].setFocus()

    def start(self, path: Path | None = None) -> None:
        """Warm the kernel up in the background, offer any recovered work, and open `path`."""
        self.workspaces[PLANE].session.player.refresh()
        self.files.offer_recovery()
        if path:
            self.files.open(path)

    @property
    def workspace(self) -> Workspace | None:
        """The one in front; None while the digits load."""
        return self.workspaces.get(self.tabs.currentIndex())

    def document_for(self, experiment: Experiment) -> Document | None:
        workspace = self.workspaces.get(DIGITS if experiment.images else PLANE)
        return workspace.session.document if workspace else None

    def take_up(self, experiment: Experiment, origin: Origin, *, unsaved: bool = False) -> None:
        tab = DIGITS if experiment.images else PLANE
        if tab not in self.workspaces:
            self._loader.cancel()
            self._add_workspace(tab, experiment)
        self.workspaces[tab].session.document.open(experiment, origin, unsaved=unsaved)
        self.tabs.setCurrentIndex(tab)

    def adopt(self, copy: recovery.Copy) -> None:
        """The tab in front has taken up this recovered copy."""
        self.workspaces[self.tabs.currentIndex()].recovery.adopt(copy)

    def set_theme(self, name: str) -> None:
        theme.apply(name)
        preferences.store().setValue("theme", name)

    def set_large_text(self, large: bool) -> None:
        self.large_text = large
        theme.set_text_size(self.usual_font, large)
        preferences.store().setValue("large_text", large)

    def _add_workspace(self, tab: int, experiment: Experiment) -> None:
        workspace = self.workspaces[tab] = Workspace(experiment, self.menus.actions, self.files)
        self._waiting.setVisible(DIGITS not in self.workspaces)
        self._holders[tab].addWidget(workspace)
        self._panels.addWidget(workspace.controls)
        if isinstance(sizes := preferences.store().value(f"splitter{tab}"), QByteArray):
            workspace.splitter.restoreState(sizes)
        session = workspace.session
        for signal in (session.edited, session.player.mode_changed, session.framed):
            signal.connect(self._follow)
        self._switch()

    def _digits_loaded(self, experiment: Experiment) -> None:
        self._add_workspace(DIGITS, experiment)
        # Compiling competes for the GIL, so the tab is first given time to build and paint itself.
        QTimer.singleShot(_BUILDING_MS, self, self.workspaces[DIGITS].session.player.refresh)

    def _switch(self) -> None:
        if workspace := self.workspace:
            self._panels.setCurrentWidget(workspace.controls)
        else:
            self._panels.setCurrentIndex(0)
            if not self._loader.busy:
                self._loader.submit(
                    lambda _: presets.classic_digits(), self._digits_loaded, self._waiting.setText
                )
        self._follow()

    def _follow(self) -> None:
        self.menus.update()
        title = APP_NAME
        if self.workspace:
            document = self.workspace.session.document
            title = f"{'*' if document.unsaved else ''}{document.name} – {APP_NAME}"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if any(url.isLocalFile() for url in data.urls()) or (data.hasText() and not data.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        text = event.mimeData().text()
        # Later, so that the program dragged from is not held up by our dialogs.
        QTimer.singleShot(
            0, self, lambda: self.files.open(dropped[0]) if dropped else self.files.open_text(text)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        commit_typing()
        for tab, workspace in self.workspaces.items():
            if workspace.session.document.unsaved:
                self.tabs.setCurrentIndex(tab)
                if not self.files.may_discard(workspace.session.document):
                    event.ignore()
                    return
        stored = preferences.store()
        stored.setValue("geometry", self.saveGeometry())
        stored.setValue("dock", self.saveState())
        for tab, workspace in self.workspaces.items():
            stored.setValue(f"splitter{tab}", workspace.splitter.saveState())
            workspace.recovery.close()
        self.hide()
        for timer in self.findChildren(QTimer):
            timer.stop()
        close_workers(self)
