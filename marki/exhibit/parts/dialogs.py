"""The drawing game's dialogs: naming a new class, and how the machine works."""

import math
from functools import partial

from marki.exhibit.game import Game, GameClass
from marki.exhibit.parts.fittings import WHITE, button, finger, room_of, words
from marki.language import N_, _, pgettext
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK

_NAMES = (
    N_("square"),
    N_("star"),
    N_("heart"),
    N_("house"),
    N_("sun"),
    N_("fish"),
    N_("tree"),
    N_("face"),
)
_STEPS = (
    (
        N_("It sees"),
        N_("Your drawing is brought to the middle and to one size. It falls on 400 light cells."),
    ),
    (
        N_("It guesses"),
        N_(
            "A tangle of wires takes the light to a wall of knobs. Each answer has its own wall, "
            "and the one that lets most through wins."
        ),
    ),
    (
        N_("It learns"),
        N_(
            "When it is wrong or unsure, motors turn the knobs a little. Then it practises with "
            "all your cards. The knobs hold all that it knows."
        ),
    ),
    (
        N_("It is an old idea"),
        N_(
            "Frank Rosenblatt's Mark I Perceptron learnt with motors and knobs around 1960. "
            "This game is our own, on a machine like it."
        ),
    ),
)


def draw(screen: Screen, game: Game) -> None:
    """Draw the game's dialog, if one is open, over all else. A touch beside it closes it."""
    if game.dialog is None:
        return
    screen.veil()
    close = partial(game.open, None)
    screen.touch(screen.box, close)
    room = room_of(screen)
    tall = screen.form in ("upright", "phone")
    box = Box.around(room.centre, min(room.w, 1500), min(room.h, 1240 if tall else 960))
    screen.framed(box, screen.theme.pane, screen.theme.raised, radius=16)
    screen.touch(box, lambda: None)
    inside = box.inset(14, 18) if screen.form == "phone" else box.inset(36, 26)
    if game.dialog == "naming":
        _naming(screen, inside, game)
    else:
        _explanation(screen, inside, game)


def _naming(screen: Screen, box: Box, game: Game) -> None:
    theme, high = screen.theme, max(finger(screen), 92)
    taken = {each.shown for each in game.classes}
    names = [name for name in _NAMES if _(name) not in taken]
    name_rows = 1 if box.w > 1300 else 2
    question, offered, field, keys, foot = box.rows(
        70, name_rows * (high + 8), high, None, high, gap=16
    )
    words(screen, _("What is it called?"), question, 52)
    for name, place in zip(
        names, offered.grid(name_rows, len(_NAMES) // name_rows, 8), strict=False
    ):
        button(screen, _(name), place, partial(game.add, GameClass(name)), name)
    line, rub_out = field.columns(None, 1.5 * high)
    screen.fill(line, WHITE)
    screen.text(f"{game.typed}_", line.inset(16, 4), 56, INK)
    button(screen, "←", rub_out, game.rub_out, "rub out")
    # Translators: the letters of the on-screen keyboard, in order, with no spaces. At most 40.
    letters = pgettext("keyboard", "abcdefghijklmnopqrstuvwxyz")[:40] + " "

    def side(columns: int) -> float:
        return min(keys.w / columns, keys.h / math.ceil(len(letters) / columns))

    columns = max(range(4, 21), key=side)
    places = keys.grid(math.ceil(len(letters) / columns), columns, 6)
    for letter, place in zip(letters, places, strict=False):
        label = letter.replace(" ", "␣")
        screen.button(label, place, partial(game.type, letter), size=48, name=f"key {label}")
    cancel, done = foot.grid(1, 2, 16)
    button(screen, _("Cancel"), cancel, partial(game.open, None), "cancel")
    colours = (theme.text, theme.ground) if game.typed else (theme.raised, theme.dim)
    button(screen, _("Done"), done, game.add_typed, "done", colours)


def _explanation(screen: Screen, box: Box, game: Game) -> None:
    theme, narrow = screen.theme, screen.form == "phone"
    title, steps, foot = box.rows(70, None, max(finger(screen), 92), gap=16)
    words(screen, _("How does it work?"), title, 52)
    places = steps.grid(len(_STEPS), 1, 12)
    for number, ((heading, text), place) in enumerate(zip(_STEPS, places, strict=True), 1):
        badge, place = place.columns(48 if narrow else 72, None, gap=12 if narrow else 24)
        disc = Box(badge.x, badge.y, badge.w, badge.w)
        screen.dot(disc.centre, disc.w / 2, theme.good)
        screen.text(str(number), disc, 0.6 * disc.w, theme.ground, face="bold")
        name, rest = place.rows(52, None, gap=2)
        screen.text(_(heading), name, 32 if narrow else 40, align="left", face="bold")
        screen.paragraph(_(text), rest, 28 if narrow else 36, top=True)
    button(screen, _("Close"), foot, partial(game.open, None), "close", (theme.text, theme.ground))
