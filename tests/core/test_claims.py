"""Whatever the diagnosis says of a run on awkward data is checked by other means."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from slp_gui.core.analysis.diagnosis.diagnose import diagnose
from slp_gui.core.analysis.diagnosis.finding import Tone
from slp_gui.core.analysis.facts import FactBook
from slp_gui.core.learning.rates import safe_limit
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import percent
from slp_gui.core.rules import RULES
from tests.core.test_rules import any_of
from tests.core.test_separability import by_trying_every_line
from tests.samples import epochs_of, points, run_of

NUMBER = r"(−?[\d,]+(?:\.\d+)?(?:e−?\d+)?)"


def numbers_in(pattern, text):
    found = re.search(pattern.replace("#", NUMBER), text)
    return found and [float(n.replace("−", "-").replace(",", "")) for n in found.groups()]


@st.composite
def awkward_runs(draw):
    """Points of a small grid, whose separability is known by trial, then moved and stretched."""
    small, classes = st.integers(-2, 2), draw(st.sampled_from([2, 2, 2, 3]))
    rows = draw(
        st.lists(st.tuples(small, small, st.integers(0, classes - 1)), min_size=3, max_size=9)
    )
    grid = points([row[:2] for row in rows], [row[2] for row in rows], tuple("abc"[:classes]))
    stretch = draw(st.sampled_from([[1, 1], [1, 1], [1000, 1], [2.0**-20] * 2, [64, 64]]))
    offset = draw(st.sampled_from([0, 0, 0, 100, 2.0**20]))
    algorithm = draw(st.sampled_from([*RULES, "adaline", "adaline"]))
    chosen = {
        "algorithm": algorithm,
        "learning_rate": draw(
            st.sampled_from([None, None, None, 1e-40, 1e-4, 0.05, 0.15, 0.3, 1.0])
        ),
        "epochs": draw(st.sampled_from([1, 8, 60, 2_000])),
        "batch": draw(st.booleans()),
        "seed": draw(st.integers(0, 9)),
        "multiclass": draw(
            st.sampled_from(
                ["one-vs-rest", "pairwise", "joint"][: 2 if algorithm == "adaline" else 3]
            )
        ),
        **draw(any_of("order", "init", "scale", "tie")),
    }
    return grid, run_of(points(grid.x * stretch + offset, grid.y, grid.classes), **chosen)


class Witness:
    """The facts of a finished run, from plain numpy and the grid."""

    def __init__(self, grid, run):
        self.grid, self.run, self.x = grid, run, run.problem.dataset.x
        self.state = run.train()
        self.finding = diagnose(run, self.state, FactBook(run.problem, run.settings)).finding
        self.text, self.signs = self.finding.text, 2.0 * grid.y - 1
        self.fed = run.problem.fed(run.problem.train)
        self.wrong = int((run.model(self.state).predict(self.x) != grid.y).sum())
        self.baseline_wrong = len(grid.y) - max(Counter(grid.y.tolist()).values())

    def separable(self, positive=1, negative=None):
        y = self.grid.y
        used = (y == positive) | (y == negative) | (negative is None)
        return by_trying_every_line(points(self.grid.x[used], y[used] == positive), 1.0, "mistake")

    def squared_error(self, step):
        scores = self.fed @ self.run.weights(self.run.at(step)).T
        signs = self.run.problem.coding.signs[self.grid.y]
        return float(
            (((signs - scores) ** 2 * (signs != 0)).sum(axis=1) / abs(signs).sum(axis=1)).mean()
        )

    def least_squared_error(self):
        inputs = np.column_stack([self.grid.x, np.ones(len(self.x))])
        return float(np.mean((inputs @ np.linalg.lstsq(inputs, self.signs)[0] - self.signs) ** 2))

    def widest_margin(self):
        """In fractions: the nearest point to the origin on any face of the signed samples' hull."""
        z = [
            [Fraction(v) for v in row]
            for row in np.unique(self.fed * self.signs[:, None], axis=0).tolist()
        ]
        faces = (face for size in (1, 2, 3) for face in combinations(z, size))
        return float(min(d for face in faces if (d := squared_distance(face)) is not None)) ** 0.5


def squared_distance(face):
    """From the origin to the plane of these points, if its nearest point lies among them."""
    rows = [[sum(a * b for a, b in zip(p, q, strict=True)) for q in face] + [1] for p in face]
    for i in range(len(rows)):
        if rows[i][i] == 0:
            return None
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(len(rows))) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    shares = [row[-1] for row in rows]
    return 1 / sum(shares) if min(shares) >= 0 else None


def check_separability(seen):
    if found := re.search(r"No line can separate (\w) from (the other classes|\w)", seen.text):
        negative = None if len(found[2]) > 1 else "abc".index(found[2])
        assert not seen.separable("abc".index(found[1]), negative)
    elif "No line can separate these" in seen.text:
        assert not seen.separable()
    if re.search("A line (exists|can separate|without mistakes exists)", seen.text):
        assert seen.separable()
    if "For each neuron there is" in seen.text:
        for negative, positive in seen.run.problem.coding.sides:
            assert seen.separable(
                "abc".index(positive), None if negative == "rest" else "abc".index(negative)
            )


def check_counts(seen):
    if counts := numbers_in("# of # training samples? wrong", seen.text):
        assert counts == [seen.wrong, len(seen.x)]
    if (
        re.search("every training sample|no training sample wrong", seen.text)
        or seen.finding.tone is Tone.GOOD
    ):
        assert seen.wrong == 0
    if epochs := numbers_in("(?:in|after) # epochs?", seen.text):
        assert epochs == [epochs_of(seen.run)]
    if "onverged" in seen.text:
        assert seen.run.ending is Ending.CONVERGED
    if seen.run.ending is Ending.CONVERGED and seen.wrong:
        assert "the average of its weights" in seen.text
    if seen.run.ending is not Ending.DIVERGED and 0 < seen.wrong >= seen.baseline_wrong:
        assert seen.finding.tone is Tone.WARNING
        assert f"A poor result: {percent(1 - seen.wrong / len(seen.x))} right" in seen.text


def check_margin(seen):
    if figures := numbers_in("R = # and the margin is γ [=≥] #", seen.text):
        radius, widest = np.linalg.norm(seen.fed, axis=1).max(), seen.widest_margin()
        assert abs(figures[0] / radius - 1) < 1e-3
        assert figures[1] <= widest if "γ ≥" in seen.text else abs(figures[1] / widest - 1) < 1e-3
        if bound := numbers_in(r"γ\)² = #", seen.text):
            assert abs(bound[0] / (radius / widest) ** 2 - 1) < 1e-3
    if bound := numbers_in("# updates", seen.text):
        assert seen.state.updates <= bound[0]


def check_rates(seen):
    run, rate = seen.run, seen.run.rates[0][1]
    if limits := numbers_in("rate # is above the safe limit #", seen.text):
        assert limits[0] > limits[1]
    if run.ending is Ending.DIVERGED:
        assert rate >= safe_limit(run.problem, run.settings)
        assert "safe limit" in seen.text
    if errors := numbers_in("grown from # to #", seen.text):
        assert errors[0] < errors[1]
        assert abs(errors[1] / seen.squared_error(seen.state.step) - 1) < 0.05
    if "underflow" in seen.text:
        largest = np.abs(run.start).argmax()
        assert seen.state.weights.ravel()[largest] == run.start.ravel()[largest]
    elif rate == 1e-40 and run.settings.init != "zeros" and seen.wrong:
        raise AssertionError("The underflow went unnamed.")


def check_optimum(seen):
    if errors := numbers_in("error is #; the least-squares optimum's is #", seen.text):
        error, least = seen.squared_error(seen.state.step), seen.least_squared_error()
        np.testing.assert_allclose(errors, [error, least], rtol=0.01, atol=1e-9)
        arrived = "has arrived" in seen.text or "near the least" in seen.text
        assert error - least <= 0.051 if arrived else error - least > 0.001
        if "has not settled" in seen.text:
            assert error <= 2 * max(1, seen.squared_error(0)) or seen.run.rates[0][1] < safe_limit(
                seen.run.problem, seen.run.settings
            )


def test_every_claim_holds():
    met = Counter()

    @settings(max_examples=700)
    @given(awkward_runs())
    def check(case):
        seen = Witness(*case)
        met[seen.finding.id] += 1
        for each in (check_separability, check_counts, check_margin, check_rates, check_optimum):
            each(seen)

    check()
    assert met.keys() >= {"poor", "converged", "inseparable", "arrived", "diverged"}


@given(st.integers(0, 999), any_of("order"), st.booleans())
def test_no_rate_below_the_safe_limit_blows_up_in_any_order(seed, order, batch):
    dataset = points(np.random.default_rng(seed).standard_cauchy((6, 3)), [0, 1] * 3)
    chosen = {"algorithm": "adaline", "batch": batch, "epochs": 3_000, "seed": seed, **order}
    auto = run_of(dataset, **chosen)
    run = run_of(dataset, learning_rate=0.98 * safe_limit(auto.problem, auto.settings), **chosen)
    run.train()
    assert run.ending is Ending.EPOCH_LIMIT
