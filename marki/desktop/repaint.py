"""Redrawing only what has changed: each frame's canvas calls are compared with the last frame's."""

import operator
from collections.abc import Iterable
from itertools import compress, zip_longest
from typing import Any

import pygame

from marki.desktop import sprites
from marki.desktop.canvas import LONG_OUTLINE, PygameCanvas, boxes_of
from marki.desktop.extents import extent_of, hides, passes_by
from marki.panel import layout
from marki.panel.calls import CallList, CanvasCall
from marki.panel.model.panel import Panel
from marki.panel.screen import Screen

# pygame shortens these to the clip before it paints them, which moves their pixels.
_MOVED_BY_CLIPPING = ("line", "polyline")
_MANY_COPIES = 20  # in a stamp
_LARGE = 100_000  # pixels of a patch that takes in no margin, lest it outgrow the fill under it
_NEAR = 30  # pixels
_PATCH_COST = 10_000  # the pixels that could be painted in the time that starting a patch takes


class Repainter:
    """Keeps a surface showing a panel, with the very pixels that a full redraw would give.

    `repainted` has the rectangles that the last frame changed. If anything else has painted on the
    surface, call `forget`.
    """

    def __init__(self) -> None:
        self._sheet = pygame.Surface((0, 0))  # for a patch that a line would stray outside
        self.repainted: list[pygame.Rect] = []
        self.forget()

    def forget(self) -> None:
        """Have the next frame drawn whole."""
        self._calls: list[CanvasCall] = []
        self._shown: list[pygame.Rect] = []  # their extents
        self._extents: dict[CanvasCall, pygame.Rect] = {}
        self._stamps: dict[object, int] = {}  # as `_stamps_by_place` gives them

    def show(self, surface: pygame.Surface, panel: Panel) -> Screen:
        """As `layout.show`, on the surface that has the last frame, or on one of a new size."""
        listed = CallList(surface.size, PygameCanvas.text_width)
        screen = layout.show(listed, panel)
        self.paint(surface, listed.calls)
        return screen

    def paint(self, surface: pygame.Surface, calls: list[CanvasCall]) -> None:
        """Go from the last frame's calls to these. The first of them must cover the surface."""
        if surface.size != self._sheet.size:
            self._sheet = pygame.Surface(surface.size, 0, surface)
            self.forget()
        extents = self._extents_of(calls, surface.get_rect())
        restamped = self._restamped(calls, extents)
        self.repainted = _merged(restamped + self._changes(extents))
        self._calls, self._shown = calls, extents
        self._join_along_short_lines()
        for patch in self.repainted:
            self._repaint(surface, patch)

    def _join_along_short_lines(self) -> None:
        """A line of few points is painted whole for each patch that it meets, so those join."""
        for line in _places_of("polyline", self._calls):
            met = self._shown[line].collidelistall(self.repainted)
            if len(met) > 1 and len(self._calls[line][2][0]) <= LONG_OUTLINE:
                first, *others = (self.repainted.pop(index) for index in met[::-1])
                self.repainted.append(first.unionall(others))

    def _repaint(self, surface: pygame.Surface, patch: pygame.Rect) -> None:
        """Paint the calls that show in a patch, which begin with the last that hides all below."""
        showing, strays = [], False
        for index in reversed(patch.collidelistall(self._shown)):
            call, extent = self._calls[index], self._shown[index]
            if passes_by(call, patch):
                continue
            showing.append(call)
            if call[0] in _MOVED_BY_CLIPPING and not patch.contains(extent):
                strays = True
            if extent.contains(patch) and hides(call, patch):
                break
        _paint_patch(self._sheet if strays else surface, patch, showing[::-1])
        if strays:
            surface.blit(self._sheet, patch, patch)

    def _extents_of(self, calls: list[CanvasCall], whole: pygame.Rect) -> list[pygame.Rect]:
        """Equal calls share one rectangle, which is quicker to compare and so stands for them."""
        # Most are the very objects that the last frame had, and need not even be hashed.
        same = dict(zip(map(id, self._calls), self._shown, strict=True))
        extents: list[Any] = list(map(same.get, map(id, calls)))
        for index in [index for index, extent in enumerate(extents) if extent is None]:
            call = calls[index]
            if (extent := self._extents.get(call)) is None:
                extent = self._extents[call] = extent_of(call, whole)
            extents[index] = extent
        return extents

    def _restamped(self, calls: list[CanvasCall], extents: list[pygame.Rect]) -> list[pygame.Rect]:
        """Where the copies differ, of stamps that stand as they did. They keep their extents.

        So a wall in which a few dials turn does not count as new.
        """
        stamps = _stamps_by_place(calls, extents)
        before, self._stamps, changed = self._stamps, stamps, []
        for place, index in stamps.items():
            if (old := before.get(place)) is None or self._shown[old] is extents[index]:
                continue
            self._extents.pop(self._calls[old], None)
            extents[index] = self._extents[calls[index]] = self._shown[old]
            changed.append(_differing(self._calls[old], calls[index]).clip(extents[index]))
        return changed

    def _changes(self, extents: list[pygame.Rect]) -> list[pygame.Rect]:
        """The extents of the calls that are new, gone or in another order. Forgets those gone."""
        old, new = list(map(id, self._shown)), list(map(id, extents))
        before = dict(zip(old, range(len(old)), strict=True))
        now = dict(zip(new, extents, strict=True))
        changed = [extent for mark, extent in now.items() if mark not in before]
        for index in sorted(map(before.__getitem__, before.keys() - now.keys())):
            changed.append(self._shown[index])
            self._extents.pop(self._calls[index], None)
        kept = list(filter(now.__contains__, old)), list(filter(before.__contains__, new))
        if kept[0] != kept[1]:
            moved = (pair for pair in zip_longest(*kept) if pair[0] != pair[1])
            changed += [now[mark] for pair in moved for mark in pair if mark]
        return changed


def _places_of(method: str, calls: list[CanvasCall]) -> list[int]:
    return [index for index, call in enumerate(calls) if call[0] == method]


def _stamps_by_place(calls: list[CanvasCall], extents: list[pygame.Rect]) -> dict[object, int]:
    """The index of each stamp of many copies, by where they stand, unless another stands so too."""
    found: dict[object, list[int]] = {}
    for index in _places_of("stamp", calls):
        _method, clip, arguments, _kinds = calls[index]
        if len(arguments[1]) >= _MANY_COPIES:
            # A screen gives the very same tuples for as long as the copies stand still.
            place = clip, tuple(extents[index]), id(arguments[2]), id(arguments[3])
            found.setdefault(place, []).append(index)
    return {place: indices[0] for place, indices in found.items() if len(indices) == 1}


def _differing(old: CanvasCall, new: CanvasCall) -> pygame.Rect:
    """A rectangle round the copies that differ between two stamps of one place and size."""
    (old_looks, old_choices, xs, ys), (looks, choices, _, _) = old[2], new[2]
    before, now = (list(map(sprites.painted, each)) for each in (old_looks, looks))
    pairs = map(before.__getitem__, old_choices), map(now.__getitem__, choices)
    boxes = list(compress(boxes_of(xs, ys, now[0].size), map(operator.is_not, *pairs)))
    return boxes[0].unionall(boxes) if boxes else pygame.Rect()


def _paint_patch(surface: pygame.Surface, patch: pygame.Rect, calls: list[CanvasCall]) -> None:
    canvas = PygameCanvas(surface, patch)
    for method, clip, arguments, _kinds in calls:
        if method in _MOVED_BY_CLIPPING:
            surface.set_clip(clip)
        else:
            surface.set_clip(patch.clip(clip) if clip else patch)
        getattr(canvas, method)(*arguments)
    surface.set_clip(None)


def _merged(rects: Iterable[pygame.Rect]) -> list[pygame.Rect]:
    """Fewer rectangles that cover these. Neighbours become one where that adds little to paint."""
    patches: list[pygame.Rect] = []
    for rect in sorted(filter(None, rects), key=_area, reverse=True):
        for index in rect.inflate(_NEAR, _NEAR).collidelistall(patches):
            both = rect.union(patches[index])
            area = _area(patches[index])
            # What lies in both would be painted twice, and a cluster of wires takes long.
            spare = _area(rect) + 3 * _area(rect.clip(patches[index]))
            if _area(both) <= area + (_area(rect) if area > _LARGE else spare + _PATCH_COST):
                patches[index] = both
                break
        else:
            patches.append(rect)
    return patches


def _area(rect: pygame.Rect) -> int:
    return rect.w * rect.h
