"""The numeric engine beside scikit-learn, on one thread, in CPU time."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from figure import Figure, best_time
from sklearn import linear_model
from threadpoolctl import threadpool_limits

import marki
from marki.sklearn import Perceptron

_EPOCHS = 20
_FIRST_FIT = """
import time
import numpy as np
from marki.sklearn import Perceptron

x, y = np.ones((10_000, 8), np.int8), np.arange(10_000) % 2
start = time.process_time()
Perceptron().fit(x, y)
print(time.process_time() - start)
"""


def _race(
    name: str,
    target: str,
    shape: tuple[int, int],
    kind: type = np.int8,
    *,
    classes: int = 2,
    intercept: bool = False,
) -> Iterator[Figure]:
    """Twenty epochs on ±1 or normal inputs, with a tenth of the labels wrong."""
    rng, real = np.random.default_rng(0), np.issubdtype(kind, np.floating)
    x = (rng.normal(size=shape) if real else rng.choice([-1, 1], shape)).astype(kind)
    y = (x @ rng.normal(size=(shape[1], classes))).argmax(axis=1)
    y = np.where(rng.random(len(y)) < 0.1, (y + 1) % classes, y)
    floats = x if real else x.astype(float)
    # scikit-learn's units learn apart, so here ours do too.
    ours = Perceptron(rate=1, epochs=_EPOCHS, fit_intercept=intercept, compete=False)
    peer = linear_model.Perceptron(
        max_iter=_EPOCHS, fit_intercept=intercept, shuffle=False, tol=None
    )
    with threadpool_limits(1):
        our_time = best_time(lambda: ours.fit(x, y), 20)
        peer_time = best_time(lambda: peer.fit(floats, y))
    # Given float32, scikit-learn also keeps its weights in float32. Ours are always float64.
    assert np.array_equal(ours.coef_, peer.fit(x.astype(float), y).coef_), name
    yield Figure(name, peer_time / our_time, "× scikit-learn", target)
    yield Figure(f"{name}: one fit", our_time * 1000, "ms", "")


def wide() -> Iterator[Figure]:
    yield from _race("10,000 × 512 ±1 inputs", "20", (10_000, 512))


def narrow() -> Iterator[Figure]:
    yield from _race("10,000 × 64 ±1 inputs", "6", (10_000, 64))


def real_valued() -> Iterator[Figure]:
    for width in (16, 17, 31, 100, 512, 784):
        yield from _race(f"10,000 × {width} real inputs", "2", (10_000, width), np.float64)
    yield from _race("2,000 × 4,000 real inputs", "2", (2_000, 4_000), np.float64)
    for width in (16, 512):
        name = f"10,000 × {width} real, intercept"
        yield from _race(name, "2", (10_000, width), np.float64, intercept=True)


def other_shapes() -> Iterator[Figure]:
    yield from _race("100,000 × 16 ±1 inputs", "", (100_000, 16))
    yield from _race("2,000 × 4,001 ±1 inputs", "", (2_000, 4_001))
    yield from _race("10,000 × 512 ±1, intercept", "", (10_000, 512), intercept=True)
    yield from _race("10,000 × 64 ±1, 10 classes", "", (10_000, 64), classes=10)
    yield from _race("10,000 × 512 ±1 as int64", "", (10_000, 512), np.int64)
    yield from _race("10,000 × 512 real as float32", "", (10_000, 512), np.float32)
    yield from _race("100,000 × 16 real inputs", "", (100_000, 16), np.float64)


def census() -> Iterator[Figure]:
    verdicts = marki.census(4)
    assert (verdicts.count("settled"), verdicts.count("cycling")) == (1882, 2**16 - 1882)
    seconds = best_time(lambda: marki.census(4))
    yield Figure("All 65,536 four-input Boolean functions", seconds, "s", "2")


def sigmoid() -> Iterator[Figure]:
    case = Path(__file__).parents[1] / "cases" / "sigmoid-and-100000.toml"
    seconds = best_time(lambda: marki.run(case, engine="numeric"))
    yield Figure("Sigmoid AND, 100,000 epochs", seconds, "s", "0.1")


def compilation() -> Iterator[Figure]:
    """The first large fit of a new process, which includes importing Numba."""

    def first_fit(cache: str) -> float:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
        return float(subprocess.check_output([sys.executable, "-c", _FIRST_FIT], env=environment))

    with tempfile.TemporaryDirectory() as cache:
        yield Figure("First fit, compiling", first_fit(cache), "s", "")
        yield Figure("First fit, from the cache", min(first_fit(cache) for _ in range(3)), "s", "")


BENCHMARKS = [wide, narrow, real_valued, other_shapes, census, sigmoid, compilation]
