"""How each rig is laid out and drawn. No other file of the panel asks which rig it has.

A new rig needs one function here, and a row in `_LAYOUTS`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from marki.charts.weights import sensor_grid
from marki.exact.numerals import short
from marki.language import Language, _, current, pgettext
from marki.report.names import RULE, SYSTEM
from marki.report.wording import rule_statement
from marki.scenario.problem import Problem
from marki.scenario.rigs import Rig
from marki.scenario.rigs.hidden import HiddenRig
from marki.scenario.rigs.mark1 import Mark1Rig
from marki.scenario.rigs.shared import SharedRig
from marki.scenario.rigs.teaching import TeachingRig

GridSize = tuple[int, int]  # rows and columns

_MOST_SWITCHES, _MOST_LAMPS = 6, 64  # sensors
_MOST_LARGE_KNOBS, _MOST_TILES, _MOST_ROWS_OF_TILES = 5, 24, 4


class RigLayout(NamedTuple):
    """The choice of parts for one machine."""

    sensors: Literal["switches", "switchboard", "retina"]
    picture: GridSize | None  # the sensors' rows and columns, where they form a picture
    knobs: Literal["large", "tiles", "wall"]
    knob_picture: GridSize | None  # the same for the knobs, leaving out the bias knob
    rule: str  # as the name strip states it
    rate: str = ""  # the η of a rule that is stated as a formula
    note: str = ""  # under the rule, on what the Mark I did not have
    association_units: bool = False  # it is drawn as the cabinet of 1960, and not as a circuit
    lamps_show_bits: bool = False  # the response units' lamps read 0 and 1, whatever the coding


def rig_layout(problem: Problem) -> RigLayout:
    """The layout for a problem's rig, which also depends on its numbers of sensors and knobs."""
    return _layout_in(current(), problem)


@lru_cache(4)  # it is asked for in every frame
def _layout_in(_language: Language, problem: Problem) -> RigLayout:
    layout = _LAYOUTS[type(problem.rig)](problem)
    if problem.scenario.training.rule.smooth:
        return layout._replace(note=_("proportional motors: later than the Mark I"))
    return layout


def _teaching(problem: Problem) -> RigLayout:
    rows = problem.records.rows
    picture = sensor_grid(rows)

    sensors: Literal["switches", "switchboard", "retina"] = "switchboard"
    if rows.shape and rows.width > _MOST_LAMPS:
        sensors = "retina"
    elif picture is None and rows.width <= _MOST_SWITCHES:
        sensors = "switches"

    knobs: Literal["large", "tiles", "wall"] = "wall"
    if problem.units == 1 and problem.knobs <= _MOST_LARGE_KNOBS:
        knobs = "large"
    elif problem.units <= _MOST_ROWS_OF_TILES and problem.knobs <= _MOST_TILES:
        knobs = "tiles"

    one_for_each_cell = problem.knobs == rows.width + problem.rig.bias_entries
    knob_picture = picture if one_for_each_cell else None
    rule = rule_statement(problem.scenario)
    return RigLayout(sensors, picture, knobs, knob_picture, rule, _rate(problem))


def _rate(problem: Problem) -> str:
    """η, and the value that it moves to if it does not stay."""
    training = problem.scenario.training
    rates = training.rate, training.final_rate
    return " → ".join(short(rate) for rate in rates if rate is not None)


def _hidden(problem: Problem) -> RigLayout:
    return _teaching(problem)._replace(knob_picture=None)


def _mark1(problem: Problem) -> RigLayout:
    training, side = problem.scenario.training, problem.rig.retina_side(problem.scenario)
    assert side
    if training.rule.smooth:
        rule = rule_statement(problem.scenario)
    elif training.rule.name == "hebbian":
        rule = _("{system} system · error correction").format(
            system=pgettext(SYSTEM, training.system)
        )
    else:
        rule = _("{system} system · {rule} rule").format(
            system=pgettext(SYSTEM, training.system), rule=pgettext(RULE, training.rule.name)
        )
    return RigLayout(
        sensors="retina",
        picture=(side, side),
        knobs="wall",
        knob_picture=None,
        rule=rule,
        rate=_rate(problem) if training.rule.smooth else "",
        association_units=True,
        lamps_show_bits=True,
    )


def _shared(problem: Problem) -> RigLayout:
    note = _("shared association units: beyond the Mark I")
    return _mark1(problem)._replace(note=note, lamps_show_bits=problem.units == 1)


_LAYOUTS: dict[type[Rig], Callable[[Problem], RigLayout]] = {
    TeachingRig: _teaching,
    HiddenRig: _hidden,
    Mark1Rig: _mark1,
    SharedRig: _shared,
}
