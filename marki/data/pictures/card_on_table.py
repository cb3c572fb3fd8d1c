"""Finding a card that lies on a table, and cutting it out.

A card is a four-sided region, mostly of one ground, that differs from what lies around it.
This needs NumPy alone, so that a page can do it too.
"""

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from marki.data.pictures.figure_ground import find_figure
from marki.data.pictures.morphology import Mask, Runs, gradient

Points = NDArray[np.float64]  # points × (x, y), in pixels
Colours = NDArray[np.floating[Any]]  # 3 × rows × columns, from 0 to 1
Rgba = NDArray[np.uint8]  # rows × columns × RGBA

_SMALLEST_WITH_TABLE = 64  # pixels a side
_SEARCH_SIDE = 200  # pixels: the search runs on a copy no larger than this
_NARROWEST = 8  # pixels of that copy
_SMALLEST_CARD = 0.01  # as a share of the picture
_LEAST_FIT = 0.9  # the share of its four-sided outline that a card fills; a disc fills 0.79
_LEAST_GROUND = 0.6  # the share of a card that is free of ink
_FAINTEST_EDGE = 0.05
_LEAST_SHARPNESS = 0.7
_TRIM = 0.04  # of each side: it holds the card's own shadow, and any error in the outline


class _Region(NamedTuple):
    """A connected piece of a picture: its area, and where it starts and ends in each row."""

    area: int
    top: int
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


def figure_on_card(picture: Rgba) -> Mask | None:
    """The inked pixels of the card in a picture. None if there is no card, or it is blank."""
    if min(picture.shape[:2]) < _SMALLEST_WITH_TABLE or (card := cut_out_card(picture)) is None:
        return None
    figure = _without_slivers(find_figure(card))
    return figure if figure.any() else None


def cut_out_card(picture: Rgba) -> Rgba | None:
    """The card in a picture, seen from straight above. None if there is none.

    A turned card is set upright by the smallest turn that will do.
    """
    if picture[..., 3].min() == 0:
        return None
    factor = ceil(max(picture.shape[:2]) / _SEARCH_SIDE)
    colours = _reduced(picture, factor)
    best, best_merit = None, -np.inf
    for region in sorted(_regions(colours), key=lambda region: -region.area):
        # Size counts too, since a solid square on the card may be sharper than the card.
        size_merit = np.log2(region.area) / 10
        if 1 + size_merit <= best_merit:
            break
        if (corners := _corners(region)) is None:
            continue
        sharpness = _sharpness(corners, colours)
        merit = sharpness + size_merit
        if sharpness >= _LEAST_SHARPNESS and merit > best_merit:
            best, best_merit = corners, merit
    return None if best is None else _straightened(picture, best * factor)


def _reduced(picture: Rgba, factor: int) -> Colours:
    """The mean colour of each square of so many pixels a side."""
    rows, columns = (side // factor for side in picture.shape[:2])
    whole = picture[: rows * factor, : columns * factor]
    strips = whole.reshape(rows, factor, -1, 4).sum(axis=1, dtype=np.uint32)
    squares = sum(strips[:, column::factor] for column in range(factor))
    planes = np.asarray(squares).transpose(2, 0, 1)[:3]
    return planes.astype(np.float32, order="C") / (255 * factor**2)


def _masks(colours: Colours) -> Iterator[Mask]:
    """Masks of which a piece may be a card. No one cue does for every table and every shadow."""
    lightest, darkest = colours.max(axis=0), colours.min(axis=0)
    saturation = 1 - darkest / lightest.clip(min=0.05)  # which a shadow leaves as it is
    for cue in (darkest, saturation):
        least, most = np.quantile(cue[::2, ::2], [0.005, 0.995])
        if most - least > _FAINTEST_EDGE:
            for level in np.linspace(least, most, 8)[1:-1]:
                yield (above := cue > level)
                yield ~above
    # A card under soft shadows has no one level, but it has no sharp change either.
    logarithm = np.log(darkest + 0.1)
    change = gradient(logarithm, 3)
    for steepest in (0.08, 0.16):
        yield change < steepest


def _regions(colours: Colours) -> Iterator[_Region]:
    """The two largest pieces of each mask, bar those too small for a card or lining the picture."""
    _, height, width = colours.shape
    # One tall mask, with an empty row between the parts, is much quicker than many small ones.
    masks = np.pad(list(_masks(colours)), [(0, 0), (0, 1), (0, 0)])
    runs = Runs.of(masks.reshape(-1, width))
    cues, rows = np.divmod(runs.rows, height + 1)
    lengths = runs.ends - runs.starts
    rim_pixels = np.where((rows == 0) | (rows == height - 1), lengths, 0)
    rim_pixels[runs.starts == 0] += 1
    rim_pixels[runs.ends == width] += 1
    lining = np.bincount(runs.pieces, rim_pixels) > 0.6 * 2 * (height + width)
    areas = np.bincount(runs.pieces, lengths)
    large = np.flatnonzero((areas >= _SMALLEST_CARD * height * width) & ~lining)
    for cue in np.unique(cues[large]):
        pieces = large[cues[large] == cue]
        own = slice(*np.searchsorted(cues, [cue, cue + 1]))
        for piece in pieces[np.argsort(-areas[pieces], kind="stable")[:2]]:
            its = own.start + np.flatnonzero(runs.pieces[own] == piece)
            firsts = np.flatnonzero(np.diff(rows[its], prepend=-1))
            ends = np.maximum.reduceat(runs.ends[its], firsts)
            yield _Region(int(areas[piece]), int(rows[piece]), runs.starts[its[firsts]], ends)


def _corners(region: _Region) -> Points | None:
    """The corners of a four-sided region, clockwise. None for any other shape."""
    widths = region.ends - region.starts
    if len(widths) < _NARROWEST or widths.max() < _NARROWEST:
        return None
    rows = [region.top + row + 0.5 for row in range(len(widths))]
    right = _on_hull(list(zip((region.ends - 0.5).tolist(), rows, strict=True)))
    left = _on_hull(list(zip((region.starts + 0.5).tolist(), rows, strict=True))[::-1])
    hull = np.array(list(dict.fromkeys(right + left)))
    hull_area = _cross(hull, np.roll(hull, -1, axis=0)).sum() / 2
    dented = widths.sum() < 0.95 * hull_area
    if dented or region.area < _LEAST_GROUND * hull_area:
        return None
    corners = _four_sides(hull)
    if len(corners) != 4:
        return None
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1)
    area = _cross(sides[0], sides[1]) / 2 + _cross(sides[2], sides[3]) / 2
    # A triangle fits four sides too, if one is very short or two run on in a line.
    sines = _cross(sides, np.roll(sides, -1, axis=0)) / (lengths * np.roll(lengths, -1))
    oblong = (lengths > np.roll(lengths, 2) / 2).all() and sines.min() > 0.6
    return corners if oblong and hull_area >= _LEAST_FIT * area else None


def _on_hull(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Those points of one side of an outline, taken clockwise, that lie on its convex hull."""
    kept: list[tuple[float, float]] = []
    for x, y in points:
        while len(kept) > 1:
            (x0, y0), (x1, y1) = kept[-2:]
            if (x1 - x0) * (y - y1) > (y1 - y0) * (x - x1):
                break
            kept.pop()
        kept.append((x, y))
    return kept


def _four_sides(corners: Points) -> Points:
    """A convex polygon, less the sides whose neighbours meet beyond them at the least cost.

    That restores a corner which is rounded, or cut off by the picture's edge.
    """
    while len(corners) > 4:
        places = np.arange(len(corners))
        following = (places + 1) % len(corners)
        sides = corners[following] - corners
        before, after = sides[places - 1], sides[following]
        turn = _cross(before, after)
        if not (meet := turn > 1e-9).any():
            break
        reach = _cross(sides, after) / np.where(meet, turn, 1)
        side = np.where(meet, reach * _cross(before, sides), np.inf).argmin()
        corners[side] += reach[side] * before[side]
        corners = np.delete(corners, following[side], axis=0)
    return corners


def _cross(a: Points, b: Points) -> Points:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def _sharpness(corners: Points, colours: Colours) -> float:
    """The share of an outline where the ground changes at once and for good.

    A shadow changes it slowly, and a pen line only briefly. What is out of view neither helps
    nor bars a card, unless it is over half of the outline.
    """
    steps = np.linspace(0.05, 0.95, 16)[:, None, None]
    outline = (corners + steps * (np.roll(corners, -1, axis=0) - corners)).reshape(-1, 2)
    outwards, size = outline - corners.mean(axis=0), np.array(colours.shape[:0:-1])
    in_view = ((outline > 2) & (outline < size - 2)).all(axis=1)
    if in_view.mean() < 0.5:
        return 0

    def change(inner: Points, outer: Points) -> Colours:
        x, y = (outline + np.array([inner, outer])).clip(0, size - 1).astype(int).transpose(2, 0, 1)
        return np.asarray(np.ptp(colours[:, y, x], axis=1).max(axis=0))

    pixel = outwards / np.linalg.norm(outwards, axis=1, keepdims=True)
    at_once = change(-2 * pixel, 3 * pixel)
    near, far = (change(-outwards / 10, reach * outwards) for reach in (0.15, 0.4))
    sharp = (np.min([at_once, near, far], axis=0) > _FAINTEST_EDGE) & (at_once > 0.6 * near)
    return float(np.where(in_view, sharp, _LEAST_SHARPNESS).mean())


def _straightened(picture: Rgba, corners: Points) -> Rgba:
    """The inside of four clockwise corners as an upright picture, with its perspective undone."""
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.linalg.norm(sides, axis=1)
    top = int((sides[:, 0] / lengths).argmax())
    corners, lengths = np.roll(corners, -top, axis=0), np.roll(lengths, -top)
    size = (lengths[:2] + lengths[2:]) / 2
    upright = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) - _TRIM) * size
    equations = []
    for (u, v), (x, y) in zip(upright, corners, strict=True):
        equations += [[u, v, 1, 0, 0, 0, -u * x, -v * x], [0, 0, 0, u, v, 1, -u * y, -v * y]]
    projection = np.append(np.linalg.solve(equations, corners.ravel()), 1).reshape(3, 3)
    across, down = (
        np.arange(ceil(side * (1 - 2 * _TRIM)), dtype=np.float32) + 0.5 for side in size
    )
    xs, ys, depths = (a * across + (b * down + c)[:, None] for a, b, c in projection.tolist())
    # Whatever lay beyond the picture's edge takes the colour that the card has at that edge.
    height, width, _ = picture.shape
    columns = (xs / depths).clip(0, width - 1).astype(np.intp)
    rows = (ys / depths).clip(0, height - 1).astype(np.intp)
    return np.asarray(picture.reshape(-1, 4).take(rows * width + columns, axis=0))


def _without_slivers(figure: Mask) -> Mask:
    """A card's figure, less the marks that keep to its edge, which are slivers of the table."""
    runs, (height, width) = Runs.of(figure, corners_join=True), figure.shape
    down, across = height // 12 + 1, width // 12 + 1
    inner = (runs.rows >= down) & (runs.rows < height - down)
    inner &= (runs.ends > across) & (runs.starts < width - across)
    return runs.painted(runs.in_pieces_with(inner), figure.shape)
