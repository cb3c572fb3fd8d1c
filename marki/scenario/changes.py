"""Changes to a scenario's settings, in whatever form they come, brought to one form.

`rate=1`, `training={"rate": 1}` and `--set training.rate=1` all become `{"training.rate": 1}`.
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from marki.errors import InputError
from marki.scenario.settings import CAPTIONS, SETTINGS, TABLES, unknown_key

# Where `[records]` and `[test]` have the same key, its short form is for the first.
SHORT_FORMS = {name.partition(".")[2]: name for name in reversed(SETTINGS) if SETTINGS[name].option}
LENGTHS = ("training.max_epochs", "training.epochs", "training.steps")


def full_name(name: str) -> str:
    """`training.rate` for `rate`. Any other name is returned as it is."""
    return SHORT_FORMS.get(name, name)


def dotted(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting under its full name, without those that are None.

    An empty table keeps its bare name, since an `[association]` with no keys still selects a rig.
    Raises `InputError` for an unknown table, and for a setting that is given two values.
    """
    found: dict[str, Any] = {}
    for name, value in settings.items():
        name, value = _spelt_out(name, value)
        if value is None:
            continue
        table, dot, _ = full_name(name).partition(".")
        if name not in CAPTIONS and table not in TABLES:
            raise unknown_key(table, [*CAPTIONS, *TABLES, *SHORT_FORMS])
        if dot or name in CAPTIONS:
            given = {full_name(name): value}
        elif isinstance(value, Mapping):
            keys = {f"{table}.{key}": item for key, item in value.items() if item is not None}
            given = keys or {table: {}}
        else:
            raise InputError(f"{table} must be a table: write [{table}] and then its keys.")
        for key, item in given.items():
            if key in found and str(found[key]) != str(item):
                raise InputError(f"{key} is given twice, with different values. Keep one.")
            found[key] = item
    return found


def _spelt_out(name: str, value: Any) -> tuple[str, Any]:
    """The short forms whose key or value depends on what is given."""
    if name == "test" and isinstance(value, str | PathLike):
        return "test.images" if Path(value).is_dir() else "test.file", value
    if name == "test" and isinstance(value, tuple) and len(value) == 2:
        return name, dict(zip(("inputs", "targets"), value, strict=True))
    if name == "prepare" and isinstance(value, bool):
        return "prepare.when", "always" if value else "never"
    if name == "as_typed":
        return "prepare.when", "never" if value else None
    return name, value


def normalised(settings: Mapping[str, Any] | None) -> dict[str, Any]:
    """As `dotted`, for the options of one command or call, which may give only one length."""
    found = dotted(settings or {})
    if len(lengths := [name for name in LENGTHS if name in found]) > 1:
        raise InputError(f"Give {lengths[0]} or {lengths[1]}, not both.")
    return found


def overlaid(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` with `changes` laid over them. A new length replaces one of any kind."""
    old, new = dotted(settings), normalised(changes)
    if any(name in new for name in LENGTHS):
        old = {name: value for name, value in old.items() if name not in LENGTHS}
    return old | new
