"""The controls that are always in view: data, classes, algorithm, rate, bias value and epochs."""

from functools import partial

from slp_gui.core.numbers import exact, short
from slp_gui.core.rules import SQUARED_LOSS
from slp_gui.core.settings import SETTINGS
from slp_gui.data.generators import GENERATORS
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Form
from slp_gui.ui.controls.rate_slider import RateSlider
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import FAINT, Choice, Field, boxed, column, label, row, tool_button

_OWN, _OPEN, _MNIST = "own", "open", "mnist"
_SOME_CLASSES = {"pair": "A pair", "single": "One against the rest"}


def _many_classes(experiment: Experiment) -> bool:
    return len(experiment.dataset.classes) > 2


class Basics(Form):
    def __init__(self, session: Session, files: FileActions) -> None:
        super().__init__(session)
        self._files = files
        self.data = Choice("Data", "What the neuron learns from", {}, self._choose_data)
        self.add("Data", self.data, self._show_data)
        self._add_classes()
        for name, setting in SETTINGS.items():
            if name == "learning_rate":
                self._add_rate()
            elif setting.basic and name not in ("classes", "multiclass"):
                self.add_setting(name)
        session.framed.connect(self._show_rate)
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
            self._files.choose_file()
        elif kind == _MNIST:
            self._files.take_up_preset(presets.classic_digits)
        elif kind != _OWN:
            self._files.take_up_preset(
                partial(presets.generated, kind, self.session.experiment.settings)
            )
        self.follow()

    def _add_classes(self) -> None:
        self.mode = Choice("Classes", "Which classes are told apart", {}, self._choose_classes)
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
        ways = SETTINGS["multiclass"].options
        if not settings.rule.loss.joinable:
            del ways["joint"]
        self.mode.offer(
            _SOME_CLASSES | {way: f"All: {title.lower()}" for way, title in ways.items()}
        )
        self.mode.display((settings.multiclass, "single", "pair")[len(chosen)])
        for choice, name in zip((self.first, self.second), chosen, strict=False):
            choice.offer({each: each for each in classes})
            choice.display(name)
        for widget in (self._and, self.second):
            widget.setVisible(len(chosen) == 2)

    def _choose_classes(self, _value: object) -> None:
        experiment, mode = self.session.experiment, self.mode.value
        classes, before = experiment.dataset.classes, experiment.settings.classes
        if mode not in _SOME_CLASSES:
            self.change(classes=(), multiclass=mode)
            return
        first = self.first.value if before else classes[0]
        second = self.second.value if len(before) == 2 else classes[classes[0] == first]
        if first == second:
            first, second = before[::-1]  # Choosing the other one's class swaps the two.
        self.change(classes=(first, second) if mode == "pair" else (first,))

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
        self.slider = RateSlider(lambda rate: session.document.change(learning_rate=rate))
        self.safe = label(role=FAINT)
        marked = boxed(column(self.slider, self.safe))
        self.add("", marked, lambda _: None, lambda e: e.settings.rule.loss is SQUARED_LOSS)

    def _type_rate(self, text: str) -> None:
        self.change(learning_rate=SETTINGS["learning_rate"].parse(text))

    def _show_rate(self) -> None:
        settings, moment = self.session.experiment.settings, self.session.frame.moment
        run = moment.run if moment else None
        in_use = run.rates[-1][1] if run and run.settings == settings else None
        rate = settings.learning_rate
        typed = rate is not None and in_use in (None, rate)
        self.rate.display(exact(rate) if rate is not None and typed else "")
        self.rate.setPlaceholderText(f"Auto ({short(in_use)})" if in_use and not typed else "Auto")
        self.auto.setVisible(typed)
        limit = moment.safe_rate if moment else None
        if in_use and limit:
            self.slider.display(in_use, limit)
        self.safe.setText(f"Safe below {short(limit, 2)}" if limit else "")
