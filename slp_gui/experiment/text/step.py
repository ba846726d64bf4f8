"""One step's arithmetic in words and numbers."""

from dataclasses import dataclass

import numpy as np

from slp_gui.core.analysis.equations import equation
from slp_gui.core.dataset import Array
from slp_gui.core.learning.learner import mistake_size
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.trace import Step, is_signed
from slp_gui.core.numbers import full
from slp_gui.core.rules import LOG_LOSS

_MOST_INPUTS = 7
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


def change_symbol(run: Run) -> str:
    """What an update adds to the weights, such as η·e·x."""
    settings, signs = run.settings, run.settings.book.notation
    factor, pull = settings.rate_factor, signs.change.format(inputs=signs.inputs)
    if is_signed(run):
        factor, pull = mistake_size(run.problem, settings), f"{signs.target}·{signs.inputs}"
    if settings.batched:
        pull = f"mean({pull})"
    if settings.penalty:
        pull = f"({pull} − λ·{signs.weights})"
    return f"{full(factor) if factor != 1 else ''}{signs.rate}·{pull}"


class _Writer:
    """One step in the symbols of the textbook in use."""

    def __init__(self, run: Run, step: Step) -> None:
        self._run, self._step, self._settings = run, step, run.settings
        self._features, self._coding = run.problem.features, run.problem.coding
        self._signs = run.settings.book.notation
        self._few_inputs = len(step.inputs) <= _MOST_INPUTS

    def _sum(self, neuron: int) -> str:
        step, signs = self._step, self._signs
        terms = f"Σ {signs.weights}·{signs.inputs}"
        if self._few_inputs:
            pairs = zip(step.before[neuron], step.inputs, strict=True)
            terms = " + ".join(f"{_factor(weight)}×{_factor(value)}" for weight, value in pairs)
        return f"{terms} = {full(step.scores[neuron])}"

    def _output(self, neuron: int) -> str:
        settings, score, s = self._settings, self._step.scores[neuron], self._signs.score
        output = f"{self._signs.output} = {full(self._step.outputs[neuron])}"
        if settings.rule.loss.linear:
            return f"{self._signs.output} = {s} = {full(score)}"
        if settings.rule.loss is LOG_LOSS:
            return output.replace(" = ", f" = 1 / (1 + exp(−{s})) = ")
        if self._is_held_by_margin(neuron):
            within = f"{s} is within θ = {full(settings.margin)} of 0"
            if is_signed(self._run):
                return f"{within}, so {output}"
            return f"{within}, which counts as a mistake, so {output}"
        if score == 0:
            return f"{s} = 0 counts as {_TIE_NAMES[settings.tie]}, so {output}"
        return f"{s} {'>' if score > 0 else '<'} 0, so {output}"

    def _is_held_by_margin(self, neuron: int) -> bool:
        """Whether the margin, and not the score's sign, has decided the output."""
        step, margin = self._step, self._settings.margin
        if is_signed(self._run):
            return self._signs.undecided and margin > 0 and step.outputs[neuron] == 0
        error = step.errors[neuron]
        return margin > 0 and error != 0 and error * step.scores[neuron] >= 0

    def _error(self, neuron: int) -> str:
        step = self._step
        target, output = full(step.targets[neuron]), _factor(step.outputs[neuron])
        return f"{target} − {output} = {full(step.errors[neuron])}"

    def _check(self, neuron: int) -> str:
        """A signed notation's test for an update."""
        step, signs, margin = self._step, self._signs, self._settings.margin
        target, score = step.targets[neuron], step.scores[neuron]
        lead = f"{signs.target}·{signs.score} = {full(target)}×{_factor(score)}"
        lead += f" = {full(target * score)}"
        if signs.target in self._features.columns.names:
            lead = f"With {signs.target} for the label, {lead}"
        if not margin and score == 0 and self._settings.tie != "mistake":
            return f"{lead}, a tie, which is {'wrong' if step.errors[neuron] else 'right'} here"
        level = f"θ = {full(margin)}" if margin else "0"
        return f"{lead} ≤ {level}" if step.errors[neuron] else f"{lead} > {level}"

    def _why_no_update(self, neurons: list[int]) -> str:
        step, settings = self._step, self._settings
        if step.refused:
            return "The weights have blown up, so the run ends here."
        if settings.batched:
            if step.number % self._run.epoch_steps:
                pull = self._signs.change.format(inputs=self._signs.inputs)
                return f"{pull} joins this epoch's sum; the weights move at the epoch's end."
        elif not step.errors[neurons].any() and not settings.penalty:
            cause = "It is right" if is_signed(self._run) else "e = 0"
            return f"{cause}, so the weights stay as they are."
        return ""

    def _update_rule(self) -> str:
        settings, w = self._settings, self._signs.weights
        rule = f"{w} ← {w} + {change_symbol(self._run)}"
        rule += f", with {self._signs.rate} = {full(self._step.rate)}"
        if settings.penalty:
            return f"{rule} and λ = {full(settings.penalty)}; the bias weight has no λ"
        return f"{rule}; the threshold is fixed" if settings.bias_stays else rule

    def _weight_update(self, neuron: int, column: int) -> str:
        step, settings, is_bias = self._step, self._settings, column == self._features.size
        before, after = step.before[neuron, column], step.after[neuron, column]
        name = f"{self._signs.weights}({self._features.fed_names[column]})"
        if is_bias and settings.bias_stays:
            return f"{name} stays {full(before)}"
        penalty = 0.0 if is_bias else settings.penalty
        rate, error = step.rate * settings.rate_factor, step.errors[neuron]
        pull = f"{_factor(error)}×{_factor(step.inputs[column])}"
        if settings.batched:
            pull = _factor((after - before) / rate + penalty * before)
        if penalty:
            pull = f"({pull} − {full(penalty)}×{_factor(before)})"
        factor = f"{full(settings.rate_factor)}×" if settings.rate_factor != 1 else ""
        return f"{name} = {full(before)} + {factor}{full(step.rate)}×{pull} = {full(after)}"

    def _lines(self, neuron: int) -> list[str]:
        both = np.array([self._step.before[neuron], self._step.after[neuron]])
        slopes, offsets = self._features.own_units(both)
        offsets -= self._settings.rule.loss.threshold
        return [
            f"{when}: {equation(slopes[index], offsets[index], self._features.names, 6)}"
            for index, when in enumerate(("before", "after"))
        ]

    def one_neuron(self, neuron: int) -> dict[str, list[str]]:
        step, signs = self._step, self._signs
        if not step.concerned[neuron]:
            return {"Update": ["This neuron does not learn from that class."]}
        parts = {
            "Score": [f"{signs.score} = {self._sum(neuron)}"],
            "Output": [self._output(neuron)],
        }
        if is_signed(self._run):
            parts["Check"] = [self._check(neuron)]
        else:
            parts["Error"] = [f"e = {signs.target} − {signs.output} = {self._error(neuron)}"]
        if why_not := self._why_no_update([neuron]):
            parts["Update"] = [why_not]
        else:
            columns = range(len(step.inputs) if self._few_inputs else 0)
            parts["Update"] = [
                self._update_rule(),
                *(self._weight_update(neuron, i) for i in columns),
            ]
        if self._run.problem.dataset.is_planar and self._few_inputs:
            parts["Line"] = self._lines(neuron)
        return parts

    def _joint_outputs(self, neurons: list[int]) -> list[str]:
        step = self._step
        classes = self._coding.classes
        o = self._signs.output
        s = self._signs.score
        if self._settings.rule.loss is LOG_LOSS:
            shares = [f"{o}({classes[k]}) = {full(step.outputs[k])}" for k in neurons]
            return [f"{o} = exp({s}) / Σ exp({s})", *shares]
        chosen, top = int(step.outputs.argmax()), step.scores.max()
        outcome = f"{o} = 1 for {classes[chosen]}"
        true_class_leads = step.scores[step.targets.argmax()] == top
        if self._settings.margin and step.errors.any() and true_class_leads:
            return [f"The true class leads by no more than θ, so {outcome}, its nearest rival"]
        if np.count_nonzero(step.scores == top) == 1:
            return [f"{classes[chosen]} has the largest score, so its {o} = 1 and the others' 0"]
        if self._settings.tie == "mistake":
            return [f"A shared top counts as a mistake, so {outcome}, the first wrong class there"]
        return [f"The top is shared, so {outcome}, the first class there"]

    def _all_updates(self, neurons: list[int]) -> list[str]:
        if why_not := self._why_no_update(neurons):
            return [why_not]
        step, updates = self._step, [self._update_rule()]
        for k in neurons:
            if self._few_inputs and (step.before[k] != step.after[k]).any():
                name = f"{self._signs.weights}({self._coding.title(k)})"
                updates.append(f"{name}: {_vector(step.before[k])} → {_vector(step.after[k])}")
        return updates

    def all_neurons(self) -> dict[str, list[str]]:
        """Of very many, those with the largest errors."""
        step, signs, title = self._step, self._signs, self._coding.title
        concerned = np.flatnonzero(step.concerned)
        by_error = concerned[np.argsort(-np.abs(step.errors[concerned]), kind="stable")]
        neurons = sorted(by_error[:_MOST_NEURONS].tolist())
        parts = {"Scores": [f"{signs.score}({title(k)}) = {self._sum(k)}" for k in neurons]}
        if len(concerned) > len(neurons):
            parts["Scores"].append(f"and {len(concerned) - len(neurons)} more")
        if self._coding.joint:
            parts["Outputs"] = self._joint_outputs(neurons)
        else:
            parts["Outputs"] = [f"{title(k)}: {self._output(k)}" for k in neurons]
        if is_signed(self._run):
            parts["Checks"] = [f"{title(k)}: {self._check(k)}" for k in neurons]
        else:
            errors = [f"e({title(k)}) = {self._error(k)}" for k in neurons]
            parts["Errors"] = [f"e = {signs.target} − {signs.output}", *errors]
        return parts | {"Update": self._all_updates(neurons)}


def written_out(run: Run, step: Step, neuron: int | None) -> WrittenStep:
    """For one neuron, or with None for all."""
    dataset, features, writer = run.problem.dataset, run.problem.features, _Writer(run, step)
    label = dataset.classes[dataset.y[step.row]]
    parts = {}
    if len(step.inputs) <= _MOST_INPUTS and (neuron is None or features.standardised):
        pairs = zip(features.fed_names, step.inputs, strict=True)
        parts["Inputs"] = [", ".join(f"{name} = {full(value)}" for name, value in pairs)]
    parts |= writer.all_neurons() if neuron is None else writer.one_neuron(neuron)
    if run.settings.rule.detail:
        parts["Reported"] = [run.settings.rule.detail]
    row = dataset.place_of(step.row)
    sample = f"Step {step.number:,}, epoch {step.epoch:,}: row {row}, class {label}"
    return WrittenStep(sample, parts)
