"""The error surface over two of a neuron's weights, and the run's path across it."""

import numpy as np

from slp_gui.core.analysis.evaluation import Focus, sample_losses
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.timescale import step_at

SURFACE_ROWS = 400
"""The surface is measured on at most this many training rows, evenly spaced."""
_PATH_POINTS = 300
_REPLAY_COST = 60_000_000


def path(run: Run, neuron: int, watch: Watch = unwatched) -> tuple[Array, Array]:
    """(steps, weights) of moments all along the run: densest at its start, exact in a short one."""
    last = run.latest
    steps = {step_at(share, last.step) for share in np.linspace(0, 1, _PATH_POINTS)}
    steps.update(range(min(last.step, _PATH_POINTS)))
    found = {}
    for step in sorted(steps):
        watch(0.0)
        cheap = step * run.problem.step_cost < _REPLAY_COST or step == last.step
        state = run.at(step) if cheap else run.checkpoint(step)
        found[state.step] = state.weights[neuron]
    ordered = sorted(found)
    return np.array(ordered), np.array([found[step] for step in ordered])


def surface(
    run: Run, neuron: int, weights: Array, pair: tuple[int, int], across: Array, up: Array
) -> Array:
    """(len(up), len(across)) losses, as two of a neuron's weights vary and all others stay.

    weights: (neurons, inputs + 1). Joint classes have one loss; a separate neuron has its own.
    """
    problem = run.problem
    focus = Focus.on(problem, None if problem.coding.joint else neuron)
    chosen = np.linspace(0, focus.train_count - 1, min(focus.train_count, SURFACE_ROWS)).astype(int)
    losses = np.zeros((len(up), len(across)))
    if not len(chosen):
        return losses
    others = weights.copy()
    others[neuron, list(pair)] = 0
    model = focus.part_of(run.model_with(others, 0))
    rows, truth = focus.rows[chosen], np.tile(focus.truth[chosen], len(across))
    fed, varied = problem.fed(rows), neuron if problem.coding.joint else 0
    scores = np.tile(model.encoded_scores(problem.encoded, rows).astype(float), (len(across), 1))
    base = scores[:, varied] + np.outer(across, fed[:, pair[0]]).ravel()
    for index, value in enumerate(up):
        scores[:, varied] = base + np.tile(value * fed[:, pair[1]], len(across))
        if model.loss.mistake_driven:
            each = model.classes_for(scores) != truth
        else:
            each = sample_losses(model, scores, truth)
        losses[index] = each.reshape(len(across), -1).mean(axis=1)
    return losses
