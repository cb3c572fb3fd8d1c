"""A hardware simulator of Rosenblatt's Mark I Perceptron.

>>> import marki
>>> marki.run("or").verdict
'settled'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from marki.errors import InputError, InputWarning

if TYPE_CHECKING:
    from marki.api import Result, analyze, census, check, grade, load, run, sweep, verify, watch
    from marki.scenario.scenario import Scenario

__all__ = [
    "InputError",
    "InputWarning",
    "Result",
    "Scenario",
    "analyze",
    "census",
    "check",
    "grade",
    "load",
    "run",
    "sweep",
    "verify",
    "watch",
]


def __getattr__(name: str) -> Any:
    # NumPy loads only when something is to be run, so `marki --help` answers at once.
    if name == "Scenario":
        return import_module("marki.scenario.scenario").Scenario
    if name in __all__:
        return getattr(import_module("marki.api"), name)
    raise AttributeError(f"module 'marki' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
