"""Ways of getting from one moment of a run to another."""

from collections.abc import Callable

from slp_gui.core.errors import Watch
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.state import UPDATES, State

Move = Callable[[Run, State, Watch], State]
UNITS = ("step", "update", "epoch")


def to_step(step: int) -> Move:
    return lambda run, _state, watch: run.at(max(step, 0), watch)


def by_one(unit: str, forward: bool, neuron: int) -> Move:
    """To the next or the previous step, update of the neuron, or end of an epoch."""

    def move(run: Run, state: State, watch: Watch) -> State:
        if unit == "update":
            index = min(neuron, run.problem.neurons - 1)
            number = int(state.counts[index, UPDATES])
            found = run.after_update(index, number + forward, watch)
            if forward or found.step < state.step:
                return found
            return run.after_update(index, number - 1, watch)
        size = run.epoch_steps if unit == "epoch" else 1
        whole = state.step // size + 1 if forward else (state.step - 1) // size
        return run.at(max(whole * size, 0), watch)

    return move
