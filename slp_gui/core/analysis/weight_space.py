"""The error surface over two of a neuron's weights, and the run's path across it."""

import numpy as np

from slp_gui.core.classes import sides_of
from slp_gui.core.dataset import Array
from slp_gui.core.errors import Watch, unwatched
from slp_gui.core.learning.run import Run
from slp_gui.core.learning.timescale import step_at
from slp_gui.core.rules import ErrorTerm

SURFACE_ROWS = 400
"""The surface is measured on at most this many training rows, evenly spaced."""
SURFACE_NAMES = {
    ErrorTerm.THRESHOLD: "share misclassified",
    ErrorTerm.LINEAR: "mean squared error",
    ErrorTerm.SIGMOID: "mean log loss",
}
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
        found[state.step] = state.weights[neuron, : run.problem.inputs.size + 1].astype(float)
    ordered = sorted(found)
    return np.array(ordered), np.array([found[step] for step in ordered])


def surface(
    run: Run, neuron: int, weights: Array, pair: tuple[int, int], across: Array, up: Array
) -> Array:
    """(len(up), len(across)) errors, as two weights vary and the others stay at `weights`."""
    rows = run.problem.rows_of(neuron)
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), SURFACE_ROWS)).astype(int)]
    errors = np.zeros((len(up), len(across)))
    if not len(rows):
        return errors
    fed, signs = run.problem.inputs.fed(rows), run.problem.signs(neuron, rows)
    others = weights.copy()
    others[list(pair)] = 0
    base = fed @ others + across[:, None] * fed[:, pair[0]]
    for index, value in enumerate(up):
        scores = np.clip(base + value * fed[:, pair[1]], -1e100, 1e100)
        match run.settings.rule.error:
            case ErrorTerm.THRESHOLD:
                loss = sides_of(scores, run.settings.tie) != (signs > 0)
            case ErrorTerm.LINEAR:
                loss = (signs - scores) ** 2
            case ErrorTerm.SIGMOID:
                loss = np.logaddexp(0, -signs * scores)
        errors[index] = loss.mean(axis=1)
    return errors
