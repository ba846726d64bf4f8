"""The run that is being diagnosed, and the words and remedies that several findings share."""

from functools import cached_property

from slp_gui.core.analysis.diagnosis.finding import Remedy
from slp_gui.core.analysis.evaluation import Evaluation
from slp_gui.core.analysis.facts import FactBook, Facts
from slp_gui.core.errors import InputError, Watch
from slp_gui.core.learning.least_squares import Aim, LeastSquaresFit
from slp_gui.core.learning.run import Ending, Run
from slp_gui.core.learning.state import State
from slp_gui.core.numbers import count, short
from slp_gui.core.settings import SETTINGS

ENOUGH_EPOCHS = 1_000
FEWEST_TEST_ROWS = 10
_TRIAL_WORK = 100_000_000


class Case:
    """neuron: the one in question; None for a whole model of several."""

    def __init__(
        self, run: Run, state: State, book: FactBook, neuron: int | None, watch: Watch
    ) -> None:
        self.run, self.state, self.book, self.watch = run, state, book, watch
        self.problem, self.settings = run.problem, run.settings
        self.neuron = 0 if run.problem.neurons == 1 else neuron
        self.ending = run.ending_at(state)
        self.epochs = run.epoch_of(state.step)
        self.rates = run.rates_until(state.step if self.ending else run.step_limit)
        self.rate = self.rates[-1]

    @cached_property
    def result(self) -> Evaluation:
        return Evaluation.of(self.run, self.state, self.neuron)

    @property
    def facts(self) -> Facts:
        return self.book.about(self.neuron or 0)

    @cached_property
    def separable(self) -> bool | None:
        """Of one neuron's samples. Weights that get them all right are a proof by themselves."""
        if self.neuron is None:
            return None
        if self.ending is Ending.CONVERGED or not self.result.train.wrong:
            return True
        return self.facts.verdict(self.watch).separable

    @property
    def boundary(self) -> str:
        features = self.problem.features
        if features.extras and self.settings.degree > 1:
            return f"curve of degree {self.settings.degree}"
        if features.extras:
            return f"boundary made of {', '.join(features.names)}"
        return "line" if features.size == 2 else "flat boundary"

    @property
    def duration(self) -> str:
        """Where every step is an update, epochs say little."""
        if self.settings.order == "mistakes":
            return count(self.state.updates, "update")
        return count(self.epochs, "epoch")

    @cached_property
    def fit(self) -> LeastSquaresFit | None:
        return self.facts.fit(Aim.of(self.settings), self.watch)

    @property
    def wrong(self) -> str:
        train = self.result.train
        return f"{train.wrong:,} of {count(train.rows, 'training sample')} wrong"

    def standardising(self, **changes: object) -> Remedy:
        bias_value = 1.0 if self.settings.bias_value else 0.0
        wanted = {"scale": "standard", "bias_value": bias_value, **changes}
        return Remedy("standardise", "Standardise", wanted)

    def fitting_bias(self) -> Remedy:
        bias, epochs = self.facts.fitting_bias, max(self.settings.epochs, ENOUGH_EPOCHS)
        return Remedy(
            "bias", f"Use bias value {short(bias)}", {"bias_value": bias, "epochs": epochs}
        )

    def more_epochs(self, epochs: float) -> tuple[Remedy, ...]:
        """A remedy, if that many are both more and allowed."""
        if not self.settings.epochs < epochs <= SETTINGS["epochs"].limit.high:
            return ()
        return (Remedy("epochs", f"Allow {int(epochs):,} epochs", {"epochs": int(epochs)}),)

    def other_rule(self, algorithm: str, **changes: object) -> Remedy:
        wanted = {"algorithm": algorithm, "learning_rate": None, **changes}
        wanted["epochs"] = min(self.settings.epochs, ENOUGH_EPOCHS)
        if not self.problem.features.images:
            wanted.update(self.standardising(order="shuffle").changes)
        return Remedy(algorithm, f"Use {algorithm}", wanted)

    def trial(self, **changes: object) -> Evaluation | None:
        """The result with these settings, if it can be had quickly and does not blow up."""
        settings = self.settings.changed(**changes)
        if settings.epochs * self.run.epoch_steps * self.run.most_step_cost > _TRIAL_WORK:
            return None
        try:
            run = Run.quick(self.problem.suited_to(settings), settings, self.watch)
        except InputError:
            return None
        result = Evaluation.of(run, run.train(self.watch), self.neuron)
        return None if result.ending is Ending.DIVERGED else result
