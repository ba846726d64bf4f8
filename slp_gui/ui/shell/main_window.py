"""The window: two tabs in three columns, and the menus."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from slp_gui import APP_NAME, paths
from slp_gui.experiment import presets
from slp_gui.experiment.document import Document
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.teaching.lessons import lesson
from slp_gui.experiment.undo import Origin
from slp_gui.ui import preferences
from slp_gui.ui.files import recovery
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.shell.columns import Columns
from slp_gui.ui.shell.looks import Looks
from slp_gui.ui.shell.menus.bar import fill_menu_bar
from slp_gui.ui.shell.menus.book import ActionBook
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets.fields import commit_typing
from slp_gui.ui.widgets.focus_ring import FocusRing
from slp_gui.ui.worker import Worker, close_workers

PLANE, DIGITS = range(2)
_BUILDING_MS = 90
_USUAL_SIZE = QSize(1366, 740)
_FRAME = QSize(0, 32)
"""Room for the title bar, whose height is not known before the window shows."""


class MainWindow(QMainWindow):
    """Nothing slow happens, and numba is not loaded, until `start` is called."""

    def __init__(self) -> None:
        super().__init__()
        self.looks = Looks(self)
        self.setWindowIcon(QIcon(str(paths.resource("icons", "perceptron-lab.svg"))))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.workspaces: dict[int, Workspace] = {}
        self.columns = Columns(self, self.looks)
        self.tabs = self.columns.tabs
        self.files = FileActions(self, self)
        self.menus = ActionBook(self, self)
        fill_menu_bar(self.menus)
        self._loader = Worker(self)
        self._add_workspace(PLANE, presets.generated("viewer"))
        self.tabs.currentChanged.connect(self._switch)
        self.columns.changed.connect(self._follow)
        room = self.screen().availableSize() - _FRAME
        self.resize(_USUAL_SIZE.expandedTo(room * 0.8).boundedTo(room))
        if isinstance(geometry := preferences.store().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        FocusRing(self)
        self.workspaces[PLANE].controls.train.setFocus()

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
        if origin.lesson is not None:
            self.workspaces[tab].begin_lesson(lesson(origin.lesson).page)
        elif experiment.is_real_table:
            self.workspaces[tab].inspector.page("result")
        if experiment.has_card:
            self.columns.open_side()

    def adopt(self, copy: recovery.Copy) -> None:
        """The tab in front has taken up this recovered copy."""
        self.workspaces[self.tabs.currentIndex()].recovery.adopt(copy)

    def _add_workspace(self, tab: int, experiment: Experiment) -> None:
        workspace = self.workspaces[tab] = Workspace(
            experiment, self.menus.actions, self.files, self
        )
        self.columns.add(workspace)
        session = workspace.session
        for signal in (session.edited, session.player.mode_changed, session.framed):
            signal.connect(self._follow)
        self._switch()

    def _digits_loaded(self, experiment: Experiment) -> None:
        self._add_workspace(DIGITS, experiment)
        # Compiling competes for the GIL, so the tab is first given time to build and paint itself.
        QTimer.singleShot(_BUILDING_MS, self, self.workspaces[DIGITS].session.player.refresh)

    def _switch(self) -> None:
        self.columns.bring_to_front(self.workspace)
        if self.workspace is None and not self._loader.busy:
            self._loader.submit(
                lambda _: presets.classic_digits(),
                self._digits_loaded,
                self.columns.waiting.setText,
            )
        self._follow()

    def _follow(self) -> None:
        self.menus.update()
        title = APP_NAME
        if self.workspace:
            self.workspace.timeline.offer_play(self.columns.dock.isHidden())
            document = self.workspace.session.document
            title = f"{'*' if document.unsaved else ''}{document.name} – {APP_NAME}"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.columns.share_out()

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
        if self.columns.presenting:
            self.columns.toggle_presenting()
        preferences.store().setValue("geometry", self.saveGeometry())
        for workspace in self.workspaces.values():
            workspace.recovery.close()
        self.hide()
        for timer in self.findChildren(QTimer):
            timer.stop()
        close_workers(self)
