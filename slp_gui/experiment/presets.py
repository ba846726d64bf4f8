"""The three classic experiments, and the settings that other data starts with."""

from dataclasses import replace
from typing import Any

from slp_gui import paths
from slp_gui.core.dataset import Dataset
from slp_gui.core.settings import Settings
from slp_gui.core.textbooks import NO_TEXTBOOK
from slp_gui.data.generators import Draw, Recipe
from slp_gui.data.images.sets import ImageSource, mnist
from slp_gui.data.tables.building import TableUse, build
from slp_gui.data.tables.formats import open_table
from slp_gui.data.tables.roles import roles_for, sure_label
from slp_gui.experiment.experiment import USUAL_EPOCHS, VIEWER_EPOCHS, Experiment

IMAGE_HELD_OUT = 0.2
"""The share of an image set that is held out where it has no test set of its own."""
MANY_CLASS_EPOCHS = 10
TABLE_HELD_OUT = 0.25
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
    table = replace(open_table(IRIS), name=IRIS_NAME)
    return for_table_in_window(*build(table, roles_for(table, sure_label(table))))


def classic_digits() -> Experiment:
    return Experiment(mnist(), replace(_CLASSIC, classes=("0", "1")), images=ImageSource())


def for_table(dataset: Dataset, use: TableUse | None = None) -> Experiment:
    """Standardised and shuffled, so that every rule does something sensible at the first click."""
    return Experiment(dataset, Settings(scale="standard", order="shuffle"), table=use)


def for_table_in_window(dataset: Dataset, use: TableUse) -> Experiment:
    """On real tables the plain perceptron often does worse than always answering one class."""
    experiment = for_table(dataset, use)
    if not experiment.is_real_table:
        return experiment
    held_out = 0.0 if dataset.test_count else TABLE_HELD_OUT
    return experiment.changed(algorithm="logistic", multiclass="joint", held_out=held_out)


def for_exercise(dataset: Dataset, use: TableUse, previous: Experiment) -> Experiment:
    """A few typed rows keep the settings in use, less those that cannot fit them."""
    settings = previous.settings.fitted_to(dataset, previous.dataset)
    if "epochs" in settings.suggested:
        settings = settings.changed(epochs=USUAL_EPOCHS)
    return Experiment(dataset, settings, table=use)


def for_images(dataset: Dataset, source: ImageSource) -> Experiment:
    held_out = 0.0 if dataset.test_count else IMAGE_HELD_OUT
    settings = Settings(order="shuffle", epochs=MANY_CLASS_EPOCHS, held_out=held_out)
    return Experiment(dataset, settings, images=source)


def suited_to_all_images(settings: Settings, multiclass: str) -> dict[str, Any]:
    """The changes for learning every class of an image set. What the user has chosen stays."""
    suited = {
        "algorithm": "logistic" if multiclass == "joint" else "averaged",
        "init": "zeros",
        "order": "shuffle",
        "epochs": MANY_CLASS_EPOCHS,
    }
    untouched = {n: v for n, v in suited.items() if getattr(settings, n) == getattr(_CLASSIC, n)}
    return {"classes": (), "multiclass": multiclass, **untouched}


def for_images_in_window(dataset: Dataset, source: ImageSource) -> Experiment:
    experiment = for_images(dataset, source)
    return experiment.changed(**suited_to_all_images(experiment.settings, "joint"))
