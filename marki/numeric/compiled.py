"""The same rules, compiled by Numba. Importing this module is slow, so small jobs never do."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
import numpy as np
from numba.extending import overload, register_jitable

from marki import rules
from marki.numeric import epochs, layer, rule, vectors

# Inlined, the small functions need not count references to the arrays that they are given.
_INLINE = {"forceinline": True}

for _small in rules.squash, rules.smooth_gain, rule.output, layer.unit_of, rule.correct:
    register_jitable(**_INLINE)(_small)
register_jitable(epochs.until_right)


def _float_dot(w: Any, x: Any) -> float:
    total = 0.0
    for k in range(len(w)):
        total += w[k] * x[k]
    return total


_left_to_right = numba.njit(_float_dot, **_INLINE)
_in_any_order = numba.njit(_float_dot, fastmath={"reassoc"}, **_INLINE)


@overload(vectors.dot, jit_options=_INLINE)  # type: ignore[untyped-decorator]
def _dot(w: Any, x: Any, in_order: Any) -> Any:
    total_type = np.int32 if w.dtype == numba.int16 else np.int64

    def floats(w: Any, x: Any, in_order: Any) -> Any:
        return _left_to_right(w, x) if in_order else _in_any_order(w, x)

    def whole(w: Any, x: Any, in_order: Any) -> Any:
        total = total_type(0)
        for k in range(len(w)):
            total = total_type(total + w[k] * x[k])  # or Numba widens it, at half the speed
        return total

    return floats if w.dtype == numba.float64 else whole


@overload(vectors.add, jit_options=_INLINE)  # type: ignore[untyped-decorator]
def _add(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Any:
    def floats(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Any:
        changed = False
        for k in range(len(into)):
            old = into[k]
            into[k] += gain * x[k] - shrink * w[k] if shrink else gain * x[k]
            changed |= into[k] != old
        return changed

    def whole(into: Any, gain: Any, x: Any, shrink: Any, w: Any) -> Any:
        bits = x.dtype.type(0)  # of all the inputs together
        for k in range(len(into)):
            bits = x.dtype.type(bits | x[k])
            into[k] += gain * x[k]
        return (bits != 0) & (gain != 0)

    return floats if w.dtype == numba.float64 else whole


@overload(vectors.copy, jit_options=_INLINE)  # type: ignore[untyped-decorator]
def _copy(into: Any, w: Any) -> Any:
    def loop(into: Any, w: Any) -> None:
        for k in range(len(into)):
            into[k] = w[k]

    return loop


class CompiledTraining:
    """The training by one rule, compiled for each set of types when first called with them.

    Numba keeps the compiled code in a cache on disk. Where that cannot be written or read, the
    rule is compiled anew for this process.
    """

    def __init__(self, learn: epochs.Loop) -> None:
        train = epochs.training_by(register_jitable(learn))
        # The cache watches only epochs.py, so a checksum of the other sources joins its name.
        sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(rules.__file__)]
        train.__qualname__ = f"{learn.__name__}_{crc32(b''.join(map(Path.read_bytes, sources))):x}"
        self._train = self._uncached = numba.njit(train, nogil=True)
        with suppress(RuntimeError):  # no folder is writable
            self._train = numba.njit(train, nogil=True, cache=True)

    def __call__(self, *arguments: Any) -> None:
        try:
            self._train(*arguments)
        except Exception:  # unpickling a damaged file can raise anything, and no step has run yet
            if self._train is self._uncached:
                raise
            with suppress(OSError):
                self._train.recompile()  # this empties the cache, for the next process to refill
            self._train = self._uncached
            self._train(*arguments)
