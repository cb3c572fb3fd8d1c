"""The options that the commands which draw the panel share."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from marki.cli.options import read_assignments
from marki.errors import InputError, quote
from marki.language import N_, Languages
from marki.language.offer import offer
from marki.report.typefaces import lacking
from marki.runs.setup import Setup, for_comparison, set_up
from marki.scenario.changes import LENGTHS, normalised, overlaid

if TYPE_CHECKING:
    from marki.panel.model.host import Host
    from marki.panel.model.panel import Panel


def _size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", text.casefold())
    size = (int(match[1]), int(match[2])) if match else (0, 0)
    if not (320 <= max(size) <= 7680 and 180 <= min(size) <= 4320):
        raise InputError(
            f"--size takes pixels from 320x180 to 7680x4320, wide or upright, not {quote(text)}."
        )
    return size


SIZE = click.option("--size", metavar="WxH", callback=_size, help="In pixels, such as 1920x1080.")
VIEW = click.option(
    "--view",
    metavar="NAME",
    help="The view to show: boundary, hidden, weights, proof, error, table or scope.",
)
ALONE = click.option("--alone", is_flag=True, help="Let the view fill the picture.")
VERSUS = click.option(
    "--versus",
    multiple=True,
    metavar="TABLE.KEY=VALUE",
    help="Run a second machine beside it, with this changed.",
)
THEME = click.option(
    "--theme", type=click.Choice(["dark", "light"]), default="dark", show_default=True
)
LANGUAGE = click.option(
    "--language",
    multiple=True,
    metavar="CODE_OR_FILE",
    help="The panel's language: en, the model-translated de, ru or zh, or a .po file. "
    "Repeat it to offer only those named.",
)


def languages_for(choices: Sequence[str], captioned: Sequence[str] = ()) -> Languages:
    """The offer for --language and a tour's codes, as far as this computer's fonts can draw it."""
    return offer(choices, lacking, captioned)


def new_panel(
    setup: Setup,
    host: "Host",
    theme: str,
    languages: Languages,
    view: str | None,
    alone: bool,
    versus: tuple[Setup, str] | None,
    *,
    captioned: bool = False,
) -> "Panel":
    """A panel as these options ask for it, paused at the start."""
    from marki.panel.model.panel import Panel
    from marki.panel.theme import THEMES

    panel = Panel(setup, host, THEMES[theme], languages, captioned=captioned)
    panel.viewing.begin_with(view, alone=alone)
    if versus:
        other, label = versus
        panel.machines.compare(other, (N_("As it is"), label))
        panel.transport.pause()
    return panel


def read_versus(
    scenario: str, settings: dict[str, Any], versus: Sequence[str]
) -> tuple[Setup, str] | None:
    """The second machine that --versus asks for, with its label. None if it asks for none.

    It differs from the first only in what is named. Raises `InputError` if that is its length.
    """
    if not versus:
        return None
    changes = normalised(read_assignments(versus, "--versus"))
    if any(name in changes for name in LENGTHS):
        raise InputError(
            "--versus cannot change the run's length, since the two machines keep to the same "
            "record. Give --epochs or --steps for both."
        )
    changes = for_comparison(scenario, settings, changes)
    return set_up(scenario, overlaid(settings, changes)), ", ".join(versus)
