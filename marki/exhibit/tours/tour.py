"""A tour as a value. It holds all that it shows, so it needs no file once it has been read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from marki.errors import naming
from marki.exhibit.pacing.plan import Plan
from marki.language import _, current, language_code
from marki.runs.setup import Setup

IDLE = 45  # seconds
_PICTURE, _GAME = 10, 20  # seconds, where the file gives none
_VERDICT = 7  # seconds for which a run rests at its end


Words = Mapping[str, str]  # a title or a caption by language code, which is "" for plain text


def translated(words: Words) -> str:
    """The text in the panel's language, or "" if there are no words.

    A language that was not written gets the English, or else the first, through gettext.
    """
    code = language_code(current().code)
    usual = words.get("en") or next(iter(words.values()), "")
    return words.get(code) or words.get(code.partition("_")[0]) or (usual and _(usual))


@dataclass(frozen=True, eq=False)
class Stop:
    """One thing to show: a `setup` or a `picture`. An empty title or caption is the scenario's."""

    setup: Setup | None = None
    picture: bytes = b""  # an upright PNG or JPEG, known to be sound
    title: Words = field(default_factory=dict)
    caption: Words = field(default_factory=dict)
    seconds: float | None = None  # as written: see `length`
    view: str | None = None
    alone: bool = False  # the view fills the screen

    @property
    def kind(self) -> Literal["run", "game", "picture"]:
        """A scenario that has no cards yet, such as `draw`, is the drawing game."""
        if self.setup is None:
            return "picture"
        return "run" if len(self.setup.problem.records) else "game"

    @cached_property
    def plan(self) -> Plan | None:
        """How a run is played, or None for another kind of stop. The first use does the run.

        Raises InputError if it is too long to draw, or its weights overflow.
        """
        if self.setup is None or self.kind != "run":
            return None
        view_alone = self.view if self.alone else None
        return Plan([self.setup], self.seconds, rest=_VERDICT, view_alone=view_alone)

    @property
    def length(self) -> float:
        """Seconds until the next stop, if nobody touches. A run's verdict is on show at the end."""
        usual = _PICTURE if self.picture else _GAME
        return self.plan.seconds if self.plan else self.seconds or usual

    def shortfall(self) -> str:
        """Advice if `seconds` cost over half of the steps that a run would show, or else ""."""
        if not (self.seconds and self.plan) or len(self.plan.parts) == 1:
            return ""
        usual = replace(self, seconds=None).plan
        if not usual or 2 * self.plan.steps_shown >= usual.steps_shown:
            return ""
        return (
            f"in {self.seconds:g} seconds it plays only {self.plan.steps_shown:,} steps of its "
            f"run, and skips the rest. Without `seconds` it plays {usual.steps_shown:,}, in "
            f"{usual.seconds:.0f} seconds."
        )


@dataclass(frozen=True)
class Tour:
    """One stop or more, in order."""

    stops: Sequence[Stop]
    title: Words = field(default_factory=dict)
    idle: float = IDLE  # seconds without a touch, after which a visitor is taken to have left

    @property
    def languages(self) -> list[str]:
        """The codes that its titles and captions are written in, in the order first met."""
        codes = [code for stop in self.stops for code in (*stop.title, *stop.caption)]
        return list(filter(None, dict.fromkeys([*self.title, *codes])))

    def plan_runs(self) -> None:
        """Work out each stop's `plan` now, so that the tour will neither stall nor fail later.

        Raises InputError, naming the stop, if a run cannot be shown.
        """
        for number, stop in enumerate(self.stops, 1):
            with naming(f"stop {number}:", colon=False):
                _kept = stop.plan
