"""The notice that a film or a tour shows while it leaves records out."""

from marki.language import N_, _, ngettext
from marki.panel.box import Box
from marki.panel.model.transport import Cut, Highlight
from marki.panel.screen import Screen

_TOWARDS: dict[Highlight, str] = {
    "correction": N_("On to a later correction"),
    "last correction": N_("On to the last correction"),
    "damage": N_("On to the moment when units die"),
    "end": N_("On to the end"),
}


def skipping(cut: Cut) -> str:
    """The sentence on how many records are left out."""
    sentence = ngettext("Skipping {number:,} record", "Skipping {number:,} records", cut.records)
    return sentence.format(number=cut.records)


def draw(screen: Screen, box: Box, cut: Cut) -> None:
    """Darken the panel's box, and say over it how many records are skipped and what comes next."""
    theme = screen.theme
    with screen.clipped(box):
        screen.veil()
    card = box.inset(24).at_most(960, 290)
    screen.framed(card, theme.raised, theme.dim, 2, 18)
    sign, words, towards = card.inset(28, 24).rows(76, None, 56, gap=6)
    x, y = sign.centre
    for left in (x - 44, x):  # the two arrowheads of a tape recorder's key
        screen.polygon([(left, y - 28), (left + 46, y), (left, y + 28)], theme.good)
    screen.text(skipping(cut), words, 58, face="bold")
    if cut.towards in _TOWARDS:
        screen.text(_(_TOWARDS[cut.towards]), towards, 38)
