"""The panel stands apart from its host: it needs no pygame, and drawing it changes nothing."""

import json
import re
import subprocess
import sys
from collections import deque
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

from marki.language import Language, Languages
from marki.panel import layout
from marki.panel.canvas import Canvas
from marki.panel.model.commands import COMMANDS, TABLE, command_for, help_lines
from marki.panel.model.events import Key
from marki.panel.model.handler import EventHandler
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up

PAINTING = {name for name in vars(Canvas) if name[0] != "_"}


def new_canvas():
    return Canvas((1920, 1080), half_as_wide_as_high)


def half_as_wide_as_high(text, _face, size):
    return round(0.5 * size * len(text))


class SilentHost:
    can_quit, by_finger = True, False

    def save_setup(self, problem):
        return "Saved."

    def start_sound(self):
        return False


def panels():
    """Both rigs in mid-turn, hurried, under each dialog and two at a time."""
    for name in ("or", "t-or-j", "three-classes", "e-or-x"):
        panel = Panel(set_up(name), SilentHost())
        panel.transport.seek(2)
        panel.manual.pick(1)
        panel.transport.run()
        panel.tick(1.5)
        yield panel
        panel.transport.speed = 16
        panel.tick(0.2)
        yield panel
        panel.machines.compare_with({"order": "reverse"}, ("this", "that"))
        yield panel
    for dialog in ("menu", "scenarios", "help", "setup", "compare", "teach"):
        panel.dialogs.toggle(dialog)
        yield panel


def contents(value, seen=()):
    """A copy of all that the panel's own objects hold. Any other object counts by its identity."""
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {key: contents(item, seen) for key, item in value.items()}
    if isinstance(value, list | tuple | set | deque):
        return [contents(item, seen) for item in value]
    if type(value).__module__.startswith("marki.panel") and id(value) not in seen:
        kept = {
            name: item
            for name, item in vars(value).items()
            if not isinstance(getattr(type(value), name, None), cached_property)
        }
        return contents(kept, (*seen, id(value)))
    return value if isinstance(value, int | float | str) else id(value)


def test_drawing_changes_nothing_and_sends_only_plain_values():
    used = set()
    for panel in panels():
        panel.refresh()
        before = contents(panel), panel.transport.timeline.now
        first, second = new_canvas(), new_canvas()
        layout.draw(first, panel)
        layout.draw(second, panel)
        assert (contents(panel), panel.transport.timeline.now) == before
        plain = [[call[:3] for call in canvas.calls] for canvas in (first, second)]
        as_json = [json.dumps(calls, allow_nan=False, default=bytes.hex) for calls in plain]
        assert as_json[0] == as_json[1]
        used |= {name for name, *_ in first.calls}
    assert used == PAINTING


def test_the_panel_is_worked_and_drawn_with_no_graphics_library():
    script = """
import sys
sys.modules.update(dict.fromkeys(["pygame", "PIL", "matplotlib", "scipy", "numba"]))
from marki.panel.model.events import Press, Release
from test_hosts import *
panel = Panel(set_up("or"), SilentHost())
handler, screen = EventHandler(panel), layout.show(new_canvas(), panel)
handler.handle(Key("right"), screen)
panel.tick(9)
run = next(spot for spot in screen.hotspots if spot.name == "▶ Run")
for event in (Press(run.box.centre), Release()):
    handler.handle(event, screen)
while panel.tick(1):
    screen = layout.show(new_canvas(), panel)
assert any("Settled after 3 corrections" in text for text, _ in screen.written)
assert all(layout.show(new_canvas(), panel).written for panel in panels())
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, check=True)


def test_no_key_means_two_things_and_every_button_of_the_table_is_drawn():
    keys = [(key, c.needs == "pointer") for c in COMMANDS.values() for key in c.keys]
    assert len(keys) == len(set(keys))
    assert len(COMMANDS) == sum(len(line.commands) for line in TABLE)
    panel, drawn = Panel(set_up("or"), SilentHost()), set()
    for key in ("escape", "f10", "?"):
        command_for(panel, key, shift=False).run(panel)
        screen = layout.show(new_canvas(), panel)
        drawn |= {spot.name for spot in screen.hotspots}
    assert {command.label for command in COMMANDS.values() if command.label} <= drawn
    assert {line.meaning for line in help_lines(locked=False)} <= dict(screen.written).keys()


class Reversed(Language):
    """A language that spells each word backwards, and leaves the fields alone."""

    def translate(self, key, number=None):
        return re.sub(r"\{.*?\}|([A-Za-z]+)", lambda m: m[1][::-1] if m[1] else m[0], key)


@pytest.mark.parametrize("name", ["or", "xor-solved"])
def test_in_another_language_only_the_words_change(name):
    def played():
        # Captioned, since the buttons' widths follow their words
        panel, frames, words = Panel(set_up(name), SilentHost(), captioned=True), [], set()
        handler = EventHandler(panel)
        for key in ("b", "b", "b", "b", "tab", "f", "n", "u"):
            canvas = new_canvas()
            screen = layout.show(canvas, panel)
            handler.handle(Key(key), screen)
            panel.tick(9)
            frames.append([call for call in canvas.calls if call[0] != "text"])
            words |= {word for text, _ in screen.written for word in text.split()}
        return frames, words

    english, english_words = played()
    with Languages(Reversed("xx", "Reversed")).speaking():
        other, other_words = played()
    assert other == english
    own = {"obey", "corrections", "MISTAKE", "jammed", "wrong"}
    assert own <= english_words
    assert {word[::-1] for word in own} <= other_words
