"""Filters and connected pieces, in NumPy alone, since the page has no SciPy.

The filters work on the last two axes, rows and columns, within squares of a `size`.
"""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from marki.exact.scaled import Array

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]


def dilated(grid: Array, size: int) -> Array:
    """The highest level in the square round each pixel."""
    return _swept(np.maximum, grid, size, (size - 1) // 2)


def eroded(grid: Array, size: int) -> Array:
    """The lowest level in the square round each pixel. It undoes the growth of `dilated`."""
    return _swept(np.minimum, grid, size, size // 2)


def gradient(grid: Array, size: int) -> Array:
    """The range of levels in the square round each pixel."""
    return np.asarray(dilated(grid, size) - eroded(grid, size))


class Runs(NamedTuple):
    """A mask as its unbroken stretches of True within rows, in reading order.

    `pieces` tells which are connected: those of one piece all have the place of its first run.
    """

    rows: Places
    starts: Places
    ends: Places  # the column after the last
    pieces: Places

    @classmethod
    def of(cls, mask: Mask, *, corners_join: bool = False) -> Self:
        """The runs of rows × columns. Pixels that share a side are connected."""
        height, width = mask.shape[0], mask.shape[1] + 2
        padded = np.zeros((height, width), bool)
        padded[:, 1:-1] = mask
        line = padded.ravel()
        changes = np.flatnonzero(line[1:] != line[:-1])
        starts, ends, reach = changes[::2], changes[1::2], 1 if corners_join else 0
        # The runs of the next row that each run touches lie side by side.
        first = np.searchsorted(ends, starts + width - reach, "right")
        counts = np.searchsorted(starts, ends + width + reach) - first
        upper = np.repeat(np.arange(len(starts)), counts)
        lower = np.arange(len(upper)) + np.repeat(first - counts.cumsum() + counts, counts)
        rows = starts // width
        pieces = _joined(len(starts), upper, lower)
        return cls(rows, starts - rows * width, ends - rows * width, pieces)

    def painted(self, values: Array, shape: tuple[int, ...]) -> Array:
        """A grid of this shape with each run's value on its pixels, and zero between."""
        edges = np.column_stack([self.starts, self.ends]) + self.rows[:, None] * shape[1]
        lengths = np.diff(edges.ravel(), prepend=0, append=shape[0] * shape[1])
        stretches = np.zeros(len(lengths), values.dtype)
        stretches[1::2] = values
        return stretches.repeat(lengths).reshape(shape)

    def in_pieces_with(self, chosen: Mask) -> Mask:
        """For each run, whether any run of its piece is among the `chosen`."""
        marked = np.zeros(len(self.pieces), bool)
        marked[self.pieces[chosen]] = True
        return marked[self.pieces]


def without_holes(mask: Mask) -> Mask:
    """The mask, with all that it encloses."""
    gaps, (height, width) = Runs.of(~mask), mask.shape
    at_rim = (gaps.rows == 0) | (gaps.rows == height - 1) | (gaps.starts == 0)
    return ~gaps.painted(gaps.in_pieces_with(at_rim | (gaps.ends == width)), mask.shape)


def filled_from_outside(grid: Array, region: Mask) -> Array:
    """The grid, where each pixel of a region has the level of the nearest one outside, in line.

    A pixel whose whole row and column lie in the region stays as it is.
    """
    rows, columns = np.nonzero(region)
    far, turned = sum(region.shape), np.zeros(region.shape, np.int32)
    turned.T[region.T] = _steps_out(region.T, far)
    across, down = _steps_out(region, far), turned[region]
    by_row, filled = abs(across) < abs(down), grid.copy()
    across[~by_row], down[by_row | (abs(down) == far)] = 0, 0
    filled[..., rows, columns] = grid[..., rows + down, columns + across]
    return filled


def _steps_out(region: Mask, far: int) -> Places:
    """For each pixel of a region, the columns to the nearest one outside, or `far` if none is."""
    runs = Runs.of(region)
    starts, ends = (each.repeat(runs.ends - runs.starts) for each in (runs.starts, runs.ends))
    columns = np.flatnonzero(region) % region.shape[1]
    left = np.where(starts > 0, starts - 1 - columns, -far)
    right = np.where(ends < region.shape[1], ends - columns, far)
    return np.where(-left <= right, left, right)


def _swept(pick: Callable[[Array, Array], Array], grid: Array, size: int, before: int) -> Array:
    """Each pass doubles the square that a pixel has seen, so a large one costs little more."""
    margins = [(0, 0)] * (grid.ndim - 2) + [(before, size - 1 - before)] * 2
    grid, seen = np.pad(grid, margins, "edge"), 1
    while step := min(seen, size - seen):
        grid = pick(grid[..., :-step, :], grid[..., step:, :])
        grid, seen = pick(grid[..., :-step], grid[..., step:]), seen + step
    return grid


def _joined(count: int, ones: Places, others: Places) -> Places:
    """For each of so many things, the least that a chain of these pairs joins it to."""
    least = np.arange(count)
    while len(ones):
        least[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(further := least[least], least):
            least = further
        ones, others = least[ones], least[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return least
