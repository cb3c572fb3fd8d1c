"""What every part and view is drawn from, and the fittings that several of them share."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, wraps
from typing import Concatenate, NamedTuple

import numpy as np

from marki.exact.numerals import MINUS, Number, short
from marki.exact.scaled import Array
from marki.language import N_, _
from marki.panel.box import Box, Point
from marki.panel.canvas import Lamp
from marki.panel.model.commands import COMMANDS
from marki.panel.model.instruments import Instruments
from marki.panel.model.panel import Panel
from marki.panel.model.scene import Scene
from marki.panel.rigs import GridSize, RigLayout, rig_layout
from marki.panel.screen import Arguments, Returned, Screen, remembered
from marki.panel.theme import CABINET, INK, LAMP_HIGH, LAMP_LOW, LAMP_OFF, PAPER, Colour, Theme, mix

CABINET_BUTTON = mix(INK, PAPER, 0.08), PAPER  # its face and its label
_SHADES = 128  # between the ground and either full colour
SWEEP = 135  # degrees from zero to either end of a knob's scale

# What the panel says when a part is pressed
EXPLANATIONS = {
    "sensors": N_(
        "The sensors give the inputs x. Press one to flip it, then say the right answer."
    ),
    "bias": N_("The bias input never changes, so its knob shifts the boundary without turning it."),
    "retina": N_("The real retina had 20 by 20 photocells (reported). The figure lights them."),
    "knobs": N_(
        "Each weight is a potentiometer that a motor turns. Drag a knob to turn it yourself."
    ),
    "wall": N_(
        "Each dial is a motor-driven weight on one association unit. A ring shows that it fires."
    ),
    "meter": N_("The meter shows the sum: each input times its weight, all added up."),
    "lamps": N_("A response unit compares its sum with the threshold, and lights its answer."),
    "boundary": N_("On the line the sum equals the threshold. The arrow points to the high side."),
    "table": N_("The table that a student works by hand, with one row for each record shown."),
    "wires": N_("A unit fires when enough more of its + wires than of its − wires are lit."),
    "hidden": N_("A hidden unit has fixed weights. It is high when its own sum is above 0."),
    "feedback": N_("The last answer comes back as one more input, so the machine has a memory."),
    "plugboard": N_("Each wire joins a photocell to an association unit. Press a socket to see."),
    "deck": N_("Each card has a tick if the knobs, as they stand now, would get it right."),
    "agreement": N_(
        "The textbook rule runs beside the machine, mistakes and all. This tells if they agree."
    ),
}


class Context(NamedTuple):
    """What a part is given to draw one machine. It reads this, and only its hotspots change it."""

    panel: Panel
    instruments: Instruments
    scene: Scene
    layout: RigLayout
    controls: object  # the state of those that a part may show, in a form that can be compared

    @classmethod
    def of(cls, panel: Panel, instruments: Instruments) -> "Context":
        """One of a panel's machines, as it was at the last refresh."""
        scene, manual = instruments.scene, panel.manual
        controls = (
            instruments.knob_scale,
            (panel.comparing, panel.captioned, panel.remark, panel.transport.running),
            (manual, manual.picked, manual.photocell, manual.held),
        )
        return cls(panel, instruments, scene, rig_layout(scene.problem), controls)

    @property
    def hands_on(self) -> bool:
        """The machine can be worked by hand."""
        return not self.panel.comparing and not self.panel.captioned


Part = Callable[Concatenate[Screen, Box, Context, Arguments], Returned]


def steady(
    *smooth: Callable[[Context], object], inputs_only: bool = False, many: bool = False
) -> Callable[[Part[Arguments, Returned]], Part[Arguments, Returned]]:
    """Have a part drawn afresh only when a reading or a control changes, as a new beat begins.

    A part that also shows something that moves smoothly names it: `dials`, `needles` or `light`.
    One that shows `inputs_only` lasts through a record's beats, while `Scene.inputs` does.
    Such a part, or one of `many` dials, takes turns with the views while it shows averages.
    Its arguments after the context must be plain values, which can be compared.
    """

    def decorate(draw: Part[Arguments, Returned]) -> Part[Arguments, Returned]:
        @wraps(draw)
        def play(
            screen: Screen,
            box: Box,
            context: Context,
            /,
            *args: Arguments.args,
            **named: Arguments.kwargs,
        ) -> Returned:
            readings: object
            if context.scene.averaged and (many or inputs_only):
                readings = context.instruments.view_data.lamps_edition
            else:
                stage = context.scene.inputs if inputs_only else context.instruments.edition
                readings = stage, [read(context) for read in smooth]
            version = readings, context.controls, args, named
            afresh = partial(draw, screen, box, context, *args, **named)
            return screen.unless_changed((draw, box), version, afresh)

        return play

    return decorate


def dials(context: Context) -> bytes:
    """Where the dials stand, for `steady`."""
    return context.scene.weights.tobytes()


def needles(context: Context) -> bytes:
    """Where the needles stand, for `steady`."""
    return context.instruments.glow.needles.tobytes()


def light(context: Context) -> bytes:
    """How far the sensors have risen, for `steady`."""
    return context.instruments.glow.levels.tobytes()


def explain(panel: Panel, part: str) -> None:
    """Say what a part, a key of `EXPLANATIONS`, is for."""
    panel.say(_(EXPLANATIONS[part]))


def explain_on_press(screen: Screen, box: Box, context: Context, part: str) -> None:
    """Have a press in a box explain a part."""
    screen.touch(box, partial(explain, context.panel, part), part)


def command_button(
    screen: Screen, box: Box, panel: Panel, name: str, *, size: float = 24, label: str = ""
) -> None:
    """Draw the button of a command in the table, with its own label unless another is given."""
    command = COMMANDS[name]
    action = partial(command.run, panel)
    label = label or _(command.label)
    screen.button(label, box, action, lit=command.lit(panel), size=size)


@remembered
def cabinet(screen: Screen, box: Box, title: str) -> Box:
    """Draw a light cabinet with its name. Returns the room inside."""
    screen.plate(box, CABINET)
    name, inside = box.inset(14, 6).rows(min(0.1 * box.h + 6, 40), None, gap=2)
    screen.heading(title, name.inset(14, 0), INK)
    return inside._replace(h=inside.h - 12)


@remembered
def lamp(
    screen: Screen, centre: Point, radius: float, *, colour: Colour, glow: float, legend: str
) -> None:
    """Draw a lamp that glows from 0 to 1, with a legend on its glass."""
    glow = round(min(glow, 1) * 6) / 6  # few shades, so that each is painted only once
    screen.sprite(Lamp(screen.pixels(radius), mix(LAMP_OFF, colour, glow), glow > 0.6), centre)
    if legend:
        ink = INK if glow > 0.45 else (190, 194, 197)
        glass = Box.around(centre, 1.75 * radius, radius)
        if not screen.fits(legend, glass, 0.72 * radius, "bold"):  # its sign must do
            legend = MINUS if legend.startswith(MINUS) else "+"
        screen.text(legend, glass, 0.72 * radius, ink, face="bold")


def signed_lamp(screen: Screen, centre: Point, radius: float, value: float, legend: str) -> None:
    """Draw a lamp that is blue towards +1, orange towards −1, and dark between."""
    colour = LAMP_HIGH if value > 0 else LAMP_LOW
    lamp(screen, centre, radius, colour=colour, glow=abs(value), legend=legend)


def signed(value: Number) -> str:
    """A number with its sign, short enough for the panel."""
    if isinstance(value, Fraction):
        return _signed_ratio(*value.as_integer_ratio())
    return _signed_float(value)


_signed_float = lru_cache(500, typed=True)(partial(short, signed=True))


@lru_cache(1000)  # most figures come up again, and whole numbers are quicker to look up
def _signed_ratio(numerator: int, denominator: int) -> str:
    return short(Fraction(numerator, denominator), signed=True)


@lru_cache(200, typed=True)
def product_forms(first: str, sign: str, *factors: Number) -> tuple[str, ...]:
    """A product written out in full, such as `0.5 × (+1)`, and then ever more briefly."""
    full = [f"({short(factor, signed=True)})" for factor in factors]
    brief = [f"({short(factor)})" if factor < 0 else short(factor) for factor in factors]
    tight = sign.strip()
    return (
        sign.join([first, *full]),
        tight.join([first, *full]),
        tight.join([first.removeprefix("+"), *brief]),
    )


def equation(
    screen: Screen,
    box: Box,
    forms: Sequence[str],
    value: Number,
    size: float,
    *,
    faded: bool = False,
) -> None:
    """Write `form = value`, with the value in its colour, in the first form that fits, or none."""
    theme = screen.theme
    inks = theme.text, theme.signed(float(value))
    if faded:
        inks = theme.dim, mix(inks[1], theme.dim, 0.45)
    _equation(screen, box, tuple(forms), signed(value), size, inks)


@remembered
def _equation(
    screen: Screen,
    box: Box,
    forms: tuple[str, ...],
    figure: str,
    size: float,
    inks: tuple[Colour, Colour],
) -> None:
    least = screen.least_type
    for left in (*(f"{form}{sign}" for form in forms for sign in (" = ", "=")), ""):
        widths = screen.text_width(left, least, "sans"), screen.text_width(figure, least, "bold")
        if (room := (box.w - 4) * screen.scale / sum(widths)) >= 1:
            break
    size = min(size, least * max(0.97 * room, 1))
    before = screen.text_width(left, size, "sans") / screen.scale
    after = screen.text_width(figure, size, "bold") / screen.scale
    x = max(box.centre[0] - (before + after) / 2, box.x)
    if left:
        x = screen.text(left, Box(x, box.y, before + 3, box.h), size, inks[0], "left").right
    rest = Box(x + 1 / screen.scale, box.y, box.right - x + 2, box.h)
    screen.text(figure, rest, size, inks[1], "left", "bold")


@remembered
def plus_or_minus(
    screen: Screen, centre: Point, bar: tuple[float, float], colour: Colour, *, plus: bool
) -> None:
    """Draw a plus or a minus sign, out of bars of this length and thickness."""
    length, thickness = bar
    screen.fill(Box.around(centre, length, thickness), colour, 0)
    if plus:
        screen.fill(Box.around(centre, thickness, length), colour, 0)


def signed_colours(theme: Theme, values: Array, ground: Colour) -> Array:
    """RGB bytes for values from −1 to +1, which fade to the ground's colour at 0."""
    shades = np.rint(_SHADES * (1 + np.fmin(np.fmax(values, -1), 1))).astype(np.intp)
    return np.asarray(_palette(theme.negative, ground, theme.positive).take(shades, axis=0))


@lru_cache(4)
def _palette(low: Colour, ground: Colour, high: Colour) -> Array:
    halves = (
        np.linspace(low, ground, _SHADES, endpoint=False),
        np.linspace(ground, high, _SHADES + 1),
    )
    return np.vstack(halves).astype(np.uint8)


def share_of_scale(centre: Point, point: Point) -> float:
    """Where a knob would stand, from −1 to +1, if its pointer were turned towards a point."""
    degrees = math.degrees(math.atan2(point[0] - centre[0], centre[1] - point[1]))
    return max(-1, min(1, degrees / SWEEP))


def fault_label(scene: Scene, knob: int) -> str:
    """The words for what is wrong with a knob. They are empty for a sound one."""
    if knob in scene.problem.scenario.hardware.jammed:
        return _("✗ jammed")
    return _("✗ dead") if scene.dead[knob] else ""


def cell_centres(field: Box, shape: GridSize, cells: Array) -> Array:
    """The middles of some cells of a grid that fills a field. Cells are numbered row by row."""
    return np.asarray(_all_centres(field, shape).take(cells, axis=0))


@lru_cache(12)
def _all_centres(field: Box, shape: GridSize) -> Array:
    rows, columns = shape
    down, across = np.divmod(np.arange(rows * columns), columns)
    pitch = field.w / columns, field.h / rows
    return np.asarray((np.column_stack([across, down]) + 0.5) * pitch + (field.x, field.y))
