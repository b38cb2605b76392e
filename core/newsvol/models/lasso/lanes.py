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
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.none(table, row, first, Lanes(table.dtype)), build


@intrinsic
def add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """`total + factor * lanes`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, factor, lanes = arguments
        repeated = ir.Constant(lanes.type, ir.Undefined)
        for lane in range(LANES):
            repeated = builder.insert_element(repeated, factor, ir.IntType(32)(lane))
        return builder.fadd(total, builder.fmul(repeated, lanes, flags=_FUSE), flags=_FUSE)

    return total(total, total.dtype, total), build
