"""What a card holds beside its note: a title, steps to take, and questions."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MOST_ITEMS, LONGEST_LINE, LONGEST_ANSWER = 30, 1_000, 10_000
Line = Annotated[str, Meta(max_length=LONGEST_LINE)]
Answer = Annotated[str, Meta(max_length=LONGEST_ANSWER)]
Goal = Literal[
    "train", "change", "update", "page", "place", "drag", "proof", "repeat", "mistakes", "tick"
]
GOALS: dict[Goal, str] = {
    "train": "the run has ended",
    "change": "the setting is changed",
    "update": "one more update is made",
    "page": "a page is opened",
    "place": "the starting line makes no mistake",
    "drag": "a point is moved",
    "proof": "the proof is shown",
    "repeat": "Repeat has finished",
    "mistakes": "the digits' Mistakes are shown",
    "tick": "the reader ticks it",
}
"""When a step is done, once its changes are made."""


class Step(Struct, frozen=True):
    """changes: settings and generator parameters by name, each value as it would be typed.
    page: the inspector's page that goes with the step.
    example: how to do it for the reader: a line's weights, or a point's row and new place.
    """

    text: Line
    goal: Goal = "train"
    changes: dict[Line, Line] = {}
    page: Line = ""
    example: Annotated[tuple[float, ...], Meta(max_length=3)] = ()


class Question(Struct, frozen=True):
    """answer: the author's, which a handout never holds. reply: a student's."""

    text: Line
    answer: Answer = ""
    reply: Answer = ""


class Handout(Struct, frozen=True):
    """withheld: the diagnosis, the proof and the true line are not shown."""

    withheld: bool = False
    student: Line = ""


class Card(Struct, frozen=True):
    title: Line = ""
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_ITEMS)] = ()
    questions: Annotated[tuple[Question, ...], Meta(max_length=MOST_ITEMS)] = ()
    handout: Handout | None = None


NO_CARD = Card()
