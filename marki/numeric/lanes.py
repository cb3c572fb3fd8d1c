"""A dot product of floats in vector lanes. Numba has no words for those, so this is in LLVM's.

Numba's `fastmath` would be as fast, but would round differently from the plain rule.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from marki.numeric.rule import LANES

_INDEX, _VECTOR = ir.IntType(32), ir.VectorType(ir.DoubleType(), LANES)


@intrinsic  # type: ignore[untyped-decorator]
def dot_in_lanes(_: Any, w: Any, x: Any, blocks: Any) -> Any:
    """Of the first blocks × LANES terms of contiguous arrays, in just the order of `rule.dot`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def block(array: Any, value: Any, index: Any) -> Any:
            data = context.make_array(array)(context, builder, value).data
            pointer = ir.VectorType(context.get_data_type(array.dtype), LANES).as_pointer()
            loaded = builder.load(builder.gep(builder.bitcast(data, pointer), [index]), align=1)
            return builder.fpext(loaded, _VECTOR)

        sums = cgutils.alloca_once_value(builder, _VECTOR(None))
        with cgutils.for_range(builder, arguments[2]) as loop:
            factors = block(w, arguments[0], loop.index), block(x, arguments[1], loop.index)
            builder.store(builder.fadd(builder.load(sums), builder.fmul(*factors)), sums)
        lanes = builder.load(sums)
        while half := lanes.type.count // 2:
            halves = (ir.VectorType(_INDEX, half)(list(range(at, at + half))) for at in (0, half))
            lanes = builder.fadd(*(builder.shuffle_vector(lanes, lanes, part) for part in halves))
        return builder.extract_element(lanes, _INDEX(0))

    return numba.float64(w, x, numba.intp), emit
