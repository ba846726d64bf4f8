import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["SLP_CACHE_DIR"] = str(Path(__file__).parents[1] / "build" / "test-kernels")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_state_and_no_leaked_threads(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SLP_STATE_DIR", str(tmp_path_factory.mktemp("state")))

    def threads():
        # Python lists a QThread that has run its code as a dummy for ever; tests/ui checks those.
        return {t for t in threading.enumerate() if not isinstance(t, threading._DummyThread)}

    before = threads()
    yield
    assert threads() <= before


@pytest.fixture(autouse=True)
def _general_loop_stands_in(request, monkeypatch):
    """As in the window, only a long run gets a loop of its own, which spares much compiling."""
    if request.node.get_closest_marker("own_loops"):
        return
    from slp_gui.core.kernels import background, compiler, trainers

    def is_on_disk(function, variant):
        return None in dict(variant).values() or compiler.is_on_disk(function, variant)

    monkeypatch.setattr(background, "allowed", True)
    monkeypatch.setattr(background, "offer", lambda job, *arguments: job(*arguments))
    monkeypatch.setattr(trainers, "is_on_disk", is_on_disk)
