"""`marki page`: one HTML file that runs the panel in a browser."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from marki.cli.options import FILE, input_paths, read, scenario_options
from marki.cli.output import check_file, notice, progress
from marki.cli.panel_options import LANGUAGE
from marki.cli.tours import named_tour, tour_of
from marki.errors import InputError
from marki.exact.numerals import count
from marki.files import write_text
from marki.language.offer import offer
from marki.runs.setup import Setup, set_up
from marki.scenario.catalogue import is_bundled

if TYPE_CHECKING:
    from marki.exhibit.tours.tour import Tour

_WIDE, _UPRIGHT = (1920, 1048), (585, 1200)  # pixels of the first pictures


@click.command("page")
@click.argument("scenarios", nargs=-1)
@click.argument("file", type=FILE)
@click.option(
    "--exhibit", is_flag=True, help="Lock the page, and tour the scenarios or the bundled tour."
)
@click.option(
    "--practice", is_flag=True, help="Set endless exercises under one scenario's conventions."
)
@click.option("--force", is_flag=True, help="Replace a file that is not a page of marki's.")
@LANGUAGE
@scenario_options
def command(
    scenarios: tuple[str, ...],
    file: Path,
    settings: dict[str, Any],
    exhibit: bool,
    practice: bool,
    force: bool,
    language: tuple[str, ...],
) -> None:
    """Write one .html FILE that runs the panel in a browser, with nothing to install.

    It opens on the first of the SCENARIOS: bundled names, .toml files, tables, folders of images or
    saved machines. The bundled scenarios are always in it. Name a tour, and it is an exhibit.
    """
    from marki.web.packing.page import PAGE

    if file.suffix.casefold() not in (".html", ".htm"):
        raise InputError(f"Cannot write a page as {file}. End with its name, such as marki.html.")
    if practice:
        if exhibit or len(scenarios) > 1:
            raise InputError("A practice page takes one course's scenario, and no --exhibit.")
        _write_practice(scenarios[0] if scenarios else "or", file, settings, language, force=force)
        return
    if settings and not scenarios:
        raise InputError("Name the scenarios that these settings are for.")
    toured = ["tour"] if exhibit and not scenarios else scenarios
    named, tour = {}, None
    if tour_file := named_tour(toured, settings, drawn_here=False):
        tour, inputs = tour_file
        setups = [stop.setup for stop in tour.stops if stop.setup]
        scenarios = tuple(setup.problem.scenario.source for setup in setups)
    else:
        names = _names(scenarios)
        setups = [read(scenario, settings, deck=False) for scenario in scenarios]
        inputs = list(chain.from_iterable(map(input_paths, scenarios, setups)))
        if exhibit:
            tour = tour_of(setups)
        else:
            named = dict(zip(names, setups, strict=True))
    check_file(file, PAGE, inputs, force=force)
    _write(file, language, named, tour=tour)
    for scenario, setup in zip(scenarios, setups, strict=True):
        problem = setup.problem
        records = sum(map(len, filter(None, (problem.records, problem.test, problem.unlabelled))))
        if records and input_paths(scenario, setup):
            notice(
                f"It holds the {count(records, 'record')} of {scenario}. "
                "Anyone who has the page can read them."
            )


def _write_practice(
    scenario: str, file: Path, settings: dict[str, Any], language: tuple[str, ...], *, force: bool
) -> None:
    """The page holds the course's conventions, and none of its records."""
    from marki.web.packing.page import PAGE
    from marki.web.practice import packed_course

    if {"epochs", "steps"} & set(settings):
        raise InputError("An exercise runs until its answer shows. Leave out its length.")
    setup = read(scenario, settings, deck=False, quiet=True, may_prepare=False)
    course = packed_course(setup.problem.scenario)
    check_file(file, PAGE, input_paths(scenario, setup), force=force)
    _write(file, language, {}, course=course)


def _write(
    file: Path,
    language: tuple[str, ...],
    setups: dict[str, Setup],
    *,
    tour: "Tour | None" = None,
    course: str | None = None,
) -> None:
    """Write the page that `page_text` makes of these, with pictures of its first frame."""
    from marki.desktop.first_picture import first_picture
    from marki.web.packing.page import FirstPictures, page_text

    languages = offer(language, captioned=tour.languages if tour else ())
    first = next(iter(setups.values()), None) or set_up("or")
    pictures = FirstPictures(
        wide=first_picture(first, tour, languages.first, _WIDE),
        upright=first_picture(first, tour, languages.first, _UPRIGHT),
    )
    with progress("Packing"):
        text = page_text(setups, pictures, notice, languages=languages, tour=tour, course=course)
    write_text(file, text)
    notice(f"Wrote {file} ({len(text) / 1e6:.1f} MB). Open it in a browser, or put it on any site.")


def _names(scenarios: tuple[str, ...]) -> list[str]:
    """The name of each in the page's address. Raises InputError if two would have the same."""
    names = [
        name.casefold() if is_bundled(name) else Path(name).resolve().stem for name in scenarios
    ]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two scenarios would both be #{twice[0]} in the page. Rename one.")
    return names
