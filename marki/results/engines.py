"""The two engines, and the choice between them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from marki.errors import InputError, quote
from marki.numeric.engine import Numeric
from marki.runs.chunk import Chunk, chunks_of
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.scenario.problem import Problem

if TYPE_CHECKING:
    from marki.machine.machine import Machine

ENGINES = ("auto", "machine", "numeric")
_PROMPT_READINGS = 10_000  # a small machine makes these in about a sixth of a second
_KNOBS_TO_DOUBLE = 2000  # so many knobs double the time of a reading


def quickest(problem: Problem) -> str:
    """The engine to use where either would do: only the machine has faults."""
    return "machine" if problem.hardware.faults else "numeric"


def chosen(engine: str, setup: Setup) -> str:
    """The engine that a name of `ENGINES` stands for. Raises InputError for any other name.

    `auto` is the machine, unless the hardware is ideal and the run long. The work is counted, not
    timed, so that the choice is the same on every computer.
    """
    if engine not in ENGINES:
        raise InputError(f"engine must be 'auto', 'machine' or 'numeric', not {quote(engine)}.")
    if engine != "auto":
        return engine
    return "machine" if quickest(setup.problem) == "machine" or _is_short(setup) else "numeric"


def started(engine: str, problem: Problem, state: State) -> "Machine | Numeric":
    """The "machine" or the "numeric" engine, ready to run on from a state."""
    if engine == "numeric":
        return Numeric(problem, state)
    from marki.machine.machine import Machine  # SimPy is slow to import

    return Machine(problem, state)


def chunks(engine: "Machine | Numeric", *, trail: bool = False) -> Iterator[Chunk]:
    """Run an engine to its end, giving the weights on the way. `trail` asks for all of them."""
    if isinstance(engine, Numeric):
        return engine.chunks(trail=trail)
    return chunks_of(engine.steps(), engine.log)


def _is_short(setup: Setup) -> bool:
    problem, state = setup.problem, setup.state
    affordable = _PROMPT_READINGS * _KNOBS_TO_DOUBLE // (_KNOBS_TO_DOUBLE + problem.knobs)
    if problem.training.order == "mistakes":  # each step may have to try every card
        affordable //= 1 + len(problem.records) // 4
    steps = state.last_step - state.step
    if steps * problem.training.most_turns <= affordable:
        return True
    # Only a trial tells how soon a verdict comes, or how often a record is read again.
    trial = Numeric(problem, state, compiled=False)
    if steps > affordable and (not trial.log.open_ended or problem.epoch_length > affordable):
        return False
    stopwatch = trial.stopwatch
    while not trial.log.finished and stopwatch.readings <= affordable:
        trial.run_on(min(trial.log.step - state.step + 16, affordable + 1 - stopwatch.readings))
    return stopwatch.readings <= affordable
