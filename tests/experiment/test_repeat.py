import numpy as np
import pytest

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.errors import Cancelled, InputError
from slp_gui.data.generators import Draw
from slp_gui.experiment import presets
from slp_gui.experiment.repeat import report
from slp_gui.experiment.repeat.series import METRICS
from slp_gui.experiment.repeat.study import Repeat, size_limit, sizes_between
from tests.samples import clouds, finished


def caltech(points, **changes):
    experiment = presets.generated("random-line").changed(
        **{"textbook": "lfd", "order": "mistakes", **changes}
    )
    return experiment.with_recipe(experiment.recipe.changed(count=points))


def repeated(experiment, runs, **options):
    repeat = Repeat(experiment, runs, **options)
    repeat.fill()
    return repeat


@pytest.mark.parametrize(
    ("points", "changes", "known"),
    [
        (10, {}, {"updates": 9.4, "test_error": 0.108}),
        (100, {}, {"updates": 103, "test_error": 0.013}),
        (10, {"init": "least-squares", "epochs": 0}, {"train_error": 0.0276, "test_error": 0.107}),
        (100, {"init": "least-squares", "epochs": 0}, {"train_error": 0.039, "test_error": 0.048}),
    ],
)
def test_caltechs_homework(points, changes, known):
    """The known values are the means of thousands of runs of a plain loop."""
    (series,) = repeated(caltech(points, **changes), 1_000).series
    for metric, value in known.items():
        summary = series.summary(metric)
        assert abs(summary.mean - value) < 3.5 * summary.standard_error < 0.3 * value


@pytest.mark.parametrize(
    ("experiment", "new_points", "stacked"),
    [
        (caltech(20), True, True),
        (caltech(20, algorithm="averaged", order="shuffle", init="uniform", degree=2), True, True),
        (presets.generated("three-blobs").changed(epochs=5, order="random", margin=1), True, True),
        (caltech(20, algorithm="pocket", scale="standard"), True, False),
        (presets.generated("viewer").changed(epochs=5), True, False),
        (caltech(20), False, False),
        (presets.for_table(clouds(40, 3)).changed(held_out=0.3), True, False),
    ],
)
def test_each_repeat_is_the_run_that_a_click_loads(experiment, new_points, stacked):
    (series,) = repeated(experiment, 70, new_points=new_points).series
    assert (series.together > 1) == stacked
    for number in (0, 1, 69):
        loaded = series.loaded_into(experiment, number)
        run = finished(loaded)
        result, state = Evaluation.of(run, run.latest), run.latest
        if experiment.recipe:
            seed = loaded.settings.seed if new_points else experiment.settings.seed
            fresh = Draw(experiment.recipe, seed).fresh(1_000)
            unseen = np.mean(result.model.predict(fresh.x) != fresh.y)
        else:
            unseen = 1 - result.test.accuracy
        expected = state.updates, run.epoch_of(state.step), 1 - result.train.accuracy, unseen
        assert [series.values(m, [number])[0] for m in METRICS] == pytest.approx(expected)
        assert series.endings([number]) == [run.ending]


def test_on_fixed_points_no_run_passes_the_mistake_bound():
    (series,) = repeated(caltech(30), 200, new_points=False).series
    updates = series.values("updates", series.finished)
    assert updates.min() < updates.max() <= series.mistake_bound
    assert len(series.models) == 100
    assert series.summary("updates").standard_error == pytest.approx(updates.std(ddof=1) / 200**0.5)


def test_runs_that_are_all_alike_are_called_so():
    (series,) = repeated(presets.generated("and-gate"), 5).series
    assert series.summary("test_error") is None
    assert "all runs are alike" in report.sentences(series)[-1]


def test_more_points_give_a_falling_learning_curve_and_a_row_for_every_run():
    repeat = repeated(caltech(10), 100, sizes=[5, 20, 80])
    errors = [series.summary("test_error").mean for series in repeat.series]
    assert errors[0] > 2 * errors[1] > 4 * errors[2]
    rows = list(report.run_rows(repeat))
    assert (len(rows), rows[-1][:4]) == (301, [100, 99, 80, "converged"])


def test_a_table_varies_its_size_by_holding_more_out():
    table = presets.for_table(clouds(100, 3))
    limit = size_limit(table)
    repeat = repeated(table, 2, sizes=[int(limit.low), int(limit.high)])
    assert [series.training_rows for series in repeat.series] == [10, 90]
    with pytest.raises(InputError, match="range"):
        sizes_between(50, 10)


def test_stopping_keeps_the_runs_so_far():
    repeat = Repeat(caltech(100, algorithm="pocket"), 100_000)

    def watch(_share):
        if repeat.share_done > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        repeat.fill(watch)
    assert 0 < repeat.share_done < 0.01
