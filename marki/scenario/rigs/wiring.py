"""Which photocells each association unit is plugged into."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from marki.chance import Stream, generator
from marki.errors import InputError
from marki.scenario.settings import Association

SOCKETS = 40  # wires that one photocell can feed (reported)


@dataclass(frozen=True, eq=False)
class Wiring:
    """The plugboard. A unit fires when the signs of its lit wires add up to `threshold`."""

    cells: NDArray[np.intp]  # units × wires: the photocell at the far end of each wire
    signs: NDArray[np.int8]  # units × wires: +1 excites, −1 inhibits, 0 is pulled out
    excitatory: int  # so many of each unit's wires, the first ones, are of the kind that excites
    threshold: int
    side: int  # of the retina

    @classmethod
    def plug(cls, association: Association, seed: int, columns: int) -> Self:
        """The wires that the scenario lists, or else random ones from the seed (documented).

        The records have so many `columns`, or cells of a card. Raises InputError if listed wires do
        not fit the units or the retina, or reach further than `patch` or `reads` allows.
        """
        kinds = np.array([1] * association.excitatory + [-1] * association.inhibitory, np.int8)
        shape, photocells = (association.units, len(kinds)), association.retina**2
        side, patch, reads = association.retina, association.patch, association.reads
        band = max(photocells // columns, 1)  # the photocells of one input
        rng = generator(seed, Stream.WIRING)
        if association.wires is not None:
            cells = _checked(association.wires, shape, photocells)
            _check_reach(cells, association, band, columns)
        elif patch and patch < side:
            cells = _within_patches(rng, shape, patch, side)
        elif reads and reads < columns:
            cells = _within_inputs(rng, shape, reads, columns) * band
            cells += rng.integers(band, size=shape)
        else:
            # A plugboard larger than the real one has no sockets to run out of.
            wires, sockets = association.units * len(kinds), photocells * SOCKETS
            cells = rng.choice(sockets, wires, replace=wires > sockets).reshape(shape) // SOCKETS
        signs = kinds[np.newaxis].repeat(association.units, axis=0)
        return cls(cells, signs, association.excitatory, association.threshold, side)

    def without(self, pulled: NDArray[np.bool_]) -> Self:
        """A copy with the flagged wires pulled out."""
        return replace(self, signs=self.signs * ~pulled)


def _within_patches(
    rng: "np.random.Generator", shape: tuple[int, int], patch: int, side: int
) -> NDArray[np.intp]:
    """Units × wires: photocells from one random square for each unit."""
    # Squares that would overhang are pushed back in, so that the rim too is well covered.
    corners = rng.integers(1 - patch, side, (2, shape[0], 1)).clip(0, side - patch)
    rows, columns = corners + rng.integers(patch, size=(2, *shape))
    return np.asarray(rows * side + columns, np.intp)


def _within_inputs(
    rng: "np.random.Generator", shape: tuple[int, int], reads: int, inputs: int
) -> NDArray[np.intp]:
    """Units × wires: the input that each wire goes to, among `reads` random ones for each unit."""
    chosen = np.array([rng.choice(inputs, reads, replace=False) for _ in range(shape[0])], np.intp)
    return np.take_along_axis(chosen, rng.integers(reads, size=shape), axis=1)


def _check_reach(
    cells: NDArray[np.intp], association: Association, band: int, columns: int
) -> None:
    widest = np.ptp(np.divmod(cells, association.retina), axis=2).max() + 1
    inputs = np.sort(cells // band)
    is_input = inputs < columns  # any photocells past the last input's band are never lit
    most_inputs = (is_input & (np.diff(inputs, prepend=-1) > 0)).sum(axis=1).max()
    for key, reach in (("patch", widest), ("reads", most_inputs)):
        if reach > (getattr(association, key) or reach):
            raise InputError(
                f"association.wires, which a saved machine keeps, need an association.{key} of "
                f"{reach} or more."
            )


def _checked(wires: object, shape: tuple[int, int], photocells: int) -> NDArray[np.intp]:
    cells = np.array(wires, dtype=object)
    if cells.shape != shape or not all(type(c) is int and 0 <= c < photocells for c in cells.flat):
        raise InputError(
            f"association.wires needs {shape[0]} lists of {shape[1]} photocells, "
            f"each a number from 0 to {photocells - 1}."
        )
    return cells.astype(np.intp)
