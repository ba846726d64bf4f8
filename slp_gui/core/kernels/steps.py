"""One step: a sample is shown to neurons that learn separately, or to joint classes.

Each function returns whether the loop should look up: after an update, or a blow-up.
"""

from numpy import uint64

from slp_gui.core.kernels.layout import (
    DIVERGED,
    ERROR,
    MISTAKES,
    SEEN,
    SQUARED,
    STATUS,
    UPDATES,
    Neurons,
    Samples,
    Task,
    Tuning,
)
from slp_gui.core.kernels.losses import (
    error_of,
    is_due,
    is_jointly_due,
    is_wrong,
    loses,
    nearest_rival,
    write_softmax_errors,
)
from slp_gui.core.kernels.scoring import first_score, next_score, write_scores
from slp_gui.core.kernels.updates import learn, penalty_blows_up
from slp_gui.core.kernels.variant import AVERAGED, IMAGES, LINEAR, PENALISED, SINGLE, THRESHOLD


def neurons_of(task: Task) -> range:
    """Unsigned, since such an index needs no test for counting from the end."""
    if SINGLE:
        return range(uint64(0), uint64(1))
    return range(uint64(task.first), uint64(task.last))


def blows_up(neurons: Neurons, k: int, error: float, tuning: Tuning) -> bool:
    if LINEAR and not abs(error) < tuning.blow_up:
        return True
    if PENALISED:
        return penalty_blows_up(neurons.weights, k, tuning)
    return False


def neuron_step(
    neurons: Neurons, k: int, score: float, sign: float, samples: Samples, row: int, tuning: Tuning
) -> bool:
    if AVERAGED:
        neurons.counts[k, SEEN] += 1
    if THRESHOLD and not is_due(score, sign, tuning):
        return False
    neurons.counts[k, MISTAKES] += is_wrong(score, sign, tuning)
    error = error_of(score, sign, tuning)
    neurons.sums[k, ERROR] = error
    if blows_up(neurons, k, error, tuning):
        neurons.clock[STATUS] = DIVERGED
        return True
    neurons.sums[k, SQUARED] += error * error
    if learn(neurons, k, error, samples, row, tuning):
        neurons.counts[k, UPDATES] += 1
        return True
    return False


def separate_step(neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning) -> bool:
    label = uint64(task.labels[row])
    if SINGLE:
        score = first_score(samples, row, neurons.weights, 0)
        return neuron_step(neurons, 0, score, task.signs[label, 0], samples, row, tuning)
    moved = False
    # Scores come sooner together, but in a pairwise vote most of them are not needed.
    together = IMAGES and len(neurons.weights) <= len(task.signs)
    last = task.last if together else task.first + 1
    if IMAGES:
        write_scores(task.scores, samples, row, neurons.weights, task.first, last)
    for k in neurons_of(task):
        sign = task.signs[label, k]
        if sign != 0.0:
            known = IMAGES and k < uint64(last)
            score = task.scores[k] if known else next_score(samples, row, neurons.weights, k)
            moved |= neuron_step(neurons, k, score, sign, samples, row, tuning)
    return moved


def joint_perceptron_step(
    neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning
) -> bool:
    truth = task.labels[row]
    rival, lead = nearest_rival(task.scores, truth, tuning)
    if not is_jointly_due(truth, rival, lead, tuning):
        return False
    neurons.counts[0, MISTAKES] += loses(truth, rival, lead, tuning)
    neurons.counts[0, UPDATES] += 1
    neurons.sums[0, SQUARED] += 2.0
    for k in neurons_of(task):
        neurons.sums[k, ERROR] = 0.0
    neurons.sums[uint64(truth), ERROR], neurons.sums[uint64(rival), ERROR] = 1.0, -1.0
    learn(neurons, truth, 1.0, samples, row, tuning)
    learn(neurons, rival, -1.0, samples, row, tuning)
    return True


def softmax_step(neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning) -> bool:
    truth = task.labels[row]
    write_softmax_errors(neurons.sums, task.scores, truth)
    rival, lead = nearest_rival(task.scores, truth, tuning)
    neurons.counts[0, MISTAKES] += loses(truth, rival, lead, tuning)
    for k in neurons_of(task):
        if PENALISED and penalty_blows_up(neurons.weights, k, tuning):
            neurons.clock[STATUS] = DIVERGED
            return True
    moved = False
    for k in neurons_of(task):
        error = neurons.sums[k, ERROR]
        neurons.sums[0, SQUARED] += error * error
        moved |= learn(neurons, k, error, samples, row, tuning)
    neurons.counts[0, UPDATES] += moved
    return moved


def joint_step(neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning) -> bool:
    write_scores(task.scores, samples, row, neurons.weights, 0, len(neurons.weights))
    if AVERAGED:
        for k in neurons_of(task):
            neurons.counts[k, SEEN] += 1
    if THRESHOLD:
        return joint_perceptron_step(neurons, samples, row, task, tuning)
    return softmax_step(neurons, samples, row, task, tuning)
