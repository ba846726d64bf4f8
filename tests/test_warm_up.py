import multiprocessing

import pytest

from slp_gui.core.kernels import loop
from slp_gui.core.rules import RULES
from slp_gui.experiment import presets
from slp_gui.experiment.rehearsals import rehearsals
from slp_gui.experiment.teaching.lessons import lesson, titles
from slp_gui.ui.shell import warm_up


class Asked(Exception):
    pass


def test_the_rehearsals_cover_every_rule_on_the_data_of_every_lesson(monkeypatch):
    def refuse(**variant):
        raise Asked(tuple(variant.items()))

    def variant_of(experiment):
        with pytest.raises(Asked) as asked:
            experiment.run()
        return asked.value.args[0]

    monkeypatch.setattr(loop, "_trainer", refuse)
    rehearsed = set(map(variant_of, rehearsals()))
    starts = [lesson(number).experiment() for number in range(len(titles()))]
    for start in [*starts, presets.generated("moons").changed(degree=5)]:
        for algorithm in RULES:
            if (algorithm, start.settings.multiclass) != ("adaline", "joint"):
                assert variant_of(start.changed(algorithm=algorithm)) in rehearsed


def test_a_process_that_has_done_its_share_leaves_a_receipt(tmp_path):
    share = multiprocessing.get_context("spawn").Process(
        target=warm_up._compile_share, args=(2, 1_000, tmp_path / "receipt")
    )
    share.start()
    share.join()
    assert (share.exitcode, (tmp_path / "receipt").exists()) == (0, True)
