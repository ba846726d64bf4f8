"""Row operations on 2-D arrays, in vectors of a fixed number of lanes.

Left to itself the compiler vectorises a sum only if it may reorder it, and the last bits would
then depend on the processor. Here the order is fixed: each lane sums its own columns, then the
lanes are folded in halves. One lane is the plain left-to-right sum.

`lanes` and `width` must be compile-time constants; a `width` of 0 means the array's own.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INT = ir.IntType(32)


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

    def each(self, first: int, lanes: int, width: int, body: Callable[[Any], None]) -> None:
        """Emit `body(column)` for each vector from column `first`: unrolled if `width` is known."""
        index = self.width.type
        if width:
            for column in range(first, width, lanes):
                body(index(column))
        else:
            loop = cgutils.for_range_slice(self.builder, index(first), self.width, index(lanes))
            with loop as (column, _):
                body(column)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(lanes))(lanes))


@intrinsic(prefer_literal=True)
def dot(_typing: Any, a: Any, i: Any, b: Any, j: Any, lanes: Any, width: Any) -> Any:
    """a[i] · b[j]"""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        left = _Row(context, builder, a, values[0], values[1])
        right = _Row(context, builder, b, values[2], values[3])

        def product(column: Any) -> Any:
            return builder.fmul(left.load(column, count), right.load(column, count))

        total = cgutils.alloca_once_value(builder, product(left.width.type(0)))
        left.each(
            count,
            count,
            width.literal_value,
            lambda column: builder.store(builder.fadd(builder.load(total), product(column)), total),
        )
        folded = builder.load(total)
        while (half := folded.type.count // 2) > 0:
            low = _pick(builder, folded, list(range(half)))
            folded = builder.fadd(low, _pick(builder, folded, list(range(half, 2 * half))))
        return context.cast(builder, builder.extract_element(folded, _INT(0)), a.dtype, types.f8)

    return types.f8(a, types.intp, b, types.intp, lanes, width), emit


@intrinsic(prefer_literal=True)
def add(_typing: Any, a: Any, i: Any, _factor: Any, b: Any, j: Any, lanes: Any, width: Any) -> Any:
    """a[i] += factor · b[j]"""
    count = lanes.literal_value

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        target = _Row(context, builder, a, values[0], values[1])
        source = _Row(context, builder, b, values[3], values[4])
        single = builder.insert_element(ir.VectorType(target.element, 1)(None), values[2], _INT(0))
        factor = _pick(builder, single, [0] * count)

        def body(column: Any) -> None:
            change = builder.fmul(factor, source.load(column, count))
            target.store(column, builder.fadd(target.load(column, count), change))

        target.each(0, count, width.literal_value, body)

    return types.void(a, types.intp, a.dtype, b, types.intp, lanes, width), emit


@intrinsic
def convert(_typing: Any, pixels: Any, _i: Any, scaling: Any, fed: Any) -> Any:
    """fed[0, :size] = (pixels[i] − scaling[0]) · scaling[1]"""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        index = values[1].type
        source = _Row(context, builder, pixels, values[0], values[1])
        offset, factor = (_Row(context, builder, scaling, values[2], index(i)) for i in (0, 1))
        target = _Row(context, builder, fed, values[3], index(0))
        whole = builder.and_(source.width, index(-16))
        for lanes, first, last in ((16, index(0), whole), (1, whole, source.width)):
            with cgutils.for_range_slice(builder, first, last, index(lanes)) as (column, _):
                value = builder.uitofp(
                    source.load(column, lanes), ir.VectorType(target.element, lanes)
                )
                value = builder.fsub(value, offset.load(column, lanes))
                target.store(column, builder.fmul(value, factor.load(column, lanes)))

    return types.void(pixels, types.intp, scaling, fed), emit


@intrinsic
def prefetch(_typing: Any, a: Any, _i: Any) -> Any:
    """Start fetching a[i] from memory; in shuffled order the processor cannot foresee it."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        row = _Row(context, builder, a, values[0], values[1])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")

        def body(column: Any) -> None:
            address = builder.bitcast(builder.gep(row.start, [column]), cgutils.voidptr_t)
            builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])

        row.each(0, 512 // a.dtype.bitwidth, 0, body)

    return types.void(a, types.intp), emit
