"""One step's arithmetic in words and numbers."""

from collections.abc import Sequence

import numpy as np

from slp_gui.core.learning.run import Run
from slp_gui.core.learning.trace import Step
from slp_gui.core.numbers import short
from slp_gui.core.rules import ErrorTerm, Report
from slp_gui.experiment.text.wording import equation

_MOST_WRITTEN = 6


def _factor(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)


def _output(run: Run, step: Step) -> str:
    output = short(step.output)
    match run.settings.rule.error:
        case ErrorTerm.LINEAR:
            return f"o = s = {output}"
        case ErrorTerm.SIGMOID:
            return f"o = 1 / (1 + exp(−s)) = {output}"
        case ErrorTerm.THRESHOLD if step.score == 0:
            tie = run.settings.tie
            return f"s = 0 counts as {'a mistake' if tie == 'mistake' else tie}, so o = {output}"
        case ErrorTerm.THRESHOLD:
            return f"s {'>' if step.score > 0 else '<'} 0, so o = {output}"


def _updates(run: Run, step: Step, names: Sequence[str]) -> list[str]:
    if step.refused:
        return ["The error has blown up, so the run ends before this update."]
    if run.settings.batched and np.array_equal(step.before, step.after):
        return ["e·x joins this epoch's sum; the weights move at the epoch's end."]
    if not run.settings.batched and step.error == 0:
        return ["e = 0, so the weights stay as they are."]
    lines = [
        f"w ← w + η·{'mean(e·x)' if run.settings.batched else 'e·x'}, with η = {short(step.rate)}"
    ]
    if len(names) <= _MOST_WRITTEN:
        for name, before, x, after in zip(names, step.before, step.inputs, step.after, strict=True):
            pull = f"{_factor(step.error)}×{_factor(x)}"
            if run.settings.batched:
                pull = _factor((after - before) / step.rate)
            lines.append(
                f"w({name}) = {short(before)} + {short(step.rate)}×{pull} = {short(after)}"
            )
    return lines


def written_out(run: Run, step: Step) -> list[tuple[str, list[str]]]:
    """Headings, each with its lines."""
    problem, dataset = run.problem, run.problem.dataset
    names = [*problem.inputs.names, "bias"]
    label = dataset.classes[dataset.y[step.row]]
    sample = f"Step {step.number:,}, epoch {step.epoch:,}: row {step.row + 1:,}, class {label}"
    if step.target is None:
        return [(sample, ["This neuron does not learn from that class."])]
    terms = "Σ w·x"
    if len(names) <= _MOST_WRITTEN:
        terms = " + ".join(
            f"{_factor(w)}×{_factor(x)}" for w, x in zip(step.before, step.inputs, strict=True)
        )
    error = f"e = t − o = {short(step.target)} − {_factor(step.output)} = {short(step.error)}"
    parts = [
        (sample, []),
        ("Score", [f"s = {terms} = {short(step.score)}"]),
        ("Output", [_output(run, step)]),
        ("Error", [error]),
        ("Update", _updates(run, step, names)),
    ]
    if dataset.is_planar:
        slopes, offsets = problem.inputs.own_units(np.array([step.before, step.after]))
        before, after = (equation(s, o, names[:-1]) for s, o in zip(slopes, offsets, strict=True))
        parts.append(("Line", [f"before: {before}", f"after: {after}"]))
    if run.settings.rule.report is not Report.LAST:
        parts.append(("Reported", [run.settings.rule.summary]))
    return parts
