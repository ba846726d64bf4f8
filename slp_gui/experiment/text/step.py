"""One step's arithmetic in words and numbers."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.analysis.equations import equation
from slp_gui.core.dataset import Array
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.trace import Step
from slp_gui.core.numbers import full
from slp_gui.core.rules import LOG_LOSS, SQUARED_LOSS

_MOST_INPUTS = 6
_MOST_NEURONS = 10
_TIE_NAMES = {"positive": "positive", "negative": "negative", "mistake": "a mistake"}


@dataclass(frozen=True)
class WrittenStep:
    """parts: the lines under each heading."""

    sample: str
    parts: dict[str, list[str]]


def _factor(value: float) -> str:
    return f"({full(value)})" if value < 0 else full(value)


def _vector(values: Array) -> str:
    return f"({', '.join(map(full, values))})"


def _sum(step: Step, neuron: int) -> str:
    terms = "Σ w·x"
    if len(step.inputs) <= _MOST_INPUTS:
        pairs = zip(step.before[neuron], step.inputs, strict=True)
        terms = " + ".join(f"{_factor(weight)}×{_factor(value)}" for weight, value in pairs)
    return f"{terms} = {full(step.scores[neuron])}"


def _output(run: Run, step: Step, neuron: int) -> str:
    loss, score, output = run.settings.rule.loss, step.scores[neuron], full(step.outputs[neuron])
    if loss is SQUARED_LOSS:
        return f"o = s = {full(score)}"
    if loss is LOG_LOSS:
        return f"o = 1 / (1 + exp(−s)) = {output}"
    if score == 0:
        return f"s = 0 counts as {_TIE_NAMES[run.settings.tie]}, so o = {output}"
    return f"s {'>' if score > 0 else '<'} 0, so o = {output}"


def _error(step: Step, neuron: int) -> str:
    target, output = full(step.targets[neuron]), _factor(step.outputs[neuron])
    return f"{target} − {output} = {full(step.errors[neuron])}"


def _why_no_update(run: Run, step: Step, neurons: list[int]) -> str:
    if step.refused:
        return "The weights have blown up, so the run ends here."
    if run.settings.batched:
        if step.number % run.epoch_steps:
            return "e·x joins this epoch's sum; the weights move at the epoch's end."
    elif not step.errors[neurons].any() and not run.settings.penalty:
        return "e = 0, so the weights stay as they are."
    return ""


def _update_rule(run: Run, step: Step) -> str:
    pull, penalty = "mean(e·x)" if run.settings.batched else "e·x", run.settings.penalty
    if not penalty:
        return f"w ← w + η·{pull}, with η = {full(step.rate)}"
    return (
        f"w ← w + η·({pull} − λ·w), with η = {full(step.rate)} and λ = {full(penalty)}; "
        "the bias weight has no λ"
    )


def _weight_update(run: Run, step: Step, neuron: int, column: int) -> str:
    before, after = step.before[neuron, column], step.after[neuron, column]
    penalty = run.settings.penalty if column < len(step.inputs) - 1 else 0.0
    pull = f"{_factor(step.errors[neuron])}×{_factor(step.inputs[column])}"
    if run.settings.batched:
        pull = _factor((after - before) / step.rate + penalty * before)
    if penalty:
        pull = f"({pull} − {full(penalty)}×{_factor(before)})"
    name = run.problem.features.fed_names[column]
    return f"w({name}) = {full(before)} + {full(step.rate)}×{pull} = {full(after)}"


def _one_neuron(run: Run, step: Step, neuron: int) -> dict[str, list[str]]:
    if not step.concerned[neuron]:
        return {"Update": ["This neuron does not learn from that class."]}
    updates = [_why_no_update(run, step, [neuron])]
    if not updates[0]:
        updates = [_update_rule(run, step)]
        if len(step.inputs) <= _MOST_INPUTS:
            updates += [_weight_update(run, step, neuron, i) for i in range(len(step.inputs))]
    parts = {
        "Score": [f"s = {_sum(step, neuron)}"],
        "Output": [_output(run, step, neuron)],
        "Error": [f"e = t − o = {_error(step, neuron)}"],
        "Update": updates,
    }
    features = run.problem.features
    if run.problem.dataset.is_planar:
        slopes, offsets = features.own_units(np.array([step.before[neuron], step.after[neuron]]))
        parts["Line"] = [
            f"{when}: {equation(slopes[index], offsets[index], features.names, 6)}"
            for index, when in enumerate(("before", "after"))
        ]
    return parts


def _joint_outputs(run: Run, step: Step, neurons: list[int]) -> list[str]:
    classes = run.problem.coding.classes
    if run.settings.rule.loss is LOG_LOSS:
        shares = [f"o({classes[k]}) = {full(step.outputs[k])}" for k in neurons]
        return ["o = exp(s) / Σ exp(s)", *shares]
    winner = classes[int(step.outputs.argmax())]
    if np.count_nonzero(step.scores == step.scores.max()) == 1:
        return [f"{winner} has the largest score, so its o = 1 and the others' 0"]
    if run.settings.tie == "mistake":
        return [
            f"A shared top counts as a mistake, so o = 1 for {winner}, the first wrong class there"
        ]
    return [f"The top is shared, so o = 1 for {winner}, the first class there"]


def _all_neurons(run: Run, step: Step) -> dict[str, list[str]]:
    """Of very many, those with the largest errors."""
    coding = run.problem.coding
    concerned = np.flatnonzero(step.concerned)
    by_error = concerned[np.argsort(-np.abs(step.errors[concerned]), kind="stable")]
    neurons = sorted(by_error[:_MOST_NEURONS].tolist())
    if coding.joint:
        outputs = _joint_outputs(run, step, neurons)
    else:
        outputs = [f"{coding.title(k)}: {_output(run, step, k)}" for k in neurons]
    updates = [_why_no_update(run, step, neurons)]
    if not updates[0]:
        updates = [_update_rule(run, step)]
        for k in neurons:
            if len(step.inputs) <= _MOST_INPUTS and (step.before[k] != step.after[k]).any():
                updates.append(
                    f"w({coding.title(k)}): {_vector(step.before[k])} → {_vector(step.after[k])}"
                )
    scores = [f"s({coding.title(k)}) = {_sum(step, k)}" for k in neurons]
    if len(concerned) > len(neurons):
        scores.append(f"and {len(concerned) - len(neurons)} more")
    errors = ["e = t − o", *(f"e({coding.title(k)}) = {_error(step, k)}" for k in neurons)]
    return {"Scores": scores, "Outputs": outputs, "Errors": errors, "Update": updates}


def written_out(run: Run, step: Step, neuron: int | None) -> WrittenStep:
    """For one neuron, or with None for all."""
    dataset, features = run.problem.dataset, run.problem.features
    label = dataset.classes[dataset.y[step.row]]
    parts = {}
    if len(step.inputs) <= _MOST_INPUTS and (neuron is None or features.standardised):
        pairs = zip(features.fed_names, step.inputs, strict=True)
        parts["Inputs"] = [", ".join(f"{name} = {full(value)}" for name, value in pairs)]
    parts |= _all_neurons(run, step) if neuron is None else _one_neuron(run, step, neuron)
    if run.settings.rule.detail:
        parts["Reported"] = [run.settings.rule.detail]
    sample = f"Step {step.number:,}, epoch {step.epoch:,}: row {step.row + 1:,}, class {label}"
    return WrittenStep(sample, parts)
