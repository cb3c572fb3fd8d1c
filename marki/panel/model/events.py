"""What a user does, as plain values that any host can send.

Points are in panel units.
"""

from dataclasses import dataclass
from pathlib import Path

from marki.panel.box import Point


@dataclass(frozen=True)
class Key:
    """A key goes down. `commands.py` says how keys are named."""

    name: str
    shift: bool = False
    control: bool = False
    system: bool = False  # Alt or the system's own key is held, so the key is not meant for us
    repeated: bool = False  # it has been held down


@dataclass(frozen=True)
class Press:
    """A finger or a mouse button goes down. It takes over from any that is down already."""

    point: Point
    primary: bool = True  # a finger, or the left button


@dataclass(frozen=True)
class Move:
    """The pointer moves."""

    point: Point
    pressed: bool


@dataclass(frozen=True)
class Release:
    """A finger or a mouse button comes up."""


@dataclass(frozen=True)
class Wheel:
    """The wheel turns, away from the user for positive notches."""

    point: Point
    notches: int


@dataclass(frozen=True)
class Drop:
    """A file or a folder is dropped on the panel."""

    path: Path


Event = Key | Press | Move | Release | Wheel | Drop
