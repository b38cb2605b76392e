"""A short vector that stays in the processor's registers, with one lane for each fold.

The folds of a cross-validation share their columns, so one walk down a sparse column can serve them all.
Numba does not vectorise so short a loop by itself.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 16
CACHE_LINE = 64
_FUSE = ("contract",)
# Callers leave out the first argument of an intrinsic, which no annotation can say.
intrinsic: Any = extending.intrinsic


def lane_table(rows: int, width: int, dtype: type = np.float64) -> np.ndarray:
    """A table of zeros, widened to whole vectors and placed so that none straddles two cache lines."""
    width += -width % LANES
    size = rows * width
    memory: np.ndarray = np.zeros(size + CACHE_LINE, dtype)
    skip = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[skip : skip + size].reshape(rows, width)


class Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), LANES))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to the lanes that the first three arguments (table, row, first lane) name."""
    kind = signature.args[0]
    table = context.make_array(kind)(context, builder, arguments[0])
    indices = [context.cast(builder, arguments[i], signature.args[i], types.intp) for i in (1, 2)]
    pointer = cgutils.get_item_pointer(context, builder, kind, table, indices)
    return builder.bitcast(pointer, context.get_value_type(Lanes(kind.dtype)).as_pointer())


def _converted(builder: Any, value: Any, vector: ir.VectorType) -> Any:
    """A number repeated in every lane, or lanes in another precision."""
    if value.type == vector:
        return value
    if isinstance(value.type, ir.VectorType):
        return (builder.fpext if vector.element == ir.DoubleType() else builder.fptrunc)(value, vector)
    repeated = ir.Constant(vector, ir.Undefined)
    for lane in range(LANES):
        repeated = builder.insert_element(repeated, value, ir.IntType(32)(lane))
    return repeated


@intrinsic
def zeros(_: Any, table: Any) -> Any:
    """Zeros of the table's precision."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return Lanes(table.dtype)(table), build


@intrinsic
def load(_: Any, table: Any, row: Any, first: Any) -> Any:
    """`table[row, first : first + LANES]`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return Lanes(table.dtype)(table, row, first), build


@intrinsic
def store(_: Any, table: Any, row: Any, first: Any, lanes: Any) -> Any:
    """`table[row, first : first + LANES] = lanes`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        builder.store(
            _converted(builder, arguments[3], context.get_value_type(Lanes(table.dtype))), address, align=4
        )
        return context.get_dummy_value()

    return types.none(table, row, first, lanes), build


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """`total + factor * lanes`, in the precision of `total`. The factor is a number or lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, factor, lanes = (_converted(builder, argument, arguments[0].type) for argument in arguments)
        return builder.fadd(total, builder.fmul(factor, lanes, flags=_FUSE), flags=_FUSE)

    return total(total, factor if isinstance(factor, Lanes) else total.dtype, lanes), build


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    """`max(lanes)`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(arguments[0].type.element, [arguments[0].type])
        name = f"llvm.vector.reduce.fmax.v{LANES}f{lanes.dtype.bitwidth}"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, name), arguments, fastmath=("nnan",)
        )

    return lanes.dtype(lanes), build
