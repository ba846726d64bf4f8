"""The few kernels with which every choice works at once. An installation compiles them ahead."""

import os
from contextlib import suppress

from slp_gui.core.kernels import background
from slp_gui.core.kernels.compiler import cache_folder
from slp_gui.core.kernels.edges import edge_measurer, normaliser
from slp_gui.core.kernels.images import deskewer, span_finder
from slp_gui.core.kernels.layout import NARROW, RowLayout
from slp_gui.core.kernels.scoring import scorer
from slp_gui.core.kernels.trainers import compiled_loop, general_variant

_RECEIPT = "warmed-up"
_IMAGES = RowLayout(1, True)
_LAYOUTS = (RowLayout(2, False), RowLayout(1, False), _IMAGES, RowLayout(NARROW, False))


def compile_all() -> None:
    for layout in _LAYOUTS:
        scorer(layout.images, layout.lanes, layout.fixed_width)
        compiled_loop(general_variant(layout))
    span_finder(_IMAGES.lanes)
    edge_measurer()
    normaliser()
    deskewer()
    with suppress(OSError):
        (cache_folder() / _RECEIPT).touch()


def warm_up() -> None:
    """Without a cache on disk there is nothing to gain."""
    folder = cache_folder()
    if os.access(folder, os.W_OK) and not (folder / _RECEIPT).exists():
        background.offer(compile_all)
