"""Single steps written out, as a student would compute them by hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.kernels.layout import DIVERGED, ERROR, UPDATES
from slp_gui.core.learning.learner import mistake_size
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State


@dataclass(frozen=True, eq=False)
class Step:
    """One step of all the neurons. The arrays have an entry, or a row, for each.

    inputs, before, after: the fed sample and the weights; each row ends with the bias's entry.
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
    errors: Array
    rate: float
    before: Array
    after: Array
    refused: bool

    @property
    def outputs(self) -> Array:
        return self.targets - self.errors


def _negative_target(run: Run) -> float:
    loss = run.settings.rule.loss
    if loss.mistake_driven:
        return 1 - mistake_size(run.problem, run.settings)
    return loss.negative_target


def step_between(run: Run, before: State, after: State) -> Step:
    """The errors are the training loop's own, and the scores come from its very sums."""
    problem, stretch = run.problem, run.stretch_at(after.step)
    signs = problem.coding.signs[problem.labels[after.row]]
    concerned = signs != 0
    row = np.array([after.row], np.uint32)
    scores = problem.features.weighted_sums(before.weights, problem.encoded, row)[0].astype(float)
    erred = concerned
    if run.settings.rule.mistake_driven and not problem.coding.joint:
        # A perceptron that is right works out no error.
        erred = after.counts[:, UPDATES] > before.counts[:, UPDATES]
    return Step(
        number=after.step,
        epoch=run.epoch_of(after.step),
        row=after.row,
        inputs=stretch.rounding.tidy_inputs(problem.fed(row)[0]),
        concerned=concerned,
        targets=np.where(signs < 0, _negative_target(run), signs),
        scores=stretch.rounding.tidy_scores(np.where(concerned, scores, 0.0)),
        errors=np.where(erred, after.sums[:, ERROR], 0.0),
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
