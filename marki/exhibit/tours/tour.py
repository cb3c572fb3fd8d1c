"""A tour as a value. It holds all that it shows, so it needs no file once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from marki.errors import naming
from marki.exhibit.pacing.plan import Plan
from marki.language import _, language_code
from marki.runs.setup import Setup

IDLE = 45  # seconds
_PICTURE, _GAME = 10, 20  # seconds, where the file gives none
_VERDICT = 7  # seconds for which a run rests at its end


@dataclass(frozen=True)
class Words:
    """A title or a caption, by language code. Text with no language is under the code ""."""

    written: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.written)

    @property
    def letters(self) -> str:
        """All that a font must have to show these words in any of their languages."""
        return "".join(self.written.values()).replace("\n", "")

    def shown(self, language: str) -> str:
        """The text for a code such as "de" or "pt_BR", or "" if there are no words.

        A language that was not written gets the English, or else the first, through gettext.
        """
        code = language_code(language)
        for wanted in (code, code.partition("_")[0]):
            if wanted in self.written:
                return self.written[wanted]
        text = self.written.get("en") or next(iter(self.written.values()), "")
        return _(text) if text else ""


class PictureFile(NamedTuple):
    """An upright PNG or JPEG, known to be sound, and its size in pixels."""

    content: bytes
    media_type: str
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Stop:
    """One thing to show: a `setup` or a `picture`. An empty title or caption is the scenario's."""

    setup: Setup | None = None
    picture: PictureFile | None = None
    title: Words = Words()
    caption: Words = Words()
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
        if self.seconds is not None:
            return self.seconds
        if self.plan:
            return self.plan.seconds
        return _PICTURE if self.picture else _GAME

    def shortfall(self) -> str:
        """Advice if `seconds` cost over half of the steps that a run would show, or else ""."""
        if self.seconds is None or not self.plan or len(self.plan.parts) == 1:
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

    stops: tuple[Stop, ...]
    title: Words = Words()
    idle: float = IDLE  # seconds without a touch, after which a visitor is taken to have left

    @property
    def languages(self) -> list[str]:
        """The codes that its titles and captions are written in, in the order first met."""
        words = [self.title, *(each for stop in self.stops for each in (stop.title, stop.caption))]
        return list(dict.fromkeys(code for each in words for code in each.written if code))

    def plan_runs(self) -> None:
        """Work out each stop's `plan` now, so that the tour will neither stall nor fail later.

        Raises InputError, naming the stop, if a run cannot be shown.
        """
        for number, stop in enumerate(self.stops, 1):
            with naming(f"stop {number}:", colon=False):
                _kept = stop.plan
