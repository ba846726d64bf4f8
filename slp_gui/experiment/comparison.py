"""Running the pinned runs."""

from collections.abc import Iterable, Mapping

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


def _stopped(
    pin: Pin, earlier: Iterable[Evaluation | None], experiment: Experiment
) -> Evaluation | None:
    """A pin that has just been stopped need not be trained to that step again."""
    for known in earlier:
        if known is None or known.problem.dataset is not experiment.dataset:
            continue
        same_run = known.run.start is pin.course.start and known.run.settings == pin.settings
        if same_run and known.state.step == pin.course.stopped_at:
            run = known.run.branch(pin.settings, pin.course, known.state)
            return Evaluation.of(run, run.latest)
    return None


def share_done(pinned: Iterable[Evaluation | None]) -> float:
    """How far the pinned runs have come towards their limits."""
    shares = [1.0 if p.ending else p.state.step / p.run.step_limit for p in pinned if p]
    return sum(shares) / max(len(shares), 1)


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
        if stopped := _stopped(pin, earlier.values(), experiment):
            found[pin] = stopped
            continue
        try:
            shared = experiment.problem(
                pin.settings, problem, *(s.problem for s in found.values() if s)
            )
            run = Run(shared, pin.settings, pin.course, rewindable=False, watch=watch)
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
