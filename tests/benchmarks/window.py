"""Frame rates, waits and stalls in the real window. It starts with no compiled kernels."""

import multiprocessing
import os
import random
import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF

from slp_gui.data.generators import Recipe
from slp_gui.data.spreadsheet import point_rows, write_csv
from slp_gui.data.tables.building import build
from slp_gui.data.tables.formats import open_table
from slp_gui.data.tables.roles import roles_for, sure_label
from slp_gui.experiment import presets
from slp_gui.experiment.format.writer import save
from slp_gui.experiment.teaching.lessons import titles
from slp_gui.experiment.undo import Origin
from slp_gui.ui.files import animation
from slp_gui.ui.files.dialogs import wait_for
from tests.benchmarks.stage import perform
from tests.benchmarks.timing import row, table
from tests.samples import clouds

FRAME_SECONDS = 2.5


class Script:
    def __init__(self, stage, folder):
        self.stage, self.folder, self.started = stage, folder, time.perf_counter()

    def time(self, title, goal, *steps):
        took, stall = self.stage.measure(lambda: [step() for step in steps])
        row(title, f"{took * 1e3:,.0f} ms", goal, f"{stall * 1e3:.0f} ms")

    def frames(self, title, nudge):
        """New frames a second, while the mouse reports 125 times a second."""
        stage, count, started = self.stage, [], time.perf_counter()
        link = stage.player.framed.connect(lambda: count.append(1))

        def go_on():
            share = (time.perf_counter() - started) / FRAME_SECONDS
            nudge(min(share, 1))
            return share >= 1

        took, stall = stage.measure(lambda: stage.until(go_on, 8))
        stage.player.disconnect(link)
        row(title, f"{len(count) / took:.0f} frames/s", "60", f"{stall * 1e3:.0f} ms")

    def finish(self):
        self.stage.player.skip_to_end()
        self.stage.shown()

    def load(self, experiment):
        self.stage.window.take_up(experiment, Origin())
        self.stage.idle()

    def scrub(self, name):
        slider = self.stage.window.workspace.timeline.slider
        slider.setSliderDown(True)
        self.frames(
            f"scrubbing, {name}",
            lambda share: slider.setValue(round(abs(1 - 2 * share) * slider.maximum())),
        )
        slider.setSliderDown(False)

    def fluency(self, name):
        stage, workspace = self.stage, self.stage.window.workspace
        self.finish()
        stage.idle()
        stage.player.play()
        self.frames(f"playing, {name}", lambda _: None)
        self.scrub(name)
        stage.session.set_live(True)
        stage.idle()
        canvas = workspace.stage.canvas
        grip = QPointF(
            canvas.mapFromScene(
                canvas.box.mapViewToScene(QPointF(*stage.session.experiment.dataset.x[0]))
            )
        )
        canvas.tools.press(grip)
        self.frames(
            f"dragging with Live on, {name}",
            lambda share: canvas.tools.drag(grip + QPointF(5 + 300 * share, 0)),
        )
        canvas.tools.release()
        stage.session.set_live(False)
        stage.player.stop()

    def seeks(self, title, goal):
        stage, chance = self.stage, random.Random(1)
        self.finish()
        stage.idle()
        run = stage.session.frame.run
        times = [
            stage.measure(
                lambda: (stage.player.seek(chance.randrange(run.latest.step)), stage.shown())
            )
            for _ in range(40)
        ]
        slowest, stall = (max(column) for column in zip(*times, strict=True))
        title = f"slowest of 40 seeks, {title}"
        row(title, f"{slowest * 1e3:.0f} ms", goal, f"{stall * 1e3:.0f} ms")

    def open_table(self, title, goal, dataset):
        path, window = self.folder / "table.csv", self.stage.window
        wait_for(window, "", lambda _: write_csv(path, point_rows(dataset)))

        def read(watch):
            opened = open_table(path, watch=watch)
            return presets.for_table(*build(opened, roles_for(opened, sure_label(opened))))

        self.time(
            title,
            goal,
            lambda: window.take_up(wait_for(window, "", read), Origin()),
            self.stage.shown,
        )
        self.stage.idle()

    def plane(self):
        stage, viewer = self.stage, presets.generated("viewer")
        self.fluency("200 points")
        figure = stage.window.workspace.stage.figure
        self.time("drawing the canvas as PNG", "", figure.image)
        self.time("drawing it as SVG", "", figure.svg)
        animation.choose_target = lambda *_: self.folder / "run.gif"
        self.load(viewer)
        self.time(
            "filming the run as a GIF", "", lambda: animation.export_animation(stage.player, figure)
        )
        self.load(viewer)
        page = stage.window.workspace.inspector.page("sweep")
        self.time(
            "sweep of 20 × 20 × 5 × 1,000 epochs",
            "1,000 ms",
            page.start.click,
            lambda: stage.until(lambda: not page.running),
        )
        stage.window.workspace.inspector.page("curves")
        noisy = viewer.with_recipe(Recipe("viewer", {"label_noise": 0.05})).changed(
            epochs=5_000_000
        )
        self.load(noisy)
        stage.player.train()
        stage.until(lambda: stage.session.frame.step > 1_000)
        self.time("Stop, in mid-run", "100 ms", stage.player.stop, stage.shown)
        self.load(noisy)
        self.seeks("a billion steps", "50 ms")
        million = Recipe("blobs", {"count": 1_000_000, "spread": 1.5}).generate(1)
        self.open_table("opening 1,000,000 rows of 2 features", "3,000 ms", million)
        self.fluency("1,000,000 points")
        self.time(
            "saving them",
            "",
            lambda: wait_for(
                stage.window, "", lambda w: save(stage.session.experiment, self.folder / "t.slp", w)
            ),
        )
        for name in ("Points", "Step", "Weights", "Curves"):
            self.time(
                f"their {name} page",
                "",
                lambda name=name: stage.window.workspace.inspector.page(name.lower()),
                stage.idle,
            )
        self.open_table("opening 100,000 rows of 100 features", "", clouds(100_000, 100, gap=0.2))
        self.time("training them for 100 epochs", "", self.finish)
        self.load(viewer)

    def visit_digits(self):
        self.stage.window.tabs.setCurrentIndex(1)
        self.stage.idle()

    def digits(self):
        stage = self.stage
        self.load(presets.classic_digits())
        ten = stage.session.experiment.changed(
            classes=(), epochs=10, order="shuffle", init="zeros", algorithm="averaged"
        )
        for title, goal, experiment in (
            ("ten epochs of one-vs-rest", "1,000 ms", ten),
            ("softmax", "1,000 ms", ten.changed(multiclass="joint", algorithm="logistic")),
            (
                "the pairwise vote, deskewed",
                "3,000 ms",
                ten.changed(multiclass="pairwise", deskew=True),
            ),
        ):
            self.time(f"getting ready for {title}", "", lambda e=experiment: self.load(e))
            self.time(f"Train to result: {title}", goal, stage.player.train, stage.shown)
            self.seeks(title, "100 ms")
        self.load(ten.changed(multiclass="pairwise", epochs=300))
        self.seeks("300 epochs of the pairwise vote", "100 ms")
        self.scrub("those 300 epochs")
        edges = ten.changed(multiclass="joint", inputs="edges", normalise=True)
        self.time(
            "from the click to the result on normalised edges",
            "2,000 ms",
            lambda: stage.window.take_up(edges, Origin()),
            stage.player.train,
            stage.shown,
        )

    def age(self):
        return time.perf_counter() - self.started

    def compiling_ahead(self):
        self.stage.until(lambda: not multiprocessing.active_children() or self.age() > 30, 100)
        took = "unfinished" if multiprocessing.active_children() else f"{self.age():.0f} s"
        row("compiling ahead", took, "30 s", "")

    def first_choices(self):
        """Once the new installation has been open for half a minute."""
        stage, times = self.stage, []
        stage.until(lambda: self.age() > 30, 100)
        three = presets.generated("three-blobs")
        tables = [presets.for_table(clouds(200, features)) for features in (2, 5, 30)]
        for start in (*tables, presets.classic_digits(), presets.iris(), three):
            self.load(start)
            for algorithm in ("pocket", "averaged", "logistic", "perceptron"):
                document = stage.session.document
                choose = partial(document.change, algorithm=algorithm)
                times.append(stage.measure(lambda choose=choose: (choose(), stage.shown())))
        slowest, stall = (max(column) for column in zip(*times, strict=True))
        title = f"slowest of {len(times)} first choices of a rule"
        row(title, f"{slowest * 1e3:,.0f} ms", "200 ms", f"{stall * 1e3:.0f} ms")

    def lessons(self):
        for number in (0, titles().index("A real table"), len(titles()) - 1):
            opening = partial(self.stage.window.files.open_lesson, number)
            self.time(f"opening the lesson “{titles()[number]}”", "", opening, self.stage.shown)


def script(stage, start):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SLP_CACHE_DIR"] = folder
        steps = Script(stage, Path(folder))
        table("work", "measured", "goal", "longest stall (goal 50 ms)")
        steps.time("loading numba and compiling", "", start, stage.idle)
        steps.time("opening the Digits tab", "", steps.visit_digits)
        steps.compiling_ahead()
        steps.first_choices()
        stage.until(lambda: not multiprocessing.active_children(), 100)
        steps.load(presets.generated("viewer"))
        steps.plane()
        steps.digits()
        steps.lessons()


if __name__ == "__main__":
    perform(script)
