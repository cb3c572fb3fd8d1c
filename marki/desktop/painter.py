"""Painting the panel's frames on a pygame surface."""

import math

import pygame

from marki.desktop import fonts, sprites
from marki.panel import layout
from marki.panel.box import Point
from marki.panel.canvas import Canvas, Face, Rect, Sprite
from marki.panel.model.panel import Panel
from marki.panel.patches import FrameComparer
from marki.panel.screen import Screen
from marki.panel.theme import Colour

# pygame would shorten these to a patch before it painted them, which moves their pixels.
_UNCLIPPED = ("line", "polyline")


class Painter:
    """Keeps a surface showing a panel, with the very pixels that painting it whole would give.

    `repainted` has the rectangles that the last frame changed. Nothing else may paint there.
    """

    def __init__(self) -> None:
        self._frames = FrameComparer()
        self._sheet = pygame.Surface((0, 0))  # on which lines may stray outside their patch
        self.repainted: list[pygame.Rect] = []

    def show(self, surface: pygame.Surface, panel: Panel) -> Screen:
        """As `layout.show`, on the surface that has the last frame, or on one of a new size."""
        canvas = Canvas(surface.size, fonts.text_width)
        screen = layout.show(canvas, panel)
        self.paint(surface, canvas)
        return screen

    def paint(self, surface: pygame.Surface, canvas: Canvas) -> None:
        """Go from the last frame to the one that this canvas lists."""
        if surface.size != self._sheet.size:
            self._sheet = pygame.Surface(surface.size, 0, surface)
        self.repainted = []
        for rect, calls in self._frames.patches(canvas):
            patch, strays = pygame.Rect(rect), any(call.method in _UNCLIPPED for call in calls)
            brush = _Brush(self._sheet if strays else surface)
            for method, clip, arguments, _kind in calls:
                within = patch.clip(clip) if clip else patch
                brush.surface.set_clip(clip if method in _UNCLIPPED else within)
                getattr(brush, method)(*arguments)
            surface.set_clip(None)
            if strays:
                surface.blit(self._sheet, patch, patch)
            self.repainted.append(patch)


class _Brush:
    """Paints on a surface the calls that `Canvas` lists, and which it describes."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface

    def text(self, text: str, start: tuple[int, int], face: Face, size: int, ink: Colour) -> None:
        letters = fonts.lettering(text, face, size, ink)
        self.surface.blit(letters, (start[0], start[1] - letters.height // 2))

    def fill(self, rect: Rect, colour: Colour, radius: int) -> None:
        left, top, width, height = rect
        # pygame would shift a rectangle that begins outside the surface, and not cut it.
        clip = self.surface.get_clip()
        middle = clip.clip(left + radius, top, width - 2 * radius, height)
        # SDL's plain fill writes past the processor's cache, so painting over it takes five times
        # as long. These two leave the same colour.
        self.surface.fill(colour, middle, pygame.BLEND_RGB_MIN)
        self.surface.fill(colour, middle, pygame.BLEND_RGB_MAX)
        if radius:
            ends = sprites.rounded((2 * radius, height), radius, colour)
            self.surface.blit(ends, (left, top), (0, 0, radius, height))
            self.surface.blit(ends, (left + width - radius, top), (radius, 0, radius, height))

    def tint(self, colour: Colour) -> None:
        self.surface.fill(colour, special_flags=pygame.BLEND_RGB_MULT)

    def polygon(self, corners: tuple[Point, ...], colour: Colour) -> None:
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
        if width < 1.5:
            pygame.draw.aalines(self.surface, colour, False, points)
            return
        # A few thin smooth lines side by side cost far less than one wide one.
        reach, rounded = (width - 1) / 2, [(x + 0.5, y + 0.5) for x, y in points]
        pygame.draw.lines(self.surface, colour, False, rounded, max(int(2 * reach), 1))
        for dx, dy in (reach, 0), (-reach, 0), (0, reach), (0, -reach):
            pygame.draw.aalines(self.surface, colour, False, [(x + dx, y + dy) for x, y in points])

    def arc(
        self, centre: Point, radius: float, angles: Point, colour: Colour, width: float
    ) -> None:
        picture, (left, top) = sprites.band(radius, width, *angles, colour)
        self.surface.blit(picture, (round(centre[0]) + left, round(centre[1]) + top))

    def picture(self, rect: Rect, size: tuple[int, int], rgb: bytes) -> None:
        # In the surface's own format, which stretches and copies fastest.
        cells = pygame.Surface(size, 0, self.surface)
        cells.blit(pygame.image.frombuffer(rgb, size, "RGB"))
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
        across, down = painted[0].width // 2, painted[0].height // 2
        copies = zip(choices, xs, ys, strict=True)
        self.surface.fblits([(painted[choice], (x - across, y - down)) for choice, x, y in copies])
