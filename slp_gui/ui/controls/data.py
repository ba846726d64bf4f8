"""The dock's first section: which data, and which of its classes."""

from functools import partial

from slp_gui.core.numbers import count
from slp_gui.core.settings import SETTINGS
from slp_gui.data.generators import GENERATORS
from slp_gui.data.images.drawings import VARIATIONS
from slp_gui.experiment import presets
from slp_gui.experiment.experiment import Experiment
from slp_gui.ui.controls.form import Fold, Form
from slp_gui.ui.controls.more import RecipeForm
from slp_gui.ui.files.actions import FileActions
from slp_gui.ui.playback.session import Session
from slp_gui.ui.widgets.basic import FAINT, boxed, button, label, row
from slp_gui.ui.widgets.fields import Choice

_OWN, _OPEN, _MNIST, _IRIS = "own", "open", "mnist", "iris"
_SOME_CLASSES = {"pair": "A pair", "single": "One against the rest"}


def _many_classes(experiment: Experiment) -> bool:
    return len(experiment.dataset.classes) > 2


def _size_of(experiment: Experiment) -> str:
    dataset = experiment.dataset
    if dataset.image_shape:
        height, width = dataset.image_shape
        size = f"{count(len(dataset.y) - dataset.drawn, 'image')} of {width} × {height}"
        drawn = count(dataset.drawn // VARIATIONS, "drawing")
        return f"{size}, and {drawn} of yours" if dataset.drawn else size
    return f"{count(len(dataset.y), 'row')}, {count(len(dataset.features), 'feature')}"


class DataSection(Form):
    def __init__(self, session: Session, files: FileActions) -> None:
        super().__init__(session)
        self._files = files
        self.add_heading("Data")
        self.data = Choice("Data", "What the neuron learns from", {}, self._choose_data)
        self.add("", self.data, self._show_data)
        size = label(wrap=True, role=FAINT)
        edit = button(
            "Edit…",
            "Change the columns' types and roles",
            lambda: files.edit_columns(session.document),
        )

        def show_size(experiment: Experiment) -> None:
            size.setText(_size_of(experiment))
            edit.setVisible(experiment.table is not None)

        self.add("", boxed(row(size, edit, grow=size)), show_size, lambda e: not e.is_random)
        new_data = button(
            "New data", "Draw fresh points by the next seed", session.document.draw_new_data
        )
        self.recipe = Fold(
            "Data recipe", "How the points are generated", lambda: RecipeForm(session), new_data
        )
        self.add("", self.recipe, when=lambda experiment: experiment.is_random)
        self._add_classes()
        self.add_setting("inputs")
        self.add_setting("normalise")
        self.add_setting("held_out", when=lambda experiment: experiment.is_real_table)
        self.follow()

    def _show_data(self, experiment: Experiment) -> None:
        if experiment.images:
            options, shown = {_MNIST: "MNIST"}, _OWN if experiment.images.path else _MNIST
        else:
            options = {kind: source.title for kind, source in GENERATORS.items()}
            options[_IRIS] = presets.IRIS_NAME
            shown = experiment.recipe.kind if experiment.recipe else _OWN
            if experiment.dataset.name == presets.IRIS_NAME:
                shown = _IRIS
        if shown == _OWN:
            name = experiment.dataset.name
            why_own = "Handout" if experiment.card.handout else "Edited"
            title = f"{why_own}: {name}" if name in options.values() else name
            options[_OWN] = "Your points" if name == GENERATORS["empty"].title else title
        self.data.offer(options | {_OPEN: "Open a file…"})
        self.data.display(shown)

    def _choose_data(self, kind: str) -> None:
        if kind == _OPEN:
            self._files.choose_file()
        elif kind == _MNIST:
            self._files.take_up_preset(presets.classic_digits)
        elif kind == _IRIS:
            self._files.take_up_preset(presets.iris)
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
        self.add("", self.mode, self._show_classes, _many_classes)
        self._and = label("and")
        picks = row(self.first, self._and, self.second)
        picks.setStretchFactor(self.first, 1)
        picks.setStretchFactor(self.second, 1)
        self.add("", boxed(picks), when=lambda e: _many_classes(e) and e.settings.classes)

    def _show_classes(self, experiment: Experiment) -> None:
        settings, classes = experiment.settings, experiment.dataset.classes
        chosen = settings.classes
        ways = SETTINGS["multiclass"].options
        if not settings.rule.loss.joinable:
            del ways["joint"]
        together = {way: f"All: {ways[way].lower()}" for way in sorted(ways)}
        self.mode.offer(_SOME_CLASSES | together)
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
            changes = {"classes": (), "multiclass": mode}
            if before and experiment.images:
                changes = presets.suited_to_all_images(experiment.settings, mode)
            self.change(**changes)
            return
        first = self.first.value if before else classes[0]
        second = self.second.value if len(before) == 2 else classes[classes[0] == first]
        if first == second:
            first, second = before[::-1]  # Choosing the other one's class swaps the two.
        self.change(classes=(first, second) if mode == "pair" else (first,))
