"""The three classic experiments, and the settings that other data starts with."""

from dataclasses import replace

from slp_gui.core.dataset import Dataset
from slp_gui.core.settings import Settings
from slp_gui.data.generators import Recipe
from slp_gui.data.images.sets import ImageSource, mnist
from slp_gui.experiment.experiment import USUAL_EPOCHS, VIEWER_EPOCHS, Experiment

IMAGE_HELD_OUT = 0.2
"""The share of an image set that is held out where it has no test set of its own."""
MANY_CLASS_EPOCHS = 10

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


def generated(kind: str, previous: Settings | None = None) -> Experiment:
    """A classic experiment brings its own settings. Other data keeps the rule that is in use."""
    recipe = Recipe(kind)
    settings = _SETTINGS.get(kind)
    if settings is None:
        by_hand = not recipe.values
        settings = Settings(
            init="zeros" if by_hand else "uniform", epochs=100 if by_hand else USUAL_EPOCHS
        )
        if kind == "blobs":
            # Uniform weights would point the right way from the start.
            settings = replace(settings, start=(-3.0, 1.0, 2.0))
        if previous:
            settings = replace(
                settings,
                algorithm=previous.algorithm,
                learning_rate=previous.typed_rate,
                tie=previous.tie,
                targets=previous.targets,
                batch=previous.batch,
                l2=previous.l2,
                arithmetic=previous.arithmetic,
            )
    return Experiment(recipe.generate(settings.seed), settings, recipe, recipe.true_line)


def classic_digits() -> Experiment:
    return Experiment(mnist(), replace(_CLASSIC, classes=("0", "1")), images=ImageSource())


def for_table(dataset: Dataset) -> Experiment:
    """Standardised and shuffled, so that every rule does something sensible at the first click."""
    return Experiment(dataset, Settings(scale="standard", order="shuffle"))


def for_images(dataset: Dataset, source: ImageSource) -> Experiment:
    held_out = 0.0 if dataset.test_count else IMAGE_HELD_OUT
    settings = Settings(order="shuffle", epochs=MANY_CLASS_EPOCHS, held_out=held_out)
    return Experiment(dataset, settings, images=source)
