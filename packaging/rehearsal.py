"""Using a built app from outside, on a screen of its own, as someone who has just installed it."""

import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
from PIL import Image, ImageGrab
from system import need_packages

from slp_gui.data.tables.scanning import LARGE_BYTES

Command = Sequence[str | Path]
_PATIENCE = 90
_FIRST_DISPLAY = 80
"""Well clear of the numbers that desktops and remote logins take."""
_CANVAS = (330, 130, 900, 560)


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def wait(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED: waited in vain for {what}")
        time.sleep(0.02)


@contextmanager
def running(command: Command) -> Iterator[subprocess.Popen[bytes]]:
    # Under wine, Python does not start if its standard streams are plain files.
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen() -> Iterator[None]:
    """A 1366 × 768 X display with a window manager, set as DISPLAY. Other systems have theirs."""
    if sys.platform != "linux":
        yield
        return
    need_packages("xvfb", "xdotool", "openbox")
    free = next(n for n in count(_FIRST_DISPLAY) if not Path(f"/tmp/.X11-unix/X{n}").exists())
    server = f"Xvfb :{free} -displayfd 1 -screen 0 1366x768x24 -ac -noreset".split()
    with subprocess.Popen(
        server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as x:
        try:
            os.environ["DISPLAY"] = f":{x.stdout.readline().strip() if x.stdout else ''}"
            os.environ.pop("QT_QPA_PLATFORM", None)
            with running(["openbox"]):
                time.sleep(1)
                yield
        finally:
            x.terminate()


def _output(slp: Command, *arguments: str) -> str:
    done = subprocess.run([*slp, *arguments], input=b"", capture_output=True)
    if done.returncode:
        sys.exit(f"FAILED: slp {' '.join(arguments)}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode()


def train(slp: Command, *arguments: str) -> dict[str, object]:
    return dict(json.loads(_output(slp, "train", *arguments, "--json")))


def check_classics(slp: Command) -> None:
    viewer, clusters, digits = (train(slp, name) for name in ("viewer", "clusters", "mnist"))
    require(
        (viewer["epochs"], viewer["separable"]) == (256_111, True),
        "viewer converges in 256,111 epochs",
    )
    require(
        np.allclose(np.array(clusters["weights"]), [0.25, -0.25], atol=0.01),
        "clusters ends near (0.25, −0.25)",
    )
    require(
        (digits["train_accuracy"], digits["test_accuracy"]) == (1, 2113 / 2115),
        "mnist makes 2 test errors",
    )


def _write_large_table(path: Path) -> list[dict[str, str]]:
    """Large enough for the app to hand it to pandas, with classes that lie far apart."""
    random = np.random.default_rng(0)
    rows = [
        {
            "size": repr(random.random() + 4 * (n % 2)),
            "weight": "NA" if n % 50 == 7 else repr(random.random()),
            "colour": ("red", "green", "blue")[n % 3],
            "kind": ("small", "big")[n % 2],
        }
        for n in range(LARGE_BYTES // 20)
    ]
    path.write_text("\n".join(map(",".join, [rows[0], *(row.values() for row in rows)])))
    return rows


def check_large_table(slp: Command, folder: Path, seen_as: str) -> None:
    """`folder` is where we can reach the user's files; the app knows it as `seen_as` + name."""
    rows = _write_large_table(folder / "large.csv")
    table, model, kinds = f"{seen_as}large.csv", f"{seen_as}large.slp", [r["kind"] for r in rows]
    result = train(slp, table, "--held-out", "0", "--save", model)
    require(
        (result["rows"], result["train_accuracy"]) == (len(rows), 1),
        f"a table of {(folder / 'large.csv').stat().st_size // 1000} kB is read and learnt",
    )
    answers = csv.DictReader(_output(slp, "predict", model, table).splitlines())
    require([row["predicted"] for row in answers] == kinds, "slp predict answers for every row")
    code: dict[str, Any] = {}
    exec(_output(slp, "code", model, "--language", "python"), code)
    require(list(map(code["predict"], rows)) == kinds, "slp code prints a model that agrees")


def check_pictures(slp: Command, folder: Path, seen_as: str) -> None:
    """One class is in PNG files and the other in JPEG files, so it takes both readers."""
    random = np.random.default_rng(0)
    for kind, half in (("png", slice(4)), ("jpg", slice(4, 8))):
        (folder / "pictures" / kind).mkdir(parents=True)
        for number in range(10):
            pixels = random.integers(0, 20, (16, 16), np.uint8)
            pixels[half] += 200
            Image.fromarray(pixels).save(folder / "pictures" / kind / f"{number}.{kind}")
    result = train(slp, f"{seen_as}pictures")
    require(
        (result["classes"], result["test_accuracy"]) == (["jpg", "png"], 1),
        "a folder of PNG and JPEG files is learnt",
    )


def _xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout.strip()


def _titled(pattern: str) -> bool:
    return bool(_xdotool("search", "--onlyvisible", "--name", pattern))


def _press(keys: str, window: str = ". Perceptron Lab$") -> None:
    """Under wine the focus does not come back by itself after a file dialog."""
    _xdotool("search", "--onlyvisible", "--name", window, "windowactivate", "--sync")
    time.sleep(0.15)
    _xdotool("key", keys)


def _still(seconds: float = 0.7) -> float:
    """Wait until the canvas has stopped changing; return when it last did."""
    last, changed = b"", time.monotonic()
    while time.monotonic() - changed < seconds:
        if (now := ImageGrab.grab(_CANVAS).tobytes()) != last:
            last, changed = now, time.monotonic()
        time.sleep(0.03)
    return changed


def _shows_digits() -> bool:
    """Whether the canvas holds the white ink of the sample images."""
    return bool((np.asarray(ImageGrab.grab(_CANVAS)).min(axis=2) > 200).mean() > 0.03)


def _shaded_after_training() -> bool:
    """Whether the viewer's green class has its region, which it lacks at the start.

    A key that comes before the window can take it is lost, so this presses it each time.
    """
    _press("shift+F8")
    red, green, blue = np.asarray(ImageGrab.grab(_CANVAS).convert("RGB"), int).transpose(2, 0, 1)
    return bool((green > np.maximum(red, blue) + 20).mean() > 0.06)


@dataclass(frozen=True)
class App:
    """`folder` is where we can reach the user's files; the app knows it as `seen_as` + name."""

    gui: Command
    slp: Command
    folder: Path
    seen_as: str

    @contextmanager
    def trained(self, launch: str) -> Iterator[subprocess.Popen[bytes]]:
        """Open the window, train the viewer flat out, and print how long each took."""
        started = time.monotonic()
        with running(self.gui) as process:
            wait(lambda: _titled("Classic viewer"), "the window")
            up = time.monotonic() - started
            wait(_shaded_after_training, "the shaded regions")
            print(
                f"{launch}: window after {up:.2f} s, finished run after {_still() - started:.2f} s"
            )
            yield process
            _press("ctrl+q")
            wait(lambda: process.poll() is not None, "the app to close")
            require(process.returncode == 0, "the app closes cleanly")

    def _choose(self, keys: str, title: str, name: str) -> None:
        _press(keys)
        wait(lambda: _titled(f"^{title}"), f"the {title} dialog")
        time.sleep(1.5)
        _xdotool("key", "ctrl+a", "type", "--delay", "25", self.seen_as + name)
        _xdotool("key", "Return")
        wait(
            lambda: not _titled(f"^{title}( As| as an experiment)?$"),
            f"the {title} dialog to close",
        )
        time.sleep(1)

    def _saved_result(self, name: str) -> dict[str, object]:
        _still(2)
        self._choose("ctrl+s", "Save", name)
        wait((self.folder / name).exists, name)
        result = train(self.slp, self.seen_as + name)
        require(
            result["matches_saved"] and result["saved_steps"] == result["steps"],
            f"{name} holds a finished run",
        )
        return result

    def rehearse(self, screenshots: Path) -> None:
        """Train in both tabs, import a table, export a figure."""
        screenshots.mkdir(parents=True, exist_ok=True)
        book = openpyxl.Workbook()
        for row in [
            ("키", "size", "kind"),
            *((1.5 * n, n * n % 7, "ab"[n > 5]) for n in range(12)),
        ]:
            book.worksheets[0].append(row)
        book.save(self.folder / "table.xlsx")
        with self.trained("First launch"):
            ImageGrab.grab().save(screenshots / "plane.png")
            require(self._saved_result("plane.slp")["epochs"] == 256_111, "the Plane tab trains")
            _press("ctrl+2")
            wait(lambda: _titled("^MNIST") and _shows_digits(), "the Digits tab")
            _press("shift+F8")
            require(self._saved_result("digits.slp")["epochs"] == 13, "the Digits tab trains")
            ImageGrab.grab().save(screenshots / "digits.png")
            self._choose("ctrl+o", "Open", "table.xlsx")
            wait(lambda: _titled("^Open table"), "the preview")
            time.sleep(1)
            _press("Return", "^Open table")
            wait(lambda: _titled("^table.xlsx"), "the table")
            time.sleep(1)
            _press("shift+F8")
            require(
                self._saved_result("table.slp")["features"] == ["키", "size"], "a table is imported"
            )
            self._choose("ctrl+e", "Save", "figure.png")
            wait((self.folder / "figure.png").exists, "the figure")
            require(Image.open(self.folder / "figure.png").width > 1000, "a figure is exported")
        with self.trained("Later launch"):
            check_large_table(self.slp, self.folder, self.seen_as)
            check_pictures(self.slp, self.folder, self.seen_as)
        print(f"Screenshots are in {screenshots}")
