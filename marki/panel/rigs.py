"""Which parts draw a machine, and how its rule is stated. The parts do not ask which rig it has."""

from typing import NamedTuple

from marki.charts.weights import sensor_grid
from marki.exact.numerals import short
from marki.language import _, pgettext
from marki.report.names import RULE, SYSTEM
from marki.report.wording import rule_statement
from marki.scenario.problem import Problem

GridSize = tuple[int, int]  # rows and columns

_MOST_SWITCHES, _MOST_LAMPS = 6, 64  # sensors
_MOST_LARGE_KNOBS, _MOST_TILES, _MOST_ROWS_OF_TILES = 5, 24, 4


class RigLayout(NamedTuple):
    """The choice of parts for one machine."""

    sensors: str  # "switches", "switchboard" or "retina"
    picture: GridSize | None  # the sensors' rows and columns, where they form a picture
    knobs: str  # "large", "tiles" or "wall"
    knob_picture: GridSize | None  # the same for the knobs, leaving out the bias knob
    rule: str  # as the name strip states it
    rate: str  # the η of a rule that is stated as a formula, and any that it moves to
    note: str  # under the rule, on what the Mark I did not have
    cabinet: bool = False  # it is drawn as the cabinet of 1960, and not as a circuit
    lamps_show_bits: bool = False  # the response units' lamps read 0 and 1, whatever the coding


def rig_layout(problem: Problem) -> RigLayout:
    """The layout for a problem's rig, which also depends on its numbers of sensors and knobs."""
    scenario, rig, rows = problem.scenario, problem.rig, problem.records.rows
    training, rule = scenario.training, rule_statement(scenario)
    rate = " → ".join(
        short(each) for each in (training.rate, training.final_rate) if each is not None
    )
    note = _("proportional motors: later than the Mark I") if training.rule.smooth else ""
    if (wiring := rig.wiring) and scenario.association:
        shared = scenario.association.shared
        if not training.rule.smooth:
            rule, rate = _system_and_rule(training.system, training.rule.name), ""
            note = _("shared association units: beyond the Mark I") if shared else ""
        retina, bits = (wiring.side, wiring.side), problem.units == 1 or not shared
        return RigLayout("retina", retina, "wall", None, rule, rate, note, True, bits)

    picture, sensors, knobs = sensor_grid(rows), "switchboard", "wall"
    if rows.shape and rows.width > _MOST_LAMPS:
        sensors = "retina"
    elif picture is None and rows.width <= _MOST_SWITCHES:
        sensors = "switches"
    if problem.units == 1 and problem.knobs <= _MOST_LARGE_KNOBS:
        knobs = "large"
    elif problem.units <= _MOST_ROWS_OF_TILES and problem.knobs <= _MOST_TILES:
        knobs = "tiles"
    one_for_each_cell = not rig.hidden and problem.knobs == rows.width + rig.bias_entries
    knob_picture = picture if one_for_each_cell else None
    return RigLayout(sensors, picture, knobs, knob_picture, rule, rate, note)


def _system_and_rule(system: str, rule: str) -> str:
    words = _("{system} system · {rule} rule")
    if rule == "hebbian":
        words = _("{system} system · error correction")
    return words.format(system=pgettext(SYSTEM, system), rule=pgettext(RULE, rule))
