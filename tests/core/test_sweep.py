import numpy as np
import pytest

from slp_gui.core.analysis.sweep import Axis, Sweep
from slp_gui.core.errors import Cancelled
from slp_gui.core.learning.run import Ending
from slp_gui.experiment.presets import generated
from slp_gui.experiment.text.tables import sweep_rows
from tests.samples import accuracy_of, epochs_of, finished


def test_each_cell_holds_the_figures_of_its_own_runs():
    base = generated("viewer").changed(epochs=200)
    sweep = Sweep(
        base.dataset_for,
        base.settings,
        Axis("learning_rate", (0.01, 1)),
        Axis("bias_value", (1, 100, 300)),
        5,
    )
    sweep.fill()
    for (row, column), cell in sweep.cells("epochs").items():
        changes = {"learning_rate": (0.01, 1)[column], "bias_value": (1, 100, 300)[row]}
        runs = {seed: finished(base.changed(seed=seed, **changes)) for seed in range(5, 10)}
        epochs = {
            s: epochs_of(r) if r.ending is Ending.CONVERGED else np.inf for s, r in runs.items()
        }
        values = sorted(epochs.values())
        assert (cell.lowest, cell.median, cell.highest) == (values[0], values[2], values[4])
        assert (epochs[cell.median_seed], cell.unfinished) == (cell.median, values.count(np.inf))
        assert sweep.cells("accuracy")[row, column].median == np.median(
            [*map(accuracy_of, runs.values())]
        )
    assert len(sweep.cells("epochs")) == 6


def test_diverged_cells_are_marked_and_exported_without_figures():
    base = generated("clusters")
    sweep = Sweep(base.dataset_for, base.settings, Axis("learning_rate", (0.01, 1)), None, 3)
    sweep.fill()
    _, calm, wild = sweep_rows(sweep)
    assert calm[:4] == [0.01, 3, 0, 0]
    assert calm[-3] < 0.001
    assert wild == [1, 3, 3, 0, *[None] * 9]


def test_a_sweep_can_be_stopped_and_keeps_what_it_has():
    base = generated("clusters")
    sweep = Sweep(
        base.dataset_for, base.settings, Axis.between("learning_rate", 1e-4, 1e-2, 50), None, 1
    )

    def watch(_share):
        if sweep.share_done > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        sweep.fill(watch)
    assert 10 <= len(sweep.cells("error")) < 50


def test_axes_are_geometric_unless_they_touch_zero():
    assert Axis.between("bias_value", 1, 100, 3).values == (1, 10, 100)
    assert Axis.between("bias_value", 0, 100, 3).values == (0, 50, 100)
