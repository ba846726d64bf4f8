"""The repeats on data of one size, and their statistics."""

from dataclasses import dataclass, replace

import numpy as np

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.analysis.facts import Facts
from slp_gui.core.analysis.margin import Margin
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.model import Model
from slp_gui.core.problem import Problem
from slp_gui.core.settings import Settings, next_seed
from slp_gui.data.generators import Draw
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.repeat import outcomes
from slp_gui.experiment.repeat.outcomes import FRESH_POINTS, Outcome

METRICS = {
    "updates": "Updates",
    "epochs": "Epochs",
    "train_error": "Training error",
    "test_error": "Unseen error",
}
CLOUD_LINES = 100
_ENDINGS = tuple(Ending)
_STACKED_VALUES = 200_000


@dataclass(frozen=True)
class Summary:
    """standard_error: of the mean; None for a single run."""

    mean: float
    median: float
    standard_error: float | None

    @classmethod
    def of(cls, values: Array) -> "Summary":
        spread = float(values.std(ddof=1)) / len(values) ** 0.5 if len(values) > 1 else None
        return cls(float(values.mean()), float(np.median(values)), spread)


class Series:
    """Any thread may read it while others add runs. Run 0 is the experiment's own.

    new_points: each run draws its own points.
    models: those of the first runs, where the points are fixed.
    """

    def __init__(self, experiment: Experiment, runs: int, *, new_points: bool) -> None:
        self.experiment, self.runs = experiment, runs
        self.new_points = new_points and experiment.is_random
        self.models: dict[int, Model] = {}
        self.training_rows = 0
        self.together = 1
        """How many runs are best asked for at once."""
        self._results = np.full((runs, len(Outcome._fields)), np.nan)
        self._bounds = np.zeros(runs)
        self._problem: Problem | None = None
        self._fresh: Dataset | None = None
        self._margin: Margin | None = None

    def seed_of(self, run: int) -> int:
        return next_seed(self.experiment.settings.seed, run)

    def _settings_of(self, run: int) -> Settings:
        return self.experiment.settings.with_seed(self.seed_of(run))

    def prepare(self, watch: Watch) -> None:
        """Work out what all the runs share."""
        experiment, settings = self.experiment, self.experiment.settings
        problem = experiment.problem(settings)
        self.training_rows = len(problem.train)
        run = Run.quick(problem, settings, watch)
        if self.new_points:
            if outcomes.can_stack(run):
                values = (self.training_rows + FRESH_POINTS) * problem.features.layout.width
                self.together = max(1, _STACKED_VALUES // values)
            return
        if experiment.recipe and experiment.is_random:
            self._fresh = Draw(experiment.recipe, settings.seed).fresh(FRESH_POINTS)
        if problem.serves(problem.dataset, self._settings_of(1)):
            self._problem = problem
            if settings.has_mistake_bound and problem.neurons == 1:
                self._margin = Facts(problem, settings, 0, patient=False).margin(watch)

    def add(self, runs: range, watch: Watch) -> None:
        recipe = self.experiment.recipe
        if recipe and self.together > 1:
            seeds = [self.seed_of(run) for run in runs]
            found = outcomes.stacked(recipe, self.experiment.settings, seeds, watch)
        else:
            found = [self._run(run, watch) for run in runs]
        rows = [(*outcome[:-1], _ENDINGS.index(outcome.ending)) for outcome in found]
        self._results[runs.start : runs.stop] = rows

    def _run(self, number: int, watch: Watch) -> Outcome:
        settings, dataset, fresh = self._settings_of(number), self.experiment.dataset, self._fresh
        if self.new_points and self.experiment.recipe:
            draw = Draw(self.experiment.recipe, settings.seed)
            dataset, fresh = draw.dataset, draw.fresh(FRESH_POINTS)
        run = Run.quick(self._problem or Problem(dataset, settings), settings, watch)
        result = Evaluation.of(run, run.train(watch))
        if self._margin and self._margin.exact:
            self._bounds[number] = self._margin.bound_for(run, 0)
        if dataset.is_planar and not self.new_points and number < CLOUD_LINES:
            self.models[number] = result.model
        return outcomes.outcome_of(result, fresh)

    @property
    def runs_are_alike(self) -> bool:
        settings = self.experiment.settings
        random_start = settings.init in ("uniform", "normal") and not settings.start
        random_order = settings.order != "file" and settings.epochs > 0
        return self._problem is not None and not (random_start or random_order)

    def loaded_into(self, present: Experiment, run: int) -> Experiment:
        """One run in place of the present one. Points that the user has edited since are kept."""
        base = self.experiment
        if present.recipe and base.recipe:
            present = replace(present, settings=base.settings).with_recipe(base.recipe)
            if not self.new_points and base.is_random and run:
                present = present.with_points(present.dataset)
        return replace(present, settings=base.settings, progress=None).changed(
            seed=self.seed_of(run)
        )

    @property
    def finished(self) -> Array:
        """The numbers of the runs that are done."""
        return np.flatnonzero(~np.isnan(self._results[:, -1]))

    @property
    def mistake_bound(self) -> float | None:
        """Where the runs share one margin: the largest of their bounds, which differ by start."""
        largest = float(self._bounds.max())
        return largest if 0 < largest < np.inf else None

    def values(self, metric: str, runs: Array) -> Array | None:
        """None for no runs, and for the test error where there is nothing to test on."""
        values = self._results[runs, Outcome._fields.index(metric)]
        return values if len(values) and not np.isnan(values).any() else None

    def endings(self, runs: Array) -> list[Ending]:
        return [_ENDINGS[index] for index in self._results[runs, -1].astype(int).tolist()]

    def count_of(self, ending: Ending) -> int:
        return int(np.count_nonzero(self._results[:, -1] == _ENDINGS.index(ending)))

    def summary(self, metric: str) -> Summary | None:
        values = self.values(metric, self.finished)
        return None if values is None else Summary.of(values)
