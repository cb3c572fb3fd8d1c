"""The drawing game's dialogs: naming a new class, and how the machine works."""

from functools import partial

from marki.exhibit.game import Game, GameClass
from marki.exhibit.parts.fittings import finger, paper
from marki.language import N_, _, pgettext
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK
from marki.panel.widgets import Option, buttons, dialog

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
    """Draw the game's open dialog over all else."""
    close, tall = partial(game.open, None), screen.box.h > screen.box.w
    box = dialog(screen, 1500, 1240 if tall else 960, close)
    title, body, foot = box.rows(70, None, max(finger(screen), 92), gap=16)
    if game.dialog == "naming":
        screen.words(_("What is it called?"), title, 52)
        _naming(screen, body, game, foot.h)
        done = Option(_("Done"), game.add_typed, bool(game.typed), "done")
        options = [Option(_("Cancel"), close, name="cancel"), done]
    else:
        screen.words(_("How does it work?"), title, 52)
        _explanation(screen, body)
        options = [Option(_("Close"), close, True, "close")]
    buttons(screen, foot.grid(1, len(options), 16), options, 34)


def _naming(screen: Screen, box: Box, game: Game, high: float) -> None:
    taken = {each.shown for each in game.classes}
    names = [
        Option(_(name), partial(game.add, GameClass(name)), name=name)
        for name in _NAMES
        if _(name) not in taken
    ]
    rows = 1 if box.w > 1300 else 2
    offered, field, keyboard = box.rows(rows * (high + 8), high, None, gap=16)
    buttons(screen, offered.grid(rows, len(_NAMES) // rows, 8), names, 34)
    line, rub_out = field.columns(None, 1.5 * high)
    paper(screen, line, 8)
    screen.text(f"{game.typed}_", line.inset(16, 4), 56, INK)
    screen.button("←", rub_out, game.rub_out, size=34, name="rub out")
    # Translators: the letters of the on-screen keyboard, in order, with no spaces. At most 40.
    letters = pgettext("keyboard", "abcdefghijklmnopqrstuvwxyz")[:40]
    keys = [Option(each, partial(game.type, each), name=f"key {each}") for each in letters]
    keys.append(Option("␣", partial(game.type, " "), name="key ␣"))
    buttons(screen, keyboard.cells(len(keys), gap=6), keys, 48)


def _explanation(screen: Screen, box: Box) -> None:
    for number, place in enumerate(box.grid(len(_STEPS), 1, 12)):
        (heading, text), (top, rest) = _STEPS[number], place.rows(52, None, gap=2)
        screen.text(f"{number + 1}  {_(heading)}", top, 40, screen.theme.good, "left", "bold")
        screen.paragraph(_(text), rest, 36, top=True)
