"""The lines of text that belong to the picture above them, and are exported with it."""

from PySide6.QtGui import QPainter, QPaintEvent

from slp_gui.core.numbers import count, percent
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.text import wording
from slp_gui.experiment.text.equations import true_equation
from slp_gui.ui.playback.session import Session
from slp_gui.ui.playback.view import View
from slp_gui.ui.widgets import theme
from slp_gui.ui.widgets.basic import Line, column

_LONGEST_EQUATION = 64


def _learned(moment: Moment) -> str:
    state, problem = moment.evaluation.state, moment.problem
    if moment.neuron is None or moment.boundary is None:
        return "━ the borders between the classes" if problem.dataset.is_planar else ""
    text = moment.boundary.text
    if not problem.dataset.is_planar and not 0 < len(text) <= _LONGEST_EQUATION:
        text = "score = 0; the Weights page lists the weights"
    whose = f" ({problem.coding.title(moment.neuron)})" if problem.neurons > 1 else ""
    return f"━ {'learned' if state.step else 'start'}{whose}:  {text}"


def _accuracy(moment: Moment) -> str:
    train, test = moment.focused.train, moment.focused.test
    text = f"Training accuracy {percent(train.accuracy)} ({count(train.wrong, 'mistake')})"
    if test:
        text += f" · test accuracy {percent(test.accuracy)} ({test.wrong:,} wrong of {test.rows:,})"
    return text


class Readout(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.true, self.learned = Line("True line"), Line("Learned line")
        self.outcome, self.accuracy = Line("Outcome"), Line("Accuracy")
        layout = column(self.true, self.learned, self.outcome, self.accuracy)
        layout.setContentsMargins(12, 2, 8, 6)
        layout.setSpacing(0)
        self.setLayout(layout)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.current().canvas)

    def draw(self, frame: Frame) -> None:
        look, experiment, moment = theme.current(), frame.experiment, frame.moment
        settings, images = experiment.settings, experiment.images is not None
        self.true.colour, self.learned.colour = look.true_line, look.learned_line
        self.true.setVisible(experiment.true_line is not None)
        if experiment.true_line:
            self.true.setText(f"━ true:  {true_equation(experiment.true_line)}")
        self.learned.setVisible(not images)
        self.learned.setText(_learned(moment) if moment and not images else "")
        begun = moment and frame.step
        facts = (
            [wording.outcome(moment.run, moment.evaluation.state)]
            if moment and begun
            else ["Not trained yet"]
        )
        facts += ["standardised"] * (settings.scale == "standard") + ["deskewed"] * settings.deskew
        facts += ["shuffled"] * (settings.order == "shuffle")
        if skipped := experiment.dataset.skipped:
            facts.append(f"{count(skipped, 'row')} skipped")
        if settings.held_out and not experiment.dataset.test_count:
            facts.append(f"{percent(settings.held_out)} held out")
        self.outcome.setText(" · ".join(facts))
        self.accuracy.setText(_accuracy(moment) if moment and begun else "")
