"""A run's weights, curves, steps and sweeps as rows for a spreadsheet, headings first."""

from collections.abc import Iterable, Iterator

import numpy as np

from slp_gui.core.analysis.sweep import METRICS, Sweep
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.learning.trace import Step
from slp_gui.data.spreadsheet import Row
from slp_gui.experiment.text.wording import SETTING_TITLES

TRACED_INPUTS = 100
"""With more inputs than this, as images have, a trace leaves out the inputs and the weights."""


def weight_rows(run: Run, state: State) -> Iterator[Row]:
    """In the data's own units: s = Σ weight · input + intercept."""
    problem = run.problem
    slopes, intercepts = problem.inputs.own_units(run.weights(state))
    yield ["input", *map(problem.coding.title, range(problem.neurons))]
    for name, values in zip(problem.inputs.names, slopes.T, strict=True):
        yield [name, *values.tolist()]
    yield ["intercept", *intercepts.tolist()]


def curve_rows(run: Run, state: State) -> Iterator[Row]:
    yield ["neuron", "epoch", "mistakes", "mean squared error", "test accuracy"]
    for neuron in range(run.problem.neurons):
        curves = run.curves(state, neuron)
        tested = dict(zip(curves.test_epochs.tolist(), curves.test_accuracy.tolist(), strict=True))
        title = run.problem.coding.title(neuron)
        columns = (curves.epochs.tolist(), curves.mistakes.tolist(), curves.squared_error.tolist())
        for epoch, mistakes, error in zip(*columns, strict=True):
            yield [title, epoch, mistakes, error, tested.get(epoch)]


def trace_rows(run: Run, steps: Iterable[Step]) -> Iterator[Row]:
    """The inputs and weights are those that the neuron is fed and holds, after each step."""
    names = run.problem.inputs.names
    shown = slice(None if len(names) <= TRACED_INPUTS else 0)
    weights = [f"w({name})" for name in (*names, "bias")]
    middle = ["target", "score", "output", "error"]
    yield ["step", "epoch", "row", *[*names, "bias"][shown], *middle, *weights[shown]]
    for step in steps:
        numbers = [step.target, step.score, step.output, step.error]
        yield [
            *(step.number, step.epoch, step.row + 1),
            *step.inputs[shown].tolist(),
            *(numbers if step.target is not None else [None] * 4),
            *step.after[shown].tolist(),
        ]


def sweep_rows(sweep: Sweep) -> Iterator[Row]:
    """A figure is left empty where its run diverged or did not converge."""
    axes = [axis for axis in (sweep.across, sweep.up) if axis]
    figures = [f"{m}, {f}" for m in METRICS.values() for f in ("median", "lowest", "highest")]
    yield [*(SETTING_TITLES[a.setting] for a in axes), "Seeds", "Diverged", "Unfinished", *figures]
    by_metric = [sweep.cells(metric) for metric in METRICS]
    for place in sorted(by_metric[0]):
        cells = [each[place] for each in by_metric]
        values = [v for cell in cells for v in (cell.median, cell.lowest, cell.highest)]
        yield [
            *(axis.values[i] for axis, i in zip(axes, reversed(place), strict=False)),
            *(len(sweep.seeds), cells[0].diverged, cells[0].unfinished),
            *(value if np.isfinite(value) else None for value in values),
        ]
