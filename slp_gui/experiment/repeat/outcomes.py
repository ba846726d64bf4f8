"""Running repeats: one at a time, or many small ones on one stack of their points."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.classes import NO_CLASS, labels_of
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import Watch
from slp_gui.core.kernels.layout import CONVERGED, read_only
from slp_gui.core.learning.paper import NO_ROUNDING
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.start import starting_weights
from slp_gui.core.problem import Problem
from slp_gui.core.rules import Report
from slp_gui.core.settings import Settings
from slp_gui.data.generators import Draw, Recipe

FRESH_POINTS = 1_000
_QUICK_WORK = 100_000_000
"""Multiplications. A run on a stack cannot be stopped midway, so it may take no more."""


class Outcome(NamedTuple):
    """test_error: NaN where there is nothing to test on."""

    updates: int
    epochs: int
    train_error: float
    test_error: float
    ending: Ending


def outcome_of(result: Evaluation, fresh: Dataset | None) -> Outcome:
    """Fresh points, where there are any, take the place of the problem's own test rows."""
    test_error = result.test.wrong / result.test.rows if result.test else np.nan
    if fresh:
        labels = labels_of(fresh, result.run.settings)
        wrong = result.model.predict(fresh.x) != labels
        test_error = float(wrong[labels != NO_CLASS].mean())
    state, train = result.state, result.train
    assert result.ending
    epochs = result.run.epoch_of(state.step)
    return Outcome(state.updates, epochs, train.wrong / train.rows, test_error, result.ending)


def can_stack(run: Run) -> bool:
    """Whether runs like this are short, and prepare nothing that depends on their own points."""
    settings = run.settings
    plain_rule = settings.rule.mistake_driven and settings.rule.report is not Report.BEST
    plain_rows = settings.scale == "none" and not settings.held_out and not settings.classes
    return (
        plain_rule
        and plain_rows
        and settings.init != "least-squares"
        and run.problem.decimal_places is None
        and run.stretch_at(0).rounding is NO_ROUNDING
        and run.step_limit * run.most_step_cost <= _QUICK_WORK
    )


def stacked(recipe: Recipe, settings: Settings, seeds: list[int], watch: Watch) -> list[Outcome]:
    """Preparing a small run takes ten times as long as training it, so these share one problem."""
    draws = [Draw(recipe, seed) for seed in seeds]
    parts = [part for draw in draws for part in (draw.dataset, draw.fresh(FRESH_POINTS))]
    x, y = np.concatenate([p.x for p in parts]), np.concatenate([p.y for p in parts])
    problem = Problem(replace(parts[0], x=x, y=y), settings)
    run = Run.quick(problem, settings, watch)
    learner, state, n = run.new_learner(), run.latest.copy(), len(parts[0].y)
    all_rows: Array = read_only(problem.train).reshape(len(seeds), -1)
    outcomes = []
    for seed, rows in zip(seeds, all_rows, strict=True):
        watch(0.0)
        state.buffer[:] = 0
        start = starting_weights(problem, settings.with_seed(seed))
        state.neurons.weights[:, : start.shape[1]] = start
        learner.finish_on(state, rows[:n], seed, settings.epochs)
        wrong = run.model(state).predict_encoded(problem.encoded, rows) != y[rows[0] : rows[-1] + 1]
        errors = np.count_nonzero(wrong[:n]) / n, np.count_nonzero(wrong[n:]) / (len(rows) - n)
        ending = Ending.CONVERGED if state.status == CONVERGED else Ending.EPOCH_LIMIT
        outcomes.append(Outcome(state.updates, (state.step + n - 1) // n, *errors, ending))
    return outcomes
