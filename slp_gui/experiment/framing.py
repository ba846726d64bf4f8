"""Working out the frame that a document calls for. This is the slow part, so a worker does it."""

from dataclasses import dataclass

from slp_gui.core.analysis.curves import CurveMeter
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.errors import InputError, Watch, unwatched
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State
from slp_gui.core.problem import Problem
from slp_gui.experiment import comparison
from slp_gui.experiment.experiment import Experiment, Pin, Progress
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.moves import Move
from slp_gui.experiment.text.wording import REPLAY_DIFFERS


@dataclass(frozen=True, eq=False)
class FrameRequest:
    """experiment, progress, revision: the document's. moves: where to go from its position.
    earlier: a frame whose work may be reused. same_run: it shows this run, or a branch of it.
    explained, measured: whether the step and the curves are wanted.
    """

    experiment: Experiment
    progress: Progress
    revision: int
    earlier: Frame | None = None
    same_run: bool = False
    moves: tuple[Move, ...] = ()
    neuron: int | None = None
    axes: tuple[int, int] | None = None
    explained: bool = False
    measured: bool = False


def make_frame(request: FrameRequest, watch: Watch = unwatched) -> Frame:
    experiment, earlier = request.experiment, request.earlier
    try:
        run, state, trouble = _run_and_state(request, watch)
    except InputError as error:
        return Frame(experiment, request.revision, trouble=str(error))
    for move in request.moves:
        state = move(run, state, watch)
    moment = Moment.of(run, state, request.neuron, request.explained, request.axes)
    pinned = comparison.evaluations(
        experiment, run.problem, earlier.pinned if earlier else {}, watch
    )
    meters = _meters(moment, pinned, earlier) if request.measured else {}
    for meter in meters.values():
        meter.catch_up_if_quick()
    behind = any(meter.is_behind for meter in meters.values())
    curves = {pin: meter.curves for pin, meter in meters.items()}
    return Frame(experiment, request.revision, moment, trouble, pinned, meters, curves, behind)


def _run_and_state(request: FrameRequest, watch: Watch) -> tuple[Run, State, str]:
    """The document's run at its position, and any trouble with a stored result."""
    settings, progress = request.experiment.settings, request.progress
    known = request.earlier.evaluation if request.earlier else None
    if request.earlier and known and request.same_run:
        if (known.run.settings, known.run.course) != (settings, progress.course):
            branch = known.run.branch(settings, progress.course, known.state)
            return branch, branch.at(progress.position, watch), ""
        return known.run, known.state, request.earlier.trouble
    problem = request.experiment.problem(settings, known.problem if known else None)
    run = Run(problem, settings, progress.course, watch=watch)
    run.train(watch, progress.steps)
    trouble = "" if progress.is_replayed_by(run) else REPLAY_DIFFERS
    return run, run.at(progress.position), trouble


def comparable_neuron(moment: Moment, other: Problem) -> tuple[bool, int | None]:
    """Whether another run has a counterpart of what is on show; if so, which neuron, or None."""
    if moment.neuron is None:
        return other.neurons > 1, None
    side = moment.problem.coding.sides[moment.neuron]
    if side in other.coding.sides and not other.coding.joint:
        return True, other.coding.sides.index(side)
    return other.neurons == 1, 0


def _meters(
    moment: Moment, pinned: dict[Pin, Evaluation | None], earlier: Frame | None
) -> dict[Pin | None, CurveMeter]:
    subjects: dict[Pin | None, tuple[Run, int | None]] = {None: (moment.run, moment.neuron)}
    for pin, evaluation in pinned.items():
        if evaluation:
            comparable, neuron = comparable_neuron(moment, evaluation.problem)
            if comparable:
                subjects[pin] = (evaluation.run, neuron)
    known = {(m.run, m.neuron): m for m in earlier.meters.values()} if earlier else {}
    return {pin: known.get(subject) or CurveMeter(*subject) for pin, subject in subjects.items()}
