"""All the runs that Repeat is asked for, shared among the processor's cores."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import numpy as np

from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.numbers import Limit
from slp_gui.core.settings import SETTINGS
from slp_gui.core.threads import thread_count
from slp_gui.data.generators import PARAMETERS
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.repeat.series import Series

RUNS_LIMIT = Limit("Runs", 1, 100_000, whole=True)
_SIZES = 8
_TIMED_SECONDS = 0.02
_SECONDS_FOR_THREADS = 0.001
"""A shorter run is mostly Python, where threads would only wait for each other."""


def size_limit(experiment: Experiment) -> Limit | None:
    """The numbers of training points that it can be given, if that can vary."""
    if experiment.is_random:
        return PARAMETERS["count"].limit
    rows = len(experiment.dataset.y)
    if experiment.dataset.test_count or rows < 10:
        return None
    fewest = np.ceil(rows * (1 - SETTINGS["held_out"].limit.high) - 1e-9)
    return Limit("Points", fewest, rows - max(1, rows // 10), whole=True)


def sizes_between(low: int, high: int) -> list[int]:
    if low >= high:
        raise InputError("Points: the range must end above its start.")
    return sorted(set(np.geomspace(low, high, _SIZES).round().astype(int).tolist()))


def _of_size(experiment: Experiment, points: int) -> Experiment:
    """A table keeps its rows, and holds more of them out."""
    if experiment.recipe and experiment.is_random:
        return experiment.with_recipe(experiment.recipe.changed(count=points))
    share = round(1 - points / len(experiment.dataset.y), 6)
    return experiment.changed(held_out=min(share, SETTINGS["held_out"].limit.high))


class Repeat:
    """`fill` runs on a worker, while any thread reads the series: one for each size of data."""

    def __init__(
        self,
        experiment: Experiment,
        runs: int,
        *,
        new_points: bool = True,
        sizes: list[int] | None = None,
    ) -> None:
        self.experiment = replace(experiment, progress=None, pins=())
        self.runs, self.sizes, self._new_points = runs, sizes, new_points
        self.series: list[Series] = []

    @property
    def share_done(self) -> float:
        done = sum(len(series.finished) for series in self.series)
        return done / (self.runs * (len(self.sizes) if self.sizes else 1))

    def fill(self, watch: Watch = unwatched) -> None:
        sized = [_of_size(self.experiment, size) for size in self.sizes or ()]
        for experiment in sized or [self.experiment]:
            series = Series(experiment, self.runs, new_points=self._new_points)
            series.prepare(watch)
            self.series.append(series)
            _fill(series, watch)


def _fill(series: Series, watch: Watch) -> None:
    """The first few runs are timed, to see whether more threads would help."""
    starts = iter(range(0, series.runs, series.together))
    failures: list[BaseException] = []
    began, done = time.perf_counter(), 0

    def watch_all(share: float) -> None:
        if failures:
            raise failures[0]
        watch(share)

    def work(starts: Iterator[int]) -> None:
        nonlocal done
        try:
            for start in starts:
                watch_all(0.0)
                series.add(range(start, min(start + series.together, series.runs)), watch_all)
                done += series.together
        except BaseException as failure:
            failures.append(failure)
            raise

    with ThreadPoolExecutor(thread_count()) as pool:
        workers = [pool.submit(work, starts)]
        try:
            wait(workers, _TIMED_SECONDS)
            if time.perf_counter() - began > _SECONDS_FOR_THREADS * done:
                workers += [pool.submit(work, starts) for _ in range(thread_count() - 1)]
            for worker in workers:
                worker.result()
        except BaseException as failure:  # Such as Ctrl+C, which only this thread hears.
            failures.append(failure)
            raise
