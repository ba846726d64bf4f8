"""Ways of getting from one moment of a run to another."""

from collections.abc import Callable

from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import State

Move = Callable[[Run, State, Watch], State]
UNITS = ("step", "update", "epoch")
_HEAD_START_SECONDS = 0.002


def to_step(step: int) -> Move:
    return lambda run, _state, watch: run.at(max(step, 0), watch)


def towards_step(step: int) -> Move:
    return lambda run, _state, _watch: run.near(step)


def head_start(run: Run, _state: State, watch: Watch) -> State:
    """As far as a moment's training gets, which for a short run is its end."""
    return run.train(watch, seconds=_HEAD_START_SECONDS)


def by_one(unit: str, forward: bool, neuron: int | None) -> Move:
    """To the next or the previous step, end of an epoch, or update of one neuron or of any."""

    def by_update(run: Run, state: State, watch: Watch) -> State:
        watched = neuron if neuron is not None and neuron < run.problem.neurons else None
        if forward:
            return run.after_update(watched, state.updates_of(watched) + 1, watch)
        before = run.at(max(state.step - 1, 0))
        return run.after_update(watched, before.updates_of(watched), watch)

    def by_steps(run: Run, state: State, watch: Watch) -> State:
        size = run.epoch_steps if unit == "epoch" else 1
        whole = state.step // size + 1 if forward else (state.step - 1) // size
        return run.at(max(whole * size, 0), watch)

    return by_update if unit == "update" else by_steps
