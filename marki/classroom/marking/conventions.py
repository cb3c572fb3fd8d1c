"""The other courses' conventions under which a wrong table would be right."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from operator import attrgetter
from typing import Any

from marki.classroom.marking.alignment import faultless_marking
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, Settings
from marki.classroom.reading.layouts import TableReading
from marki.errors import InputError
from marki.exact.numerals import plain, pretty
from marki.report.wording import vector

_CHOICES: dict[str, dict[Any, str]] = {  # each value of a setting, and how a student is told it
    "unit.tie": {
        "undecided": "a sum on the threshold is undecided, and so a mistake",
        "low": "a sum on the threshold gives the low output",
        "high": "a sum on the threshold gives the high output",
    },
    "unit.coding": {"bipolar": "the levels are −1 and +1", "binary": "the levels are 0 and 1"},
    "unit.bias_input": {
        1: "the bias input x₀ is 1",
        -1: "the bias input x₀ is −1",
        0: "there is no bias",
    },
    "unit.threshold": {0: "the threshold is 0"},
    "training.rule": {
        "hebbian": "a mistake is corrected by η·t·x",
        "difference": "a mistake is corrected by η·(t − y)·x",
        "forced": "every record, right or wrong, adds η·t·x",
        "delta": "every record adds η·(t − sum)·x",
    },
    "training.order": {
        "table": "the records are taken from first to last",
        "reverse": "the records are taken from last to first",
    },
    "training.batch": {
        False: "each correction is made at once",
        True: "each epoch's first weights are used throughout it",
    },
}


def convention_line(settings: Settings, *, with_options: bool) -> str:
    """That a table is right under these settings, in words, and perhaps as marki's options too."""
    clauses = ", and ".join(_in_words(key, value) for key, value in settings.items())
    line = f"The table would be right in a course where {clauses}"
    options = " ".join(f"--set {key}={_as_typed(value)}" for key, value in settings.items())
    return f"{line}: {options}" if with_options else f"{line}."


def _in_words(key: str, value: Any) -> str:
    if key == "training.start":
        return f"the weights start at {0 if value == 'zeros' else vector(value)}"
    return f"the rate η is {pretty(value)}" if key == "training.rate" else _CHOICES[key][value]


def _as_typed(value: Any) -> str:
    """A setting's value as it is typed in a shell."""
    if isinstance(value, list):
        numbers = (f'"{text}"' if "/" in text else text for text in map(plain, value))
        return f"'[{','.join(numbers)}]'"
    return str(value).lower() if isinstance(value, str | int) else plain(value)


def other_conventions(marking: MarkedTable, plainest: TableReading) -> list[Settings]:
    """Each single setting that makes a wrong table right, in its own reading or the `plainest`.

    Failing that, and if several rows are wrong for no one reason, each pair of settings that does.
    """
    if not marking.wrong:
        return []
    procedure, changes = marking.procedure, list(_changes(marking))
    readings = [plainest] if plainest is marking.reading else [plainest, marking.reading]
    unexplained = len(marking.wrong) > 1 and not marking.mistakes_throughout
    for size in (1, 2) if unexplained else (1,):
        # Two values of one key make no pair.
        tried = (each for each in map(dict, combinations(changes, size)) if len(each) == size)
        if found := [each for each in tried if _right_under(each, procedure, readings)]:
            return found
    return []


def _changes(marking: MarkedTable) -> Iterator[tuple[str, Any]]:
    """Each setting worth trying, with a value that the scenario does not have."""
    procedure = marking.procedure
    for key, values in _CHOICES.items():
        now = attrgetter(key)(procedure)
        yield from ((key, value) for value in values if value != getattr(now, "name", now))
    for rate in sorted(_rates(marking) - {procedure.training.rate}):
        yield "training.rate", rate
    if marking.wrong[0].step is None:
        yield "training.start", list(marking.wrong[0].after)
    elif any(procedure.start):
        yield "training.start", "zeros"


def _rates(marking: MarkedTable) -> set[Fraction]:
    """The rate that the first wrong correction shows, as a single step or a doubled one."""
    if (training := marking.procedure.training).rule.fits_sums:
        # Some books descend the squared error with no ½, and some its mean.
        return {2 * training.rate, training.rate / len(marking.procedure.problem.records)}
    rates = (
        abs(Fraction((new - old) / x))
        for _, after, _, step, _ in marking.wrong
        if step
        for x, old, new in zip(step.working.get("x", ()), step.before, after, strict=False)
        if x and old != new
    )
    rate = next(rates, training.rate)
    return {rate, rate / 2}


def _right_under(settings: Settings, procedure: Procedure, readings: list[TableReading]) -> bool:
    try:
        return any(faultless_marking(procedure.under(settings), each) for each in readings)
    except InputError:  # the settings do not go together
        return False
