"""The whole app's resident memory. SLP_LONG_RUN_SECONDS shortens the ten-minute run."""

import os
import time

import psutil

from slp_gui.experiment import presets
from slp_gui.experiment.undo import Origin
from tests.benchmarks.stage import perform
from tests.benchmarks.timing import row, table


def megabytes():
    return round(psutil.Process().memory_info().rss / 1e6)


def script(stage, start):
    def finish(**changes):
        stage.session.document.change(**changes)
        stage.player.skip_to_end()
        stage.until(lambda: peaks.append(megabytes()) or not stage.player.playing, 20)
        stage.idle()

    peaks = []
    start()
    stage.idle()
    table("work", "MB")
    stage.window.take_up(presets.generated("viewer").changed(epochs=20_000), Origin())
    readings = []
    for seed in range(200):
        finish(seed=seed)
        readings.append(megabytes())
    row(
        "after 10, 50, 100 and 200 runs",
        ", ".join(str(readings[n - 1]) for n in (10, 50, 100, 200)),
    )

    stage.window.tabs.setCurrentIndex(1)
    stage.idle()
    finish(classes=(), algorithm="averaged", epochs=10, order="shuffle")
    row("peak, then ten classes one-vs-rest", max(peaks))
    finish(multiclass="joint", inputs="edges", normalise=True)
    row("peak, then joint classes on normalised edges", max(peaks))
    finish(multiclass="pairwise", inputs="pixels", normalise=False, deskew=True, epochs=100)
    row("peak, then the pairwise vote, deskewed, 100 epochs", max(peaks))

    stage.window.take_up(
        presets.generated("xor").changed(epochs=10**9, algorithm="logistic"), Origin()
    )
    stage.player.train()
    seconds, started, readings = (
        float(os.environ.get("SLP_LONG_RUN_SECONDS", "600")),
        time.monotonic(),
        [],
    )
    for share in (0.1, 0.25, 0.5, 0.75, 1):
        stage.until(lambda share=share: time.monotonic() > started + share * seconds, 100)
        readings.append(megabytes())
    assert stage.player.playing
    row(
        f"then one run of {seconds:.0f} s: at 10, 25, 50, 75 and 100%",
        ", ".join(map(str, readings)),
    )


if __name__ == "__main__":
    perform(script)
