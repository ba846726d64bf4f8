"""What differs from book to book: a few conventions, and the symbols."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notation:
    """The symbols of one step.

    change: what the rate multiplies in an update, as a template of these symbols.
    signed: the perceptron's labels are −1 and +1, and it moves by label × input, with no error.
    undecided: within the margin its output is 0, neither class.
    """

    score: str = "s"
    output: str = "o"
    target: str = "t"
    rate: str = "η"
    weights: str = "w"
    inputs: str = "x"
    change: str = "e·{inputs}"
    signed: bool = False
    undecided: bool = False


@dataclass(frozen=True)
class Textbook:
    """source: the book, for the tooltip and the manual.

    tie, fixed_bias: the values that choosing it gives these settings.
    perceptron_rate: what Auto means for the perceptron, where the book has a rate of its own.
    adaline_factor: Adaline moves by this many times η·e·x.
    binary_adaline: Adaline's targets are 0 and 1, like the perceptron's.
    """

    title: str
    source: str
    notation: Notation
    tie: str = "positive"
    fixed_bias: bool = False
    perceptron_rate: float | None = None
    adaline_factor: float = 1.0
    binary_adaline: bool = False


NO_TEXTBOOK = "none"
TEXTBOOKS = {
    NO_TEXTBOOK: Textbook("None", "", Notation()),
    "lfd": Textbook(
        "LFD, MIT, Cornell",
        "Abu-Mostafa and others, Learning From Data",
        Notation(output="h(x)", target="y", signed=True),
        tie="mistake",
        perceptron_rate=1.0,
    ),
    "hagan": Textbook(
        "Hagan",
        "Hagan and others, Neural Network Design",
        Notation(score="n", output="a", rate="α", weights="W", inputs="p"),
        perceptron_rate=1.0,
        adaline_factor=2.0,
    ),
    "fausett": Textbook(
        "Fausett",
        "Fausett, Fundamentals of Neural Networks",
        Notation(score="y_in", output="y", rate="α", signed=True, undecided=True),
        tie="mistake",
        perceptron_rate=1.0,
    ),
    "negnevitsky": Textbook(
        "Negnevitsky",
        "Negnevitsky, Artificial Intelligence",
        Notation(score="X", output="Y", target="Yd", rate="α", change="{inputs}·e"),
        fixed_bias=True,
    ),
    "raschka": Textbook(
        "Raschka",
        "Raschka and others, Machine Learning with PyTorch and Scikit-Learn (2022)",
        Notation(score="z", output="ŷ", target="y"),
        adaline_factor=2.0,
        binary_adaline=True,
    ),
}
