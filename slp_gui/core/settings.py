"""What a run is told to do. Each setting is declared here, once.

The dock, the command line, the saved file and the key of a prepared problem all follow from these
declarations. A new setting's default must be what runs did without it, since files that lack it
get the default.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, get_args

from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.numbers import Limit
from slp_gui.core.rules import BINARY_ADALINE, RULES, Rule
from slp_gui.core.setting_kinds import (
    ClassChoice,
    Kind,
    Number,
    OneOf,
    Share,
    SomeOf,
    Switch,
    Weights,
)
from slp_gui.core.textbooks import NO_TEXTBOOK, TEXTBOOKS, Textbook

LARGEST_INPUT = 1e50
"""Inputs and starting weights up to this size cannot overflow before a blow-up is caught."""

MAX_DEGREE = 10


def _always(*_: object) -> bool:
    return True


def _never(*_: object) -> bool:
    return False


def _many_classes(settings: "Settings", dataset: Dataset) -> bool:
    return len(dataset.classes) > 2 and not settings.classes


def _gradual(settings: "Settings", _: Dataset) -> bool:
    return not settings.rule.mistake_driven


def _mistake_driven(settings: "Settings", _: Dataset) -> bool:
    return settings.rule.mistake_driven


def _on_images(_: "Settings", dataset: Dataset) -> bool:
    return dataset.is_images


def _planar(_: "Settings", dataset: Dataset) -> bool:
    return dataset.is_planar


def _has_targets(settings: "Settings", dataset: Dataset) -> bool:
    if settings.rule.loss.linear:
        return settings.book.binary_adaline
    if settings.book.notation.signed and settings.targets == "binary":
        return False  # The book's labels are ±1 already, and it does not double its updates.
    return settings.rule.mistake_driven and not settings.is_joint_on(dataset)


@dataclass(frozen=True, eq=False)
class Setting:
    """One setting's declaration.

    applies: where it has an effect. Elsewhere it is hidden, and its value is kept for later.
    refusal: if given, asking for it where it does not apply is refused in these words.
    changes_inputs: whether the samples must be prepared afresh for another value.
    basic: it is always in view in the dock, not under More.
    flag: the command line's option, if that is not the setting's name.
    """

    title: str
    help: str
    kind: Kind
    applies: Callable[["Settings", Dataset], bool] = _always
    refusal: str = ""
    changes_inputs: Callable[["Settings"], bool] = _never
    basic: bool = False
    flag: str = ""

    @property
    def name(self) -> str:
        """The title, as it stands within a sentence."""
        return self.title if self.title[1].isdigit() else self.title.lower()

    def parse(self, text: str) -> Any:
        return self.kind.parse(self.title, text)

    @property
    def limit(self) -> Limit:
        assert isinstance(self.kind, Number)
        return self.kind.limit(self.title)

    @property
    def options(self) -> dict[str, str]:
        assert isinstance(self.kind, OneOf | SomeOf)
        return dict(self.kind.options)


@dataclass(frozen=True)
class Settings:
    """Always valid: bad values, and parts that cannot combine, raise `InputError`.

    suggested: the settings whose value an experiment chose, not the user. Such a value gives way
    when it no longer suits; a typed one is always obeyed.
    """

    algorithm: Annotated[
        str,
        Setting(
            "Algorithm",
            "The learning rule",
            OneOf({name: rule.title for name, rule in RULES.items()}),
            basic=True,
        ),
    ] = "perceptron"
    learning_rate: Annotated[
        float | None,
        Setting(
            "Learning rate",
            "The size of an update: a number, or auto for a safe one",
            Number(1e-120, 1e6, auto=True),
            basic=True,
        ),
    ] = None
    bias_value: Annotated[
        float,
        Setting(
            "Bias value",
            "The constant fed to the bias weight. 0 pins the line to the origin.",
            Number(-1e6, 1e6),
            changes_inputs=_always,
            basic=True,
            flag="bias",
        ),
    ] = 1.0
    epochs: Annotated[
        int,
        Setting(
            "Epochs",
            "The most passes over the data. With 0 the start itself is the result.",
            Number(0, 1_000_000_000, whole=True),
            basic=True,
        ),
    ] = 100
    classes: Annotated[
        tuple[str, ...],
        Setting(
            "Classes",
            "Which classes are told apart. Of A,B the positive one is B; against the rest, A.",
            ClassChoice(),
            changes_inputs=_always,
            basic=True,
        ),
    ] = ()
    multiclass: Annotated[
        str,
        Setting(
            "Many classes",
            "How more than two classes are learnt",
            OneOf({"one-vs-rest": "One-vs-rest", "pairwise": "Pairwise vote", "joint": "Joint"}),
            applies=_many_classes,
            changes_inputs=_always,
            basic=True,
        ),
    ] = "one-vs-rest"
    inputs: Annotated[
        str,
        Setting(
            "Inputs",
            "What the neurons are shown: an image's pixels, or which way its edges run, and where",
            OneOf({"pixels": "Pixels", "edges": "Edge directions"}),
            applies=_on_images,
            refusal="Edge directions are for images.",
            changes_inputs=_always,
            basic=True,
        ),
    ] = "pixels"
    normalise: Annotated[
        bool,
        Setting(
            "Normalise",
            "Give every image one centre, no slant and one size first",
            Switch(),
            applies=_on_images,
            refusal="Only images can be normalised.",
            changes_inputs=_always,
            basic=True,
        ),
    ] = False
    textbook: Annotated[
        str,
        Setting(
            "Textbook",
            "Sets a book's conventions and notation, file order, raw inputs and zero weights",
            OneOf({name: book.title for name, book in TEXTBOOKS.items()}),
        ),
    ] = NO_TEXTBOOK
    order: Annotated[
        str,
        Setting(
            "Order",
            "The order in which samples are presented. Mistakes draws one that is wrong now.",
            OneOf(
                {
                    "file": "As listed",
                    "shuffle": "Shuffled",
                    "random": "Random draws",
                    "mistakes": "Mistakes only",
                }
            ),
        ),
    ] = "file"
    init: Annotated[
        str,
        Setting(
            "Start from",
            "The starting weights, unless they are typed",
            OneOf(
                {
                    "zeros": "Zeros",
                    "uniform": "Random 0 to 1",
                    "normal": "Random, tiny",
                    "least-squares": "Least squares",
                }
            ),
        ),
    ] = "zeros"
    start: Annotated[
        tuple[float, ...],
        Setting(
            "Start weights",
            "Your own starting weights, the bias weight last, such as 0.5, -1, 0. "
            "Several neurons can each have a row, parted by semicolons.",
            Weights(Limit("A starting weight", -LARGEST_INPUT, LARGEST_INPUT)),
            applies=lambda settings, dataset: not dataset.is_images or bool(settings.start),
        ),
    ] = ()
    scale: Annotated[
        str,
        Setting(
            "Scaling",
            "Standardised inputs have mean 0 and deviation 1 on the training rows",
            OneOf({"none": "Raw", "standard": "Standardised"}),
            changes_inputs=_always,
        ),
    ] = "none"
    degree: Annotated[
        int,
        Setting(
            "Degree",
            "Feed every product of the two features up to this degree, so the boundary can curve",
            Number(1, MAX_DEGREE, whole=True),
            applies=_planar,
            refusal="A degree above 1 needs data with exactly two features.",
            changes_inputs=_always,
        ),
    ] = 1
    margin: Annotated[
        float,
        Setting(
            "Margin",
            "A sample that is right by no more than this still moves the weights",
            Number(0, 1e12),
            applies=_mistake_driven,
            refusal="A margin is for perceptron, pocket and averaged.",
        ),
    ] = 0.0
    l2: Annotated[
        float,
        Setting(
            "L2 penalty",
            "How strongly each update pulls the weights towards zero, the bias weight excepted",
            Number(0, 1000),
            applies=_gradual,
            refusal="An L2 penalty is for adaline and logistic.",
        ),
    ] = 0.0
    seed: Annotated[
        int,
        Setting(
            "Seed",
            "Fixes generated data, the starting weights, the order and the held-out rows",
            Number(0, 2**32 - 1, whole=True),
            changes_inputs=lambda settings: settings.held_out > 0,
        ),
    ] = 0
    tie: Annotated[
        str,
        Setting(
            "A tie is",
            "What a score of exactly 0 counts as: textbooks differ",
            OneOf({"positive": "Positive", "negative": "Negative", "mistake": "A mistake"}),
        ),
    ] = "positive"
    targets: Annotated[
        str,
        Setting(
            "Targets",
            "The targets t in the error t - o. With -1 and +1, a perceptron's updates double. "
            "For w += y·x with labels ±1, choose a Textbook instead.",
            OneOf({"binary": "0 and 1", "signed": "−1 and +1"}),
            applies=_has_targets,
        ),
    ] = "binary"
    arithmetic: Annotated[
        str,
        Setting(
            "Arithmetic",
            "On paper, 0.1 + 0.2 - 0.3 is 0. Floating point is what your own program computes.",
            OneOf({"paper": "As on paper", "float": "Floating point"}),
            applies=lambda _, dataset: not dataset.is_images,
        ),
    ] = "paper"
    held_out: Annotated[
        float,
        Setting(
            "Held-out share",
            "The share of each class that is kept for testing, such as 30% or 0.3",
            Share(0, 0.9),
            applies=lambda _, dataset: not dataset.test_count,
            changes_inputs=_always,
        ),
    ] = 0.0
    extra_inputs: Annotated[
        tuple[str, ...],
        Setting(
            "Extra inputs",
            "Products to feed beside two features, so that the boundary can bend: xx, yy, xy",
            SomeOf({"xx": "x²", "yy": "y²", "xy": "x·y"}),
            applies=lambda settings, dataset: dataset.is_planar and settings.degree == 1,
            refusal="Extra inputs need data with exactly two features, and degree 1.",
            changes_inputs=_always,
        ),
    ] = ()
    batch: Annotated[
        bool,
        Setting(
            "Batch updates",
            "One update an epoch, by the mean gradient; for adaline and logistic",
            Switch(),
            applies=_gradual,
        ),
    ] = False
    fixed_bias: Annotated[
        bool,
        Setting(
            "Fixed threshold",
            "The bias weight stays at its start, which is minus the threshold",
            Switch(),
            applies=_mistake_driven,
            refusal="A fixed threshold is for perceptron, pocket and averaged.",
            flag="fixed-threshold",
        ),
    ] = False
    deskew: Annotated[
        bool,
        Setting(
            "Deskew",
            "Set each slanted image upright first",
            Switch(),
            applies=_on_images,
            refusal="Only images can be deskewed.",
            changes_inputs=_always,
        ),
    ] = False
    suggested: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            setting.kind.check(setting.title, getattr(self, name))
        if self.multiclass == "joint" and not self.rule.loss.joinable:
            raise InputError(
                f"{self.rule.title}'s neurons learn separately, so its classes cannot be joint. "
                "Use one-vs-rest."
            )
        if self.order == "mistakes" and not self.rule.mistake_driven:
            raise InputError("The order “mistakes” is for perceptron, pocket and averaged.")

    @property
    def book(self) -> Textbook:
        return TEXTBOOKS[self.textbook]

    @property
    def rule(self) -> Rule:
        if self.algorithm == "adaline" and self.book.binary_adaline and self.targets == "binary":
            return BINARY_ADALINE
        return RULES[self.algorithm]

    @property
    def rate_factor(self) -> float:
        """What the book in use multiplies the learning rate by."""
        return self.book.adaline_factor if self.rule.loss.linear else 1.0

    @property
    def required_lead(self) -> float:
        """The margin θ in force."""
        return self.margin if self.rule.mistake_driven else 0.0

    @property
    def bias_stays(self) -> bool:
        return self.fixed_bias and self.rule.mistake_driven

    @property
    def has_mistake_bound(self) -> bool:
        """The convergence theorem needs a perceptron whose every weight learns."""
        return self.rule.mistake_driven and not self.fixed_bias

    def is_joint_on(self, dataset: Dataset) -> bool:
        return self.multiclass == "joint" and _many_classes(self, dataset)

    @property
    def batched(self) -> bool:
        """Whether there is one update an epoch, by the mean gradient."""
        return self.batch and not self.rule.mistake_driven

    @property
    def penalty(self) -> float:
        """The λ in force."""
        return 0.0 if self.rule.mistake_driven else self.l2

    @property
    def typed_rate(self) -> float | None:
        return None if "learning_rate" in self.suggested else self.learning_rate

    @property
    def inputs_key(self) -> dict[str, Any]:
        """Settings with equal keys can share one prepared problem."""
        return {
            name: getattr(self, name)
            for name, setting in SETTINGS.items()
            if setting.changes_inputs(self)
        }

    def changed(self, **changes: Any) -> "Settings":
        """These settings after a user's changes, less whatever those changes outdate."""
        algorithm = changes.get("algorithm", self.algorithm)
        rule = RULES.get(algorithm, self.rule)
        if changes.get("textbook") in TEXTBOOKS:
            changes = _conventions(changes["textbook"], rule) | changes
        implied: dict[str, Any] = {"suggested": self.suggested.difference(changes)}
        if algorithm != self.algorithm:
            if "learning_rate" in implied["suggested"]:
                implied["learning_rate"] = None
                implied["suggested"] -= {"learning_rate"}
            if self.multiclass == "joint" and not rule.loss.joinable:
                implied["multiclass"] = "one-vs-rest"
            if self.order == "mistakes" and not rule.mistake_driven:
                implied["order"] = "shuffle"
        if "init" in changes or self._would_change(changes, "extra_inputs", "degree", "inputs"):
            implied["start"] = ()
        return replace(self, **(implied | changes))

    def fitted_to(self, dataset: Dataset, before: Dataset) -> "Settings":
        """Less whatever suited only the data set `before`."""
        settings = self
        if dataset.classes != before.classes:
            settings = replace(settings, classes=())
        if not dataset.is_planar:
            settings = replace(settings, degree=1, extra_inputs=())
        sizes = [(d.input_count, max(2, len(d.classes)), d.is_planar) for d in (dataset, before)]
        return settings if sizes[0] == sizes[1] else replace(settings, start=())

    def with_seed(self, seed: int) -> "Settings":
        """For a seed from `next_seed`. Skipping the checks matters where runs take microseconds."""
        other = copy(self)
        object.__setattr__(other, "seed", seed)
        return other

    def _would_change(self, changes: dict[str, Any], *names: str) -> bool:
        return any(name in changes and changes[name] != getattr(self, name) for name in names)

    def refuse_unfitting(self, name: str, dataset: Dataset) -> None:
        """Raise `InputError` if the user has asked for a setting where it cannot be had."""
        setting = SETTINGS[name]
        asked_for = getattr(self, name) != getattr(Settings, name)
        if asked_for and setting.refusal and not setting.applies(self, dataset):
            raise InputError(setting.refusal)


def _conventions(textbook: str, rule: Rule) -> dict[str, Any]:
    """What choosing a textbook sets. Choosing none takes back only its conventions."""
    book = TEXTBOOKS[textbook]
    values: dict[str, Any] = {"tie": book.tie, "targets": "binary", "fixed_bias": book.fixed_bias}
    if textbook != NO_TEXTBOOK:
        values |= {"order": "file", "scale": "none", "init": "zeros"}
    if book.perceptron_rate and rule.mistake_driven:
        values["learning_rate"] = None
    return values


SETTINGS: dict[str, Setting] = {
    field.name: get_args(field.type)[1] for field in fields(Settings) if field.name != "suggested"
}
"""Each declaration by its name, in the order of the dock."""


def next_seed(seed: int, later: int) -> int:
    return (seed + later) % (int(SETTINGS["seed"].limit.high) + 1)
