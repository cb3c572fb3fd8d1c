"""The patches in which a frame differs from the last, which are all that a host paints again."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from marki.panel.box import Point
from marki.panel.canvas import Call, Canvas, Plate, Rect

Edges = tuple[int, int, int, int]  # left, top, right and bottom

_HALO = 1.3  # of a round sprite's radius: no glow or shadow reaches further
_SMOOTHING = 2  # pixels by which a smoothed edge may overhang


class Patch(NamedTuple):
    """A rectangle, and the calls that show in it, in their order."""

    rect: Rect
    calls: list[Call]


class FrameComparer:
    """Follows the frames that one host shows. The first call of each must cover its canvas."""

    def __init__(self) -> None:
        self._size = 0, 0
        self._calls: list[Call] = []
        self._edges: list[Edges] = []  # of each of those calls

    def patches(self, canvas: Canvas) -> list[Patch]:
        """What to paint over the last frame to make this one. No two patches overlap."""
        if canvas.size != self._size:
            self._size, self._calls, self._edges = canvas.size, [], []
        changed, patches = self._go_to(canvas), []
        lefts, tops, rights, bottoms = np.array(self._edges).T
        for left, top, right, bottom in _merged(changed):
            meeting = (lefts < right) & (rights > left) & (tops < bottom) & (bottoms > top)
            calls: list[Call] = []
            for place in np.flatnonzero(meeting)[::-1].tolist():
                calls.append(canvas.calls[place])
                if _hides(calls[-1], self._edges[place], (left, top, right, bottom)):
                    break
            patches.append(Patch((left, top, right - left, bottom - top), calls[::-1]))
        return patches

    def _go_to(self, canvas: Canvas) -> list[Edges]:
        """Walk along both frames. Returns the edges of calls that are new, gone or out of order."""
        last, last_edges = self._calls, self._edges
        places = {call: place for place, call in enumerate(last)}
        self._calls, self._edges = canvas.calls, []
        changed, reached = [], 0
        for call in canvas.calls:
            is_next = reached < len(last) and call == last[reached]
            place = reached if is_next else places.get(call, -1)
            if place >= reached:
                changed += last_edges[reached:place]
                self._edges.append(last_edges[place])
                reached = place + 1
            else:
                self._edges.append(_edges(call, canvas))
                changed.append(self._edges[-1])
        return changed + last_edges[reached:]


def _hides(call: Call, edges: Edges, patch: Edges) -> bool:
    """Whether a call with these edges leaves nothing in a patch of what was painted before it."""
    if call.method == "fill":
        rim = call.arguments[2]  # its corners are round
    elif call.kind is Plate:
        rim = _SMOOTHING + 1
    else:
        return False
    (left, top, right, bottom), (x0, y0, x1, y1) = edges, patch
    return bool(min(x0 - left, y0 - top, right - x1, bottom - y1) >= rim)


def _merged(boxes: Iterable[Edges]) -> list[Edges]:
    """Boxes that cover these and do not overlap."""
    merged: list[Edges] = []
    for left, top, right, bottom in boxes:
        while met := [
            box
            for box in merged
            if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top
        ]:
            for box in met:
                merged.remove(box)
                left, top = min(left, box[0]), min(top, box[1])
                right, bottom = max(right, box[2]), max(bottom, box[3])
        if left < right and top < bottom:
            merged.append((left, top, right, bottom))
    return merged


def _edges(call: Call, canvas: Canvas) -> Edges:
    """A box that holds every pixel that a call can change."""
    spelt_out: list[Any] = [call.method, *call.arguments]
    match spelt_out:
        case "fill" | "picture", (x, y, width, height), _, _:
            edges = x, y, x + width, y + height
        case "text", text, (x, y), face, size, _:
            edges = _around([(x, y), (x + canvas.text_width(text, face, size), y)], size / 4, size)
        case "polygon", corners, _:
            edges = _around(corners, 0, 0)
        case "line" | "stroke", start, end, _, width:
            edges = _around([start, end], width, width)
        case "polyline", points, _, width:
            edges = _around(points, width, width)
        case "arc", centre, radius, _, _, width:
            edges = _around([centre], radius + width, radius + width)
        case "sprite", sprite, centre:
            edges = _around([centre], *_reach(sprite))
        case "stamp", looks, _, xs, ys:
            edges = _around([(min(xs), min(ys)), (max(xs), max(ys))], *_reach(looks[0]))
        case _:
            edges = 0, 0, *canvas.size
    (left, top, right, bottom), (across, down) = edges, canvas.size
    if call.clip:
        x, y, width, height = call.clip
        left, top = max(left, x), max(top, y)
        right, bottom = min(right, x + width), min(bottom, y + height)
    return max(left, 0), max(top, 0), min(right, across), min(bottom, down)


def _reach(sprite: Any) -> Point:
    """How far a sprite reaches across and down from its middle. Each has a size or a radius."""
    if hasattr(sprite, "size"):
        return sprite.size[0] / 2, sprite.size[1] / 2
    return _HALO * sprite.radius, _HALO * sprite.radius


def _around(points: Sequence[Point], across: float, down: float) -> Edges:
    xs, ys = zip(*points, strict=True)
    across, down = across + _SMOOTHING, down + _SMOOTHING
    left, top = math.floor(min(xs) - across), math.floor(min(ys) - down)
    return left, top, math.ceil(max(xs) + across), math.ceil(max(ys) + down)
