"""The few large figures above the canvas, and how the run stands."""

from contextlib import suppress

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from slp_gui.core.learning.run import Ending
from slp_gui.experiment import comparison
from slp_gui.experiment.frame import Frame
from slp_gui.experiment.text import captions
from slp_gui.ui.playback.neuron_choice import NeuronChoice
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import column, row
from slp_gui.ui.widgets.fitting import fitted

_APART = 26


class Figures(QWidget):
    """As many as there is room for. Each keeps the widest room that it has needed in this run."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Figures")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.figures: list[tuple[str, str]] = []
        self._digits: list[int] = []

    def display(self, figures: list[tuple[str, str]], *, afresh: bool) -> None:
        if afresh or len(figures) != len(self._digits):
            self._digits = [0] * len(figures)
        self._digits = [
            max(most, len(value)) for most, (value, _) in zip(self._digits, figures, strict=True)
        ]
        self.figures = figures
        self.setAccessibleDescription(", ".join(" ".join(figure) for figure in figures))
        self.update()

    @property
    def _fonts(self) -> tuple[QFont, QFont]:
        large = theme.sized(self.font(), theme.FIGURE, bold=True)
        with suppress(TypeError):  # PySide 6.8.0 cannot make a tag.
            large.setFeature(QFont.Tag("tnum"), 1)
        return large, theme.sized(self.font(), 0.94)

    def sizeHint(self) -> QSize:
        return QSize(0, sum(QFontMetrics(font).height() for font in self._fonts))

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, (large, small) = theme.current(), self._fonts
        big, little = QFontMetrics(large), QFontMetrics(small)
        left = 2
        with QPainter(self) as painter:
            for (value, meaning), digits in zip(self.figures, self._digits, strict=True):
                meaning = fitted(little, meaning, theme.scaled(230))
                needed = max(big.horizontalAdvance(value), little.horizontalAdvance(meaning))
                if left + needed > self.width():
                    break
                painter.setFont(large)
                painter.setPen(look.text)
                painter.drawText(left, big.ascent(), value)
                painter.setFont(small)
                painter.setPen(look.faint)
                painter.drawText(left, big.height() + little.ascent(), meaning)
                left += max(needed, round(0.9 * digits * big.horizontalAdvance("0"))) + _APART


class Status(QWidget):
    """A pill with a coloured dot."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Status")
        self._text, self._colour = "", ""

    def text(self) -> str:
        return self._text

    def display(self, text: str, colour: str) -> None:
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleDescription(text)
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(
            metrics.horizontalAdvance(self._text) + 2 * metrics.height() + 4, metrics.height() + 8
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _event: QPaintEvent) -> None:
        look, size = theme.current(), self.sizeHint()
        pill = QRectF(
            self.width() - size.width(),
            (self.height() - size.height()) / 2,
            size.width(),
            size.height(),
        )
        half = pill.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(look.border)
            painter.setBrush(QColor(look.panel))
            painter.drawRoundedRect(pill.adjusted(0.5, 0.5, -0.5, -0.5), half, half)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._colour))
            painter.drawEllipse(
                QPointF(pill.left() + half + 1, pill.center().y()), half / 3, half / 3
            )
            painter.setPen(look.text)
            painter.drawText(
                pill.adjusted(1.8 * half, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._text
            )


class Headline(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.figures, self.status = Figures(), Status()
        beside = column(self.status, NeuronChoice(session), gap=2)
        self.setLayout(row(self.figures, beside, grow=self.figures))
        session.player.mode_changed.connect(self.redraw)

    def draw(self, frame: Frame) -> None:
        look, player, moment = theme.current(), self.session.player, frame.moment
        self.figures.display(captions.figures(moment) if moment else [], afresh=not frame.step)
        ending = moment.evaluation.ending if moment else None
        text = captions.status(frame, player.playing)
        colour = look.accent if player.playing else look.faint
        if player.comparing:
            text = f"Comparing, {comparison.share_done(frame.pinned.values()):.0%}"
            colour = look.accent
        elif ending is Ending.CONVERGED:
            colour = look.safe
        elif ending is Ending.DIVERGED or frame.trouble:
            colour = look.warning
        self.status.display(text, colour)
