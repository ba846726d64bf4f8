"""The students' copy of an experiment, and what they write into it."""

from dataclasses import replace

import msgspec

from slp_gui.experiment.card import Card, Handout, Question
from slp_gui.experiment.experiment import Experiment


def as_handout(experiment: Experiment, *, withheld: bool) -> Experiment:
    """Untrained, and without the model answers."""
    card = experiment.card
    questions = tuple(Question(question.text) for question in card.questions)
    steps = tuple(msgspec.structs.replace(step, example=()) for step in card.steps)
    copy = replace(
        experiment, card=Card(card.title, steps, questions, Handout(withheld)), progress=None
    )
    if not withheld:
        return copy
    names_the_line = copy.recipe is not None and "slope" in copy.recipe.values
    return replace(copy, true_line=None, recipe=None if names_the_line else copy.recipe)


def filled_in(card: Card, student: str, replies: list[str]) -> Card:
    pairs = zip(card.questions, replies, strict=True)
    questions = tuple(Question(question.text, reply=reply) for question, reply in pairs)
    withheld = card.handout is not None and card.handout.withheld
    return Card(card.title, card.steps, questions, Handout(withheld, student))
