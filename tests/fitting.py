"""A panel laid out in each size of window, and whatever does not fit there."""

from itertools import combinations

import pygame

from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.canvas import Canvas

PHONES = [(390, 800), (844, 346), (667, 331)]  # what the page's bar leaves, which is 44 px high
SIZES = [*PHONES, (390, 844), (1024, 768), (1280, 720), (1920, 1080), (1080, 1920)]


def frames(user):
    """The screen and the canvas calls in each size of window."""
    for size in SIZES:
        canvas, user.panel.host.by_finger = Canvas(size, text_width), size in PHONES
        yield size, layout.show(canvas, user.panel), canvas.calls


def faults(user):
    """Whatever overlaps, leaves the window, or is too small to read or to touch."""
    for size, screen, calls in frames(user):
        words = [(text, pygame.FRect(box)) for text, box in screen.written if text.strip()]
        assert len(words) > 5
        window = pygame.FRect(screen.box)
        yield from ((size, "outside", text) for text, box in words if not window.contains(box))
        for (a, one), (b, other) in combinations(words, 2):
            if one.colliderect(other):
                yield size, "overlap", a, b
        if size == (1024, 768):
            texts = (arguments for method, _, arguments, _ in calls if method == "text")
            yield from ((size, "small", text) for text, _, _, points, _ in texts if points < 16)
        if size != (1280, 720):  # an exhibit fills a larger screen than that
            for spot in screen.hotspots:
                if spot.name != "title" and min(spot.box.w, spot.box.h) * screen.scale < 44:
                    yield size, "hard to touch", spot.name
