"""A user of the real window, who clicks and types."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QMessageBox,
    QWidget,
)

from slp_gui.ui.inspector.pages import PAGES
from slp_gui.ui.shell.main_window import MainWindow
from slp_gui.ui.worker import Worker

LEFT = Qt.MouseButton.LeftButton
Button = QMessageBox.StandardButton
_PATIENCE = 60


def breathe(seconds=0.001):
    """Unlike QTest.qWait, sleeping lets the workers have the GIL."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(seconds)


def wait(condition):
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The window hangs."
        breathe()


class User:
    """Message boxes are answered from `answers`, and noted in `messages`.
    Other dialogs go to `on_dialog`, and file choosers return `path`.
    """

    def __init__(self, monkeypatch):
        self.messages, self.answers, self.on_dialog, self.path = [], [], None, None
        for chooser in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(self.path or ""), ""))
        monkeypatch.setattr(
            QFileDialog, "getExistingDirectory", lambda *_: str(self.folder or self.path or "")
        )
        self._watcher = QTimer(interval=2)
        self._watcher.timeout.connect(self._answer)
        self._watcher.start()
        self.window = self.folder = None

    def launch(self, path=None):
        self.window = MainWindow()
        self.window.resize(1366, 740)
        self.window.show()
        assert self.window.width() == 1366, "The window does not fit the screen."
        self.activate()
        self.window.start(path)
        return self

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
            wanted = self.answers.pop(0) if self.answers else Button.Discard
            QTest.mouseClick(dialog.button(wanted) or dialog.buttons()[0], LEFT)
        elif dialog and self.on_dialog and not dialog.inherits("QProgressDialog"):
            try:
                self.on_dialog(dialog)
            finally:
                if dialog.isVisible():
                    dialog.reject()

    def quit(self):
        """Close the window, discarding its work, and see that no thread outlives it."""
        self.answers = []
        assert self.window.close()
        assert not [worker for worker in self.window.findChildren(Worker) if worker.isRunning()]
        self.window.deleteLater()
        breathe()

    def leave(self):
        self.quit()
        self._watcher.stop()

    @property
    def tab(self):
        return self.window.workspace

    @property
    def session(self):
        return self.tab.session

    @property
    def document(self):
        return self.session.document

    @property
    def run(self):
        return self.session.frame.run

    @property
    def player(self):
        return self.session.player

    @property
    def settings(self):
        return self.session.experiment.settings

    @property
    def dataset(self):
        return self.session.experiment.dataset

    @property
    def evaluation(self):
        return self.session.frame.evaluation

    def settle(self):
        """Until nothing plays and nothing is being worked out."""

        def calm():
            breathe(0)
            busy = any(worker.busy for worker in self.window.findChildren(Worker))
            if busy or self.tab is None:
                return False
            return (
                self.player.settled
                and self.session.advisor.settled
                and not (self.player.playing or self.player.catching_up)
            )

        wait(calm)
        breathe(0)
        return self

    def find(self, name, kind=QWidget):
        breathe(0)
        found = [
            w
            for w in self.window.findChildren(kind)
            if w.accessibleName() == name and w.isVisible()
        ]
        assert len(found) == 1, f"{len(found)} visible widgets are called {name!r}"
        return found[0]

    def text(self, name):
        return self.find(name).text()

    def click(self, *names):
        for name in names:
            button = self.find(name, QAbstractButton)
            assert button.isEnabled(), f"{name} is disabled"
            button.setFocus()
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        return self

    def choose(self, name, text):
        box = self.find(name)
        index = box.findText(text)
        assert index >= 0, f"{name} does not offer {text!r}"
        box.setFocus()
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        return self.activate()

    def activate(self):
        """No window manager is there to give the focus back after a popup or a dialog."""

        def focused():
            breathe(0)
            window = QApplication.activeModalWidget() or self.window
            if QApplication.focusWindow() is window.windowHandle():
                return True
            window.activateWindow()
            return False

        wait(focused)
        return self

    def type(self, name, text, enter=True):
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text + "\r" * enter)
        return self

    def press(self, *keys):
        for key in keys:
            self.activate()
            QTest.keySequence(QApplication.focusWidget() or self.window, key)
        return self

    def action(self, name):
        (action,) = (a for a in self.window.menus.actions.values() if a.objectName() == name)
        return action

    def menu(self, name):
        action = self.action(name)
        assert action.isEnabled(), f"{name} is disabled"
        action.trigger()
        return self

    def page(self, name):
        inspector, page = self.tab.inspector, PAGES[name.lower()]
        self._click_tab(inspector.tabs.index(page.tab))
        if page.tab == "study":
            self.click(page.title)
        return inspector.page(name.lower())

    def _click_tab(self, index):
        bar = self.tab.inspector.bar
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())

    def result(self, name):
        """A line of the Result page. The page that was in front then comes back."""
        before = self.tab.inspector.bar.currentIndex()
        page = self.page("Result")
        breathe(0)
        (line,) = (each for each in page.findChildren(QLabel) if each.accessibleName() == name)
        text = line.text() if line.isVisible() else ""
        self._click_tab(before)
        return text

    def finish(self):
        return self.press("Shift+F8").settle()

    def at(self, x, y, plot=None):
        """Where a point of the plane is on the canvas."""
        plot = plot or self.tab.stage.canvas
        return plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))

    def drag(self, *places, on=None, each=lambda: None):
        widget = on or self.tab.stage.canvas.viewport()
        QTest.mousePress(widget, LEFT, pos=places[0])
        for place in places[1:]:
            move(widget, place, LEFT)
            each()
        QTest.mouseRelease(widget, LEFT, pos=places[-1])
        return self

    def open(self, path, on_dialog=None):
        self.path, self.on_dialog = path, on_dialog or accept
        return self.menu("Open").settle()


def move(widget, place, buttons=Qt.MouseButton.NoButton):
    event = QMouseEvent(
        QEvent.Type.MouseMove,
        QPointF(place),
        QPointF(widget.mapToGlobal(place)),
        Qt.MouseButton.NoButton,
        buttons,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(widget, event)


def accept(preview):
    wait(lambda: not any(worker.busy for worker in preview.findChildren(Worker)))
    QTest.mouseClick(preview.buttons.button(preview.buttons.StandardButton.Open), LEFT)


def cells(view):
    model = view.model()
    return [
        [model.index(r, c).data() for c in range(model.columnCount())]
        for r in range(model.rowCount())
    ]
