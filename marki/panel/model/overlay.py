"""What may stand between the panel and its user, and how it has the panel behave."""

from typing import Literal, NamedTuple, Protocol

from marki.panel.box import Box
from marki.panel.model.events import Event
from marki.panel.model.transport import Transport
from marki.panel.screen import Screen

# What becomes of an event: the panel gets it, or does not, or gets it on a new screen.
Noticed = Literal["pass", "used", "new screen"]


class Mode(NamedTuple):
    """How the panel meets its user. The defaults are for an operator with every control."""

    captioned: bool = False  # a caption in place of the controls, for films and the exhibit
    locked: bool = False  # visitors cannot change settings, open or write files, or quit
    shows_keys: bool = True  # in the menu and the help: a visitor may have no keyboard
    title: str = ""  # to show in place of the scenario's


class Overlay(Protocol):
    """The exhibit, or the drawing game. It draws first, and sees events first."""

    @property
    def mode(self) -> Mode:
        """That of the panel under it."""

    @property
    def covers(self) -> bool:
        """It fills the screen, and nothing of the panel is drawn."""

    @property
    def moving(self) -> bool:
        """It needs frames even while the machine rests."""

    @property
    def transport(self) -> Transport | None:
        """That of a machine of its own, while it has one on show."""

    @property
    def sentence(self) -> str:
        """What a screen reader is to hear in place of the panel's sentence, if anything."""

    @property
    def state(self) -> dict[str, object]:
        """What a script may know of it, as plain values. No drawing is among them."""

    def tick(self, seconds: float) -> bool:
        """Let time pass, before the machine does. Returns whether the picture has changed."""

    def notice(self, event: Event, screen: Screen) -> Noticed:
        """See an event before the panel does."""

    def draw(self, screen: Screen) -> Box:
        """Draw on the bare ground, and return the room that is left for the panel."""
