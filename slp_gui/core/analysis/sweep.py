"""Many runs over a grid of settings and several seeds, on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.dataset import Array, Dataset
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.numbers import Limit, rounded
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings, next_seed
from slp_gui.core.threads import thread_count

METRICS = {"epochs": "Epochs to converge", "accuracy": "Accuracy", "error": "Loss"}
STEPS_LIMIT = Limit("Steps", 2, 50, whole=True)
SEEDS_LIMIT = Limit("Seeds", 1, 50, whole=True)


@dataclass(frozen=True)
class Axis:
    setting: str
    values: tuple[float, ...]

    @classmethod
    def between(cls, setting: str, low: float, high: float, steps: int) -> "Axis":
        """Round values in even ratios, or in even steps if whole or if the range touches zero."""
        if not low < high:
            raise InputError(
                f"{SETTINGS[setting].limit.title}: the range must end above its start."
            )
        if SETTINGS[setting].limit.whole:
            whole = np.linspace(low, high, steps).round().astype(int)
            return cls(setting, tuple(dict.fromkeys(whole.tolist())))
        spaced = (np.geomspace if low * high > 0 else np.linspace)(low, high, steps)
        return cls(setting, tuple(dict.fromkeys(rounded(value, 3) for value in spaced)))


@dataclass(frozen=True)
class Cell:
    """One metric over a cell's seeds. Infinity stands for a run that has no value for it."""

    median: float
    lowest: float
    highest: float
    median_seed: int
    diverged: int
    unfinished: int


class Sweep:
    """`fill` runs on a worker while any thread reads the cells that are done.

    `dataset_for` gives a seed's data: the same points, unless the seed generates them.
    """

    def __init__(
        self,
        dataset_for: Callable[[int], Dataset],
        settings: Settings,
        across: Axis,
        up: Axis | None,
        seeds: int,
    ) -> None:
        self.across, self.up, self.base = across, up, settings
        self.seeds = [next_seed(settings.seed, i) for i in range(seeds)]
        self.shape = (len(up.values) if up else 1, len(across.values))
        self.has_test_rows = False
        self._dataset_for = dataset_for
        self._results = {metric: np.full((*self.shape, seeds), np.nan) for metric in METRICS}
        self._cells: dict[str, dict[tuple[int, int], Cell]] = {metric: {} for metric in METRICS}
        self._endings = np.full((*self.shape, seeds), None, object)

    def settings(self, row: int, column: int, seed: int) -> Settings:
        changes = {self.across.setting: self.across.values[column], "seed": seed}
        if self.up:
            changes[self.up.setting] = self.up.values[row]
        return self.base.changed(**changes)

    @property
    def share_done(self) -> float:
        return 1 - float(np.isnan(self._results["epochs"]).mean())

    def fill(self, watch: Watch = unwatched) -> None:
        def fill_line(row: int, index: int) -> None:
            watch(0.0)
            dataset, problem = self._dataset_for(self.seeds[index]), None
            for column in range(self.shape[1]):
                settings = self.settings(row, column, self.seeds[index])
                if problem is None or not problem.serves(dataset, settings):
                    problem = Problem(dataset, settings)
                run = Run.quick(problem, settings, watch)
                run.train(watch)
                self._record((row, column, index), run)

        lines = list(np.ndindex(self.shape[0], len(self.seeds)))
        with ThreadPoolExecutor(thread_count()) as pool:
            list(pool.map(fill_line, *zip(*lines, strict=True)))

    def _record(self, place: tuple[int, int, int], run: Run) -> None:
        state, ending = run.latest, run.ending
        accuracy = error = np.inf
        if ending is not Ending.DIVERGED:
            result = Evaluation.of(run, state)
            accuracy, error = (result.test or result.train).accuracy, result.loss()
        self._endings[place], self.has_test_rows = ending, len(run.problem.test) > 0
        self._results["accuracy"][place], self._results["error"][place] = accuracy, error
        converged = ending is Ending.CONVERGED
        self._results["epochs"][place] = run.epoch_of(state.step) if converged else np.inf

    def cells(self, metric: str) -> dict[tuple[int, int], Cell]:
        """Those whose seeds are all done, by row and column."""
        known = self._cells[metric]
        for row, column in np.argwhere(~np.isnan(self._results["epochs"]).any(axis=2)).tolist():
            if (row, column) not in known:
                known[row, column] = self._cell(row, column, metric)
        return dict(known)

    def _cell(self, row: int, column: int, metric: str) -> Cell:
        """The median is a real run's: the worse of a middle two."""
        values: Array = self._results[metric][row, column]
        badness = np.where(np.isinf(values), np.inf, -values if metric == "accuracy" else values)
        middle = int(np.argsort(badness, kind="stable")[len(values) // 2])
        endings = self._endings[row, column].tolist()
        unfinished = endings.count(Ending.EPOCH_LIMIT) if self.base.rule.mistake_driven else 0
        known = values[np.isfinite(values)] if metric == "accuracy" else values
        return Cell(
            float(values[middle]),
            float(known.min(initial=np.inf)),
            float(known.max()) if len(known) else np.inf,
            self.seeds[middle],
            endings.count(Ending.DIVERGED),
            unfinished,
        )
