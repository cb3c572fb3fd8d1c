"""Words keep off the plots and the fittings, and no mark says what the machine does not do."""

import re

import pygame
import pytest
from operating import Operator

from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.canvas import Canvas, Lamp
from marki.panel.theme import CREAM, GLASS, INK_HIGH

SIZES = [(390, 844), (1024, 768), (1920, 1080), (1080, 1920)]


class Shown:
    """One frame's words, each with its rectangle in pixels, and its canvas calls."""

    def __init__(self, user, size):
        self._canvas = Canvas(size, text_width)
        screen = layout.show(self._canvas, user.panel)
        self.words = [
            (text, pygame.FRect(*screen.at(box[:2]), *screen.at(box[2:])))
            for text, box in screen.written
            if text
        ]

    def places_of(self, *texts):
        return [box for text, box in self.words if text in texts]

    def calls(self, method):
        return [arguments for name, _, arguments, _ in self._canvas.calls if name == method]

    def fills(self, colour):
        return [pygame.FRect(rect) for rect, fill, _ in self.calls("fill") if fill == colour]

    @property
    def plots(self):
        return [pygame.FRect(clip) for clip in {call[1] for call in self._canvas.calls} if clip]


def at_step(named, step, view=None, **settings):
    user = Operator(named, **settings)
    user.panel.transport.seek(step)
    if view:
        user.panel.viewing.choose(view)
    return user


def in_each_size(user):
    return [Shown(user, size) for size in SIZES]


def test_the_axes_names_keep_off_even_a_small_plot(iris):
    two = Operator(iris[1])
    two.panel.machines.compare_with({"rate": 0.01}, ("As it is", "A smaller rate"))
    for user in (at_step("alphabet", 3), at_step("alphabet", 140), two):
        for shown in in_each_size(user)[1:]:
            names = shown.places_of("epochs", "sepal length ▸", "sepal width ▸")
            assert names
            assert [name for name in names if name.collidelist(shown.plots) >= 0] == []


@pytest.mark.parametrize("step", [3, 140])
def test_the_small_learning_curve_keeps_two_figures_beside_its_name(step):
    shown = Shown(at_step("alphabet", step), (1024, 768))
    (name,), (plot,) = shown.places_of("epochs"), shown.plots
    under = pygame.FRect(plot.left - 10, name.centery, name.left - plot.left + 10, 1)
    assert sum(box.colliderect(under) for _text, box in shown.words) >= 2


def test_the_upright_axis_has_two_figures_or_more():
    shown = Shown(at_step("delta", 9, "error"), (1024, 768))
    (plot,) = shown.plots
    gutter = pygame.FRect(plot.left - 12, plot.top, 8, plot.h)
    assert sum(box.colliderect(gutter) and "w" not in text for text, box in shown.words) >= 2


def test_no_figure_is_read_as_part_of_an_axis_name():
    shown = Shown(at_step("three-classes", 4), (1920, 1080))
    name = max(shown.places_of("x₁"), key=lambda box: box.x)
    assert [text for text, box in shown.words if box.colliderect(name.inflate(24, 0))] == ["x₁"]


def test_a_channel_of_the_scope_shows_both_ends_of_its_scale_or_neither():
    for shown in in_each_size(at_step("e-or-x", 3, "scope"))[1:]:
        (plot,) = shown.plots
        inks = [
            ink
            for text, start, _face, _size, ink in shown.calls("text")
            if plot.collidepoint(start) and not text.startswith("#")
        ]
        assert inks
        assert {inks.count(ink) for ink in inks} == {2}


@pytest.mark.parametrize("tilt", [0, 40])
def test_no_marker_on_the_box_of_three_inputs_is_cut_off(tilt):
    user = at_step("or", 4, records={"width": 3}).key("z")
    user.panel.viewing.turn(0, tilt)
    shown = Shown(user, (1024, 768))
    box = min(shown.plots, key=lambda plot: plot.x)
    tops = [
        y - looks[0].radius
        for looks, _, xs, ys in shown.calls("stamp")
        for x, y in zip(xs, ys, strict=True)
        if x < box.right
    ]
    assert min(tops) >= box.top


def test_the_sensors_lamps_stand_level():
    for shown in in_each_size(at_step("three-classes", 5)):
        lamps = sorted(y for sprite, (_x, y) in shown.calls("sprite") if type(sprite) is Lamp)
        assert lamps[0] == lamps[2]


def test_words_keep_inside_a_meters_face_and_the_answers_plate():
    for shown in in_each_size(at_step("e-or-x", 5, "weights")):
        for face in (*shown.fills(CREAM), *shown.fills(GLASS)):
            words = [(text, box) for text, box in shown.words if face.collidepoint(box.center)]
            assert [text for text, box in words if not face.inflate(0, -2).contains(box)] == []


def test_only_a_meter_whose_sum_decides_its_lamp_has_a_high_side():
    for compete in (True, False):
        shown = Shown(at_step("three-classes", 5, unit={"compete": compete}), (1920, 1080))
        high_sides = sum(colour == INK_HIGH for _, _, _, colour, _ in shown.calls("arc"))
        assert high_sides == (0 if compete else 3)


def test_each_class_is_named_under_its_own_lamp():
    shown = Shown(at_step("t-or-j", 2), (1920, 1080))
    for name, level in (("J", "−1"), ("T", "+1")):
        lamps = shown.places_of(level)
        assert any(
            abs(box.centerx - lamp.centerx) < 3 and 0 < box.y - lamp.y < 70
            for box in shown.places_of(name)
            for lamp in lamps
        )


def test_no_tick_of_a_small_knob_runs_through_its_name():
    user = Operator()
    user.panel.machines.compare_with({"rate": 0.1}, ("As it is", "A smaller rate"))
    for shown in in_each_size(user):
        names = shown.places_of("w₀", "w₁", "w₂")
        assert len(names) == 6
        ticks = [(start, end) for start, end, _colour, _width in shown.calls("stroke")]
        assert not any(name.clipline(tick) for name in names for tick in ticks)


def test_a_formula_is_never_broken_over_two_lines():
    for shown in in_each_size(at_step("adaline", 10)):
        lines = (" ".join(text.split()) for text, _box in shown.words)
        assert any(re.search(r"1/17·\(\S+ − \S+\)·x", line) for line in lines)
