"""A knob's motor and gears, and the working that says how far it turns."""

from marki.exact.numerals import Number, short
from marki.language import _
from marki.machine.timer import Beat
from marki.panel.box import Box, Point, polar
from marki.panel.canvas import Cylinder, Gear
from marki.panel.model.scene import Scene, entry
from marki.panel.parts.context import Context
from marki.panel.parts.equations import product_forms, signed
from marki.panel.parts.fittings import fault_label
from marki.panel.parts.knobs import degrees_of
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import BRASS, INK, STEEL, Colour, mix
from marki.panel.working import factor, gives

TOOTH = 30  # degrees
_GEARING = 2  # turns of the gears for one of the knob
_MESH = 60  # degrees from the top at which the second gear lies, seen from the first


def gear(screen: Screen, centre: Point, radius: float, degrees: float, colour: Colour) -> None:
    """Draw a gear that has turned so far, to the nearest two degrees."""
    screen.sprite(Gear(screen.pixels(radius), round(degrees / 2) * 2 % TOOTH, colour), centre)


def draw(screen: Screen, box: Box, context: Context, knob: int) -> Point:
    """Draw a motor and two gears, in a box 2.4 times as wide as high. Returns its terminal.

    The gears are on the knob's shaft, so they too stand wherever the simulation has it.
    """
    return _motor(screen, box, round(_GEARING * degrees_of(context, knob)) % TOOTH)


@remembered
def _motor(screen: Screen, box: Box, degrees: int) -> Point:
    h = box.h
    first = box.x + 1.5 * h, box.y + 0.66 * h
    body = Box(box.x + 0.07 * h, first[1] - 0.33 * h, h, 0.66 * h)
    for part, colour in (
        (Box(body.right - 4, first[1] - 0.06 * h, 0.45 * h, 0.12 * h), STEEL),
        (Box(box.x, first[1] - 0.26 * h, 0.2 * h, 0.52 * h), mix(STEEL, INK, 0.55)),
        (body, (206, 206, 198)),
    ):
        screen.sprite(Cylinder(screen.size_of(part), colour), part.centre)
    gear(screen, polar(first, 0.6 * h, _MESH), 0.35 * h, degrees + TOOTH / 2, STEEL)
    gear(screen, first, 0.32 * h, -degrees, BRASS)
    return body.x + 0.25 * h, body.bottom + 2


def turn_of(scene: Scene, knob: int) -> Number:
    """How far a knob is shown to turn for this record."""
    if scene.turn is None or scene.averaged or scene.is_faulty(knob):
        return 0.0
    return entry(scene.turn, knob)


def arrow(turn: Number) -> str:
    """The arrow for a turn, or nothing for none."""
    if not turn:
        return ""
    return "↻" if turn > 0 else "↺"


def weight_before(scene: Scene, knob: int) -> str:
    """The words on the weight that a knob had before its turn, or nothing if it has none."""
    if not (scene.weighed_with and turn_of(scene, knob)):
        return ""
    return _("was {weight}").format(weight=signed(entry(scene.weighed_with, knob)))


def at_rest(scene: Scene, knob: int) -> str:
    """Why a motor does not turn, once that is known."""
    if scene.is_faulty(knob):
        return fault_label(scene, knob)
    decided = scene.step is not None or scene.beat == Beat.TURN
    return _("no change") if decided and not scene.averaged else ""


def working(scene: Scene, knob: int) -> tuple[str, ...]:
    """The rule with one unit's numbers in it, such as `0.5·(+1)·(−1)`, in ever briefer forms.

    There are none unless it comes to the knob's turn, which batches, decay and wear can prevent.
    """
    if scene.x is None or not gives(scene, slice(knob, knob + 1), shrinking=False):
        return ()
    return product_forms(short(scene.rate), "·", factor(scene), entry(scene.x, knob))
