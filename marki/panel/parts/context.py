"""What every part and view is drawn from."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.instruments import Instruments
from marki.panel.model.manual import ManualControls
from marki.panel.model.scene import Scene
from marki.panel.model.viewing import Viewing
from marki.panel.parts.explanations import EXPLANATIONS
from marki.panel.rigs import RigLayout
from marki.panel.screen import Screen

_OF_ONE_RECORD = (
    "record",
    "levels",
    "x",
    "firing",
    "wanted",
    "sums",
    "lamps",
    "answer",
    "feedback",
    "turned_from",
    "turn",
)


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

    @property
    def view(self) -> str:
        """The view on show."""
        return self.viewing.current(self.scene.problem)

    @property
    def hands_on(self) -> bool:
        """The machine can be worked by hand."""
        return not self.comparing and not self.captioned

    def explain(self, part: str) -> None:
        """Say what a part, a key of `EXPLANATIONS`, is for."""
        self.say(_(EXPLANATIONS[part]))

    def explains(self, screen: Screen, box: Box, part: str) -> None:
        """Have a press in a box explain a part."""
        screen.touch(box, lambda: self.explain(part), part)


def calmed(scene: Scene) -> Scene:
    """A scene as the parts may show it. While it is averaged, all that would flash is left out."""
    if not scene.averaged:
        return scene
    flashing: dict[str, Any] = dict.fromkeys(_OF_ONE_RECORD)
    return replace(scene, powered=False, **flashing)
