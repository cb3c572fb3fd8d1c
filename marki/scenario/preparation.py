"""Whether records are a data set or an exercise, and the settings that a data set gets.

An exercise is used as typed, so that it gives the book's numbers. A data set is prepared, so that
it learns well with no options.
"""

from collections.abc import Mapping
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

import numpy as np

from marki import limits
from marki.data.labels import distinct
from marki.data.pictures.lighting import AS_TYPED, METHODS, Lighting
from marki.data.rows import Rows
from marki.data.scaling import Ranges
from marki.errors import InputError
from marki.rules import Factor
from marki.scenario import checks
from marki.scenario.changes import LENGTHS, dotted
from marki.scenario.rigs import rig_type
from marki.scenario.scenario import Scenario

LARGEST_EXERCISE = 50  # labelled rows
_CONVENTIONS = ("training.rate", "training.start", "training.order", "unit.", "hidden.weights")
# An average settles in about so many steps, so a longer table needs fewer epochs.
_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 30_000, 3, 30
_STEPS_FOR_PICTURES, _SHARED_UNITS = 10_000, 2048  # more of either takes longer and gains nothing
_ONE_DIGIT = Context(prec=1, rounding=ROUND_FLOOR)


def conventions_in(settings: Mapping[str, Any]) -> list[str]:
    """Those of a user's settings which show that they expect a book's numbers."""
    return [name for name in dotted(settings) if name.startswith(_CONVENTIONS)]


def is_data_set(scenario: Scenario, labelled_rows: int) -> bool:
    """Whether a scenario's records, of which so many have a label, are to be prepared."""
    if scenario.records.images:
        return scenario.prepare.when != "never"
    if scenario.prepare.when == "large" and conventions_in(scenario.written):
        return False
    if scenario.prepare.when in ("large", "by-size"):
        return labelled_rows > LARGEST_EXERCISE
    return scenario.prepared


def as_data_set(scenario: Scenario, rows: Rows) -> Scenario:
    """The scenario with a data set's settings for these training rows. The user's own stay."""
    steps = _STEPS_FOR_PICTURES if rows.shape else _STEPS
    epochs = min(max(round(steps / max(len(rows), 1)), _FEWEST_EPOCHS), _MOST_EPOCHS)
    given = dotted(scenario.written)
    usual: dict[str, Any] = {}
    if not any(length in given for length in LENGTHS):
        usual["training.epochs"] = epochs
    if scenario.prepare.shuffle:
        usual["training.order"] = "shuffle"
    if scenario.prepare.average:
        usual["training.readout"] = "averaged"
    if scenario.records.images and scenario.association:
        usual |= _association_for_pictures(scenario, rows)
    changes = {name: value for name, value in usual.items() if name not in given}
    scenario = scenario.with_settings(changes | {"prepare.when": "always"} | scenario.claims)
    rate = _finite_rate(scenario, rows, epochs * len(rows))
    if "training.rate" in given or rate >= scenario.training.rate:
        return scenario
    return scenario.with_settings({"rate": rate} | scenario.claims)


def _finite_rate(scenario: Scenario, rows: Rows, steps: int) -> Fraction:
    """A rate at which the weights stay finite for so many steps, where a rule has such a limit.

    No entry of x is beyond ±1, so |x|² is at most their number.
    """
    entries = rig_type(scenario)(scenario, rows.width, 1, rows.values).x_width
    match scenario.training.rule.factor:
        case Factor.DELTA:  # with η·|x|² at most 1, no step overshoots its target
            rate = _ONE_DIGIT.divide(1, entries)
        case Factor.OJA:  # likewise with η·a², while a random start is still longer than 1
            rate = _ONE_DIGIT.divide(1, entries * 10)
        case Factor.SUM:  # each step multiplies w by at most 1 + η·|x|², so all by e¹⁰⁰
            rate = _ONE_DIGIT.divide(100, entries * steps)
        case _:
            return scenario.training.rate
    return Fraction(rate)


def _association_for_pictures(scenario: Scenario, rows: Rows) -> dict[str, Any]:
    """Shared units, and as many of them as pay and as the limits allow."""
    given = scenario.written["association"]
    if not given.get("shared", True):
        return {}
    if "wires" in given:
        return {"association.shared": True}
    classes = max(len(scenario.records.classes), *(len(distinct(c)) for c in rows.labels), 1)
    room = min(limits.KNOBS // classes, limits.CELLS // len(rows))
    return {"association.shared": True, "association.units": min(_SHARED_UNITS, room)}


def lightings(scenario: Scenario) -> list[Lighting]:
    """The lightings that the scenario allows for its training cards. The pictures choose one.

    Raises `InputError` if `prepare.lighting` names one that is switched off.
    """
    prepare = scenario.prepare
    allowed = {"framed": prepare.frame, "whole": True, "brightness": prepare.brightness}
    # A saved machine's patterns were lit long ago, and new pictures must match them come what may.
    if prepare.lighting and (prepare.when != "never" or not scenario.records.images):
        if not allowed[prepare.lighting]:
            raise InputError(
                f"prepare.lighting is {prepare.lighting}, so that step cannot be switched off. "
                "Train afresh from the pictures."
            )
        finds_card = prepare.card and prepare.lighting != "brightness"
        return [Lighting(prepare.lighting, finds_card)]
    if prepare.when == "never" or not scenario.records.images:
        return [AS_TYPED]
    methods = [method for method in METHODS if allowed[method]]
    found = [Lighting(method) for method in methods]
    if prepare.card:
        found += [Lighting(method, finds_card=True) for method in methods if method != "brightness"]
    return found


def ranges_of(scenario: Scenario, rows: Rows) -> Ranges | None:
    """The ranges that are mapped onto −1…+1: the scenario's, or those of these training rows.

    None where nothing is scaled. A retina needs none, since it fits each column by itself.
    """
    has_retina = rig_type(scenario).retina_side(scenario) is not None
    if not (scenario.prepared and scenario.prepare.scale) or rows.shape or has_retina:
        return None
    saturating = None
    if (numbers := scenario.prepare.saturate) is not None:
        if max(numbers, default=0) > rows.width:
            raise InputError(f"prepare.saturate counts the inputs from 1 to {rows.width}.")
        saturating = sorted({number - 1 for number in numbers})
    if (given := scenario.prepare.ranges) is None:
        return Ranges.of(rows.values, saturating)
    pairs = [checks.several(checks.number)(pair) for pair in given]
    if len(pairs) != rows.width or any(len(pair) != 2 or pair[0] > pair[1] for pair in pairs):
        raise InputError(f"prepare.ranges needs a [least, most] for each of {rows.width} inputs.")
    least, most = np.array(pairs, np.float64).T
    return Ranges(least, most, tuple(saturating or ()))
