"""The one training loop."""

from numpy import uint64

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.layout import (
    CONVERGED,
    FILE,
    RANDOM,
    RECORDS,
    ROW,
    RUNNING,
    SQUARED,
    STATUS,
    STEP,
    UPDATES,
    Goal,
    Log,
    Neurons,
    Samples,
    Task,
    Tuning,
)
from slp_gui.core.kernels.mistakes import draw_mistake, none_would_move
from slp_gui.core.kernels.reports import audit, close_tallies, record
from slp_gui.core.kernels.samplers import arrange
from slp_gui.core.kernels.scoring import AHEAD, IMAGES_AHEAD
from slp_gui.core.kernels.steps import joint_step, neurons_of, separate_step
from slp_gui.core.kernels.updates import finish_batch, round_to_decimals
from slp_gui.core.kernels.variant import (
    BATCH,
    FROM_MISTAKES,
    IMAGES,
    IN_REGISTERS,
    JOINT,
    LANES,
    POCKET,
    THRESHOLD,
    WIDTH,
)
from slp_gui.core.kernels.vectors import local_row, prefetch
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS


def present(
    neurons: Neurons,
    samples: Samples,
    task: Task,
    tuning: Tuning,
    begin: int,
    end: int,
    watchful: bool,
) -> int:
    """Present the epoch's samples from `begin` to `end`, and return the position reached.

    It stops early at a blow-up and, if `watchful`, after any update.
    """
    last, ahead = len(samples.rows) - 1, IMAGES_AHEAD if IMAGES else AHEAD
    for position in range(begin, end):
        row = task.order[uint64(position)]
        # The processor foresees a table's rows in file order, and does better unaided.
        if IMAGES or (LANES > 1 and tuning.order != FILE):
            prefetch(samples.x, task.order[uint64(min(position + ahead, last))])
        if JOINT:
            eventful = joint_step(neurons, samples, row, task, tuning)
        else:
            eventful = separate_step(neurons, samples, row, task, tuning)
        if eventful and (watchful or (not THRESHOLD and neurons.clock[STATUS] != RUNNING)):
            return position + 1
    return end


def settle_weights(neurons: Neurons, task: Task, tuning: Tuning) -> bool:
    """Do to the weights what the end of an epoch does. Returns whether a perceptron's was clean."""
    clean = THRESHOLD
    for k in neurons_of(task):
        if BATCH and finish_batch(neurons, k, tuning) and (k == 0 or not JOINT):
            neurons.counts[k, UPDATES] += 1
        if THRESHOLD and tuning.weight_scale != 0.0:
            round_to_decimals(neurons.weights, k, tuning)
        clean &= neurons.sums[k, SQUARED] == 0.0
    return clean


def reached(goal: Goal, counts: Array, clock: Array) -> bool:
    if clock[STEP] >= goal.step or clock[STATUS] != RUNNING:
        return True
    missing, k = goal.updates, goal.first
    while missing > 0 and k < goal.last:
        missing -= counts[k, UPDATES]
        k += 1
    return goal.updates > 0 and missing <= 0


def copy_row(target: Array, source: Array) -> None:
    for column in range(WIDTH):
        target[0, column] = source[0, column]


def train(
    goal: Goal, stored: Neurons, samples: Samples, task: Task, tuning: Tuning, log: Log
) -> None:
    weights, pocket, lag, gradient, counts, sums, clock = stored
    if IN_REGISTERS:
        weights = local_row(WIDTH)
        copy_row(weights, stored.weights)
    neurons = Neurons(weights, pocket, lag, gradient, counts, sums, clock)
    n = len(samples.rows)
    eager_pocket = POCKET and (FROM_MISTAKES or n <= POCKET_EVERY_UPDATE_ROWS)
    watchful = eager_pocket or goal.updates > 0
    epoch, position = divmod(clock[STEP], n)
    if FROM_MISTAKES and clock[STEP] == 0 and none_would_move(neurons, samples, task, tuning):
        clock[STATUS] = CONVERGED
    while not reached(goal, counts, clock):
        begin, end = position, min(n, position + goal.step - clock[STEP])
        if FROM_MISTAKES:
            task.order[uint64(begin)], end = draw_mistake(neurons, samples, task, tuning), begin + 1
        else:
            arrange(task.order, samples.rows, tuning, epoch)
        position = present(neurons, samples, task, tuning, begin, end, watchful)
        clock[STEP] += position - begin
        clock[ROW] = task.order[uint64(position - 1)]
        if clock[STATUS] != RUNNING:
            break
        epoch_ends = position == n
        converged = epoch_ends and settle_weights(neurons, task, tuning)
        # Random draws can miss a sample, so there a clean epoch proves nothing by itself.
        if THRESHOLD and (FROM_MISTAKES or (converged and tuning.order == RANDOM)):
            converged = none_would_move(neurons, samples, task, tuning)
        if POCKET and (eager_pocket or epoch_ends):
            audit(neurons, samples, task, tuning)
        if epoch_ends:
            epoch, position = epoch + 1, 0
            if epoch == log.epochs[uint64(clock[RECORDS])]:
                record(log, neurons, task, tuning)
            close_tallies(neurons, task)
        if converged:
            clock[STATUS] = CONVERGED
    if IN_REGISTERS:
        copy_row(stored.weights, weights)
