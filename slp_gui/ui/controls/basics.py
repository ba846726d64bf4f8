"""The controls that are always in view: data, classes, algorithm, rate, bias value and epochs."""

from collections.abc import Callable

from slp_gui.core.numbers import exact, short
from slp_gui.core.settings import LIMITS
from slp_gui.data.generators import GENERATORS
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form
from slp_gui.ui.controls.rate_slider import RateSlider
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import FAINT, Choice, Field, boxed, column, label, row, tool_button

_OWN, _OPEN, _MNIST = "own", "open", "mnist"
_MODES = {
    "pair": "A pair",
    "single": "One against the rest",
    "one-vs-rest": "All: one-vs-rest",
    "pairwise": "All: pairwise vote",
}


def _many_classes(experiment: Experiment) -> bool:
    return len(experiment.dataset.classes) > 2


class Basics(Form):
    def __init__(self, session: Session, open_file: Callable[[], object]) -> None:
        super().__init__(session)
        self._open_file = open_file
        self.data = Choice("Data", "What the neuron learns from", {}, self._choose_data)
        self.add("Data", self.data, self._show_data)
        self._add_classes()
        self.add_choice("algorithm", "The learning rule")
        self._add_rate()
        self.add_number(
            "bias_value", "The constant fed to the bias weight. 0 pins the line to the origin."
        )
        self.add_number("epochs", "The most passes over the data")
        session.player.framed.connect(self._show_rate)
        self.follow()

    def follow(self) -> None:
        super().follow()
        self.controls["algorithm"].setToolTip(self.session.experiment.settings.rule.summary)

    def _show_data(self, experiment: Experiment) -> None:
        if experiment.images:
            options, shown = {_MNIST: "MNIST"}, _OWN if experiment.images.path else _MNIST
        else:
            options = {kind: source.title for kind, source in GENERATORS.items()}
            shown = experiment.recipe.kind if experiment.recipe else _OWN
        if shown == _OWN:
            name = experiment.dataset.name
            edited = f"Edited: {name}" if name in options.values() else name
            options[_OWN] = "Your points" if name == GENERATORS["empty"].title else edited
        self.data.offer(options | {_OPEN: "Open a file…"})
        self.data.display(shown)

    def _choose_data(self, kind: str) -> None:
        if kind == _OPEN:
            self.follow()
            self._open_file()
        elif kind == _MNIST:
            self.session.switch_when_ready(presets.classic_digits)
        elif kind != _OWN:
            self.session.switch_to(presets.generated(kind, self.session.experiment.settings))

    def _add_classes(self) -> None:
        self.mode = Choice("Classes", "Which classes are told apart", _MODES, self._choose_classes)
        self.first = Choice(
            "First class", "In a pair, the negative class", {}, self._choose_classes
        )
        self.second = Choice("Second class", "The positive class", {}, self._choose_classes)
        self.add("Classes", self.mode, self._show_classes, _many_classes)
        self._and = label("and")
        picks = row(self.first, self._and, self.second)
        picks.setStretchFactor(self.first, 1)
        picks.setStretchFactor(self.second, 1)
        self.add(
            "", boxed(picks), lambda _: None, lambda e: _many_classes(e) and e.settings.classes
        )

    def _show_classes(self, experiment: Experiment) -> None:
        settings, classes = experiment.settings, experiment.dataset.classes
        chosen = settings.classes
        self.mode.display((settings.multiclass, "single", "pair")[len(chosen)])
        for choice, name in zip((self.first, self.second), chosen, strict=False):
            choice.offer({each: each for each in classes})
            choice.display(name)
        for widget in (self._and, self.second):
            widget.setVisible(len(chosen) == 2)

    def _choose_classes(self, _value: object) -> None:
        experiment, mode = self.session.experiment, self.mode.value
        classes, before = experiment.dataset.classes, experiment.settings.classes
        if mode not in ("pair", "single"):
            self.session.change(classes=(), multiclass=mode)
            return
        first = self.first.value if before else classes[0]
        second = self.second.value if len(before) == 2 else classes[classes[0] == first]
        if first == second:
            first, second = before[::-1]  # Choosing the other one's class swaps the two.
        self.session.change(classes=(first, second) if mode == "pair" else (first,))

    def _add_rate(self) -> None:
        session = self.session
        self.rate = Field(
            "Learning rate",
            "The size of an update. Leave it empty for a safe one.",
            self._type_rate,
        )
        self.rate.refused.connect(session.refused)
        self.auto = tool_button(
            "Auto", "Let the app choose a safe rate", lambda: self._type_rate("")
        )
        field = boxed(row(self.rate, self.auto))
        field.setFocusProxy(self.rate)
        self.add("Learning rate", field, lambda _: self._show_rate())
        self.slider = RateSlider(lambda rate: session.change(learning_rate=rate))
        self.safe = label(role=FAINT)
        marked = boxed(column(self.slider, self.safe))
        self.add("", marked, lambda _: None, lambda e: e.settings.algorithm == "adaline")

    def _type_rate(self, text: str) -> None:
        auto = not text.strip() or text.strip().casefold().startswith("auto")
        self.session.change(learning_rate=None if auto else LIMITS["learning_rate"].parse(text))

    def _show_rate(self) -> None:
        settings, moment = self.session.experiment.settings, self.session.frame.moment
        run = moment.evaluation.run if moment else None
        in_use = run.course.rates[-1][1] if run and run.settings == settings else None
        rate = settings.learning_rate
        typed = rate is not None and not (settings.rate_is_preset and in_use not in (None, rate))
        self.rate.display(exact(rate) if rate is not None and typed else "")
        self.rate.setPlaceholderText(f"Auto ({short(in_use)})" if in_use and not typed else "Auto")
        self.auto.setVisible(typed)
        limit = moment.safe_rate if moment else None
        if in_use and limit:
            self.slider.display(in_use, limit)
        self.safe.setText(f"Safe below {short(limit, 2)}" if limit else "")
