"""Opening scenarios, files and pictures on the panel, and saving its set-up."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from marki.errors import InputError
from marki.exact.scaled import Scaled
from marki.panel.model.actions import RawRecord, TurnKnob
from marki.panel.model.advice import with_way_out
from marki.panel.model.panel import Panel
from marki.results.prediction import new_records
from marki.runs.setup import Named, set_up
from marki.scenario.problem import Problem


def open_named(panel: Panel, named: Named) -> None:
    """Save any edits, and run a scenario or a file. Raises InputError if it cannot be read."""
    try:
        setup = set_up(named, deck=False)
    except InputError as error:
        if isinstance(named, Path) and named.is_file():
            raise InputError(with_way_out(error)) from None
        raise
    panel.save_edits()
    panel.machines.load(setup)


def drop(panel: Panel, path: Path) -> None:
    """Put a picture on the retina, or open any other file."""
    from marki.data.pictures.folders import is_picture

    if is_picture(path):
        hold_up_picture(panel, lambda problem: new_records(problem, path).rows.values[0])
    else:
        open_named(panel, path)


def hold_up_picture(panel: Panel, read: Callable[[Problem], Scaled]) -> None:
    """Put a picture on the retina, as `read` makes cells of it for this machine.

    A machine that cannot take one gives way to `draw`. Raises InputError as `read` does.
    """
    if not panel.problem.records.rows.shape or panel.machines.comparing:
        open_named(panel, "draw")
    panel.manual.hold(RawRecord.holding(read(panel.problem)))


def save_setup(panel: Panel) -> None:
    """Have the host save the records and settings. Knobs set by hand become the start."""
    problem, timeline = panel.problem, panel.transport.timeline
    if any(isinstance(action, TurnKnob) for _step, action in timeline.actions):
        start = timeline.state().knobs.numbers()
        problem = replace(problem, scenario=problem.scenario.with_settings({"start": start}))
    panel.save(problem)
