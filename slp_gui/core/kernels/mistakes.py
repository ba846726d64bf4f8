"""Looking for rows that would move a perceptron: to prove that it has converged, or to draw one."""

from numpy import uint64

from slp_gui.core.kernels.layout import STEP, Neurons, Samples, Task, Tuning
from slp_gui.core.kernels.losses import is_due, is_jointly_due, nearest_rival
from slp_gui.core.kernels.samplers import GOLDEN_STEP, below, mix
from slp_gui.core.kernels.scoring import first_score, score_in_turn, write_scores
from slp_gui.core.kernels.steps import neurons_of
from slp_gui.core.kernels.variant import JOINT


def would_move(neurons: Neurons, samples: Samples, row: int, task: Task, tuning: Tuning) -> bool:
    label = task.labels[row]
    if JOINT:
        write_scores(task.scores, samples, row, neurons.weights, 0, len(neurons.weights))
        rival, lead = nearest_rival(task.scores, label, tuning)
        return is_jointly_due(label, rival, lead, tuning)
    leading = first_score(samples, row, neurons.weights, task.first)
    for k in neurons_of(task):
        sign = task.signs[uint64(label), k]
        if sign != 0.0:
            score = score_in_turn(leading, samples, row, neurons.weights, k, task)
            if is_due(score, sign, tuning):
                return True
    return False


def none_would_move(neurons: Neurons, samples: Samples, task: Task, tuning: Tuning) -> bool:
    position, n = 0, len(samples.rows)
    while position < n and not would_move(neurons, samples, samples.rows[position], task, tuning):
        position += 1
    return position == n


def draw_mistake(neurons: Neurons, samples: Samples, task: Task, tuning: Tuning) -> int:
    """There must be one. Drawing rows until one is wrong is fair, and quicker than listing all."""
    stream = mix(mix(uint64(tuning.seed)) + uint64(neurons.clock[STEP]))
    while True:
        stream += GOLDEN_STEP
        row = samples.rows[below(len(samples.rows), stream)]
        if would_move(neurons, samples, row, task, tuning):
            return row
