"""The three classic experiments, and the settings that other data starts with."""

from dataclasses import replace
from typing import Any

from slp_gui import paths
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError
from slp_gui.core.learning.start import starting_weights
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings
from slp_gui.core.textbooks import NO_TEXTBOOK
from slp_gui.data.generators import Draw, Recipe
from slp_gui.data.images.sets import ImageSource, mnist
from slp_gui.data.tables.columns import guess_roles
from slp_gui.data.tables.loading import load_table
from slp_gui.data.tables.table import open_table
from slp_gui.experiment.experiment import USUAL_EPOCHS, VIEWER_EPOCHS, Experiment

IMAGE_HELD_OUT = 0.2
"""The share of an image set that is held out where it has no test set of its own."""
MANY_CLASS_EPOCHS = 10
REAL_TABLE_ROWS = 50
"""A table with fewer rows is taken for an exercise."""
IRIS = paths.resource("tables", "iris.csv")
IRIS_NAME = "Iris flowers"
IRIS_CREDIT = (
    "The iris flowers were measured by Edgar Anderson and published by R. A. Fisher (1936)."
)

_CLASSIC = Settings(learning_rate=0.1, suggested=frozenset({"learning_rate"}), init="uniform")
_SETTINGS = {
    # Seeds differ a thousandfold in the epochs that they need. This one is near the median.
    "viewer": replace(
        _CLASSIC, epochs=VIEWER_EPOCHS, seed=5, suggested=frozenset({"learning_rate", "epochs"})
    ),
    "clusters": replace(
        _CLASSIC, algorithm="adaline", learning_rate=0.05, init="normal", order="random", epochs=50
    ),
}
_PECULIAR: dict[str, dict[str, Any]] = {
    # Uniform weights would point the right way from the start.
    "blobs": {"start": (-3.0, 1.0, 2.0)},
    "three-blobs": {"multiclass": "joint"},
    "random-line": {"init": "zeros"},
    "semicircles": {"init": "zeros"},
    "spirals": {"scale": "standard", "order": "shuffle"},
    "digit-points": {"scale": "standard"},
}
_OF_THE_RULE = ("algorithm", "tie", "targets", "batch", "l2", "arithmetic", "margin", "fixed_bias")


def generated(kind: str, previous: Settings | None = None) -> Experiment:
    """A classic experiment brings its own settings. Other data keeps the rule that is in use."""
    recipe = Recipe(kind)
    settings = _SETTINGS.get(kind) or _carrying_on(previous, _usual_for(recipe))
    draw = Draw(recipe, settings.seed)
    return Experiment(draw.dataset, settings, recipe, draw.true_line, is_classic=kind == "viewer")


def _usual_for(recipe: Recipe) -> Settings:
    if not recipe.values:
        return Settings()
    usual = Settings(init="uniform", epochs=USUAL_EPOCHS)
    return replace(usual, **_PECULIAR.get(recipe.kind, {}))


def _carrying_on(previous: Settings | None, usual: Settings) -> Settings:
    if previous is None:
        return usual
    if previous.textbook != NO_TEXTBOOK:
        usual = usual.changed(textbook=previous.textbook)
    rule = {name: getattr(previous, name) for name in _OF_THE_RULE}
    return usual.changed(**rule, learning_rate=previous.typed_rate)


def iris() -> Experiment:
    table = open_table(IRIS)
    return for_table(replace(load_table(table, guess_roles(table.columns)).dataset, name=IRIS_NAME))


def classic_digits() -> Experiment:
    return Experiment(mnist(), replace(_CLASSIC, classes=("0", "1")), images=ImageSource())


def for_table(dataset: Dataset) -> Experiment:
    """Standardised and shuffled, so that every rule does something sensible at the first click."""
    return Experiment(dataset, Settings(scale="standard", order="shuffle"))


def for_exercise(dataset: Dataset, settings: Settings) -> Experiment:
    """A few typed rows keep the settings in use, less those that cannot fit them."""
    settings = replace(settings, classes=(), deskew=False)
    if "epochs" in settings.suggested:
        settings = settings.changed(epochs=USUAL_EPOCHS)
    if not dataset.is_planar:
        settings = replace(settings, degree=1, extra_inputs=())
    if settings.start:
        try:
            starting_weights(Problem(dataset, settings), settings)
        except InputError:
            settings = replace(settings, start=())
    return Experiment(dataset, settings)


def for_images(dataset: Dataset, source: ImageSource) -> Experiment:
    held_out = 0.0 if dataset.test_count else IMAGE_HELD_OUT
    settings = Settings(order="shuffle", epochs=MANY_CLASS_EPOCHS, held_out=held_out)
    return Experiment(dataset, settings, images=source)
