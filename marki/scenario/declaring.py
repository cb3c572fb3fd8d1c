"""How a setting is declared, and how its declaration is read back."""

from dataclasses import field, fields
from typing import Any, NamedTuple

from marki.scenario.checks import Allowed


class Setting(NamedTuple):
    """All that is known about one key of a scenario file."""

    allowed: Allowed[Any]  # its check, with its choices or its range
    meaning: str
    default: Any  # as a user would write it. None means that it is off, or follows from others.
    option: str  # what its own option takes, such as N. It is empty if the key has no short form.
    goes_with: tuple[str, ...]  # the sources of records that can use it. Empty for all.


def setting(
    allowed: Allowed[Any],
    meaning: str,
    default: Any = None,
    *,
    option: str = "",
    goes_with: str = "",
) -> Any:
    """A field of a table's dataclass. `goes_with` names sources, with spaces between."""
    declaration = Setting(allowed, meaning, default, option, tuple(goes_with.split()))
    held = None if default is None else allowed(default)
    return field(default=held, metadata={"setting": declaration})


def declared(table: type) -> dict[str, Setting]:
    """The settings of a table's dataclass, by key."""
    return {key.name: key.metadata["setting"] for key in fields(table) if key.metadata}
