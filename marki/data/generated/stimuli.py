"""Generated cards: letters, bars, shapes and marks, moved, turned and speckled."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from marki import limits
from marki.data.generated import STIMULI, TYPEFACES
from marki.data.pictures import Cards
from marki.data.pictures.resampling import resample
from marki.data.pictures.text_art import read_art
from marki.errors import InputError, quote, suggest

_BATCH_CELLS = 1_000_000  # keeps the working arrays small beside many cards


def draw_stimuli(
    kind: str,
    *,
    classes: Sequence[str] | None,
    typefaces: Sequence[str],
    count: int,
    shift: int,
    rotation: float,
    noise: float,
    side: int,
    rng: np.random.Generator,
) -> Cards:
    """`count` cards of each class, and of each typeface for letters, with the classes in turn.

    Bars and marks always fall at random places, so `shift` moves only letters and shapes, by
    up to that many cells. `rotation` is the largest turn in degrees, `noise` the share of cells
    flipped, and `side` the retina's. Raises `InputError` for an unknown name or too many cards.
    """
    listed = None if classes is None else tuple(classes)
    kind, names, originals, shifted = _originals(kind, listed, tuple(typefaces), side)
    total = count * len(originals)
    limits.refuse_over(limits.RECORDS, total, "cards")
    limits.refuse_over(limits.CELLS, total * side**2, "cells on all the cards")
    if not 0 <= shift < side:
        raise InputError(f"A shift of {shift} does not fit the retina. Use 0 to {side - 1}.")

    labels = names * (total // len(names))
    moves = _moves(kind, labels, shift, side, rng)
    batch_size, batches = _BATCH_CELLS // side**2, []
    for start in range(0, total, batch_size):
        batch = np.arange(start, min(start + batch_size, total))
        windows, which = shifted, batch % len(originals)
        if rotation:
            turned = _turn(originals[which], rotation * rng.uniform(-1, 1, len(batch)))
            windows, which = _windows(turned, wrap=kind == "bars"), batch - start
        down, right = side - moves[start : start + batch_size].T
        cells = windows[which, down, right]
        if noise:
            cells ^= rng.random(cells.shape) < noise
        batches.append(cells)
    cells = batches[0] if len(batches) == 1 else np.concatenate(batches)
    return Cards(cells=cells, labels=labels, names=[])


def _choose(words: Sequence[str], known: Collection[str], what: str) -> list[str]:
    """The words in their proper spelling, each once."""
    spelling = {name.casefold(): name for name in known}
    if not words:
        raise InputError(f"Name at least one {what}. {suggest('', known)}")
    for word in words:
        if word.casefold() not in spelling:
            raise InputError(f"Unknown {what} {quote(word)}. {suggest(word, known)}")
    return list(dict.fromkeys(spelling[word.casefold()] for word in words))


@lru_cache(maxsize=4)
def _originals(
    kind: str, classes: tuple[str, ...] | None, typefaces: tuple[str, ...], side: int
) -> tuple[str, list[str], NDArray[np.bool_], NDArray[np.bool_]]:
    """The kind and the classes as they are spelt, the figures unmoved, and their `_windows`."""
    [kind] = _choose([kind], STIMULI, "kind of stimulus")
    names = _choose(STIMULI[kind] if classes is None else classes, STIMULI[kind], "class")
    if kind == "letters":
        faces = _choose(typefaces, TYPEFACES, "typeface")
        figures = np.array([_letter(face, name, side) for face in faces for name in names])
    else:
        figures = np.array([_figure(name, side) for name in names])
    windows = _windows(figures, wrap=kind == "bars")
    # Whole cards are quicker to pick out than their rows, where there is room to keep them all.
    return kind, names, figures, windows.copy() if windows.size <= _BATCH_CELLS else windows


@cache
def _letter(typeface: str, letter: str, side: int) -> NDArray[np.bool_]:
    return resample(read_art(_font()[typeface, letter]), side)


@cache
def _font() -> dict[tuple[str, str], str]:
    """The text art of each typeface and letter."""
    _credit, *blocks = (files(__package__) / "letters.txt").read_text("utf-8").split("\n\n")
    font = {}
    for block in blocks:
        (typeface, *letters), *rows = (line.split() for line in block.splitlines())
        for column, letter in enumerate(letters):
            font[typeface, letter] = "\n".join(row[column] for row in rows)
    return font


def _band(side: int) -> range:
    """The middle fifth of the retina: the width of a bar or a mark."""
    width = round(side / 5)
    return range((side - width) // 2, (side + width) // 2)


@cache
def _figure(name: str, side: int) -> NDArray[np.bool_]:
    """A bar, shape or mark in the middle of the retina. Each shape covers about a quarter."""
    rows, columns = np.indices((side, side))
    y, x = abs(2 * rows + 1 - side), abs(2 * columns + 1 - side)  # half cells from the centre
    horizontal, vertical = np.isin(rows, _band(side)), np.isin(columns, _band(side))
    figures: dict[str, NDArray[np.bool_]] = {
        "horizontal": horizontal,
        "vertical": vertical,
        "circle": 20 * (x**2 + y**2) <= 7 * side**2,
        "diamond": 2 * (x + y) ** 2 <= side**2,
        "square": 2 * np.maximum(x, y) <= side,
        "left": horizontal & vertical,
        "right": horizontal & vertical,
    }
    return figures[name]


def _moves(
    kind: str, labels: list[str], shift: int, side: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """How far each card moves down and to the right."""
    size = (len(labels), 2)
    if kind == "bars":
        return rng.integers(side, size=2 * len(labels)).reshape(size)
    if kind == "marks":
        band = _band(side)
        corners = rng.integers([side - len(band), side // 2 - len(band)], size=size, endpoint=True)
        corners[np.array(labels) == "right", 1] += side - side // 2
        return corners - band.start
    return rng.integers(-shift, shift, size=size, endpoint=True)


def _windows(figures: NDArray[np.bool_], *, wrap: bool) -> NDArray[np.bool_]:
    """A view of each figure at every place: [figure, side − down, side − right] is one card.

    What leaves one edge is lost, or wraps round to the other.
    """
    side = figures.shape[-1]
    margins = [(0, 0), (side, side), (side, side)]
    field = np.tile(figures, (2, 2)) if wrap else np.pad(figures, margins)
    return sliding_window_view(field, (side, side), axis=(1, 2))


def _turn(figures: NDArray[np.bool_], degrees: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Each figure turned about the retina's centre."""
    side = figures.shape[-1]
    angles = np.radians(degrees)[:, None, None]
    # Sines differ between platforms in their last bit. After this rounding the sums are exact.
    sin, cos = np.rint(4096 * np.array([np.sin(angles), np.cos(angles)])) / 4096
    y, x = np.indices((side, side)) - (side - 1) / 2
    sources = np.array([y * cos + x * sin, x * cos - y * sin]) + side / 2
    rows, columns = np.floor(sources).astype(int).clip(-1, side) + 1
    framed = np.pad(figures, [(0, 0), (1, 1), (1, 1)])
    return np.asarray(framed[np.arange(len(figures))[:, None, None], rows, columns])
