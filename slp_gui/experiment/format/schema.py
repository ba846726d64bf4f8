"""What the JSON document of the present version holds. msgspec checks it against these types."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from slp_gui.core.dataset import MAX_CLASSES, MAX_FEATURES
from slp_gui.core.image_inputs import ImageInputs
from slp_gui.core.learning.course import MAX_RATE_CHANGES
from slp_gui.core.learning.run import Ending
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.data.generators import PARAMETERS
from slp_gui.data.images.pictures import LARGEST_SIDE
from slp_gui.data.tables.roles import Roles
from slp_gui.experiment.card import NO_CARD, Card
from slp_gui.experiment.experiment import MAX_PINS

SUFFIX = ".slp"
FORMAT = "perceptron-lab-experiment"
VERSION = 2
DOCUMENT = "experiment.json"

_RATES = SETTINGS["learning_rate"].limit
_SLOPES, _INTERCEPTS = PARAMETERS["slope"].limit, PARAMETERS["intercept"].limit
Count = Annotated[int, Meta(ge=0, le=2**62)]
Rate = Annotated[float, Meta(ge=_RATES.low, le=_RATES.high)]
Slope = Annotated[float, Meta(ge=_SLOPES.low, le=_SLOPES.high)]
Intercept = Annotated[float, Meta(ge=_INTERCEPTS.low, le=_INTERCEPTS.high)]
Features = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_FEATURES)]
Classes = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_CLASSES)]
Categories = tuple[tuple[str, ...], ...]


class StoredArray(Struct):
    file: str
    shape: Annotated[tuple[Count, ...], Meta(min_length=1, max_length=2)]


class StoredCourse(Struct):
    start: StoredArray | None = None
    earlier_rates: Annotated[tuple[tuple[Count, Rate], ...], Meta(max_length=MAX_RATE_CHANGES)] = ()
    chosen_rate: Rate | None = None
    stopped_at: Count | None = None


class StoredRun(Struct):
    course: StoredCourse
    steps: Count
    position: Count
    ending: Ending | None
    weights: StoredArray | None


class StoredPin(Struct):
    settings: Settings
    course: StoredCourse


class StoredPoints(Struct):
    name: str
    features: Features
    label: str
    classes: Classes
    skipped: Count
    x: StoredArray
    y: StoredArray
    test_count: Count = 0
    categories: Categories = ()
    lines: StoredArray | None = None


class StoredColumn(Struct):
    name: str
    number: Count
    values: StoredArray
    words: tuple[str, ...] | None
    heading: str
    declared: str
    unreadable: str


class StoredTable(Struct):
    name: str
    columns: tuple[StoredColumn, ...]
    lines: StoredArray
    skipped: Count
    reasons: tuple[str, ...]
    notes: tuple[str, ...]
    test_count: Count
    only_features: bool
    decimal_mark: Literal[".", ","]


class StoredTableUse(Struct):
    table: StoredTable
    roles: Roles
    unused: dict[str, str]
    reasons: tuple[str, ...]
    notes: tuple[str, ...]


class StoredImages(Struct):
    path: str | None
    relative_path: str | None
    transpose: bool
    sha256: str
    side: Annotated[int, Meta(ge=0, le=LARGEST_SIDE)] = 0
    invert: bool = False
    class_names: tuple[str, ...] = ()
    drawings: StoredArray | None = None
    drawn_labels: StoredArray | None = None


class StoredRecipe(Struct):
    kind: str
    changes: dict[str, int | float | tuple[str, ...] | None]


class StoredFeatureMap(Struct):
    columns: Features
    categories: Categories
    fills: StoredArray
    images: ImageInputs | None
    extras: tuple[str, ...]
    bias_value: float
    standardised: bool
    offset: StoredArray
    spread: StoredArray


class StoredModel(Struct):
    features: StoredFeatureMap
    classes: Classes
    multiclass: str
    weights: StoredArray
    loss: str
    tie: str
    tie_width: Annotated[float, Meta(ge=0)]


class StoredExperiment(Struct):
    format: str
    version: int
    written_by: str
    note: str
    settings: Settings
    recipe: StoredRecipe | None
    true_line: tuple[Slope, Intercept] | None
    pins: Annotated[tuple[StoredPin, ...], Meta(max_length=MAX_PINS)]
    run: StoredRun | None
    classic: bool = False
    card: Card = NO_CARD
    model: StoredModel | None = None
    points: StoredPoints | None = None
    table: StoredTableUse | None = None
    images: StoredImages | None = None
