"""The panel's `Canvas` on a pygame surface."""

import math
from functools import lru_cache
from itertools import chain, compress, product

import numpy as np
import pygame

from marki.desktop import fonts, sprites
from marki.exact.scaled import Array
from marki.panel.box import Point
from marki.panel.canvas import Face, Rect, Sprite
from marki.panel.theme import Colour

LONG_OUTLINE = 40  # points, above which it pays to leave out those far from a patch
_SMALL_FILL = 1500  # pixels, up to which one picture is quicker than a middle and two ends


class PygameCanvas:
    """Paints on `surface`. `marki.panel.canvas.Canvas` says what each method does.

    If only a `patch` of it is wanted, long outlines are painted rightly there and nowhere else.
    """

    density = 1

    def __init__(self, surface: pygame.Surface, patch: pygame.Rect | None = None) -> None:
        self.surface, self._patch = surface, patch

    @property
    def size(self) -> tuple[int, int]:
        return self.surface.get_size()

    @staticmethod
    def text_width(text: str, face: Face, size: int) -> int:
        return fonts.text_width(text, face, size)

    def text(self, text: str, start: tuple[int, int], face: Face, size: int, ink: Colour) -> None:
        letters = fonts.lettering(text, face, size, ink)
        self.surface.blit(letters, (start[0], start[1] - letters.height // 2))

    def clip(self, rect: Rect | None) -> None:
        self.surface.set_clip(rect)

    def fill(self, rect: Rect, colour: Colour, radius: int) -> None:
        left, top, width, height = rect
        if radius and width * height <= _SMALL_FILL:
            self.surface.blit(sprites.rounded((width, height), radius, colour), rect)
            return
        # pygame would shift a rectangle that begins outside the surface, and not cut it.
        clip = self.surface.get_clip()
        middle = clip.clip(left + radius, top, width - 2 * radius, height)
        # SDL's plain fill writes past the processor's cache, so painting over it takes five times
        # as long. These two leave the same colour.
        self.surface.fill(colour, middle, pygame.BLEND_RGB_MIN)
        self.surface.fill(colour, middle, pygame.BLEND_RGB_MAX)
        if radius and (clip.left < left + radius or clip.right > left + width - radius):
            ends = sprites.rounded((2 * radius, height), radius, colour)
            self.surface.blit(ends, (left, top), (0, 0, radius, height))
            self.surface.blit(ends, (left + width - radius, top), (radius, 0, radius, height))

    def tint(self, colour: Colour) -> None:
        self.surface.fill(colour, special_flags=pygame.BLEND_RGB_MULT)

    def polygon(self, corners: tuple[Point, ...], colour: Colour) -> None:
        if self._patch and len(corners) > LONG_OUTLINE:
            corners = _between_rows(corners, self._patch.top - 2, self._patch.bottom + 2)
        if len(corners) > 2:
            pygame.draw.polygon(self.surface, colour, [(x + 0.5, y + 0.5) for x, y in corners])

    def line(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        # pygame measures a line's width along an axis, which would thin the slanting ones.
        along_axis = max(abs(start[0] - end[0]), abs(start[1] - end[1]))
        slant = math.dist(start, end) / (along_axis or 1)
        pygame.draw.aaline(self.surface, colour, start, end, max(1, round(width * slant)))

    def stroke(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        self.surface.blit(*sprites.capsule(start, end, width / 2, colour))

    def polyline(self, points: tuple[Point, ...], colour: Colour, width: float) -> None:
        if len(points) == 2:  # with only two, the pixels of pygame's aalines vary from run to run
            points = (*points, points[-1])
        runs = [points]
        if self._patch and len(points) > LONG_OUTLINE:
            runs = _runs_through(points, self._patch.inflate(2 * width + 8, 2 * width + 8))
        if width < 1.5:
            for run in runs:
                pygame.draw.aalines(self.surface, colour, False, run)
            return
        # A few thin smooth lines side by side cost far less than one wide one.
        reach = (width - 1) / 2
        for run in runs:
            rounded = [(x + 0.5, y + 0.5) for x, y in run]
            pygame.draw.lines(self.surface, colour, False, rounded, max(int(2 * reach), 1))
        for (dx, dy), run in product(((reach, 0), (-reach, 0), (0, reach), (0, -reach)), runs):
            pygame.draw.aalines(self.surface, colour, False, [(x + dx, y + dy) for x, y in run])

    def ring(self, centre: Point, radius: int, colour: Colour, width: int) -> None:
        x, y = centre
        pygame.draw.aacircle(self.surface, colour, (round(x), round(y)), radius, width)

    def arc(
        self, centre: Point, radius: float, angles: Point, colour: Colour, width: float
    ) -> None:
        picture, (left, top) = sprites.band(radius, width, *angles, colour)
        self.surface.blit(picture, (round(centre[0]) + left, round(centre[1]) + top))

    def picture(self, rect: Rect, size: tuple[int, int], rgb: bytes) -> None:
        # In the surface's own format, which stretches and copies fastest.
        cells = pygame.Surface(size, 0, self.surface)
        cells.blit(pygame.image.frombuffer(rgb, size, "RGB"))
        if self.surface.get_clip().contains(rect):
            pygame.transform.scale(cells, rect[2:], self.surface.subsurface(rect))
        else:
            self.surface.blit(pygame.transform.scale(cells, rect[2:]), rect)

    def sprite(self, sprite: Sprite, centre: Point) -> None:
        picture, (x, y) = sprites.painted(sprite), centre
        self.surface.blit(picture, (round(x - picture.width / 2), round(y - picture.height / 2)))

    def stamp(
        self,
        looks: tuple[Sprite, ...],
        choices: tuple[int, ...],
        xs: tuple[int, ...],
        ys: tuple[int, ...],
    ) -> None:
        painted = [sprites.painted(look) for look in looks]
        boxes = boxes_of(xs, ys, painted[0].size)
        seen = self.surface.get_clip().collidelistall(boxes)
        self.surface.fblits([(painted[choices[copy]], boxes[copy]) for copy in seen])


def _columns(points: tuple[Point, ...]) -> Array:
    return np.fromiter(chain.from_iterable(points), float, 2 * len(points)).reshape(-1, 2).T


def _between_rows(corners: tuple[Point, ...], top: int, bottom: int) -> tuple[Point, ...]:
    """A polygon that is the same between two rows, with no needless corner above or below them."""
    ys = _columns(corners)[1]
    sides = (ys > bottom).astype(int) - (ys < top)
    needed = np.ones(len(ys), bool)
    needed[1:-1] = abs(sides[:-2] + sides[1:-1] + sides[2:]) < 3
    return tuple(compress(corners, needed.tolist()))


def _runs_through(points: tuple[Point, ...], box: pygame.Rect) -> list[tuple[Point, ...]]:
    """The stretches of a line that may pass through a box, with a segment to spare at each end."""
    xs, ys = _columns(points)
    beyond = np.array([xs < box.left, xs > box.right, ys < box.top, ys > box.bottom])
    near = ~(beyond[:, :-1] & beyond[:, 1:]).any(axis=0)  # for each segment
    kept = np.convolve(near, (1, 1, 1), "same") > 0  # pygame shapes a joint by both of its segments
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False)).tolist()
    return [points[first : last + 1] for first, last in zip(edges[::2], edges[1::2], strict=True)]


@lru_cache(40)  # most lamps and dials stand still
def boxes_of(xs: tuple[int, ...], ys: tuple[int, ...], size: tuple[int, int]) -> list[pygame.Rect]:
    """Where the copies of a stamp lie, if its sprites have this size. Do not change them."""
    across, down = size[0] // 2, size[1] // 2
    return [pygame.Rect((x - across, y - down), size) for x, y in zip(xs, ys, strict=True)]
