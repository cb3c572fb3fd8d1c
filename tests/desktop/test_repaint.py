"""Repainting only what has changed gives the very pixels of a full redraw."""

import random
from itertools import groupby

import pygame
import pytest
from operating import Operator

from marki.desktop.fonts import text_width
from marki.desktop.painter import Painter
from marki.panel import layout
from marki.panel.box import polar
from marki.panel.canvas import Canvas, Dial, Dot
from marki.panel.screen import Screen
from marki.panel.theme import DARK


def redrawn(user):
    surface = pygame.Surface(user.surface.size)
    layout.draw(canvas := Canvas(surface.size, text_width), user.panel)
    Painter().paint(surface, canvas)
    return pygame.image.tobytes(surface, "RGB")


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("or", (640, 360)),
        ("xor-hidden", (501, 403)),
        ("three-classes", (390, 844)),
        ("alphabet", (800, 450)),
    ],
)
def test_every_frame_equals_a_full_redraw(name, size):
    user, rng = Operator(name, size).key("space"), random.Random(name)
    keys = iter(["tab", "v", "f10", "down", "escape", "t", "v", "+", "v", "z", "v", "v", "z"])
    for frame in range(39):
        if frame % 3 == 2:
            user.key(next(keys))
        user.panel.tick(rng.choice([0.02, 0.1, 0.4]))
        user.look()  # so that the table's columns have widened for both
        same = user.draw() == redrawn(user)
        assert same, frame


def test_a_still_panel_repaints_nothing_and_a_turning_knob_little():
    user = Operator().key("space")
    user.panel.tick(1.4)
    for _ in range(3):
        user.draw()
    assert user.painter.repainted == []
    user.panel.tick(1 / 60)
    user.draw()
    assert 0 < sum(patch.w * patch.h for patch in user.painter.repainted) < 0.4 * 960 * 540


def test_a_change_of_order_is_repainted():
    user = Operator(size=(60, 60))
    user.draw()
    painter = user.painter

    def painted(*sprites):
        listed = Canvas((60, 60), text_width)
        listed.fill((0, 0, 60, 60), (0, 0, 0), 0)
        for sprite in sprites:
            listed.sprite(sprite, (30, 30))
        painter.paint(user.surface, listed)
        return tuple(user.surface.get_at((30, 30)))[:3]

    red, blue = Dot(9, (255, 0, 0)), Dot(9, (0, 0, 255))
    assert [painted(red, blue), painted(blue, red), painted(blue, red, blue)] == [
        blue.colour,
        red.colour,
        blue.colour,
    ]


@pytest.mark.parametrize("seed", range(6))
def test_a_patch_of_a_long_outline_has_the_pixels_of_the_whole(seed):
    rng, surface, painter = random.Random(seed), pygame.Surface((200, 200)), Painter()
    outline = tuple(polar((100, 100), rng.uniform(60, 95), 3 * n) for n in range(120))
    width = rng.choice([1, 2.5, 4])
    for _ in range(25):
        listed, whole = Canvas((200, 200), text_width), pygame.Surface((200, 200))
        listed.fill((0, 0, 200, 200), (0, 0, 0), 0)
        listed.polygon(outline, (40, 90, 140))
        listed.polyline(outline, (255, 255, 255), width)
        listed.arc(rng.choice(outline), 9, (-360, 360), (255, 0, 0), 2)
        painter.paint(surface, listed)
        Painter().paint(whole, listed)
        assert pygame.image.tobytes(surface, "RGB") == pygame.image.tobytes(whole, "RGB")


def test_a_region_that_has_shrunk_to_a_line_draws_nothing():
    canvas = Canvas((60, 60), text_width)
    Screen(canvas, DARK).polygon([(0, 0), (9, 9)], DARK.text)
    assert canvas.calls == []


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("or", {"hardware": {"photocell_lag": 0.1, "relay_delay": 0.1, "motor_inertia": 0.1}}),
        *(
            pytest.param(name, {}, marks=pytest.mark.slow)
            for name in ("three-classes", "latch", "circles")
        ),
        ("e-or-x", {"hardware": {"photocell_lag": 0.1}}),
    ],
)
def test_what_is_played_back_is_what_would_be_drawn_afresh(name, settings):
    user, rng = Operator(name, **settings).key("space"), random.Random(name)
    keys = iter(["tab", "f", "space", "up", "space", "k", "left", "+", "space", "r", "space", "v"])
    for frame in range(60):
        if frame % 5 == 4:
            user.key(next(keys))
        user.panel.tick(rng.choice([0.03, 0.15]))
        kept = Canvas((960, 540), text_width)
        # A screen whose text is measured by another function shares no drawings with the others.
        afresh = Canvas((960, 540), lambda *line: text_width(*line))
        played = layout.show(kept, user.panel)
        drawn = layout.draw(afresh, user.panel)
        assert kept.calls == afresh.calls, frame
        assert [spot.box for spot in played.hotspots] == [spot.box for spot in drawn.hotspots]


@pytest.mark.parametrize("rate", [60, 20])
def test_a_hurried_wall_moves_in_every_frame(rate):
    user, walls = Operator("spontaneous", (1920, 1080)).key("space"), []
    user.panel.transport.speed, user.panel.transport.budget = 256, 1
    for _ in range(12):
        user.panel.tick(1 / rate)
        layout.show(listed := Canvas((1920, 1080), text_width), user.panel)
        stamps = (arguments for method, _, arguments, _ in listed.calls if method == "stamp")
        walls.append(next(stamp for stamp in stamps if type(stamp[0][0]) is Dial))
    assert len(list(groupby(walls))) == 12
