"""A moment in words: the large figures, the status, and the sentences under a picture."""

from slp_gui.core.analysis.equations import true_equation
from slp_gui.core.learning.run import Ending
from slp_gui.core.numbers import count, percent
from slp_gui.core.settings import SETTINGS, Settings
from slp_gui.experiment.experiment import Experiment
from slp_gui.experiment.frame import Frame, Moment
from slp_gui.experiment.text import wording
from slp_gui.experiment.text.wording import ENDINGS, outcome

_STARTS = {
    "zeros": "zero start",
    "uniform": "random start",
    "normal": "tiny random start",
    "least-squares": "least-squares start",
}


def figures(moment: Moment) -> list[tuple[str, str]]:
    """Each with what it is, the most telling first."""
    result, run = moment.focused, moment.run
    train, test = result.train, result.test
    epochs = run.epoch_of(result.state.step)
    progress = [
        (f"{epochs:,}", "epoch" if epochs == 1 else "epochs"),
        (f"{result.state.updates_of(result.focus.neuron):,}", "updates"),
    ]
    largest = result.model.coding.classes[result.largest_class]
    baseline = (
        percent(result.baseline(test=test is not None).accuracy),
        f"by always saying {largest}",
    )
    if test is None:
        found = [
            (f"{train.wrong:,}", f"wrong, of {train.rows:,}"),
            (percent(train.accuracy), "right"),
        ]
        is_table = run.problem.dataset.lines is not None
        return [*found, baseline, *progress] if is_table else found + progress
    kind = "image" if run.problem.features.images else "row"
    found = [
        (percent(test.accuracy), f"right on {count(test.rows, f'unseen {kind}')}"),
        (percent(train.accuracy), f"on training {kind}s"),
    ]
    if kind == "image":
        found.insert(1, (f"{test.wrong:,}", "unseen wrong"))
    else:
        found.append(baseline)
    return found + progress


def status(frame: Frame, playing: bool) -> str:
    if frame.evaluation is None:
        return "Cannot train" if frame.trouble else "Getting ready"
    ending = frame.evaluation.ending
    if ending is Ending.EPOCH_LIMIT and not frame.step:
        return "The start itself"
    if ending is Ending.EPOCH_LIMIT:
        return f"Finished {count(frame.experiment.settings.epochs, 'epoch')}"
    if ending:
        return ENDINGS[ending]
    if playing:
        return "Learning"
    return "Paused" if frame.step else "Not trained yet"


def boundary(moment: Moment) -> str:
    """Empty where no equation can be written."""
    return moment.boundary.text if moment.boundary else ""


def outcome_of(frame: Frame) -> str:
    experiment, result = frame.experiment, frame.evaluation
    settings, dataset = experiment.settings, experiment.dataset
    facts = [
        outcome(result.run, result.state) if result and frame.has_result else "Not trained yet"
    ]
    if settings.scale == "standard":
        facts.append("standardised")
    if settings.deskew:
        facts.append("deskewed")
    if settings.normalise:
        facts.append("normalised")
    if settings.inputs == "edges":
        facts.append("edge directions")
    if settings.order == "shuffle":
        facts.append("shuffled")
    if dataset.skipped:
        facts.append(f"{count(dataset.skipped, 'row')} skipped")
    if gaps := sum(dataset.gap_counts.values()):
        facts.append(f"{count(gaps, 'gap')} filled")
    if settings.held_out and not dataset.test_count:
        facts.append(f"{percent(settings.held_out)} held out")
    return " · ".join(facts)


def accuracy(moment: Moment) -> str:
    train, test = moment.focused.train, moment.focused.test
    text = f"Training accuracy {percent(train.accuracy)} ({count(train.wrong, 'mistake')})"
    if test:
        text += f" · test accuracy {percent(test.accuracy)} ({test.wrong:,} wrong of {test.rows:,})"
    text += f". {wording.baseline(moment.focused)}."
    if moment.focused.focus.neuron is not None:
        return f"{moment.problem.coding.title(moment.focused.focus.neuron)} alone: {text}"
    return text


def caption(frame: Frame) -> list[str]:
    """What an exported picture needs to stand by itself."""
    experiment, moment = frame.experiment, frame.moment
    lines = [f"{experiment.settings.rule.title} on {experiment.dataset.name}. {outcome_of(frame)}"]
    equations = []
    if moment and boundary(moment):
        equations.append(f"The neuron: {boundary(moment)}")
    if experiment.true_line:
        equations.append(f"True line: {true_equation(experiment.true_line)}")
    if equations:
        lines.append(" · ".join(equations))
    if moment:
        lines.append(accuracy(moment))
    return lines


def more_summary(experiment: Experiment) -> str:
    """The order, start and scaling, and whatever else under More is not as usual."""
    settings = experiment.settings
    parts = [
        SETTINGS["order"].kind.describe(settings.order).lower(),
        "typed start" if settings.start else _STARTS[settings.init],
        SETTINGS["scale"].kind.describe(settings.scale).lower(),
    ]
    for name, setting in SETTINGS.items():
        value = getattr(settings, name)
        told = setting.basic or name in ("order", "init", "start", "scale", "seed")
        told |= name == "held_out" and experiment.is_real_table
        is_usual = value == getattr(Settings, name)
        if told or is_usual or not setting.applies(settings, experiment.dataset):
            continue
        if name == "textbook":
            parts.insert(0, settings.book.title)
            continue
        title = setting.name
        parts.append(title if value is True else f"{title} {setting.kind.describe(value).lower()}")
    return " · ".join(parts)
