"""What `slp train` prints."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from slp_gui.core.analysis.diagnosis import diagnose
from slp_gui.core.analysis.facts import Facts
from slp_gui.core.classes import NO_CLASS, sides_of
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import ERROR, LAST_MISTAKES
from slp_gui.core.numbers import count, percent, short
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.text import wording

_MOST_LISTED = 100


def summary(experiment: Experiment, run: Run) -> dict[str, Any]:
    """Of a finished run. With several neurons the diagnosis is of the one that does worst."""
    problem, state, tie = run.problem, run.latest, run.settings.tie
    weights = run.weights(state)
    slopes, intercepts = problem.inputs.own_units(weights)
    diverged = run.ending == "diverged"
    neuron = int(
        (np.abs(state.sums[:, ERROR]) if diverged else state.counts[:, LAST_MISTAKES]).argmax()
    )
    diagnosis = diagnose(run, state, Facts(problem, run.settings, neuron))
    saved = experiment.progress
    return {
        "status": run.ending,
        "epochs": run.epoch_of(state.step),
        "steps": state.step,
        "updates": state.updates,
        "algorithm": run.settings.algorithm,
        "learning_rate": run.course.rates[-1][1],
        "rows": len(problem.train),
        "test_rows": len(problem.test),
        "rows_skipped": problem.dataset.skipped,
        "features": problem.inputs.names,
        "classes": problem.coding.classes,
        "neurons": problem.coding.sides,
        "weights": slopes.tolist(),
        "intercepts": intercepts.tolist(),
        "train_accuracy": problem.accuracy(weights, problem.train, tie),
        "test_accuracy": problem.accuracy(weights, problem.test, tie),
        "separable": diagnosis.separable if problem.neurons == 1 else None,
        "diagnosis": diagnosis.sentence,
        "remedies": [remedy.title for remedy in diagnosis.remedies],
        "saved_steps": saved.steps if saved else None,
        "matches_saved": saved.is_replayed_by(run) if saved else None,
    }


def lines(experiment: Experiment, run: Run, facts: dict[str, Any]) -> Iterator[str]:
    problem, settings, dataset = run.problem, run.settings, experiment.dataset
    inputs = problem.inputs
    skipped = f", {facts['rows_skipped']:,} skipped" * bool(dataset.skipped)
    tested = f", {facts['test_rows']:,} test rows" * bool(facts["test_rows"])
    yield f"{dataset.name}: {count(facts['rows'], 'training row')}{tested}{skipped}"
    yield f"Classes ({dataset.label}): {', '.join(facts['classes'])}"
    yield f"Features: {', '.join(inputs.names) if inputs.size <= 20 else f'{inputs.size:,}'}"
    yield (
        f"{settings.rule.title}, learning rate {short(facts['learning_rate'])}, bias value "
        f"{short(settings.bias_value)}, order {settings.order}, scale {settings.scale}"
    )
    if inputs.images and problem.neurons == 1:
        curves = run.curves(run.latest, 0)
        for epoch, mistakes in list(zip(curves.epochs, curves.mistakes, strict=True))[
            :_MOST_LISTED
        ]:
            yield f"  epoch {epoch}: running accuracy {percent(1 - mistakes / facts['rows'])}"
    yield f"{wording.outcome(run, run.latest)}."
    if experiment.true_line:
        yield f"True line:    {wording.true_equation(experiment.true_line)}"
    if inputs.size <= 20:
        for neuron, (slopes, intercept) in enumerate(
            zip(facts["weights"], facts["intercepts"], strict=True)
        ):
            if dataset.is_planar and problem.neurons == 1:
                yield f"Learned line: {wording.equation(np.array(slopes), intercept, inputs.names)}"
            score = wording.weighted_sum(slopes, inputs.names, intercept)
            yield f"Score of {problem.coding.title(neuron)}: s = {score}"
    if settings.algorithm == "adaline" and problem.neurons == 1 and facts["rows"] <= _MOST_LISTED:
        yield from _outputs(run)
    yield f"Training accuracy: {percent(facts['train_accuracy'])}"
    if facts["test_accuracy"] is not None:
        errors = round((1 - facts["test_accuracy"]) * facts["test_rows"])
        yield f"Test accuracy: {percent(facts['test_accuracy'])} ({count(errors, 'error')})"
    yield facts["diagnosis"]
    if facts["remedies"]:
        yield f"To try: {'; '.join(facts['remedies'])}."
    if facts["matches_saved"] is False:
        yield wording.REPLAY_DIFFERS


def _outputs(run: Run) -> Iterator[str]:
    problem = run.problem
    scores = problem.scores(run.weights(run.latest), problem.train)[:, 0]
    sides = sides_of(scores, run.settings.tie)
    for side, title in ((1, "Positive outputs"), (0, "Negative outputs"), (NO_CLASS, "Ties")):
        chosen = scores[sides == side]
        if len(chosen):
            yield f"{title} ({len(chosen)}):"
            for start in range(0, len(chosen), 10):
                yield "".join(f" {score:+8.4g}" for score in chosen[start : start + 10])
