"""Repeats in words, and as rows for a spreadsheet."""

import math
from collections.abc import Iterator

from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import count, short
from slp_gui.data.spreadsheet import Row
from slp_gui.experiment.repeat.series import METRICS, Series, Summary
from slp_gui.experiment.repeat.study import Repeat

HEADINGS = ("", "mean ± s.e.", "median")


def mean_text(summary: Summary) -> str:
    """To the second digit of its standard error."""
    error = summary.standard_error
    if not error:
        return short(summary.mean)
    places = max(0, 1 - math.floor(math.log10(error)))
    return f"{summary.mean:,.{places}f} ± {error:,.{places}f}"


def table(series: Series) -> list[tuple[str, str, str]]:
    """A line for each figure that the runs have, under HEADINGS."""
    summaries = {title: series.summary(metric) for metric, title in METRICS.items()}
    return [(title, mean_text(s), short(s.median)) for title, s in summaries.items() if s]


def sentences(series: Series) -> list[str]:
    """What the figures alone would hide."""
    settings, runs, found = series.experiment.settings, series.finished, []
    if diverged := series.count_of(Ending.DIVERGED):
        found.append(f"{count(diverged, 'run')} diverged.")
    unfinished = series.count_of(Ending.EPOCH_LIMIT)
    if unfinished and settings.rule.mistake_driven and settings.epochs:
        found.append(f"The epoch limit cut {count(unfinished, 'run')} short.")
    updates = series.values("updates", runs)
    bound = None if series.experiment.withholds else series.mistake_bound
    if updates is not None and bound:
        found.append(
            f"The mistake bound is {math.floor(bound + 1e-6):,}; "
            f"the longest run made {count(int(updates.max()), 'update')}."
        )
    if series.runs_are_alike:
        found.append(
            "Nothing is random here, so all runs are alike. Change the order or the start."
        )
    elif len(runs) and series.values("test_error", runs) is None:
        found.append("For an error on unseen rows, hold out a share of them.")
    return found


def run_rows(repeat: Repeat) -> Iterator[Row]:
    yield ["run", "seed", "training points", "ending", *map(str.lower, METRICS.values())]
    for series in repeat.series:
        runs = series.finished
        columns = [series.values(metric, runs) for metric in METRICS]
        for place, (run, ending) in enumerate(
            zip(runs.tolist(), series.endings(runs), strict=True)
        ):
            figures = [None if values is None else float(values[place]) for values in columns]
            yield [run + 1, series.seed_of(run), series.training_rows, ending, *figures]
