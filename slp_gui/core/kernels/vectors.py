"""Row operations on 2-D arrays, in vectors of a fixed number of lanes.

Left to itself the compiler vectorises a sum only if it may reorder it, and the last bits would
then depend on the processor. Here the order is fixed: each lane sums its own columns, then the
lanes are folded in halves. One lane is the plain left-to-right sum.

`lanes` and `width` must be compile-time constants; a `width` of 0 means the array's own. A `span`
is None for the whole row, or the (first, last) columns outside which an image's inputs are 0, but
for the final vector with the bias. Leaving out those zeros changes no sum.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

_INT = ir.IntType(32)
_INDEX = cgutils.intp_t


class _Row:
    """Emits loads and stores for one row of an array."""

    def __init__(self, context: Any, builder: Any, kind: Any, array: Any, index: Any) -> None:
        parts = context.make_array(kind)(context, builder, array)
        self.builder = builder
        self.element = context.get_data_type(kind.dtype)
        self.width = builder.extract_value(parts.shape, 1)
        self.start = builder.gep(parts.data, [builder.mul(index, self.width)])

    def _address(self, column: Any, lanes: int) -> Any:
        kind = ir.VectorType(self.element, lanes).as_pointer()
        return self.builder.bitcast(self.builder.gep(self.start, [column]), kind)

    def load(self, column: Any, lanes: int) -> Any:
        return self.builder.load(self._address(column, lanes), align=1)

    def store(self, column: Any, vector: Any) -> None:
        self.builder.store(vector, self._address(column, vector.type.count), align=1)

    def between(self, first: Any, last: Any, lanes: int) -> Iterator[Any]:
        """The body of a `for` over this is emitted once, as the body of a compiled loop."""
        with cgutils.for_range_slice(self.builder, first, last, _INDEX(lanes)) as (column, _):
            yield column

    def columns(self, lanes: int, width: int = 0, span: Any = None) -> Iterator[Any]:
        """Where each vector starts: unrolled if `width` is known."""
        if span:
            yield from self.between(span[0], span[1], lanes)
            yield self.builder.sub(self.width, _INDEX(lanes))
        elif width:
            yield from map(_INDEX, range(0, width, lanes))
        else:
            yield from self.between(_INDEX(0), self.width, lanes)


def _ends(builder: Any, kind: Any, span: Any) -> Any:
    return None if kind == types.none else cgutils.unpack_tuple(builder, span)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


def _spread(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INT(0))
    return _pick(builder, single, [0] * lanes)


class _Score:
    """Emits the sum of a row of weights times vectors of inputs."""

    def __init__(self, weights: _Row, lanes: int) -> None:
        self._weights, self._lanes, self._builder = weights, lanes, weights.builder
        # Adding to −0 changes no number, so the compiler can drop that first addition.
        nothing = ir.VectorType(weights.element, lanes)([-0.0] * lanes)
        self._total = cgutils.alloca_once_value(self._builder, nothing)

    def add(self, column: Any, inputs: Any) -> None:
        builder = self._builder
        product = builder.fmul(self._weights.load(column, self._lanes), inputs)
        builder.store(builder.fadd(builder.load(self._total), product), self._total)

    def result(self) -> Any:
        builder, folded = self._builder, self._builder.load(self._total)
        while (half := folded.type.count // 2) > 0:
            low = _pick(builder, folded, list(range(half)))
            folded = builder.fadd(low, _pick(builder, folded, list(range(half, 2 * half))))
        return builder.fpext(builder.extract_element(folded, _INT(0)), ir.DoubleType())


@intrinsic(prefer_literal=True)
def dot(_typing: Any, a: Any, _i: Any, b: Any, _j: Any, span: Any, lanes: Any, width: Any) -> Any:
    """a[i] · b[j]"""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        score = _Score(_Row(context, builder, a, values[0], values[1]), count)
        inputs = _Row(context, builder, b, values[2], values[3])
        for column in inputs.columns(count, width.literal_value, _ends(builder, span, values[4])):
            score.add(column, inputs.load(column, count))
        return score.result()

    return types.f8(a, types.intp, b, types.intp, span, lanes, width), emit


@intrinsic(prefer_literal=True)
def two_dots(_typing: Any, a: Any, _i: Any, b: Any, _j: Any, span: Any, lanes: Any) -> Any:
    """`dot` for a[i] and the row after it, which reads b[j] only once"""
    count, pair = lanes.literal_value, types.UniTuple(types.f8, 2)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        rows = values[1], builder.add(values[1], _INDEX(1))
        scores = [_Score(_Row(context, builder, a, values[0], row), count) for row in rows]
        inputs = _Row(context, builder, b, values[2], values[3])
        for column in inputs.columns(count, span=_ends(builder, span, values[4])):
            vector = inputs.load(column, count)
            for score in scores:
                score.add(column, vector)
        return context.make_tuple(builder, pair, [score.result() for score in scores])

    return pair(a, types.intp, b, types.intp, span, lanes), emit


@intrinsic(prefer_literal=True)
def add(
    _typing: Any, a: Any, _i: Any, _factor: Any, b: Any, _j: Any, span: Any, lanes: Any, width: Any
) -> Any:
    """a[i] += factor · b[j]"""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        target = _Row(context, builder, a, values[0], values[1])
        source = _Row(context, builder, b, values[3], values[4])
        factor = _spread(builder, values[2], count)
        for column in target.columns(count, width.literal_value, _ends(builder, span, values[5])):
            change = builder.fmul(factor, source.load(column, count))
            target.store(column, builder.fadd(target.load(column, count), change))

    return types.void(a, types.intp, a.dtype, b, types.intp, span, lanes, width), emit


@intrinsic(prefer_literal=True)
def shrink_and_add(
    _typing: Any,
    a: Any,
    _i: Any,
    shrink: Any,
    _factor: Any,
    b: Any,
    _j: Any,
    lanes: Any,
    width: Any,
) -> Any:
    """a[i] = shrink[0] · a[i] + factor · b[j], where `shrink` has a factor for each column"""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        target = _Row(context, builder, a, values[0], values[1])
        shares = _Row(context, builder, shrink, values[2], _INDEX(0))
        source = _Row(context, builder, b, values[4], values[5])
        factor = _spread(builder, values[3], count)
        for column in target.columns(count, width.literal_value):
            kept = builder.fmul(shares.load(column, count), target.load(column, count))
            target.store(
                column, builder.fadd(kept, builder.fmul(factor, source.load(column, count)))
            )

    return types.void(a, types.intp, shrink, a.dtype, b, types.intp, lanes, width), emit


@intrinsic(prefer_literal=True)
def feed(
    _typing: Any,
    pixels: Any,
    _i: Any,
    scaling: Any,
    fed: Any,
    weights: Any,
    _k: Any,
    span: Any,
    lanes: Any,
) -> Any:
    """Turn pixels[i] into the inputs fed[0], and return weights[k] · fed[0] from the same pass.

    An input is (pixel − scaling[0]) · scaling[1], or pixel / 255 if `scaling` has no columns.
    Outside the span, fed[0] keeps what it held.
    """
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        source = _Row(context, builder, pixels, values[0], values[1])
        offset, factor = (_Row(context, builder, scaling, values[2], _INDEX(i)) for i in (0, 1))
        target = _Row(context, builder, fed, values[3], _INDEX(0))
        score = _Score(_Row(context, builder, weights, values[4], values[5]), count)

        def convert(column: Any, size: int, scaled: bool) -> Any:
            kind = ir.VectorType(target.element, size)
            value = builder.uitofp(source.load(column, size), kind)
            if scaled:
                value = builder.fsub(value, offset.load(column, size))
            value = builder.fmul(
                value, factor.load(column, size) if scaled else kind([1 / 255] * size)
            )
            target.store(column, value)
            return value

        ink_begins, ink_ends = _ends(builder, span, values[6])
        whole, halves = (builder.and_(source.width, _INDEX(-n)) for n in (count, count // 2))
        with builder.if_else(cgutils.is_not_null(builder, offset.width)) as branches:
            for branch, scaled in zip(branches, (True, False), strict=True):
                with branch:
                    for first, last, size in (
                        (whole, halves, count // 2),
                        (halves, source.width, 1),
                    ):
                        for column in source.between(first, last, size):
                            convert(column, size, scaled)
                    for column in source.between(ink_begins, ink_ends, count):
                        score.add(column, convert(column, count, scaled))
        score.add(whole, target.load(whole, count))
        return score.result()

    return types.f8(pixels, types.intp, scaling, fed, weights, types.intp, span, lanes), emit


@intrinsic
def prefetch(_typing: Any, a: Any, _i: Any) -> Any:
    """Start fetching a[i] from memory; in shuffled order the processor cannot foresee it."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        row = _Row(context, builder, a, values[0], values[1])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for column in row.columns(512 // a.dtype.bitwidth):
            address = builder.bitcast(builder.gep(row.start, [column]), cgutils.voidptr_t)
            builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(a, types.intp), emit


@intrinsic(prefer_literal=True)
def local_row(_typing: Any, width: Any) -> Any:
    """A (1, width) array that nothing else can point into, so that it can live in registers."""
    kind, size = types.Array(types.f8, 2, "C"), width.literal_value

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        row = context.make_array(kind)(context, builder)
        data = cgutils.alloca_once(builder, ir.DoubleType(), size=max(size, 1))
        shape, strides = [_INDEX(1), _INDEX(size)], [_INDEX(8 * size), _INDEX(8)]
        populate_array(row, data, shape, strides, _INDEX(8), meminfo=None)
        return row._getvalue()

    return kind(width), emit
