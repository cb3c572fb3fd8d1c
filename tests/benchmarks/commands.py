"""The SimPy machine, and whole commands from start to exit."""

import csv
import os
import subprocess
import sys
import tempfile
from collections import deque
from contextlib import chdir
from pathlib import Path

import numpy as np
import simpy
from figure import Figure, best_time
from PIL import Image

import marki
from marki.machine.machine import Machine
from marki.runs.setup import set_up

# A child inherits its parent's peak memory, so a small go-between starts it.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
nowhere = subprocess.DEVNULL
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=nowhere, stderr=nowhere)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
_PEER = """
import sys
import pandas
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import StandardScaler

table = pandas.read_csv(sys.argv[1])
x, y = StandardScaler().fit_transform(table.iloc[:, :-1]), table.iloc[:, -1]
print(Perceptron().fit(x, y).score(x, y))
"""
_SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_COMMANDS = (
    "run {0}.csv",
    "run {0}.csv --save {0}.json",
    "predict {0}.json {0}.csv",
    "verify {0}.csv",
    "analyze {0}.csv",
    "sweep {0}.csv --seeds 3 --jobs 1",
    "record {0}.csv {0}.png",
)


def _process(*arguments):
    """Seconds on the clock, and peak megabytes."""
    figures = subprocess.check_output([sys.executable, "-c", _GO_BETWEEN, *arguments])
    return tuple(map(float, figures.split()))


def _marki(line, repeats=3):
    return min(_process("-m", "marki", *line.split()) for _ in range(repeats))[0]


def _table(name, values):
    """The values, with the label of a hidden line in the last column."""
    rng = np.random.default_rng(0)
    labels = np.where(values @ rng.normal(size=values.shape[1]) > 0, 1, -1)
    np.savetxt(name, np.column_stack([values, labels]), "%g", ",")


def _cpu(*arguments, repeats=1):
    """The least CPU seconds of a Python process."""

    def once():
        before = os.times()
        subprocess.run([sys.executable, *arguments], check=True, **_SILENT)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    return min(once() for _ in range(repeats))


def _measurements(name, rows, columns=8, classes=2):
    """Full-precision columns of many sizes, and classes that overlap."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, columns))
    sums = values @ rng.normal(size=(columns, classes)) / columns**0.5
    labels = (sums + 0.3 * rng.normal(size=sums.shape)).argmax(axis=1)
    values *= 10 ** rng.uniform(-1, 2, columns)
    lines = [",".join([*(f"c{column}" for column in range(columns)), "label"])]
    lines += [
        ",".join([*map(repr, row), f"k{label}"])
        for row, label in zip(values.tolist(), labels, strict=True)
    ]
    Path(name).write_text("\n".join(lines) + "\n")


def against_pandas():
    """The bare command against a script of pandas, StandardScaler and Perceptron, in CPU time."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for rows, target in ((1000, "2"), (10_000, "2"), (100_000, "2")):
            _measurements("t.csv", rows)
            ours = _cpu("-m", "marki", "run", "t.csv", repeats=5)
            peer = _cpu("-c", _PEER, "t.csv", repeats=5)
            yield Figure(f"`marki run` on {rows:,} rows", ours, "s", "")
            yield Figure("The same, against the script", peer / ours, "× faster", target)


def table_shapes():
    """The same on tables as people save them, against a script that is told how to read each."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, frame, saving, reading in _shapes():
            frame.to_csv("t.csv", index=False, **saving)
            script = _PEER.replace("sys.argv[1]", f"sys.argv[1], **{reading}")
            if name.startswith(("gaps", "words")):
                tidied = (
                    "pandas.get_dummies(table.iloc[:, :-1]).pipe(lambda x: x.fillna(x.median()))"
                )
                script = script.replace("table.iloc[:, :-1]", tidied)
            ours = _cpu("-m", "marki", "run", "t.csv", repeats=3)
            peer = _cpu("-c", script, "t.csv", repeats=3)
            yield Figure(f"`marki run`, {name}", ours, "s", "")
            yield Figure("The same, against the script", peer / ours, "× faster", "2")


def _shapes():
    """A name, a data frame, and pandas' options to save it and to read it."""
    import pandas

    def frame(rows, columns=8):
        _measurements("t.csv", rows, columns)
        return pandas.read_csv("t.csv")

    rng, plain, german = np.random.default_rng(0), frame(100_000), {"sep": ";", "decimal": ","}
    yield "semicolons and decimal commas", plain, german, german
    yield "every cell quoted", plain, {"quoting": csv.QUOTE_ALL}, {}
    yield "spaces between the cells", plain, {"sep": " "}, {"sep": " "}
    gaps = np.pad(rng.random((len(plain), 8)) < 0.02, [(0, 0), (0, 1)])
    yield "gaps in 2% of the inputs", plain.mask(gaps), {}, {}
    words = {f"c{c}": rng.choice(["red", "green", "blue", "grey"], len(plain)) for c in range(4)}
    yield "words in half of the columns", plain.assign(**words), {}, {}
    yield "2,000 rows of 500 columns", frame(2000, 500).round(5), {}, {}
    yield "a million rows, to 4 decimals", frame(1_000_000).round(4), {}, {}


def ten_times():
    """What ten times the rows, columns or classes costs in each command, in CPU time."""
    pairs = {
        "rows": ((3000, 8, 2), (30_000, 8, 2)),
        "columns": ((2000, 30, 2), (2000, 300, 2)),
        "classes": ((2000, 8, 3), (2000, 8, 30)),
    }
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for what, shapes in pairs.items():
            for name, shape in zip("ab", shapes, strict=True):
                _measurements(f"{name}.csv", *shape)
            for line in _COMMANDS:
                small, large = (_cpu("-m", "marki", *line.format(name).split()) for name in "ab")
                title = f"`marki {line.format('t')}`, ten times the {what}, from {small:.2f} s"
                yield Figure(title, large / small, "× the time", "about 10")


def long_numbers():
    """A thousand epochs on 1,000 rows as typed, with 17 digits and with 3."""
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(1000, 8)), rng.integers(0, 2, 1000)

    def seconds(inputs):
        return best_time(lambda: marki.run(marki.Scenario(inputs, y)).readout_score, 3)

    yield Figure("17-digit inputs as typed", seconds(x) / seconds(x.round(2)), "× the time", "")


def machine():
    def ticks(env):
        for _ in range(100_000):
            yield env.timeout(1)

    def bare():
        env = simpy.Environment()
        env.run(env.process(ticks(env)))

    setup = set_up("alphabet")
    steps = Machine(setup.problem, setup.state).finish().step
    record = best_time(lambda: Machine(setup.problem, setup.state).finish(), 100) / steps
    yield Figure("Machine, `alphabet`", 1 / record, "records/s", "50,000")
    timeouts = record / (best_time(bare) / 100_000)
    yield Figure("The same, for each record", timeouts, "bare SimPy timeouts", "30")

    def with_steps(setup):
        """In bare timeouts, when every step is read as `marki run` reads it."""
        steps = len(list(Machine(setup.problem, setup.state).steps()))
        run = best_time(lambda: deque(Machine(setup.problem, setup.state).steps(), 1000), 40)
        return run / steps / (best_time(bare) / 100_000)

    yield Figure("The same, keeping its steps", with_steps(setup), "bare SimPy timeouts", "")
    delays = {"photocell_lag": 0.1, "relay_delay": 0.3, "motor_inertia": 0.2}
    slow = with_steps(set_up("alphabet", {"hardware": delays}))
    yield Figure("The same, with all three delays", slow, "bare SimPy timeouts", "150")


def start_up():
    ours = _marki("run or", 15)
    peer = min(_process("-c", "import sklearn.linear_model") for _ in range(5))[0]
    yield Figure("`marki run or`", ours, "s", "0.5")
    yield Figure("The same, against `import sklearn.linear_model`", ours / peer, "×", "1/3")


def sweep():
    for line in ("bars --seeds 1000", "bars --seeds 10000", "e-or-x --seeds 300", "xor-solved"):
        target, repeats = "1" if line == "bars --seeds 1000" else "", 1 if "10000" in line else 5
        yield Figure(f"`marki sweep {line}`", _marki(f"sweep {line}", repeats), "s", target)
        yield Figure("The same on one worker", _marki(f"sweep {line} --jobs 1", repeats), "s", "")


def large_table():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _table("wide.csv", np.random.default_rng(1).choice([-1, 1], (60_000, 400)).astype(np.int8))
        for engine, target in (("machine", "15"), ("numeric", "")):
            line = f"-m marki run wide.csv --epochs 5 --summary --engine {engine}"
            seconds, megabytes = _process(*line.split())
            yield Figure(f"60,000 × 400 CSV, 5 epochs, {engine}", seconds, "s", target)
            yield Figure("Its peak memory", megabytes, "MB", "1,000" * bool(target))


def each_command():
    """On a usual input, and on one ten times its size."""
    rng = np.random.default_rng(2)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for size in (150, 1500):
            _table(f"{size}.csv", rng.normal(size=(size, 4)).round(2))
            for number in range(size // 5):
                Path(f"{size}/{number % 2}").mkdir(parents=True, exist_ok=True)
                picture = np.full((480, 640), 230, np.uint8)
                picture[100:300, 100 + 250 * (number % 2) + number % 50 :][:, :150] = 20
                Image.fromarray(picture).save(f"{size}/{number % 2}/{number}.jpg")
            _process("-m", "marki", "run", f"{size}.csv", "--epochs=10", f"--save={size}.json")
            trail = [sys.executable, "-m", "marki", "run", "xor", f"--steps={size}", "--format=csv"]
            Path(f"{size}-xor.csv").write_bytes(subprocess.check_output(trail))
        for line in (
            "run {}.csv --epochs 10",
            "run {}.csv --epochs 10 --format json",
            "run {}.csv --epochs 10 --summary --plot plot.png",
            "verify {}.csv --epochs 10",
            "analyze {}.csv",
            "predict {0}.json {0}.csv",
            "run {} --summary",
            "check xor {0}-xor.csv --steps {0}",
            "record {}.csv film.gif --epochs 10",
        ):
            for size in (150, 1500):
                yield Figure(f"`marki {line.format(size)}`", _marki(line.format(size), 1), "s", "")
        yield Figure("`marki record or or.gif`", _marki("record or or.gif", 1), "s", "")
        yield Figure("`marki record or or.mp4`", _marki("record or or.mp4", 1), "s", "")
        quiz = "quiz --count 100 --no-plots --force"
        yield Figure(f"`marki {quiz}`", _marki(quiz), "s", "3")


BENCHMARKS = [
    machine,
    start_up,
    against_pandas,
    table_shapes,
    long_numbers,
    ten_times,
    sweep,
    large_table,
    each_command,
]
