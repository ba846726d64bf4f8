"""Single steps written out, as a student would compute them by hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.learner import current_weights, rate_after
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import DIVERGED, ERROR, SCORE, State
from slp_gui.core.rules import ErrorTerm


@dataclass(frozen=True, eq=False)
class Step:
    """One neuron's part in one step. `inputs`, `before` and `after` end with the bias's entry.

    target: None if the sample's class is not this neuron's business; the numbers are then 0.
    refused: the error was so large that the run ended here, without the update.
    """

    number: int
    epoch: int
    row: int
    inputs: Array
    target: float | None
    score: float
    error: float
    rate: float
    before: Array
    after: Array
    refused: bool

    @property
    def output(self) -> float:
        return (self.target or 0.0) - self.error


def step_between(run: Run, before: State, after: State, neuron: int) -> Step:
    """The score and the error are the ones that the training loop itself computed."""
    problem, settings = run.problem, run.settings
    row = np.array([after.row])
    sign = float(problem.signs(neuron, row)[0])
    term = settings.rule.error
    signed = term is ErrorTerm.LINEAR or (
        term is ErrorTerm.THRESHOLD and settings.targets == "signed"
    )
    return Step(
        after.step,
        run.epoch_of(after.step),
        after.row,
        problem.inputs.fed(row)[0],
        (sign if signed else (sign + 1) / 2) if sign else None,
        float(after.sums[neuron, SCORE]) if sign else 0.0,
        float(after.sums[neuron, ERROR]) if sign else 0.0,
        rate_after(run.course.rates, before.step),
        current_weights(problem, before)[neuron],
        current_weights(problem, after)[neuron],
        after.status == DIVERGED,
    )


def trace(run: Run, first: int, last: int, neuron: int, watch: Watch = unwatched) -> Iterator[Step]:
    """Steps `first` to `last`, counted from 1, as far as the run goes."""
    run.train(watch, last)
    before = run.at(first - 1)
    for number in range(first, min(last, run.latest.step) + 1):
        watch((number - first) / (last - first + 1))
        after = run.at(number)
        yield step_between(run, before, after, neuron)
        before = after
