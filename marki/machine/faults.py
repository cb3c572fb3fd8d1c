"""Which parts of a worn machine are faulty, and when chance strikes. All seeded, all assumed."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from marki.chance import Stream, generator
from marki.exact.scaled import Array, widened
from marki.scenario.problem import Problem
from marki.scenario.rigs.wiring import Wiring


def dead_knobs(problem: Problem, steps_done: int) -> NDArray[np.bool_]:
    """The knobs whose sensor or association unit gives no signal."""
    hardware = problem.hardware
    if not (hardware.dead or hardware.dead_units or hardware.damage):
        return np.zeros(problem.knobs, bool)
    # An association unit that dies takes all its knobs with it. Sensors lose single wires.
    parts = problem.rig.knob_inputs if problem.rig.has_retina else np.arange(problem.knobs)
    count = int(parts.max()) + 1
    dead = _some(problem, Stream.DEAD, hardware.dead_units, count)
    if steps_done >= hardware.damage_step:
        dead |= _some(problem, Stream.DAMAGE, hardware.damage, count)
    knobs = dead[parts]
    knobs[list(hardware.dead)] = True
    return knobs


def worn_wiring(problem: Problem) -> Wiring | None:
    """The rig's wiring, if it has any, less the wires that have been pulled out."""
    share = problem.hardware.pulled_wires
    if not (wiring := problem.rig.wiring) or not share:
        return wiring
    pulled = _some(problem, Stream.PULLED, share, wiring.cells.size)
    return wiring.without(pulled.reshape(wiring.cells.shape))


def motor_speeds(problem: Problem) -> NDArray[np.float64] | None:
    """Each motor's speed, where 1 is true. None when all are true."""
    if not (tolerance := float(problem.hardware.motor_tolerance)):
        return None
    rng = generator(problem.training.seed, Stream.MOTORS)
    return rng.uniform(1 - tolerance, 1 + tolerance, problem.knobs)


def misreadings(problem: Problem, stream: Stream, occasion: int, shape: tuple[int, ...]) -> Array:
    """Which photocells read wrongly this time."""
    rng = generator(problem.training.seed, stream, occasion)
    return rng.random(shape) < float(problem.hardware.photocell_noise)


def mirror(problem: Problem) -> Array | int:
    """A sensor that misreads gives this less its level: dark for lit, or low for high."""
    inputs = problem.records.inputs
    if problem.rig.has_retina:
        return 1
    if problem.records.rows.shape:
        return problem.unit.low + 1
    least, most = (widened(f(inputs.counts, axis=0), 2 * inputs.largest) for f in (np.min, np.max))
    return np.add(least, most)


def photocell_noise(
    problem: Problem, steps_done: Callable[[], int]
) -> Callable[[Array], Array] | None:
    """A function from a card's light to the light that is misread. None if there is no noise."""
    if not problem.hardware.photocell_noise:
        return None
    across = mirror(problem)

    def misread(light: Array) -> Array:
        wrong = misreadings(problem, Stream.PHOTOCELLS, steps_done(), light.shape)
        return np.where(wrong, across - light, light)

    return misread


def as_taught(problem: Problem, targets: list[int], steps_done: int) -> list[int]:
    """A trainer who errs names another class, or sets one switch the wrong way."""
    rng = generator(problem.training.seed, Stream.TRAINER, steps_done)
    if rng.random() >= problem.hardware.trainer_errors:
        return targets
    if problem.classes.scheme == "pairs":
        slip = rng.integers(len(targets))
        return [-sign if unit == slip else sign for unit, sign in enumerate(targets)]
    others: list[list[int]] = [code for code in problem.classes.codes.tolist() if code != targets]
    return others[rng.integers(len(others))]


def _some(problem: Problem, stream: Stream, share: Fraction, parts: int) -> NDArray[np.bool_]:
    """A larger share holds the parts of a smaller one, so that curves over it are smooth."""
    if not share:
        return np.zeros(parts, bool)
    return generator(problem.training.seed, stream).permutation(parts) < round(share * parts)
