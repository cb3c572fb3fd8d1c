"""`marki watch`: open the live panel."""

from typing import Any

import click

from marki.charts.catalogue import require
from marki.cli.options import read, scenario_options
from marki.cli.output import notice
from marki.cli.panel_options import (
    ALONE,
    LANGUAGE,
    SIZE,
    THEME,
    VERSUS,
    VIEW,
    languages_for,
    new_panel,
    read_versus,
)
from marki.cli.tours import named_tour, tour_of
from marki.errors import InputError


@click.command("watch")
@click.argument("scenario", required=False)
@click.option("--paused", is_flag=True, help="Wait for a key before the first record.")
@VERSUS
@click.option(
    "--exhibit",
    is_flag=True,
    help="Play a tour or the scenario, in full screen and locked. Staff exit: Ctrl+Shift+Q.",
)
@click.option("--fullscreen", is_flag=True, help="Start in full screen.")
@click.option("--sound", is_flag=True, help="Start with motor and relay sounds on.")
@VIEW
@ALONE
@SIZE
@THEME
@LANGUAGE
@scenario_options
def command(
    scenario: str | None,
    settings: dict[str, Any],
    paused: bool,
    versus: tuple[str, ...],
    exhibit: bool,
    fullscreen: bool,
    sound: bool,
    view: str | None,
    alone: bool,
    size: tuple[int, int] | None,
    theme: str,
    language: tuple[str, ...],
) -> None:
    """Open the live panel on a scenario (default: or). Press ? there for the keys."""
    if exhibit and versus:
        raise InputError("Give --exhibit or --versus, not both.")
    if exhibit and not scenario and not settings:
        scenario = "tour"
    tour = None
    if exhibit and scenario and (file := named_tour([scenario], settings, drawn_here=True)):
        if view is not None or alone:
            raise InputError("A tour takes no --view or --alone. Give its stops those keys.")
        tour, scenario = file.tour, None
    named = scenario or "or"
    setup = read(named, settings, deck=False)
    if view is not None:
        require(view, setup.problem)
    second = read_versus(named, settings, versus)
    if exhibit and not tour:
        tour = tour_of([setup], view, alone=alone)
    languages = languages_for(language, tour.languages if tour else ())

    from marki.desktop.host import DesktopHost
    from marki.desktop.window import Window, has_display

    if not has_display():
        from marki.cli.run import report, train

        notice("There is no display, so here is the run as a table. `marki record` films it.")
        if len(setup.problem.records):
            report(train(setup, "machine"), "table", steps=True)
        return
    host = DesktopHost(tell=notice)
    panel = new_panel(setup, host, theme, languages, view, alone, second)
    if not paused:
        panel.transport.run()
    if tour:
        from marki.exhibit.exhibit import Exhibit

        Exhibit(panel, tour)
    if sound:
        with languages.speaking():
            panel.switch_sound()
    if fullscreen or exhibit:
        host.request("fullscreen")
    Window(panel, host, size=size).run()
