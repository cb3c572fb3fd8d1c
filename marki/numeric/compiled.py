"""The same rule, compiled by Numba. Importing this module is slow, so small jobs never do."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import overload, register_jitable

from marki.numeric import rule
from marki.scenario import rules

# With nothing allocated there is nothing to count references to, which doubles the speed.
_OPTIONS = {"_nrt": False}
Loop = Callable[..., Any]

for _function in (
    rules.squash,
    rules.smooth_gain,
    rule.respond,
    rule.strongest_rival,
    rule.clears_margin,
):
    register_jitable(forceinline=True, **_OPTIONS)(_function)


@register_jitable(fastmath={"reassoc", "contract"}, **_OPTIONS)  # type: ignore[untyped-decorator]
def _dot_in_any_order(w: Any, x: Any) -> Any:
    total = 0.0
    for k in range(len(w)):
        total += w[k] * x[k]
    return total


@overload(rule.dot, jit_options={"forceinline": True, **_OPTIONS})  # type: ignore[untyped-decorator]
def _dot(w: Any, x: Any, any_order: Any) -> Loop:
    # Numba would add in 64 bits. The engine picks 16-bit weights only where 32 bits hold the sum.
    floats = w.dtype == numba.float64
    wide = np.float64 if floats else np.int32 if w.dtype == numba.int16 else np.int64

    def loop(w: Any, x: Any, any_order: Any) -> Any:
        if floats and any_order:
            return wide(_dot_in_any_order(w, x))
        total = wide(0)
        for k in range(len(w)):
            total = wide(total + wide(w[k]) * wide(x[k]))
        return total

    return loop


@overload(rule.add, jit_options={"forceinline": True, **_OPTIONS})  # type: ignore[untyped-decorator]
def _add(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Loop:
    def floats(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Any:
        changed = False
        if shrink == 0:  # apart, since `w` is often `into` and would keep this loop from SIMD
            for k in range(len(into)):
                old = into[k]
                into[k] = old + gain * x[k]
                changed |= into[k] != old
            return changed
        for k in range(len(into)):
            old = into[k]
            into[k] = old + (gain * x[k] - shrink * w[k])
            changed |= into[k] != old
        return changed

    def whole(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Any:
        clicks = np.int64(gain)
        for k in range(len(into)):
            into[k] += clicks * x[k]
        if clicks:
            for level in x:
                if level:
                    return True
        return False

    return floats if into.dtype == numba.float64 else whole


@overload(rule.keep, jit_options=_OPTIONS)  # type: ignore[untyped-decorator]
def _keep(row: Any, w: Any) -> Loop:
    def loop(row: Any, w: Any) -> Any:
        for k in range(len(w)):
            row[k] = w[k]

    return loop


def _compile() -> Loop:
    learn: Loop
    try:
        learn = numba.njit(rule.learn, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # no folder is writable, so compile anew in each process
        learn = numba.njit(rule.learn, nogil=True, **_OPTIONS)
    return learn


learn = _compile()
