"""Choosing between the whole model and one of its separate neurons."""

from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.fields import Choice


class NeuronChoice(Choice):
    """It hides where there is nothing to choose: with one neuron, or with joint classes."""

    def __init__(self, session: Session) -> None:
        tip = "Whether the picture, the figures and the curves are of the whole model or one neuron"
        super().__init__("Neuron", tip, {}, session.player.choose_neuron)
        self._session = session
        self.widened().setMaximumWidth(260)
        self.setMinimumWidth(110)
        self.hide()
        session.framed.connect(self._follow)

    def _follow(self) -> None:
        moment = self._session.frame.moment
        if moment is None:
            if len(self._session.experiment.dataset.classes) <= 2:
                self.hide()
            return
        coding = moment.problem.coding
        self.offer({None: "All classes"} | {k: coding.title(k) for k in range(coding.neurons)})
        self.display(moment.neuron)
        self.setVisible(coding.neurons > 1 and not coding.joint)
