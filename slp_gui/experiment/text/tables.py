"""A run's weights, curves, steps and sweeps as rows for a spreadsheet, headings first."""

from collections.abc import Iterable, Iterator

import numpy as np

from slp_gui.core.analysis.curves import CurveMeter, running_counts
from slp_gui.core.analysis.sweep import METRICS, Sweep
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.learning.trace import Step, is_signed
from slp_gui.core.settings import SETTINGS
from slp_gui.core.textbooks import NO_TEXTBOOK
from slp_gui.data.spreadsheet import Row

TRACED_WEIGHTS = 101
"""With more weights than this, as images have, a trace leaves out the inputs and the weights."""
_WHOLE_MODEL = "all classes"


def weight_rows(run: Run, state: State, _watch: Watch = unwatched) -> Iterator[Row]:
    """In the data's own units: s = Σ weight · input + intercept."""
    problem = run.problem
    slopes, intercepts = run.model(state).own_units()
    yield ["input", *map(problem.coding.title, range(problem.neurons))]
    for name, values in zip(problem.features.names, slopes.T, strict=True):
        yield [name, *values.tolist()]
    yield ["intercept", *intercepts.tolist()]


def curve_rows(run: Run, state: State, watch: Watch = unwatched) -> Iterator[Row]:
    """The whole model's, and then those of any separate neurons."""
    problem = run.problem
    during = ["mistakes during the epoch", "mean squared error during the epoch"]
    yield ["neuron", "epoch", "mistakes", run.settings.rule.loss.title, "test accuracy", *during]
    if problem.neurons > 1:
        yield from _curve_rows_of(run, state, None, watch)
    if not problem.coding.joint:
        for neuron in range(problem.neurons):
            yield from _curve_rows_of(run, state, neuron, watch)


def _curve_rows_of(run: Run, state: State, neuron: int | None, watch: Watch) -> Iterator[Row]:
    title = _WHOLE_MODEL if neuron is None else run.problem.coding.title(neuron)
    curves, counts = CurveMeter(run, neuron).catch_up(watch), running_counts(run, state, neuron)
    during = {}
    if counts:
        pairs = np.column_stack([counts.mistakes, counts.squared_error]).tolist()
        during = dict(zip(counts.epochs.tolist(), pairs, strict=True))
    columns = np.column_stack([curves.epochs, curves.mistakes, curves.loss, curves.test_mistakes])
    for epoch, mistakes, loss, test_mistakes in columns.tolist():
        if epoch <= state.step / run.epoch_steps:
            tested = 1 - test_mistakes / curves.test_rows if curves.test_rows else None
            yield [title, epoch, mistakes, loss, tested, *during.get(epoch, (None, None))]


def _step_headings(run: Run) -> list[str]:
    if run.settings.textbook == NO_TEXTBOOK:
        return ["target", "score", "output", "error"]
    signs = run.settings.book.notation
    last = f"{signs.target}·{signs.score}" if is_signed(run) else "error e"
    return [f"target {signs.target}", f"score {signs.score}", f"output {signs.output}", last]


def trace_rows(run: Run, steps: Iterable[Step], neuron: int | None) -> Iterator[Row]:
    """Of one neuron, or of all. Inputs are as they are fed, and weights those after the step."""
    problem = run.problem
    neurons = list(range(problem.neurons)) if neuron is None else [neuron]
    names = problem.features.fed_names
    if len(names) * len(neurons) > TRACED_WEIGHTS:
        names = ()
    headings, weights = ["step", "epoch", "row", *names], run.settings.book.notation.weights
    for each in neurons:
        owner = f"{problem.coding.title(each)}: " if len(neurons) > 1 else ""
        columns = [*_step_headings(run), *(f"{weights}({name})" for name in names)]
        headings += [owner + column for column in columns]
    yield headings
    for step in steps:
        row: list[float | None] = [step.number, step.epoch, step.row + 1]
        row += step.inputs[: len(names)].tolist()
        last = step.targets * step.scores + 0.0 if is_signed(run) else step.errors
        numbers = np.column_stack([step.targets, step.scores, step.outputs, last])
        for each in neurons:
            row += numbers[each].tolist() if step.concerned[each] else [None] * 4
            row += step.after[each, : len(names)].tolist()
        yield row


def sweep_rows(sweep: Sweep) -> Iterator[Row]:
    """A figure is left empty where its run diverged or did not converge."""
    axes = [axis for axis in (sweep.across, sweep.up) if axis]
    figures = [f"{m}, {f}" for m in METRICS.values() for f in ("median", "lowest", "highest")]
    yield [*(SETTINGS[a.setting].title for a in axes), "Seeds", "Diverged", "Unfinished", *figures]
    by_metric = [sweep.cells(metric) for metric in METRICS]
    for place in sorted(by_metric[0]):
        cells = [each[place] for each in by_metric]
        values = [v for cell in cells for v in (cell.median, cell.lowest, cell.highest)]
        yield [
            *(axis.values[i] for axis, i in zip(axes, reversed(place), strict=False)),
            *(len(sweep.seeds), cells[0].diverged, cells[0].unfinished),
            *(value if np.isfinite(value) else None for value in values),
        ]
