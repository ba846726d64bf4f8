"""The one training loop, and scoring, specialised at compile time for a rule and a layout."""

import math
from functools import cache

import numpy as np
from numba import njit, types

from slp_gui.core.dataset import Array
from slp_gui.core.kernels.compiler import Kernel, array, compiled
from slp_gui.core.kernels.vectors import add, dot, feed, local_row, prefetch
from slp_gui.core.learning.state import (
    AUDIT,
    CONVERGED,
    DIVERGED,
    ERROR,
    FEWEST,
    LAST_MISTAKES,
    LAST_SQUARED,
    MISTAKES,
    RECORDED_EPOCHS,
    RECORDS,
    ROW,
    RUNNING,
    SCORE,
    SEEN,
    SQUARED,
    STATUS,
    STEP,
    UPDATES,
)
from slp_gui.core.rules import POCKET_EVERY_UPDATE_ROWS, ErrorTerm, Report

ORDERS = ("file", "shuffle", "random")
_FILE, _SHUFFLE, _RANDOM = range(3)
_AHEAD = 8
_TAYLOR = tuple(1 / math.factorial(power) for power in range(14))
_part = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
_u = np.uint64  # An unsigned index needs no test for counting from the end.


@_part
def _mix(z: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    z = (z ^ (z >> _u(30))) * _u(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> _u(27))) * _u(0x94D049BB133111EB)
    return z ^ (z >> _u(31))


@_part
def _arrange(order: Array, rows: Array, ordering: int, key: np.uint64) -> None:
    """One epoch's rows: as listed, by an inside-out shuffle, or drawn with replacement."""
    stream, n = _mix(key), len(rows)
    for i in range(n):
        stream += _u(0x9E3779B97F4A7C15)
        choices = n if ordering == _RANDOM else i + 1
        order[i] = i if ordering == _FILE else (_mix(stream) >> _u(32)) * _u(choices) >> _u(32)
    for i in range(n):
        drawn = order[i]
        if ordering == _RANDOM:
            order[i] = rows[drawn]
        else:
            order[i] = order[drawn]
            order[drawn] = rows[i]


@_part
def _sigmoid(score: float) -> float:
    """1 / (1 + exp(−score)). Systems' own exp functions differ in the last bit; this does not."""
    z = -score
    if abs(z) > 700.0:
        return 1.0 if z < 0.0 else 0.0
    # Adding 1.5 · 2⁵² rounds z / ln 2 to a whole number and leaves that in the low bits.
    shifted = z * 1.4426950408889634 + 6755399441055744.0
    whole = shifted - 6755399441055744.0
    power = np.int64((np.float64(shifted).view(np.int64) + 1023) << 52).view(np.float64)
    r = (z - whole * 0.6931471803691238) - whole * 1.9082149292705877e-10
    r2 = r * r
    r4 = r2 * r2
    c = _TAYLOR
    low = (1.0 + r + (c[2] + c[3] * r) * r2) + (c[4] + c[5] * r + (c[6] + c[7] * r) * r2) * r4
    high = (c[8] + c[9] * r + (c[10] + c[11] * r) * r2) + (c[12] + c[13] * r) * r4
    return 1.0 / (1.0 + (low + high * (r4 * r4)) * power)


@_part
def _wrong(score: float, sign: float, tie_winner: float) -> bool:
    """Whether a sample of this sign is misclassified. A score of 0 goes to `tie_winner`."""
    margin = sign * score
    return (margin < 0.0) | ((margin == 0.0) & (sign != tie_winner))


def _input_types(images: bool) -> tuple[object, ...]:
    real = np.float32 if images else np.float64
    return (
        array(np.uint8 if images else real, 2),
        array(real, 2),
        array(real, 2, writable=True),
        array(np.uint32),
        array(real, 2, writable=True),
    )


@cache
def scorer(images: bool, lanes: int, width: int) -> Kernel:
    """A kernel that fills scores[position, neuron] with the very sums that training computes."""

    def score(
        x: Array, scaling: Array, fed: Array, rows: Array, weights: Array, scores: Array
    ) -> None:
        for position in range(len(rows)):
            row = rows[position]
            if images:
                prefetch(x, rows[min(position + _AHEAD, len(rows) - 1)])
                scores[position, 0] = feed(x, row, scaling, fed, weights, 0, lanes)
            inputs, j = (fed, 0) if images else (x, row)
            for k in range(int(images), len(weights)):
                scores[position, k] = dot(weights, k, inputs, j, lanes, width)

    scores = array(np.float32 if images else np.float64, 2, writable=True)
    return compiled(score, (images, lanes, width), *_input_types(images), scores)


@cache
def trainer(
    term: ErrorTerm, report: Report, batch: bool, images: bool, lanes: int, width: int
) -> Kernel:
    """The training loop with all that it would otherwise decide at each step compiled in.

    A known `width` also means a single neuron. See `Learner` for the arguments.
    """
    threshold, linear = term is ErrorTerm.THRESHOLD, term is ErrorTerm.LINEAR
    pocket, averaged = report is Report.BEST, report is Report.MEAN

    def train(
        x: Array,
        scaling: Array,
        fed: Array,
        rows: Array,
        weights: Array,
        memory: Array,
        counts: Array,
        sums: Array,
        clock: Array,
        labels: Array,
        signs: Array,
        order: Array,
        curves: Array,
        constants: tuple[int, int, float, float, float],
        rate: float,
        until: int,
        neurons: tuple[int, int],
        update: tuple[int, int],
    ) -> None:
        ordering, seed, tie_winner, mistake_size, error_limit = constants
        first, last = (0, 1) if width else neurons
        watched, number = update
        n = len(rows)
        inputs = fed if images else x
        w = local_row(width) if width else weights
        for column in range(width):
            w[0, column] = weights[0, column]
        eager = pocket and n <= POCKET_EVERY_UPDATE_ROWS
        epoch, position = divmod(clock[STEP], n)
        go_on = True
        while go_on and clock[STEP] < until and clock[STATUS] == RUNNING:
            # The last entry of `order` tells which epoch it holds, counted from 1.
            held = 1 if ordering == _FILE else epoch + 1
            if order[n] != held:
                order[n] = held
                _arrange(order, rows, ordering, _u(seed) << _u(32) | _u(epoch))

            end = min(n, position + until - clock[STEP])
            begin = position
            while position < end:
                row = order[_u(position)]
                position += 1
                if lanes > 1:
                    prefetch(x, order[_u(min(position + _AHEAD, n - 1))])
                leading = feed(x, row, scaling, fed, w, first, lanes) if images else 0.0
                j = 0 if images else row
                label = _u(labels[row])
                for neuron in range(first, last):
                    k = _u(neuron)
                    sign = signs[label, k]
                    if not width and sign == 0.0:
                        continue
                    score = leading
                    if not (images and neuron == first):
                        score = dot(w, k, inputs, j, lanes, width)
                    sums[k, SCORE] = score
                    if averaged or batch:
                        counts[k, SEEN] += 1
                    if threshold:
                        if sign * score > 0.0 or not _wrong(score, sign, tie_winner):
                            sums[k, ERROR] = 0.0
                            continue
                        counts[k, MISTAKES] += 1
                        error = sign * mistake_size
                    else:
                        counts[k, MISTAKES] += _wrong(score, sign, tie_winner)
                        error = sign - score if linear else 0.5 * (sign + 1.0) - _sigmoid(score)
                    sums[k, ERROR] = error
                    if linear and not abs(error) < error_limit:
                        clock[STATUS] = DIVERGED
                        end = position
                        continue
                    sums[k, SQUARED] += error * error
                    if batch:
                        add(memory, k, error, inputs, j, lanes, width)
                    elif error != 0.0:
                        add(w, k, rate * error, inputs, j, lanes, width)
                        counts[k, UPDATES] += 1
                        if averaged:
                            earlier = counts[k, SEEN] - 1
                            add(memory, k, earlier * (rate * error), inputs, j, lanes, width)
                        if neuron == watched and counts[k, UPDATES] == number:
                            go_on = False
                        if eager or not go_on:
                            end = position
            clock[STEP] += position - begin
            clock[ROW] = order[position - 1]
            if clock[STATUS] != RUNNING:
                break

            whole_epoch = position == n
            clean = threshold and whole_epoch
            for neuron in range(first, last):
                clean = clean and counts[neuron, MISTAKES] == 0
            # Random draws can miss a sample, so there a clean epoch proves nothing by itself.
            if threshold and (eager or (pocket and whole_epoch) or (clean and ordering == _RANDOM)):
                for i in range(n):
                    row = rows[i]
                    leading = feed(x, row, scaling, fed, w, first, lanes) if images else 0.0
                    for neuron in range(first, last):
                        k = _u(neuron)
                        sign = signs[_u(labels[row]), k]
                        if width or sign != 0.0:
                            score = leading
                            if not (images and neuron == first):
                                score = dot(w, k, inputs, 0 if images else row, lanes, width)
                            counts[k, AUDIT] += _wrong(score, sign, tie_winner)
                    if last - first == 1 and counts[first, AUDIT] > counts[first, FEWEST]:
                        break
                for neuron in range(first, last):
                    clean = clean and counts[neuron, AUDIT] == 0
                    if pocket and counts[neuron, AUDIT] < counts[neuron, FEWEST]:
                        counts[neuron, FEWEST] = counts[neuron, AUDIT]
                        for column in range(width or w.shape[1]):
                            memory[neuron, column] = w[neuron, column]
                    counts[neuron, AUDIT] = 0
            if not whole_epoch:
                continue

            epoch += 1
            position = 0
            slot = clock[RECORDS]
            for neuron in range(first, last):
                if batch and counts[neuron, SEEN] > 0:
                    add(w, neuron, rate / counts[neuron, SEEN], memory, neuron, lanes, width)
                    for column in range(weights.shape[1]):
                        memory[neuron, column] = 0.0
                    counts[neuron, SEEN] = 0
                    counts[neuron, UPDATES] += 1
                    if neuron == watched and counts[neuron, UPDATES] == number:
                        go_on = False
                if epoch == RECORDED_EPOCHS[slot]:
                    curves[slot, neuron, 0] = counts[neuron, MISTAKES]
                    curves[slot, neuron, 1] = sums[neuron, SQUARED]
                    clock[RECORDS] = slot + 1
                counts[neuron, LAST_MISTAKES] = counts[neuron, MISTAKES]
                sums[neuron, LAST_SQUARED] = sums[neuron, SQUARED]
                counts[neuron, MISTAKES] = 0
                sums[neuron, SQUARED] = 0.0
            if clean:
                clock[STATUS] = CONVERGED
        for column in range(width):
            weights[0, column] = w[0, column]

    real = np.float32 if images else np.float64
    return compiled(
        train,
        (int(term), int(report), batch, images, lanes, width),
        *_input_types(images),
        array(real, 2, writable=True),
        array(np.int64, 2, writable=True),
        array(np.float64, 2, writable=True),
        array(np.int64, writable=True),
        array(np.int32),
        array(np.float64, 2),
        array(np.uint32, writable=True),
        array(np.float64, 3, writable=True),
        types.Tuple((types.int64, types.int64, types.float64, types.float64, types.float64)),
        types.float64,
        types.int64,
        types.UniTuple(types.int64, 2),
        types.UniTuple(types.int64, 2),
    )
