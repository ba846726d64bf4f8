"""The window's three columns. The outer two fold away, and the middle one presents."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QSplitter, QWidget

from slp_gui.ui import preferences
from slp_gui.ui.controls.panel import WIDTH
from slp_gui.ui.shell.looks import Looks
from slp_gui.ui.shell.workspace import Workspace
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import boxed, column, label, of_kind, row, tab_bar
from slp_gui.ui.widgets.icons import IconButton

_TABS = ("Plane", "Digits")
_NARROWEST_SIDE, _USUAL_SIDE_SHARE = 344, 0.275


class _Stack(QFrame):
    """Only the widget in front decides its size."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column(gap=0)
        self._front: QWidget | None = None
        self.setLayout(self._layout)

    def add(self, widget: QWidget) -> None:
        widget.hide()
        self._layout.addWidget(widget)

    def bring_to_front(self, widget: QWidget | None) -> None:
        if self._front is not None and self._front is not widget:
            self._front.hide()
        self._front = widget
        if widget is not None:
            widget.show()


class Columns(QObject):
    changed = Signal()

    def __init__(self, window: QMainWindow, looks: Looks) -> None:
        super().__init__(window)
        self._window, self._looks = window, looks
        self.controls_wanted = self.side_wanted = True
        self.presenting = False
        self._before = window.windowState(), window.size()
        self.tabs = tab_bar("Plane or Digits")
        for title in _TABS:
            self.tabs.addTab(title)
        self.waiting = label("Loading MNIST…")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._controls, self._centres, self._sides = _Stack(), _Stack(), _Stack()
        self._centres.add(self.waiting)
        self._add_dock()
        self._buttons = self._build_buttons()
        middle = column(
            row(self.tabs, None, *self._buttons.values(), gap=0),
            self._centres,
            gap=theme.TIGHT,
            grow=self._centres,
        )
        middle.setContentsMargins(theme.MARGIN, theme.TIGHT, theme.MARGIN, theme.MARGIN - 2)
        self.splitter = QSplitter(
            Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1
        )
        self.splitter.addWidget(boxed(middle))
        self.splitter.addWidget(of_kind("panel", self._sides))
        self.splitter.setStretchFactor(0, 1)
        self.splitter.splitterMoved.connect(self._remember_share)
        percent = str(preferences.store().value("inspector_percent"))
        self._side_share = int(percent) / 100 if percent.isdecimal() else _USUAL_SIDE_SHARE
        window.setCentralWidget(self.splitter)
        looks.changed.connect(self._size_to_text)
        self._size_to_text()

    def _build_buttons(self) -> dict[str, IconButton]:
        return {
            "controls": IconButton(
                "left-panel",
                "Controls",
                "Fold the controls away, or bring them back (Ctrl+[)",
                self.toggle_controls,
            ),
            "side": IconButton(
                "right-panel",
                "Inspector",
                "Fold the inspector away, or bring it back (Ctrl+])",
                self.toggle_side,
            ),
            "present": IconButton(
                "present",
                "Present",
                "Give the canvas the whole screen, or come back (F11)",
                self.toggle_presenting,
            ),
        }

    def _add_dock(self) -> None:
        self.dock = QDockWidget("Controls", self._window)
        self.dock.setObjectName("controls")
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        # With no layout its height would be -1, of which Qt 6.8 complains.
        self.dock.setTitleBarWidget(boxed(column()))
        self.dock.setWidget(of_kind("panel", self._controls))
        self._window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)

    def _size_to_text(self) -> None:
        self._controls.setFixedWidth(theme.scaled(WIDTH))
        self._sides.setMinimumWidth(theme.scaled(_NARROWEST_SIDE))
        self._show()

    def add(self, workspace: Workspace) -> None:
        self._controls.add(workspace.controls)
        self._centres.add(workspace.centre)
        self._sides.add(workspace.side)

    def bring_to_front(self, workspace: Workspace | None) -> None:
        self._controls.bring_to_front(workspace.controls if workspace else None)
        self._centres.bring_to_front(workspace.centre if workspace else self.waiting)
        self._sides.bring_to_front(workspace.side if workspace else None)

    def toggle_controls(self) -> None:
        self.controls_wanted = not self.controls_wanted
        self._show()

    def toggle_side(self) -> None:
        self.side_wanted = not self.side_wanted
        self._show()

    def open_side(self) -> None:
        self.side_wanted = True
        self._show()

    def toggle_presenting(self) -> None:
        window, self.presenting = self._window, not self.presenting
        if self.presenting:
            self._before = window.windowState(), window.size()
            self._show()
            self._looks.set_presenting(True)
            window.setWindowState(Qt.WindowState.WindowFullScreen)
            return
        state, size = self._before
        window.setWindowState(state)
        self._looks.set_presenting(False)
        if state == Qt.WindowState.WindowNoState:
            window.resize(size)

    def _show(self) -> None:
        self.dock.setVisible(self.controls_wanted and not self.presenting)
        self._sides.setVisible(self.side_wanted and not self.presenting)
        self._window.menuBar().setVisible(not self.presenting)
        self._buttons["controls"].setVisible(not self.presenting)
        self._buttons["side"].setVisible(not self.presenting)
        self._buttons["present"].shape = "close" if self.presenting else "present"
        self.share_out()
        self.changed.emit()

    def share_out(self) -> None:
        """The inspector keeps its share of the window as that grows or shrinks."""
        room = self._window.width() - (0 if self.dock.isHidden() else theme.scaled(WIDTH))
        side = max(round(self._side_share * self._window.width()), self._sides.minimumWidth())
        self.splitter.setSizes([room - side, side])

    def _remember_share(self) -> None:
        self._side_share = self._sides.width() / self._window.width()
        preferences.store().setValue("inspector_percent", round(100 * self._side_share))
