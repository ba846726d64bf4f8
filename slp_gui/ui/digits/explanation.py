"""Why one image got its class: each class's score, and each pixel's part in one of them."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from slp_gui.core.classes import NO_CLASS
from slp_gui.core.dataset import Array
from slp_gui.core.model import Model
from slp_gui.core.numbers import short
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, described, label, row, shared
from slp_gui.ui.widgets.tiles import Tile, TileGrid

_MOST_BARS = 10


class ScoreBars(QWidget):
    """`bars` holds (class, name, value); a click asks about that class."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        described(self, "Scores", "Click a class to see what speaks for it")
        self.setMinimumSize(130, 60)
        self.bars: list[tuple[int, str, float]] = []
        self.marked = NO_CLASS

    @property
    def _pitch(self) -> float:
        return min(self.height() / max(len(self.bars), 1), 1.6 * self.fontMetrics().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, pitch = theme.current(), self._pitch
        font = self.font()
        font.setPointSizeF(
            font.pointSizeF() * min(1, max(0.6, pitch / self.fontMetrics().height()))
        )
        largest = max([abs(value) for _, _, value in self.bars] + [1e-30])
        signed = any(value < 0 for _, _, value in self.bars)
        left, right = 0.2 * self.width(), 0.68 * self.width()
        zero = (left + right) / 2 if signed else left
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), look.canvas)
            painter.setFont(font)
            for place, (index, name, value) in enumerate(self.bars):
                top, middle = place * pitch, Qt.AlignmentFlag.AlignVCenter
                bar = QRectF(zero, top + 0.2 * pitch, (right - zero) * value / largest, 0.6 * pitch)
                painter.fillRect(bar.normalized(), look.diverging[3 if value >= 0 else 1])
                painter.setPen(look.mark if index == self.marked else look.text)
                painter.drawText(
                    QRectF(0, top, left - 6, pitch), middle | Qt.AlignmentFlag.AlignRight, name
                )
                painter.drawText(
                    QRectF(right + 4, top, self.width(), pitch), middle, short(value, 3)
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if 0 <= (place := int(event.position().y() // self._pitch)) < len(self.bars):
            self.chosen.emit(self.bars[place][0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = (event.key() == Qt.Key.Key_Down) - (event.key() == Qt.Key.Key_Up)
        classes = [index for index, _, _ in self.bars]
        if move and self.marked in classes:
            self.chosen.emit(classes[(classes.index(self.marked) + move) % len(classes)])
        else:
            event.ignore()


class Explanation(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = label(wrap=True)
        self.verdict.setAccessibleName("Verdict")
        self.grid, self.bars = TileGrid("Pixel contributions"), ScoreBars()
        self.bars.chosen.connect(self._ask_about)
        pictures = shared(row(self.grid, self.bars), 3, 1)
        self.verdict.setContentsMargins(theme.GAP, 0, theme.GAP, 0)
        self.setLayout(column(self.verdict, pictures, gap=2))
        self.grid.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.grid.setMinimumHeight(115)
        self.predicted = NO_CLASS
        self._subject: tuple[Model, Array, int] | None = None

    def clear(self, hint: str) -> None:
        self._subject, self.predicted, self.bars.bars = None, NO_CLASS, []
        self.verdict.setText(hint)
        self.grid.display([])
        self.bars.update()

    def display(self, model: Model, image: Array, truth: int = NO_CLASS) -> None:
        """`image` is as the data set would hold it, before any deskewing."""
        self._subject = (model, image, truth)
        self._ask_about(NO_CLASS)

    def _ask_about(self, asked: int) -> None:
        if self._subject is None:
            return
        model, image, truth = self._subject
        coding, features = model.coding, model.features
        scores = model.scores(image.reshape(1, -1))
        self.predicted = int(model.classes_for(scores)[0])
        merits = _merits(model, scores[0])
        ranking = np.argsort(-merits, kind="stable").tolist()
        subject = max(self.predicted if asked == NO_CLASS else asked, 0)
        neuron = 0 if coding.neurons == 1 else subject
        if coding.pairwise:
            rival = next(
                c for c in (self.predicted, truth, *ranking) if c not in (subject, NO_CLASS)
            )
            neuron = int(np.flatnonzero(coding.signs[subject] * coding.signs[rival])[0])

        received = features.values(image.reshape(1, -1))
        weights = model.weights[neuron, :-1]
        parts = weights * features.fed(received)[0, :-1]
        product = "scaled product" if features.standardised else "product"
        self.grid.display(
            [
                Tile(0, 0, received.reshape(image.shape), "input"),
                Tile(0, 1, weights.reshape(image.shape), "weights", own_scale=True),
                Tile(0, 2, parts.reshape(image.shape), product),
            ]
        )
        self.bars.bars = [
            (c, coding.classes[c], float(merits[c])) for c in sorted(ranking[:_MOST_BARS])
        ]
        self.bars.marked = subject
        self.bars.update()
        reading = "a tie" if self.predicted == NO_CLASS else coding.classes[self.predicted]
        label = "" if truth == NO_CLASS else f", labelled {coding.classes[truth]}"
        bias = model.weights[neuron, -1] * features.bias_value
        votes = " The bars are votes." if coding.pairwise else ""
        self.verdict.setText(
            f"Read as {reading}{label}. {coding.title(neuron)}: pixels {short(parts.sum(), 3)}, "
            f"bias {short(bias, 3)}, score {short(scores[0, neuron], 3)}.{votes}"
        )


def _merits(model: Model, scores: Array) -> Array:
    """What speaks for each class: its votes, or its score."""
    coding = model.coding
    if coding.pairwise:
        return (coding.signs == 2 * model.sides_for(scores) - 1).sum(axis=1)
    return coding.signs[:, 0] * model.above_threshold(scores[0]) if coding.neurons == 1 else scores
