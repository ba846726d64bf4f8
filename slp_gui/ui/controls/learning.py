"""The dock's second section: the algorithm, learning rate, bias value and epochs."""

import math
from functools import lru_cache, partial

from slp_gui.core.numbers import exact, rounded, short
from slp_gui.core.settings import SETTINGS
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import FAINT, boxed, check_box, label, of_kind, row, tool_button
from slp_gui.ui.widgets.fields import Choice, Field
from slp_gui.ui.widgets.sliders import StopSlider

_BIAS_VALUES = (
    -1.0,
    0.0,
    *(rounded(f * 10.0**p, 1) for p in range(-1, 3) for f in (1, 2, 3, 5)),
    1000.0,
)
_RATE_DIGITS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)


@lru_cache(maxsize=4)
def _rates_around(auto: float, limit: float | None) -> list[float]:
    """Round rates from a hundredth of Auto's to a hundred times it, or ten times a safe limit."""
    allowed = SETTINGS["learning_rate"].limit
    low = max(auto / 100, allowed.low)
    high = min(100 * auto, 10 * (limit or math.inf), allowed.high)
    high = max(high, low)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    rates = [rounded(digits * 10.0**power, 2) for power in powers for digits in _RATE_DIGITS]
    return [rate for rate in rates if low <= rate <= high] or [low]


class LearningSection(Form):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_heading("Algorithm")
        self._add_algorithm()
        self._add_rate()
        self._add_bias()
        self.add_setting("epochs")
        live = check_box(
            "Live",
            "Retrain at once after every change, even in mid-drag (Ctrl+L)",
            session.set_live,
        )
        live.setText("Live: retrain at every change")
        self.add("", live, lambda _: live.setChecked(session.player.live))
        session.framed.connect(self._show_rate)
        self.follow()

    def _add_algorithm(self) -> None:
        setting = SETTINGS["algorithm"]
        choice = Choice(
            setting.title, setting.help, setting.options, lambda v: self.change(algorithm=v)
        )
        summary = label(wrap=True, role=FAINT)

        def display(experiment: Experiment) -> None:
            rule = experiment.settings.rule
            choice.display(experiment.settings.algorithm)
            choice.setToolTip(rule.detail or rule.summary)
            summary.setText(rule.summary)

        self.add("", choice, display)
        self.add("", summary)

    def _slide(self, name: str, value: float, joined: bool) -> None:
        self.session.document.slide(name, value, joined=joined, afresh=self.session.player.live)

    def _add_bias(self) -> None:
        self.add_setting("bias_value")
        slider = StopSlider(
            "Bias slider", "Drag to change the bias value", partial(self._slide, "bias_value")
        )
        self.add("", slider, lambda e: slider.display(_BIAS_VALUES, e.settings.bias_value))

    def _add_rate(self) -> None:
        setting = SETTINGS["learning_rate"]
        self.rate = Field(
            setting.title,
            "The size of an update. Leave it empty for Auto, a safe one.",
            lambda text: self.change(learning_rate=setting.parse(text)),
        )
        self.add(setting.title, self.rate, lambda _: self._show_rate())
        self.slider = StopSlider(
            "Rate slider", "Drag to change the learning rate", partial(self._slide, "learning_rate")
        )
        self.auto = of_kind(
            "link",
            tool_button(
                "Auto", "Let the app choose a safe rate", lambda: self.change(learning_rate=None)
            ),
        )
        self.add("", boxed(row(self.slider, self.auto, gap=4)))
        self.safe = label(role=FAINT)
        self.add("", self.safe, when=lambda e: e.settings.rule.loss.linear)

    def _show_rate(self) -> None:
        settings, moment = self.session.experiment.settings, self.session.frame.moment
        in_use = moment.run.rates[-1][1] if moment and moment.run.settings == settings else None
        # An experiment's own rate gives way to Auto once it is unsafe.
        rate = settings.learning_rate if in_use in (None, settings.learning_rate) else None
        self.rate.display("" if rate is None else exact(rate))
        self.rate.setPlaceholderText(f"Auto {short(in_use)}" if in_use and rate is None else "Auto")
        self.auto.setEnabled(rate is not None)
        limit = moment.safe_rate if moment else None
        self.safe.setText(f"Green is safe: below {short(limit, 2)}" if limit else "")
        if moment and in_use:
            self.slider.display(_rates_around(moment.auto_rate, limit), in_use, limit)
