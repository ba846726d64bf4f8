"""The compiled loops: each combination of parts has its own, and each layout has a general one.

The general loop gives the same bits, though on tables it is several times slower. It stands in
for a loop that is not compiled yet, so that nobody waits for the compiler.
"""

import time
from collections import defaultdict
from functools import cache, partial
from typing import Any

import numpy as np
from numba import types

from slp_gui.core.kernels import background
from slp_gui.core.kernels.compiler import Kernel, array, compiled, is_on_disk
from slp_gui.core.kernels.layout import Goal, Log, Neurons, Parts, RowLayout, Task, Tuning
from slp_gui.core.kernels.loop import train
from slp_gui.core.kernels.scoring import real_type, samples_type
from slp_gui.core.kernels.specialising import Variant

_WORTH_COMPILING = 0.1
"""Seconds that the general loop has spent in place of another."""
_stood_in: defaultdict[Variant, float] = defaultdict(float)


def own_variant(parts: Parts, layout: RowLayout, single: bool) -> Variant:
    return (
        ("IMAGES", layout.images),
        ("LANES", layout.lanes),
        ("WIDTH", layout.fixed_width),
        ("SINGLE", single),
        ("IN_REGISTERS", single and layout.fixed_width > 0),
        *zip(map(str.upper, Parts._fields), parts, strict=True),
    )


def general_variant(layout: RowLayout) -> Variant:
    parts = ((name.upper(), None) for name in Parts._fields)
    return ("IMAGES", layout.images), ("LANES", layout.lanes), *parts


def trainer(parts: Parts, layout: RowLayout, *, single: bool) -> Kernel:
    own, general = own_variant(parts, layout, single), general_variant(layout)
    if background.allowed and not is_on_disk(train, own) and is_on_disk(train, general):
        return partial(_stand_in, compiled_loop(general), own)
    return compiled_loop(own)


def _stand_in(general: Kernel, own: Variant, *arguments: Any) -> None:
    if is_on_disk(train, own):
        compiled_loop(own)(*arguments)
        return
    started = time.perf_counter()
    general(*arguments)
    _stood_in[own] += time.perf_counter() - started
    if _stood_in[own] > _WORTH_COMPILING:
        background.offer(compiled_loop, own)


@cache
def compiled_loop(variant: Variant) -> Kernel:
    images = bool(dict(variant)["IMAGES"])
    whole, real = types.int64, types.float64
    matrix = array(real_type(images), 2, writable=True)
    counters = [array(np.int64, 2, writable=True), array(np.float64, 2, writable=True)]
    scratch = [array(np.uint32, writable=True), array(np.float64, writable=True)]
    records = [array(np.float64, 3, writable=True), array(real_type(images), 3, writable=True)]
    parts = types.NamedUniTuple(types.boolean, len(Parts._fields), Parts)
    return compiled(
        train,
        variant,
        types.NamedUniTuple(whole, 4, Goal),
        types.NamedTuple([*[matrix] * 4, *counters, array(np.int64, writable=True)], Neurons),
        samples_type(images),
        types.NamedTuple([array(np.int32), array(np.float64, 2), *scratch, whole, whole], Task),
        types.NamedTuple([whole, whole, *[real] * 10, whole, matrix, parts], Tuning),
        types.NamedTuple([array(np.int64), *records], Log),
    )
