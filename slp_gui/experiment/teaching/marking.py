"""Returned handouts as one table, with a row for each."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.dataset import Dataset
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.learning.run import Run
from slp_gui.core.settings import SETTINGS
from slp_gui.core.threads import thread_count
from slp_gui.data.spreadsheet import Row
from slp_gui.experiment.experiment import Experiment, Progress
from slp_gui.experiment.format.reader import load
from slp_gui.experiment.format.schema import SUFFIX

Cells = dict[str, str | float | None]

LONGEST_REPLAY = 20
"""Seconds. A replay is given up as soon as its pace shows that it would take longer."""
_TRIAL = 1.0
_MAIN_SETTINGS = ("algorithm", "learning_rate", "bias_value", "epochs")
_COLUMNS = (
    "same points",
    "replays",
    "status",
    "epochs run",
    "updates",
    "training accuracy",
    "test accuracy",
    "algorithm",
    "learning rate",
    "bias value",
    "epochs",
    "other changes",
)


def _yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


def _question_headings(handout: Experiment) -> list[str]:
    return [f"Q{number}: {q.text}" for number, q in enumerate(handout.card.questions, 1)]


def _written(returned: Experiment, handout: Experiment) -> Cells:
    card = returned.card
    if card.handout is None:
        return {"problem": "It is no handout."}
    cells: Cells = {"name": card.handout.student.strip()}
    asked = [question.text for question in handout.card.questions]
    if [question.text for question in card.questions] != asked:
        return cells | {"problem": "Its questions are not this handout's."}
    replies = [question.reply.strip() for question in card.questions]
    return cells | dict(zip(_question_headings(handout), replies, strict=True))


def _same_points(first: Dataset, second: Dataset) -> bool:
    return (
        (first.classes, first.test_count) == (second.classes, second.test_count)
        and np.array_equal(first.y, second.y)
        and np.array_equal(first.x, second.x, equal_nan=True)
    )


def _settings(returned: Experiment, handout: Experiment) -> Cells:
    mine, given = returned.settings, handout.settings
    others = [
        f"{setting.title}: {setting.kind.describe(getattr(mine, name))}"
        for name, setting in SETTINGS.items()
        if name not in _MAIN_SETTINGS and getattr(mine, name) != getattr(given, name)
    ]
    return {
        "algorithm": mine.algorithm,
        "learning rate": mine.learning_rate or "Auto",
        "bias value": mine.bias_value,
        "epochs": mine.epochs,
        "other changes": "; ".join(others),
    }


def _replayed_in_time(run: Run, steps: int, watch: Watch) -> bool:
    first = run.train(watch, until=min(steps, 1))  # So that compiling is not timed.
    began = time.perf_counter()
    while not run.ending and run.latest.step < steps:
        latest = run.train(watch, until=steps, seconds=_TRIAL)
        pace = (time.perf_counter() - began) / max(latest.step - first.step, 1)
        if not run.ending and pace * steps > LONGEST_REPLAY:
            return latest.step >= steps
    return True


def _result(returned: Experiment, progress: Progress, watch: Watch) -> Cells:
    """As the replay gives it, whatever the file claims."""
    run = returned.run()
    if not (progress.steps or progress.ending):
        return {"status": "not trained"}
    if not _replayed_in_time(run, progress.steps, watch):
        problem = f"Its run of {progress.steps:,} steps is too long to replay."
        return {"replays": "unknown", "problem": problem}
    evaluation = Evaluation.of(run, run.at(progress.steps))
    state, test = evaluation.state, evaluation.test
    return {
        "replays": _yes_or_no(progress.is_replayed_by(run)),
        "status": str(evaluation.ending or "unfinished"),
        "epochs run": run.epoch_of(state.step),
        "updates": state.updates,
        "training accuracy": evaluation.train.accuracy,
        "test accuracy": test.accuracy if test else None,
    }


def _cells(path: Path, handout: Experiment, watch: Watch) -> Cells:
    cells: Cells = {"file": str(path)}
    try:
        returned = load(path, watch)
        cells |= _written(returned, handout) | _settings(returned, handout)
        cells["same points"] = _yes_or_no(_same_points(returned.dataset, handout.dataset))
        cells |= _result(returned, returned.progress or Progress(), watch)
    except InputError as error:
        cells["problem"] = str(error)
    return cells


def _files(places: Sequence[Path], handout: Path) -> list[Path]:
    """A folder stands for the experiments in it and in its subfolders, but for the handout."""
    files = []
    for place in places:
        if place.is_dir():
            inside = (path for path in place.rglob("*") if path.suffix.casefold() == SUFFIX)
            files += sorted(path for path in inside if path.resolve() != handout.resolve())
        else:
            files.append(place)
    if not files:
        raise InputError(f"There are no returned {SUFFIX} files in {places[0]}.")
    return files


def marked(handout_path: Path, places: Sequence[Path], watch: Watch = unwatched) -> list[Row]:
    """The headings, and then a row for each file."""
    handout, files = load(handout_path, watch), _files(places, handout_path)
    headings = ["file", "name", "problem", *_question_headings(handout), *_COLUMNS]
    rows: list[Row] = [headings]

    def cells_of(path: Path) -> Cells:
        share = (len(rows) - 1) / len(files)
        watch(share)
        return _cells(path, handout, lambda _: watch(share))

    with ThreadPoolExecutor(thread_count()) as pool:
        for cells in pool.map(cells_of, files):
            rows.append([cells.get(heading) for heading in headings])
    return rows
