"""Running the pinned runs."""

from collections.abc import Mapping

from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.problem import Problem
from slp_gui.core.rules import RULES
from slp_gui.experiment.experiment import Experiment, Pin
from slp_gui.experiment.moves import head_start


def other_algorithms(experiment: Experiment) -> tuple[Pin, ...]:
    """A pin for each rule but the one in use, with the same start and order, at a safe rate."""
    others = (name for name in RULES if name != experiment.settings.algorithm)
    wanted = (experiment.changed(algorithm=name, learning_rate=None).settings for name in others)
    have = [pin.settings for pin in experiment.pins]
    return tuple(Pin(settings) for settings in wanted if settings not in have)


def evaluations(
    experiment: Experiment,
    problem: Problem | None,
    earlier: Mapping[Pin, Evaluation | None],
    watch: Watch,
) -> dict[Pin, Evaluation | None]:
    """Where each pinned run stands now. New ones start, and short ones finish at once."""
    found: dict[Pin, Evaluation | None] = {}
    for pin in experiment.pins:
        watch(0.0)
        known = earlier.get(pin)
        if known and known.problem.dataset is experiment.dataset:
            moved = known.run.latest is not known.state
            found[pin] = Evaluation.of(known.run, known.run.latest) if moved else known
            continue
        try:
            shared = experiment.problem(
                pin.settings, problem, *(s.problem for s in found.values() if s)
            )
            run = Run(shared, pin.settings, pin.course, rewindable=False)
        except InputError:
            found[pin] = None
        else:
            found[pin] = Evaluation.of(run, head_start(run, run.latest, watch))
    return found


def finish(runs: list[Run], watch: Watch) -> None:
    """Train them by turns, so that a long one does not hold up the others."""
    while unfinished := [run for run in runs if not run.ending]:
        for run in unfinished:
            watch(0.0)
            run.advance()
