"""A damaged link either opens, and the panel draws it, or is refused in words.

MARKI_FUZZ sets the number of links.
"""

import base64
import json
import os
import random
import zlib
from fractions import Fraction

from marki.language import Languages
from marki.web.tab import Tab

LINKS = int(os.environ.get("MARKI_FUZZ", 100))
NO_FONTS = json.dumps({face: {} for face in ("sans", "bold", "mono", "digits")})
FRAME = json.dumps({"seconds": 0.02, "size": [960, 540], "density": 1, "events": []})
VALUES = [0, 1, 2, 5, -1, 40, 10**20, 0.5, 1e308, True, None, "", "1/3", "1/0", "-7", "1 -1"]
VALUES += ["9" * 50, "\ud800", "xor", "draw", "turn", "set", "show", "hidden", "scope", "proof"]
VALUES += [[], [0], [[]], ["1 1", [1], True], {}, {"name": "xor", "label": "a"}]
VALUES += [{"training.rule": "oja"}, {"unit.bias_input": 0}, {"unit.feedback": True}]
VALUES += [{"unit.coding": "binary"}, {"training.order": [9]}, {"hardware.motor_inertia": 1}]


def worked_link(name, *, compared=False):
    """What the link holds after some of everything that an operator can do."""
    tab = Tab("[]", NO_FONTS, Languages().packed(), "")
    tab.open(name)
    panel = tab.panel
    if compared:
        panel.machines.compare_with({"order": "reverse"}, ("one", "two"))
    panel.transport.seek(3)
    if not compared:
        panel.manual.turn_to(1, 0.25)
        panel.manual.change("training.rate", Fraction(1, 3))
        panel.manual.next_target(1)
        panel.manual.flip(0)
        panel.manual.teach((1,))
        panel.transport.seek(6)
        panel.manual.flip(1)
    return zlib.decompress(base64.urlsafe_b64decode(tab.link()["word"] + "==")).decode()


def places(value):
    """Every list or table within a value, with each of its keys."""
    if isinstance(value, list | dict):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def damage(state, rng):
    holder, key = rng.choice(list(places(state)))
    if key == "saved" and str(holder[key]).startswith("{") and rng.random() < 0.9:
        saved = json.loads(holder[key])
        damage(saved, rng)
        holder[key] = json.dumps(saved)
    elif rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(rng.choice(VALUES)))


def test_no_damaged_link_escapes_as_another_error():
    seeds = [worked_link(name) for name in ("or", "xor-hidden", "logistic", "three-classes")]
    seeds.append(worked_link("and", compared=True))
    rng, tab, opened = random.Random(0), Tab("[]", NO_FONTS, Languages().packed(), ""), 0
    for _ in range(LINKS):
        state = json.loads(rng.choice(seeds))
        for _ in range(rng.choice([1, 1, 2])):
            damage(state, rng)
        word = base64.urlsafe_b64encode(zlib.compress(json.dumps(state).encode())).decode()
        if rng.random() < 0.05:
            at = rng.randrange(len(word))
            word = word[:at] + rng.choice(["", "A", "%", "é", "="]) + word[at + 1 :]
        tab.panel.say("")
        tab.ask("follow", word)
        tab.frame(FRAME, ())
        while tab.job:
            tab.frame(FRAME, ())
        opened += not tab.panel.remark
    assert LINKS / 20 < opened < LINKS
