"""On every screen, in every language, no text is left in English, cut short, piled up or boxed."""

import re
from functools import cache, partial
from itertools import chain, cycle, islice

import pygame
import pytest
import scenes
from scripts import needs_chinese

from marki.cli.template import template
from marki.desktop.fonts import text_width
from marki.language import ENGLISH, Language, Languages, message_key
from marki.language.offer import BUNDLED, bundled
from marki.language.po_file import as_forms
from marki.panel import layout
from marki.panel.box import Box
from marki.panel.canvas import Canvas
from marki.panel.screen import Screen
from marki.panel.theme import DARK
from marki.report.typefaces import lacking
from marki.scenario.catalogue import bundled_names
from marki.web import speech, widths
from marki.web.typefaces import subsets

WIDE, UPRIGHT, SQUARE, PHONE = (1920, 1080), (1080, 1920), (1024, 768), (390, 844)
SIDEWAYS = 667, 331
ALL_SIZES, TIGHTEST = (WIDE, UPRIGHT, SQUARE, PHONE, SIDEWAYS), (SQUARE, PHONE, SIDEWAYS)
LATIN = "abcdefghijklmnopqrstuvwxyz"
DISGUISE = str.maketrans(LATIN + LATIN.upper(), 2 * "абцдефгхийклмнопьрстувшжыз")
# Names that are the same in every language: of keys, scenarios and languages
UNTRANSLATED = {"Tab", "English", "Deutsch", "EN", "DE", "RU", "ZH", "XX", *bundled_names()}


@cache
def disguised():
    """A language in which every message of the template has lost its Latin letters."""

    def disguise(text):
        return re.sub(
            r"\{.*?\}|([^{]+)", lambda m: m[1].translate(DISGUISE) if m[1] else m[0], text
        )

    messages = {
        message_key(as_forms(each.id)[0], each.context): list(map(disguise, as_forms(each.id)))
        for each in template()
        if each.id
    }
    return Language("xx", "Маска", messages=messages)


@cache
def browser_width():
    return partial(widths.text_width, subsets()[1])


def drawn(panel, size, measure=text_width):
    panel.host.by_finger = size == SIDEWAYS
    with panel.languages.speaking():
        return layout.show(Canvas(size, measure), panel)


def lines(screen):
    plain = ((text.replace("\u200a", "").strip(), box) for text, box in screen.written)
    return [(text, pygame.FRect(box)) for text, box in plain if text]


def english_words(screen):
    words = (re.findall(r"[A-Za-z][A-Za-z-]*[A-Za-z]", text) for text, _box in lines(screen))
    return {word for some in words for word in some} - UNTRANSLATED


def is_cut(text, language):
    """It ends in an ellipsis that is not its message's own."""
    own = [form for forms in language.messages.values() for form in forms if form.endswith("…")]
    own = own or ["Teach as…", "camera…"]
    meant = text == "…" or text.endswith((": …", *(form[-4:] for form in own)))
    return text.endswith("…") and not meant


def flaws(screen, language):
    """Each line that is cut short, leaves the window, lies on another or has a missing glyph."""
    written, window = lines(screen), pygame.FRect(screen.box)
    assert len(written) > 1
    boxes = [box for _text, box in written]
    for place, (text, box) in enumerate(written):
        if is_cut(text, language):
            yield "cut", text
        if not window.contains(box):
            yield "outside", text
        if lacking(text):
            yield "boxed", text
        yield from (("overlap", text, written[i][0]) for i in box.collidelistall(boxes[:place]))


def faults(play, looks, offered=None):
    """The faults of some scenes, each with the first scene that has it.

    `looks` are sizes of window, each with a host's measure of text. One panel goes through all the
    languages, so a word that a cache has kept is found too.
    """
    offered = offered or list(map(bundled, BUNDLED))
    languages, found = Languages(ENGLISH, lambda: offered), {}
    for name, panel in play(languages):
        remark = panel.remark  # in English, which is its key
        for language in (*offered, disguised()):
            languages.current = language
            keys = (remark, message_key(remark, "scenario"))
            panel.remark = next(filter(None, map(language.translate, keys)), remark)
            for size, measure in looks[:1] if language is disguised() else looks:
                screen = drawn(panel, size, measure)
                if language is disguised():
                    seen = [("English", word) for word in english_words(screen)]
                else:
                    seen = flaws(screen, language)
                for fault in seen:
                    found.setdefault((language.code, size, *fault), name)
        panel.remark, languages.current = remark, ENGLISH
    return found


def in_both_hosts(*sizes):
    """Looks in which the desktop and the browser take turns to measure."""
    return list(zip(sizes, cycle((text_width, browser_width()))))


@needs_chinese
def test_a_machine_and_the_game_fit_in_every_language():
    def play(languages):
        yield from islice(scenes.machine("or", languages), 4, 5)
        yield from islice(scenes.game(languages), 4, 5)

    assert faults(play, [(WIDE, text_width), (UPRIGHT, text_width)]) == {}


def test_each_kind_of_fault_is_found():
    def play(languages):
        panel = scenes.opened("or", languages)
        panel.say("Unmarked")
        yield "remark", panel

    bad = Language(
        "yy",
        "Bad",
        messages={
            "Reset": [20 * "Zurück"],
            "epoch {number:,}": [20 * "Epoche"],
            "answer y": ["\U0010fffd"],
        },
    )
    found = faults(play, [(WIDE, text_width)], [bad])
    assert {fault[2] for fault in found} == {"English", "cut", "boxed"}
    screen = Screen(Canvas(WIDE, text_width), DARK)
    for box in (Box(0, 0, 200, 30), Box(20, 10, 200, 30), Box(1880, 500, 200, 30)):
        screen.text("Wort", box, 24)
    assert [fault[0] for fault in flaws(screen, bad)] == ["overlap", "outside"]


@pytest.mark.slow
def test_the_browsers_fonts_have_every_letter_but_the_chinese():
    letters = set(bundled("de").letters + bundled("ru").letters)
    for face in ("sans", "bold"):
        assert letters <= subsets()[1][face].keys()


@needs_chinese
@pytest.mark.slow
@pytest.mark.parametrize(
    ("play", "sizes"),
    [
        (partial(scenes.machine, "xor-hidden"), (WIDE, PHONE)),
        (partial(scenes.machine, "left-or-right"), (UPRIGHT, SQUARE)),
        (partial(scenes.machine, "three-classes", views=False), (WIDE, UPRIGHT)),
        (partial(scenes.machine, "two-gates", views=False), TIGHTEST),
        (partial(scenes.machine, "logistic", views=False), TIGHTEST),
        (partial(scenes.machine, "bars", views=False, association={"shared": True}), TIGHTEST),
        (partial(scenes.captions, ["draw", "spontaneous", "damage", "latch"]), TIGHTEST),
        (scenes.by_hand, (UPRIGHT, PHONE)),
        (scenes.answers, ALL_SIZES),
        (scenes.dialogs, ALL_SIZES),
        (scenes.game, ALL_SIZES),
        (scenes.tour, ALL_SIZES),
        (partial(scenes.tour, own=True), ALL_SIZES),
    ],
)
def test_every_screen_fits_in_every_language(play, sizes):
    assert faults(play, in_both_hosts(*sizes)) == {}


def test_a_screen_reader_hears_the_controls_in_the_panels_language():
    languages = Languages(disguised())
    machines = (scenes.opened(name, languages) for name in ("or", "latch", "e-or-x"))
    for panel in chain(machines, (panel for _name, panel in islice(scenes.game(languages), 1))):
        screen = drawn(panel, WIDE)
        with languages.speaking():
            labels = [label for _name, label, _place in speech.controls(screen)]
        assert len(labels) > 5
        assert [label for label in labels if re.search("[a-z]{3}", label)] == []
