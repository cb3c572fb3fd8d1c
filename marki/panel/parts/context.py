"""What every part and view is drawn from, and when a part needs to be drawn afresh."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Concatenate, NamedTuple

from marki.panel.box import Box
from marki.panel.model.instruments import Instruments
from marki.panel.model.manual import ManualControls
from marki.panel.model.scene import Scene
from marki.panel.model.viewing import Viewing
from marki.panel.replay import Arguments, Returned
from marki.panel.rigs import RigLayout
from marki.panel.screen import Screen


class Context(NamedTuple):
    """What a part is given besides its box: one machine to show, and the actions that it may call.

    A part only reads this while it draws. The actions are for its hotspots.
    """

    scene: Scene
    instruments: Instruments
    layout: RigLayout
    manual: ManualControls
    viewing: Viewing
    say: Callable[[str], None]  # shows a remark
    comparing: bool  # the machine is one of two
    captioned: bool  # it is in a film or a tour, which has no buttons
    controls: object  # the state of those that a part may show, in a form that can be compared

    @property
    def view(self) -> str:
        """The view on show."""
        return self.viewing.current(self.scene.problem)

    @property
    def hands_on(self) -> bool:
        """The machine can be worked by hand."""
        return not self.comparing and not self.captioned


Part = Callable[Concatenate[Screen, Box, Context, Arguments], Returned]


def steady(
    *smooth: Callable[[Context], object], inputs_only: bool = False, many: bool = False
) -> Callable[[Part[Arguments, Returned]], Part[Arguments, Returned]]:
    """Have a part drawn afresh only when a reading or a control changes, as a new beat begins.

    A part that also shows something that moves smoothly names it: `dials`, `needles` or `light`.
    One that shows `inputs_only` lasts through a record's beats, while `Scene.inputs` does.
    While the scene is averaged, such a part, or one of `many` dials, is drawn only in the frames
    in which the views are not.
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
