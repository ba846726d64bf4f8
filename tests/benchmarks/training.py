"""Training as users get it, with its checkpoints and the log for its curves, beside the peers.

Our times include preparing the inputs. The peers get float64 arrays that are ready.
"""

import warnings
from itertools import product

import mlpack
import numpy as np
from sklearn.linear_model import Perceptron, SGDClassifier, SGDRegressor

from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.problem import Problem
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.data.images.sets import mnist
from slp_gui.experiment.presets import generated
from slp_gui.experiment.repeat.study import Repeat
from tests.benchmarks.timing import row, side_by_side, table
from tests.samples import clouds

SHAPES = ((5_000, 2, 400), (5_000, 30, 200), (5_000, 500, 40))
VARIANTS = [{"algorithm": name} for name in SETTINGS["algorithm"].options]
VARIANTS += [{"algorithm": name, "batch": True} for name in ("adaline", "logistic")]


def ours(dataset, settings, threads=1):
    def train():
        run = Run(Problem(dataset, settings), settings, threads=threads)
        run.train()
        assert run.ending is Ending.EPOCH_LIMIT, "Both sides must do all the epochs."

    return train


def arrays(dataset, settings):
    problem = Problem(dataset, settings)
    x = dataset.x[problem.train] / (255.0 if dataset.image_shape else 1)
    return x, problem.labels[problem.train], Run(problem, settings).rates[0][1]


def theirs(dataset, settings):
    """scikit-learn's nearest: it has no pocket, no batches and no draws with replacement."""
    x, y, rate = arrays(dataset, settings)
    shared = {
        "max_iter": settings.epochs,
        "tol": None,
        "shuffle": settings.order != "file",
        "eta0": rate,
    }
    plain = shared | {"penalty": None, "learning_rate": "constant"}
    if settings.penalty:
        plain |= {"penalty": "l2", "alpha": settings.penalty}
    if settings.margin:
        return lambda: SGDClassifier("hinge", **plain).fit(x, y)
    model = {
        "adaline": SGDRegressor(**plain | {"eta0": min(rate, 0.1 / (x * x).sum(axis=1).max())}),
        "logistic": SGDClassifier("log_loss", **plain),
        "averaged": SGDClassifier("perceptron", average=True, **plain),
    }.get(settings.algorithm, Perceptron(**shared))
    return lambda: model.fit(x, 2.0 * y - 1 if settings.algorithm == "adaline" else y)


def mlpacks(dataset, settings):
    x, y, _ = arrays(dataset, settings)
    epochs = settings.epochs
    return lambda: mlpack.perceptron(
        training=x, labels=y, max_iterations=epochs, copy_all_inputs=True
    )


def compare(title, goal, dataset, settings):
    own, peer = side_by_side(ours(dataset, settings), theirs(dataset, settings))
    row(title, f"{own * 1e3:.0f} ms", f"{peer * 1e3:.0f} ms", f"{peer / own:.1f} ×", goal)


def main():
    warnings.simplefilter("ignore")
    digits, viewer = mnist(), generated("viewer")
    pair, ten = Settings(classes=("2", "3"), epochs=50), Settings(order="shuffle", epochs=10)
    table("work", "ours", "peer", "ratio", "goal")
    compare("perceptron, 2 against 3, 50 epochs", "12 ×", digits, pair)
    compare("the same, shuffled", "12 ×", digits, pair.changed(order="shuffle"))
    compare("perceptron, 4 against 9, 50 epochs", "12 ×", digits, pair.changed(classes=("4", "9")))
    compare("Adaline, 2 against 3, 50 epochs", "14 ×", digits, pair.changed(algorithm="adaline"))
    compare(
        "perceptron, the viewer, 100,000 epochs",
        "6 ×",
        viewer.dataset,
        viewer.settings.changed(epochs=100_000),
    )
    compare("perceptron, ten classes, 10 epochs", "25 ×", digits, ten.changed(order="file"))
    one, two, scikit, other = side_by_side(
        ours(digits, ten),
        ours(digits, ten, threads=2),
        theirs(digits, ten),
        mlpacks(digits, ten),
        rounds=3,
    )
    for title, own, peer, goal in (
        ("perceptron, ten classes, 10 shuffled epochs", one, scikit, "25 ×"),
        ("the same, beside mlpack", one, other, ""),
        ("the same on two cores, beside ours on one", two, one, "faster"),
    ):
        row(title, f"{own * 1e3:.0f} ms", f"{peer * 1e3:.0f} ms", f"{peer / own:.1f} ×", goal)

    table(
        "× scikit-learn (goal 3): file / shuffle / random",
        *(f"{r:,} × {f}, {e} epochs" for r, f, e in SHAPES),
    )
    for variant in VARIANTS:
        ratios = []
        for (rows, features, epochs), order in product(SHAPES, ("file", "shuffle", "random")):
            dataset = clouds(rows, features, gap=1.6 / np.sqrt(features), seed=3)
            settings = Settings(order=order, epochs=epochs, **variant)
            own, peer = side_by_side(ours(dataset, settings), theirs(dataset, settings), rounds=3)
            ratios.append(f"{peer / own:.1f}")
        row(
            variant["algorithm"] + ", batch" * ("batch" in variant),
            *(" / ".join(ratios[i : i + 3]) for i in (0, 3, 6)),
        )
    course_rules(digits)
    repeats()


def course_rules(digits):
    """scikit-learn's nearest to joint classes is one-vs-rest, and to a margin the hinge loss."""
    rules = {
        "joint perceptron": {"multiclass": "joint"},
        "the same, beside mlpack": {"multiclass": "joint"},
        "softmax": {"multiclass": "joint", "algorithm": "logistic"},
        "margin": {"margin": 1},
        "Adaline with L2": {"algorithm": "adaline", "l2": 0.001},
        "logistic with L2": {"algorithm": "logistic", "l2": 0.001},
    }
    table("× the peer (goal 3; images 10)", *(f"{r:,} × {f}" for r, f, _ in SHAPES), "MNIST")
    for title, rule in rules.items():
        joint, cases = "multiclass" in rule, []
        for rows, features, epochs in SHAPES:
            dataset = clouds(rows, features, 5 if joint else 2, 1.6 / np.sqrt(features), seed=3)
            cases.append((dataset, Settings(epochs=epochs // 2, **rule)))
        classes, epochs = ((), 3) if joint else (("4", "9"), 30)
        cases.append((digits, Settings(classes=classes, epochs=epochs, **rule)))
        peer = mlpacks if "mlpack" in title else theirs
        times = [side_by_side(ours(*case), peer(*case), rounds=3) for case in cases]
        row(title, *(f"{other / own:.1f}" for own, other in times))


def plain_repeats():
    random = np.random.default_rng(0)
    for _ in range(1_000):
        x, fresh, ends = (np.c_[random.uniform(-1, 1, (n, 2)), np.ones(n)] for n in (100, 1_000, 2))
        line, weights = np.cross(*ends), np.zeros(3)
        y = np.sign(x @ line)
        while len(wrong := np.flatnonzero(y * (x @ weights) <= 0)):
            chosen = random.choice(wrong)
            weights += y[chosen] * x[chosen]
        np.mean(np.sign(fresh @ weights) != np.sign(fresh @ line))


def repeats():
    homework = generated("random-line").changed(textbook="lfd", order="mistakes")
    own, plain = side_by_side(lambda: Repeat(homework, 1_000).fill(), plain_repeats, rounds=3)
    table("work", "ours", "a NumPy loop", "goal")
    row("1,000 repeats of random-line", f"{own:.2f} s", f"{plain:.2f} s", "0.3 s")


if __name__ == "__main__":
    main()
