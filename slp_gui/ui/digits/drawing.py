"""A digit of the user's own: read as it is drawn, and kept to be learned from."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.core.numbers import count, percent
from slp_gui.data.images.drawings import VARIATIONS, variations, with_drawings
from slp_gui.data.images.handwriting import normalised
from slp_gui.experiment.frame import Frame
from slp_gui.ui.digits.explanation import Explanation
from slp_gui.ui.digits.pad import Pad
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import FAINT, boxed, button, column, keep_room, label, row, shared
from slp_gui.ui.widgets.fields import Choice
from slp_gui.ui.widgets.fitting import fitted


class Answer(QWidget):
    """The class as large as it fits, and how sure the model is of it."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Answer")
        self.setMinimumSize(80, 130)
        self.name = self.sureness = ""

    def display(self, name: str, sureness: str) -> None:
        self.name, self.sureness = name, sureness
        self.setAccessibleDescription(f"{name} {sureness}")
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, line = theme.current(), self.fontMetrics().height()
        fitting = 0.85 * self.width() / max(self.fontMetrics().horizontalAdvance(self.name), 1)
        large = theme.sized(self.font(), max(min(fitting, 6), 1))
        large.setBold(True)
        with QPainter(self) as painter:
            painter.setPen(look.faint)
            below = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(self.rect().adjusted(0, 0, 0, -line), below, self.sureness)
            painter.setPen(look.text)
            painter.setFont(large)
            painter.drawText(
                self.rect().adjusted(0, 0, 0, -2 * line),
                Qt.AlignmentFlag.AlignCenter,
                fitted(painter.fontMetrics(), self.name, self.width()),
            )


def _limits(model: Model) -> str:
    """Empty unless the model tells only two classes apart."""
    if model.coding.neurons > 1:
        return ""
    first, second = model.coding.classes
    return f"It knows only “{first}” and “{second}”, and reads all that you draw as one of them."


class DrawPage(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pad, self.answer = Pad(), Answer()
        self.explanation = why = Explanation(self, colour_bar=False)
        why.verdict.setForegroundRole(FAINT)
        self.pad.drawn.connect(self.redraw)
        self.limits = label(wrap=True)
        self.limits.setAccessibleName("What it knows")
        self._label_chosen = False
        self.label = Choice("Its class", "What you have drawn", {}, self._choose_label)
        self.keep = button("Learn it", "Add it to the training images, and train again", self._keep)
        clear = button("Clear", "Wipe the pad", self._wipe)
        tools = row(clear, None, label("It is"), self.label.widened(), self.keep)
        self.label.setMaximumWidth(theme.scaled(120))
        reading = shared(row(self.answer, why.bars), 2, 3)
        self._reading = boxed(column(reading, why.grid))
        keep_room(self._reading)
        why.grid.setFixedHeight(theme.scaled(120))
        self.pad.setMinimumHeight(150)
        why.verdict.setMinimumHeight(2 * self.fontMetrics().height())
        why.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(
            column(self.pad, tools, self.limits, why.verdict, self._reading, grow=self.pad)
        )

    def _choose_label(self, _label: int) -> None:
        self._label_chosen = True

    def _wipe(self) -> None:
        self._label_chosen = False
        self.pad.wipe()

    def _keep(self) -> None:
        dataset = self.session.experiment.dataset
        if not (self.pad.strokes and dataset.image_shape):
            return
        images = variations(self.pad.strokes, dataset.image_shape)
        labels = np.full(len(images), self.label.value)
        self.document.edit(
            "learn a drawing",
            lambda old: old.with_points(with_drawings(old.dataset, images, labels)),
            handmade=True,
        )
        self._label_chosen = True
        self.session.player.skip_to_end()

    def draw(self, frame: Frame) -> None:
        dataset, evaluation = frame.experiment.dataset, frame.evaluation
        in_use = frame.experiment.settings.classes
        offered = in_use if len(in_use) == 2 else dataset.classes
        self.label.offer({dataset.classes.index(name): name for name in offered})
        self.keep.setEnabled(bool(self.pad.strokes))
        self.limits.setText(_limits(evaluation.model) if evaluation else "")
        self.limits.setVisible(bool(self.limits.text()))
        if not (evaluation and frame.has_result and dataset.image_shape):
            self._hint("Press Train first, so that there is something to read your drawing.")
        elif self.pad.strokes:
            self._read(evaluation.model, normalised(self.pad.strokes, dataset.image_shape))
        elif dataset.drawn:
            self._hint(f"It has learned from {count(dataset.drawn // VARIATIONS, 'drawing')}.")
        else:
            self._hint("It answers as you draw. If it is wrong, tell it, and it learns your hand.")

    def _hint(self, text: str) -> None:
        self.explanation.clear(text)
        self._reading.hide()

    def _read(self, model: Model, image: Array) -> None:
        self.explanation.display(model, image)
        self._reading.show()
        predicted = self.explanation.predicted
        name = "?" if predicted == NO_CLASS else model.coding.classes[predicted]
        sureness = model.sureness(model.scores(image.reshape(1, -1)))
        self.answer.display(name, "" if sureness is None else f"{percent(sureness[0])} sure")
        classes = self.session.experiment.dataset.classes
        if name in classes and not self._label_chosen:
            self.label.display(classes.index(name))
