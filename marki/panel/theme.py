"""Colours. High and low stay distinct for colour-blind viewers, and always carry a sign."""

from functools import lru_cache
from typing import NamedTuple

Colour = tuple[int, int, int]


def rgb(code: int) -> Colour:
    """The colour written 0xRRGGBB."""
    return code >> 16, code >> 8 & 255, code & 255


@lru_cache(500)
def mix(a: Colour, b: Colour, share: float) -> Colour:
    """The colour that lies `share` of the way from a to b."""
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


# The cabinets look the same in either theme.
INK, PAPER, CREAM = rgb(0x14171A), rgb(0xF2EFE6), rgb(0xF7F0DC)
CABINET = rgb(0xD6D5CB), rgb(0xB2B1A8)
LAMP_HIGH, LAMP_LOW = rgb(0x56B4E9), rgb(0xE69F00)
LAMP_OFF, LAMP_WHITE = rgb(0x3C4145), rgb(0xFFF6CF)
INK_HIGH, INK_LOW, ALARM = rgb(0x0067A3), rgb(0xA85400), rgb(0xB5302A)
SALMON, GREEN, INK_GREEN = rgb(0xFF7D6E), rgb(0x7DD1AE), rgb(0x00614A)
COPPER, BRASS, STEEL = rgb(0xD98E4F), rgb(0xCDA95A), rgb(0xB4B8BC)
GLASS, DEAD_WIRE = rgb(0x0D1012), rgb(0x62686D)


class Theme(NamedTuple):
    """The colours of all that lies round the cabinets, by what they are used for."""

    ground: Colour
    text: Colour
    positive: Colour
    negative: Colour
    dim: Colour
    pane: Colour  # behind a view or a dialog
    raised: Colour  # buttons and edges
    well: Colour  # behind a plot or a figure
    bay: tuple[Colour, Colour]  # the top and the bottom of the plate behind the knobs
    good: Colour
    wrong: Colour  # the cross under a card
    change: Colour  # a correction, in a plot
    bus: Colour  # the sum, on the scope
    others: tuple[Colour, ...]  # for further classes and curves

    def signed(self, value: float) -> Colour:
        """The colour of a number above, below or at zero."""
        if value == 0:
            return self.text
        return self.positive if value > 0 else self.negative

    def of_class(self, number: int) -> Colour:
        """The colour of a class, counted from 0. With many classes the colours repeat."""
        colours = (self.negative, self.positive, *self.others)
        return colours[number % len(colours)]


DARK = Theme(
    ground=INK,
    text=PAPER,
    positive=LAMP_HIGH,
    negative=LAMP_LOW,
    dim=rgb(0xA3A9AE),
    pane=rgb(0x1D2125),
    raised=rgb(0x333940),
    well=rgb(0x0F1214),
    bay=(rgb(0x2B3034), rgb(0x1A1D20)),
    good=GREEN,
    wrong=SALMON,
    change=rgb(0xFF7A66),
    bus=rgb(0xC98A4B),
    others=(GREEN, rgb(0xBBA6FF), rgb(0xF0E442), rgb(0xF291BE)),
)
LIGHT = Theme(
    ground=rgb(0xF7F4EC),
    text=INK,
    positive=INK_HIGH,
    negative=INK_LOW,
    dim=rgb(0x565C61),
    pane=rgb(0xEBE7DB),
    raised=rgb(0xD5D1C4),
    well=rgb(0xFBF9F3),
    bay=(rgb(0xEFECE3), rgb(0xDCD8CC)),
    good=rgb(0x00704F),
    wrong=ALARM,
    change=rgb(0xB3261E),
    bus=rgb(0x8A5A2B),
    others=(rgb(0x00704F), rgb(0x6A45C2), rgb(0x6B6B00), rgb(0xA8326E)),
)
THEMES = {"dark": DARK, "light": LIGHT}
