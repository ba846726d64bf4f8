"""The pocket, with its passes over all the rows; and the run's log."""

from numpy import float64, uint64

from slp_gui.core.kernels.layout import (
    AUDIT,
    FEWEST,
    LAST_MISTAKES,
    LAST_SQUARED,
    MISTAKES,
    RECORDS,
    SEEN,
    SQUARED,
    Log,
    Neurons,
    Samples,
    Task,
    Tuning,
)
from slp_gui.core.kernels.losses import is_wrong, loses, nearest_rival
from slp_gui.core.kernels.scoring import first_score, score_in_turn, write_scores
from slp_gui.core.kernels.steps import neurons_of
from slp_gui.core.kernels.variant import AVERAGED, JOINT, POCKET, SINGLE, WIDTH


def audit_row(neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning) -> None:
    label = task.labels[row]
    if JOINT:
        write_scores(task.scores, samples, row, neurons.weights, 0, len(neurons.weights))
        rival, lead = nearest_rival(task.scores, label, tuning)
        neurons.counts[0, AUDIT] += loses(label, rival, lead, tuning)
        return
    if SINGLE:
        score = first_score(samples, row, neurons.weights, 0)
        neurons.counts[0, AUDIT] += is_wrong(score, task.signs[uint64(label), 0], tuning)
        return
    leading = first_score(samples, row, neurons.weights, task.first)
    for k in neurons_of(task):
        sign = task.signs[uint64(label), k]
        if sign != 0.0:
            score = score_in_turn(leading, samples, row, neurons.weights, k, task)
            neurons.counts[k, AUDIT] += is_wrong(score, sign, tuning)


def fill_pocket(neurons: Neurons, task: Task, tuning: Tuning) -> None:
    """Keep the weights that the audit has found better than the pocket's."""
    counts = neurons.counts
    for k in neurons_of(task):
        tally = uint64(0) if JOINT else k
        if counts[tally, AUDIT] < counts[tally, FEWEST]:
            for column in range(WIDTH if WIDTH else neurons.pocket.shape[1]):
                neurons.pocket[k, column] = neurons.weights[k, column]
    for k in neurons_of(task):
        counts[k, FEWEST] = min(counts[k, FEWEST], counts[k, AUDIT])
        counts[k, AUDIT] = 0


def audit(neurons: Neurons, samples: Samples, task: Task, tuning: Tuning) -> None:
    """Count the present weights' mistakes, and fill the pocket."""
    counts, first = neurons.counts, uint64(0 if SINGLE else task.first)
    one_tally = SINGLE or JOINT or task.last - task.first == 1
    for position in range(len(samples.rows)):
        audit_row(neurons, samples, samples.rows[position], task, tuning)
        if one_tally and counts[first, AUDIT] > counts[first, FEWEST]:
            break
    fill_pocket(neurons, task, tuning)


def reported(neurons: Neurons, k: int, column: int, tuning: Tuning) -> float:
    if POCKET:
        return neurons.pocket[k, column]
    weight = neurons.weights[k, column]
    if AVERAGED:
        return float64(weight) - float64(neurons.lag[k, column]) / max(neurons.counts[k, SEEN], 1)
    return weight


def record(log: Log, neurons: Neurons, task: Task, tuning: Tuning) -> None:
    slot = neurons.clock[RECORDS]
    for k in neurons_of(task):
        log.running[slot, k, 0] = neurons.counts[k, MISTAKES]
        log.running[slot, k, 1] = neurons.sums[k, SQUARED]
        for column in range(WIDTH if WIDTH else log.weights.shape[2]):
            log.weights[slot, k, column] = reported(neurons, k, column, tuning)
    neurons.clock[RECORDS] = slot + 1


def close_tallies(neurons: Neurons, task: Task) -> None:
    """Start the next epoch's counts."""
    counts, sums = neurons.counts, neurons.sums
    for k in neurons_of(task):
        counts[k, LAST_MISTAKES] = counts[k, MISTAKES]
        sums[k, LAST_SQUARED] = sums[k, SQUARED]
        counts[k, MISTAKES] = 0
        sums[k, SQUARED] = 0.0
