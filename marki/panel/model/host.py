"""What the panel needs from the window or the page that shows it."""

from typing import Literal, Protocol

from marki.scenario.problem import Problem

Request = Literal["quit", "fullscreen", "screenshot"]


class Host(Protocol):
    """What the panel knows of its host, and may ask of it."""

    can_quit: bool  # a page cannot close itself
    by_finger: bool  # its chief pointer is a touch screen

    def request(self, request: Request) -> None:
        """Do something at the end of this frame."""

    def save_setup(self, problem: Problem) -> str:
        """Keep a problem where the user can open it again, and return a sentence on where.

        Raises InputError if it cannot be kept.
        """

    def start_sound(self) -> bool:
        """Get ready to play sounds. False means that there is nothing to play them on."""
