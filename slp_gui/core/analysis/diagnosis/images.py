"""The next thing to try on a set of images of many classes."""

from slp_gui.core.analysis.diagnosis.case import Case
from slp_gui.core.analysis.diagnosis.finding import Finding, Remedy, Tone
from slp_gui.core.learning.run import Ending

_UNREMARKABLE = ("inseparable", "undecided", "separable", "converged", "all-right")
_EDGES = {
    "inputs": "edges",
    "algorithm": "averaged",
    "multiclass": "joint",
    "learning_rate": None,
    "init": "zeros",
    "order": "shuffle",
    "scale": "none",
    "epochs": 10,
}


def with_next_step(case: Case, finding: Finding) -> Finding:
    inputs = case.problem.features.image_inputs
    ended = case.ending in (Ending.EPOCH_LIMIT, Ending.CONVERGED)
    if not (inputs and ended and case.neuron is None and finding.id in _UNREMARKABLE):
        return finding
    test = case.result.test
    if test is None or not test.wrong:
        return finding
    wrong = f"{test.wrong:,} of {test.rows:,} unseen images wrong"
    if not inputs.edges:
        sentence = (
            f"Single pixels leave {wrong}. The same neurons usually do far better on the "
            "directions of edges."
        )
        remedy = Remedy("edges", "Use edge directions", _EDGES)
        return Finding("pixels", Tone.NEUTRAL, sentence, finding.text, (remedy,))
    if inputs.dark_ground and not inputs.normalised:
        sentence = (
            f"Edge directions leave {wrong}. Handwriting gets easier still if every image is given "
            "one centre, slant and size."
        )
        remedy = Remedy("normalise", "Normalise the images", {"normalise": True})
        return Finding("edges", Tone.NEUTRAL, sentence, finding.text, (remedy,))
    sentence = f"One layer of these neurons leaves {wrong}."
    return Finding("result", Tone.GOOD, sentence, finding.text)
