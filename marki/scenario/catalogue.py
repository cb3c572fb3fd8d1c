"""Finding a scenario: by its bundled name, or as a file or a folder of the user's."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from marki import limits
from marki.decoding import read_text
from marki.errors import InputError, naming, quote, suggest
from marki.scenario.scenario import Scenario
from marki.scenario.settings import CAPTIONS, TABLES, unknown_key

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the scenarios inside the package; a checkout keeps them beside it.
FOLDER = (
    _PACKAGE / "scenarios" if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent / "scenarios"
)
_A_TOUR = "this is a tour, not a scenario. An exhibit plays it, as do `marki record` and `page`."
DEMOS = ("or", "and", "xor", "t-or-j", "xor-solved", "alphabet", "e-or-x", "damage", "draw")
# Every bundled scenario under its topic, in teaching order
TOPICS: dict[str, tuple[str, ...]] = {
    "One unit learns": ("or", "and", "and-setback", "t-or-j",
        "or-by-hand", "and-by-hand", "not-by-hand"),
    "Conventions matter": ("or-other-rate", "or-other-start", "or-forward", "or-reverse",
        "and-no-bias", "and-stuck"),
    "Why it settles": ("weight-space", "proof"),
    "Several response units": ("two-gates", "three-classes"),
    "Limits of a line": ("xor", "moons", "capacity"),
    "Layers": ("xor-hidden", "circles", "xor-solved"),
    "Limits of a fixed layer": ("parity", "connected"),
    "Memory": ("latch",),
    "The machine of 1960": ("alphabet", "left-or-right", "bars", "square-or-diamond", "e-or-x",
        "e-or-x-turned", "eight-letters", "second-typeface", "forced", "spontaneous", "draw"),
    "Worn hardware": ("damage", "hurry"),
    "Least squares": ("delta", "adaline"),
    "Later rules": ("margin", "sigmoid", "logistic", "hebb-unsupervised", "oja"),
    "Read-outs": ("best", "pocket", "averaged", "voted", "bayesian"),
}  # fmt: skip


def bundled_names() -> list[str]:
    """Every bundled scenario, in the order of `TOPICS`."""
    return [name for names in TOPICS.values() for name in names]


def bundled_file(name: str) -> Path:
    """Where a bundled scenario is kept. Raises `InputError`, with a hint, for any other name."""
    names = bundled_names()
    if name.casefold() == "tour":
        raise InputError(f"{name}: {_A_TOUR}")
    if name.casefold() not in names:
        hint = suggest(name, names)
        raise InputError(
            f"No scenario or file is called {quote(name)}. {hint} `marki list` shows them all."
        )
    return FOLDER / f"{name.casefold()}.toml"


def is_bundled(name: object) -> bool:
    """Whether this is a bundled name. It wins over a folder of that name; `./name` reaches that."""
    return isinstance(name, str) and name.casefold() in bundled_names()


def own_path(name: str | Path) -> list[Path]:
    """The user's file or folder that this name stands for, if any."""
    return [] if is_bundled(name) else [Path(name)]


def load(name: str | Path | Scenario, *, may_prepare: bool = True) -> Scenario:
    """The scenario for a bundled name, a .toml file, a folder of pictures or a table.

    Unless told otherwise, a bare folder is a data set, and so is a bare table that proves large.
    """
    if isinstance(name, Scenario):
        return name
    path = Path(name)
    if is_bundled(name) or (path.name == name and not path.suffix and not path.exists()):
        file = bundled_file(str(name))
        return _read(file.read_text("utf-8"), file, str(name))
    if path.is_dir():
        return Scenario(
            source=str(name),
            records={"images": path},
            association={},
            prepare={} if may_prepare else None,
        )
    if path.suffix.casefold() == ".toml":
        return _read(read_text(path, limits.SCENARIO_BYTES), path, str(name))
    prepare = {"when": "large"} if may_prepare else None
    return Scenario(source=str(name), records={"file": path}, prepare=prepare)


def parse_toml(text: str) -> dict[str, Any]:
    """The tables of `text`, with exact decimals. Raises `InputError` if it is not TOML."""
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise InputError(f"not valid TOML: {error}.") from None


def from_tables(written: dict[str, Any], source: str) -> Scenario:
    """A scenario from a file's contents, where short forms and other keywords are not allowed."""
    with naming(source):
        if "stop" in written:
            raise InputError(_A_TOUR)
        for name in written:
            if name not in (known := (*CAPTIONS, *TABLES)):
                raise unknown_key(name, known)
    return Scenario(source=source, **written)


def _read(text: str, path: Path, source: str) -> Scenario:
    with naming(source):
        written = parse_toml(text)
    for table in (written.get("records"), written.get("test")):
        for key in ("file", "images"):
            if isinstance(table, dict) and isinstance(table.get(key), str):
                table[key] = path.parent / table[key]
    return from_tables({"title": path.stem} | written, source)
