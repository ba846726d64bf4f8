"""Single steps written out, as a student would compute them by hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slp_gui.core.classes import TIE_WINNER
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.kernels.layout import DIVERGED, ERROR, UPDATES
from slp_gui.core.learning.learner import mistake_size
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.settings import Settings


@dataclass(frozen=True, eq=False)
class Step:
    """One step of all the neurons. The arrays have an entry, or a row, for each.

    inputs, before, after: the fed sample and the weights; each row ends with the bias's entry.
    errors: what η·x is multiplied by. Except in a signed notation, that is target − output.
    concerned: whether the neuron learns from the sample's class. If not, its numbers are 0.
    refused: the run blew up here, and ended without this update.
    """

    number: int
    epoch: int
    row: int
    inputs: Array
    concerned: Array
    targets: Array
    scores: Array
    outputs: Array
    errors: Array
    rate: float
    before: Array
    after: Array
    refused: bool


def is_signed(run: Run) -> bool:
    """Whether its steps are written as label × input, with no error."""
    settings = run.settings
    one_by_one = settings.rule.mistake_driven and not run.problem.coding.joint
    return one_by_one and settings.book.notation.signed


def _negative_target(run: Run) -> float:
    loss = run.settings.rule.loss
    if is_signed(run):
        return -1.0
    if loss.mistake_driven:
        return 1 - mistake_size(run.problem, run.settings)
    return loss.negative_target


def _signs_of(scores: Array, settings: Settings) -> Array:
    if settings.book.notation.undecided and settings.margin:
        return np.where(np.abs(scores) <= settings.margin, 0.0, np.sign(scores))
    return np.where(scores == 0, TIE_WINNER[settings.tie], np.sign(scores))


def step_between(run: Run, before: State, after: State) -> Step:
    """The errors are the training loop's own, and the scores come from its very sums."""
    problem, stretch = run.problem, run.stretch_at(after.step)
    signs = problem.coding.signs[problem.labels[after.row]]
    concerned = signs != 0
    row = np.array([after.row], np.uint32)
    scores = problem.features.weighted_sums(before.weights, problem.encoded, row)[0].astype(float)
    erred = concerned
    if run.settings.rule.mistake_driven:
        # A perceptron that is right works out no error.
        moved = after.counts[:, UPDATES] > before.counts[:, UPDATES]
        erred = moved[:1] if problem.coding.joint else moved
    scores = stretch.rounding.tidy_scores(np.where(concerned, scores, 0.0))
    targets = np.where(signs < 0, _negative_target(run), signs)
    errors = np.where(erred, after.sums[:, ERROR], 0.0)
    return Step(
        number=after.step,
        epoch=run.epoch_of(after.step),
        row=after.row,
        inputs=stretch.rounding.tidy_inputs(problem.fed(row)[0]),
        concerned=concerned,
        targets=targets,
        scores=scores,
        outputs=_signs_of(scores, run.settings) if is_signed(run) else targets - errors,
        errors=errors,
        rate=stretch.rate,
        before=stretch.rounding.tidy_weights(before.weights),
        after=stretch.rounding.tidy_weights(after.weights),
        refused=after.status == DIVERGED,
    )


def trace(run: Run, first: int, last: int, watch: Watch = unwatched) -> Iterator[Step]:
    """Steps `first` to `last`, counted from 1, as far as the run goes."""
    run.train(watch, last)
    before = run.at(first - 1)
    for number in range(first, min(last, run.latest.step) + 1):
        watch((number - first) / (last - first + 1))
        after = run.at(number)
        yield step_between(run, before, after)
        before = after
