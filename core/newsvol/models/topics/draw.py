"""Drawing a word's topic in the processor's vector registers, with no branch to mispredict.

Numba neither vectorises a running sum nor keeps it in registers, so this one step is written in LLVM's terms.
A row of counts is `depth` vectors of `LANES`, and topic k is in lane k // depth of vector k % depth. The
running sum then goes down the vectors, and only once across the lanes. No operation is fused or reordered, so
every processor draws the same topic.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGER = ir.IntType(32)
# Callers leave out the first argument of an intrinsic, which no annotation can say.
intrinsic: Any = extending.intrinsic


def depth_for(topics: int) -> int:
    return -(-topics // LANES)


def columns_for(topics: int) -> np.ndarray:
    """The column of each topic. Rounding can carry a draw past the last topic, so its column is repeated."""
    depth = depth_for(topics)
    topic = np.minimum(np.arange(depth * LANES + 1), topics - 1)
    return (topic % depth * LANES + topic // depth).astype(np.uint8)


@intrinsic
def draw_topic(
    _: Any, by_story: Any, story: Any, by_word: Any, word: Any, scales: Any, priors: Any, u: Any, depth: Any
) -> Any:
    """The topic at which the running sum of these weights passes the share `u` of their total:

        (by_story[story] + priors[0]) * (by_word[word] + priors[1]) * scales

    `depth` is a tuple whose length alone counts, so that the loop is compiled for that number of vectors.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def row(table: int, number: Any) -> list[Any]:
            start = context.make_array(signature.args[table])(context, builder, arguments[table]).data
            vectors = builder.bitcast(start, _VECTOR.as_pointer())
            first = builder.mul(number, number.type(depth.count))
            places = (builder.add(first, number.type(step)) for step in range(depth.count))
            return [builder.load(builder.gep(vectors, [place]), align=4) for place in places]

        alpha, beta = (_repeated(builder, prior) for prior in cgutils.unpack_tuple(builder, arguments[5]))
        rows = row(0, arguments[1]), row(2, arguments[3]), row(4, _INTEGER(0))
        down: list[Any] = []
        for in_story, of_word, scale in zip(*rows, strict=True):
            weight = builder.fmul(builder.fadd(in_story, alpha), builder.fadd(of_word, beta))
            weight = builder.fmul(weight, scale)
            down.append(builder.fadd(down[-1], weight) if down else weight)
        across = down[-1]
        for step in (1, 2, 4):
            across = builder.fadd(across, _shifted(builder, across, step))
        total = builder.extract_element(across, _INTEGER(LANES - 1))
        target = _repeated(builder, builder.fmul(total, arguments[6]))
        left = builder.fsub(target, _shifted(builder, across, 1))
        passed = _INTEGER(0)
        for running in down:
            bits = builder.bitcast(builder.fcmp_ordered("<", running, left), ir.IntType(LANES))
            passed = builder.add(passed, builder.ctpop(builder.zext(bits, _INTEGER)))
        return passed

    return types.uint32(by_story, types.intp, by_word, types.intp, scales, priors, u, depth), build


def _lanes(numbers: list[int]) -> ir.Constant:
    return ir.Constant(ir.VectorType(_INTEGER, LANES), numbers)


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, _INTEGER(0))
    return builder.shuffle_vector(first, first, _lanes([0] * LANES))


def _shifted(builder: Any, vector: Any, step: int) -> Any:
    """Each lane takes the value `step` lanes before it, or zero."""
    return builder.shuffle_vector(_VECTOR(None), vector, _lanes([LANES - step + i for i in range(LANES)]))
