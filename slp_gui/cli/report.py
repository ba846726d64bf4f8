"""What `slp train` prints."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from slp_gui.core.analysis import equations
from slp_gui.core.analysis.curves import running_counts
from slp_gui.core.analysis.diagnosis.diagnose import Diagnosis, diagnose
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.classes import NO_CLASS
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.numbers import count, percent, short
from slp_gui.core.settings import SETTINGS
from slp_gui.core.textbooks import NO_TEXTBOOK
from slp_gui.data.tables.building import account
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.repeat import report as repeat_report
from slp_gui.experiment.repeat.series import METRICS, Series
from slp_gui.experiment.repeat.study import Repeat
from slp_gui.experiment.text import wording

_MOST_LISTED = 100
_REASONS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Result:
    """A finished run. matches_saved: None unless the experiment came with a stored one."""

    experiment: Experiment
    evaluation: Evaluation
    diagnosis: Diagnosis
    rate: float
    matches_saved: bool | None
    repeats: Series | None

    @classmethod
    def of(cls, experiment: Experiment, run: Run, repeats: int | None = None) -> "Result":
        state, saved, series = run.latest, experiment.progress, None
        if repeats:
            repeat = Repeat(experiment, repeats)
            repeat.fill()
            (series,) = repeat.series
        return cls(
            experiment,
            Evaluation.of(run, state),
            diagnose(run, state, FactBook(run.problem, run.settings)),
            run.stretch_at(state.step).rate,
            saved.is_replayed_by(run) if saved else None,
            series,
        )


def _repeats(series: Series) -> dict[str, Any]:
    summaries = {metric: series.summary(metric) for metric in METRICS}
    return {
        "runs": series.runs,
        **{metric: asdict(found) if found else None for metric, found in summaries.items()},
        "endings": {ending: series.count_of(ending) for ending in Ending},
        "mistake_bound": series.mistake_bound,
    }


def _about_the_data(result: Result) -> dict[str, Any]:
    problem, use = result.evaluation.problem, result.experiment.table
    return {
        "rows": len(problem.train),
        "test_rows": len(problem.test),
        "rows_skipped": problem.dataset.skipped,
        "skipped": use.reasons if use else [],
        "label": problem.dataset.label,
        "unused": use.unused if use else {},
        "filled": problem.dataset.gap_counts,
        "notes": use.notes if use else [],
        "features": problem.features.names,
        "classes": problem.coding.classes,
        "neurons": problem.coding.sides,
    }


def _about_the_model(evaluation: Evaluation) -> dict[str, Any]:
    (slopes, intercepts), test = evaluation.model.own_units(), evaluation.test
    return {
        "weights": slopes.tolist(),
        "intercepts": intercepts.tolist(),
        "threshold": evaluation.model.loss.threshold,
        "train_accuracy": evaluation.train.accuracy,
        "test_accuracy": test.accuracy if test else None,
        "baseline_accuracy": evaluation.baseline(test=test is not None).accuracy,
    }


def _about_the_diagnosis(diagnosis: Diagnosis) -> dict[str, Any]:
    margin = diagnosis.margin if diagnosis.margin and diagnosis.margin.exact else None
    bound = diagnosis.mistake_bound
    return {
        "separable": diagnosis.separable,
        "margin": margin.width if margin else None,
        "radius": margin.radius if margin else None,
        "mistake_bound": bound if bound is not None and math.isfinite(bound) else None,
        "diagnosis": diagnosis.finding.text,
        "remedies": [remedy.title for remedy in diagnosis.finding.remedies],
    }


def summary(result: Result) -> dict[str, Any]:
    run, state, saved = result.evaluation.run, result.evaluation.state, result.experiment.progress
    return {
        "status": run.ending,
        "epochs": run.epoch_of(state.step),
        "steps": state.step,
        "updates": state.updates,
        "algorithm": run.settings.algorithm,
        "learning_rate": result.rate,
        "settings": {name: getattr(run.settings, name) for name in SETTINGS},
        **_about_the_data(result),
        **_about_the_model(result.evaluation),
        **_about_the_diagnosis(result.diagnosis),
        "saved_steps": saved.steps if saved else None,
        "matches_saved": result.matches_saved,
        "repeats": _repeats(result.repeats) if result.repeats else None,
    }


def lines(result: Result) -> Iterator[str]:
    evaluation, finding = result.evaluation, result.diagnosis.finding
    if use := result.experiment.table:
        yield from account(result.experiment.dataset, use, _REASONS_SHOWN)
    yield from _set_up(result)
    yield from _running_accuracy(evaluation)
    yield f"{wording.outcome(evaluation.run, evaluation.state)}."
    if result.experiment.true_line:
        yield f"True line:    {equations.true_equation(result.experiment.true_line)}"
    yield from _equations(evaluation)
    yield from _outputs(evaluation)
    yield f"Training accuracy: {percent(evaluation.train.accuracy)}"
    if test := evaluation.test:
        yield f"Test accuracy: {percent(test.accuracy)} ({count(test.wrong, 'error')})"
    yield f"{wording.baseline(evaluation)}."
    yield finding.text
    if finding.remedies:
        yield f"To try: {'; '.join(remedy.title for remedy in finding.remedies)}."
    if result.matches_saved is False:
        yield wording.REPLAY_DIFFERS
    if series := result.repeats:
        yield f"Over {count(series.runs, 'run')}, the mean ± its standard error, and the median:"
        for title, mean, median in repeat_report.table(series):
            yield f"  {title}: {mean}, median {median}"
        yield from repeat_report.sentences(series)


def _set_up(result: Result) -> Iterator[str]:
    problem, settings = result.evaluation.problem, result.evaluation.run.settings
    dataset, names = problem.dataset, problem.features.names
    rows = [count(len(problem.train), "training row")]
    if len(problem.test):
        rows.append(count(len(problem.test), "test row"))
    if dataset.skipped:
        rows.append(f"{dataset.skipped:,} skipped")
    yield f"{dataset.name}: {', '.join(rows)}"
    yield f"Classes ({dataset.label}): {', '.join(problem.coding.classes)}"
    few = len(names) <= equations.MOST_TERMS
    yield f"Features: {', '.join(names)}" if few else f"Features: {len(names):,}"
    rule = [
        settings.rule.title,
        f"learning rate {short(result.rate)}",
        f"bias value {short(settings.bias_value)}",
        f"order {settings.order}",
        f"scale {settings.scale}",
    ]
    if problem.neurons > 1:
        rule.append(f"classes {settings.multiclass}")
    if settings.textbook != NO_TEXTBOOK:
        rule.append(f"textbook {settings.textbook}")
    if settings.required_lead:
        rule.append(f"margin {short(settings.required_lead)}")
    if settings.bias_stays:
        rule.append("fixed threshold")
    if settings.penalty:
        rule.append(f"L2 {short(settings.penalty)}")
    yield ", ".join(rule)


def _running_accuracy(evaluation: Evaluation) -> Iterator[str]:
    """As the classic digit experiment prints it."""
    counts = running_counts(evaluation.run, evaluation.state, None)
    if counts and evaluation.problem.features.images:
        for epoch, mistakes in zip(counts.epochs[:_MOST_LISTED], counts.mistakes, strict=False):
            accuracy = 1 - mistakes / evaluation.train.rows
            yield f"  epoch {epoch}: running accuracy {percent(accuracy)}"


def _equations(evaluation: Evaluation) -> Iterator[str]:
    model, problem = evaluation.model, evaluation.problem
    names = problem.features.names
    if problem.features.images or len(names) > equations.MOST_TERMS:
        return
    if problem.dataset.is_planar and problem.neurons == 1:
        scores = model.encoded_scores(problem.encoded, problem.rows)[:, 0]
        yield f"Learned line: {equations.boundary_of(model, problem, scores).text}"
    digits = equations.digits_for_scores(model, problem)
    for neuron, (slopes, intercept) in enumerate(zip(*model.own_units(), strict=True)):
        score = equations.weighted_sum(slopes.tolist(), names, intercept, digits)
        yield f"Score of {problem.coding.title(neuron)}: s = {score}"
    if model.loss.threshold:
        yield f"A score is positive from {short(model.loss.threshold)}."


def _outputs(evaluation: Evaluation) -> Iterator[str]:
    """As the classic Adaline experiment prints them."""
    model, problem = evaluation.model, evaluation.problem
    if not model.loss.linear or problem.neurons > 1 or len(problem.train) > _MOST_LISTED:
        return
    scores = model.encoded_scores(problem.encoded, problem.train)
    sides = model.classes_for(scores)
    for side, title in ((1, "Positive outputs"), (0, "Negative outputs"), (NO_CLASS, "Ties")):
        chosen = scores[sides == side, 0]
        if len(chosen):
            yield f"{title} ({len(chosen)}):"
        for start in range(0, len(chosen), 10):
            yield "".join(f" {score:+8.4g}" for score in chosen[start : start + 10])
