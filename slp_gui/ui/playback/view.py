"""The base of every widget that shows the session's frame."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from slp_gui.experiment.frame import Frame
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import LOOK_CHANGES


class View(QWidget):
    """`draw` is called for each frame and each change of look, but only while it can be seen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.document = session.document
        session.framed.connect(self.redraw)

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        if self.isVisible():
            self.draw(self.session.frame)

    def showEvent(self, _event: QShowEvent) -> None:
        self.draw(self.session.frame)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in LOOK_CHANGES and self.isVisible():
            QTimer.singleShot(0, self, self.redraw)
