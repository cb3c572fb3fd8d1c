"""What a film is of: one run, or a tour. Each plays on a panel with no window and no clock."""

import math
from typing import Protocol

from marki.desktop.host import DesktopHost
from marki.exhibit.exhibit import Exhibit
from marki.exhibit.tours.tour import Tour
from marki.language import Languages, current
from marki.language.lines import reading_seconds
from marki.panel.model.pacing import Pacing, StepRange, suits_time_lapse
from marki.panel.model.panel import Panel
from marki.panel.model.playback import Playback
from marki.panel.model.staging import Staging
from marki.panel.theme import Theme
from marki.report.names import scenario_about, scenario_title
from marki.runs.setup import set_up

_REST, _LONGEST_REST = 2.5, 30  # seconds on the last picture


def filmed_panel(staging: Staging, *, controls: bool) -> Panel:
    """A panel whose machine may take as long as it needs, with `controls` or else with counters."""
    panel = staging.panel(DesktopHost())
    panel.captioned, panel.transport.budget = not controls, math.inf
    return panel


class Take(Protocol):
    """Something that plays on a `panel` for so many `seconds`."""

    panel: Panel
    seconds: float

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""

    def caption(self) -> str:
        """The words that go with all that is now on show."""


class RunTake:
    """Some steps of a run and then its last picture, in `seconds` or else in the usual time.

    Raises InputError as `Pacing` does.
    """

    def __init__(self, panel: Panel, steps: StepRange, seconds: float | None) -> None:
        first, *others = (each.timeline.setup for each in panel.instruments)
        view = panel.viewing.current(first.problem)
        # Untranslated, so that a film has the same times in every language.
        caption = panel.described.about
        pacing = Pacing(
            first,
            seconds,
            rest=_REST,
            reading=min(reading_seconds(caption), _LONGEST_REST),
            steps=steps,
            versus=others[0] if others else None,
            time_lapse=suits_time_lapse(view, alone=panel.viewing.alone),
        )
        self.panel, self.seconds = panel, pacing.seconds
        self._playback = Playback(pacing, panel.transport)

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        playing = self._playback.steer(seconds)
        return self.panel.tick(seconds) or playing

    def caption(self) -> str:
        """The scenario's title, and with the verdict its caption."""
        return _caption_of_run(self.panel)


class TourTake:
    """A tour played once by the exhibit, with each stop at its own time and nobody invited."""

    def __init__(self, tour: Tour, languages: Languages, theme: Theme) -> None:
        self.panel = Panel(set_up("or"), DesktopHost(), theme, languages)
        self._exhibit = Exhibit(self.panel, tour, filmed=True)
        self.seconds = sum(stop.length for stop in tour.stops)

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        return self.panel.tick(seconds)

    def caption(self) -> str:
        """The stop's caption. With none, its title, or whatever a film of its scenario has."""
        stop, code = self._exhibit.stop, current().code
        own = stop.caption.shown(code) or stop.title.shown(code)
        return own or (_caption_of_run(self.panel) if stop.kind == "run" else "")


def _caption_of_run(panel: Panel) -> str:
    scenario = panel.described
    about = scenario_about(scenario) if panel.instruments[0].banner else ""
    return about or scenario_title(scenario)
