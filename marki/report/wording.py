"""Phrases about a machine and its rule, for the printed report and the panel alike."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from marki.data.rows import Rows
from marki.exact.numerals import MINUS, Number, pretty, subscript
from marki.exact.scaled import Scaled
from marki.language import _
from marki.report.names import label_name, unit_names
from marki.rules import Factor, When
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Unit

_LONGEST_EQUATION = 12  # terms
_ORDERS = {"shuffle": "shuffled order", "mistakes": "a wrong record at random"}


def vector(values: Sequence[Number], show: Callable[[Number], str] = pretty) -> str:
    """Numbers in brackets, such as `(0.5, −1)`. `show` writes each."""
    return f"({', '.join(map(show, values))})"


def level(unit: Unit, sign: int) -> str:
    """Low (−1), undecided (0) or high (+1), as the unit's coding writes it."""
    return pretty(unit.level(sign), signed=unit.coding == "bipolar")


def input_names(rows: Rows) -> list[str]:
    """The name of each input column, or x₁, x₂, … for those that have none."""
    names = rows.input_names or [""] * rows.width
    return [name or f"x{subscript(number)}" for number, name in enumerate(names, 1)]


def column_names(problem: Problem) -> list[str]:
    """The `input_names` of a problem's records, in the language being spoken."""
    return [label_name(problem, name) for name in input_names(problem.records.rows)]


def sensor_names(problem: Problem) -> list[str]:
    """The inputs' names, and then that of any feedback."""
    names = column_names(problem)
    return [*names, _("last response")] if problem.unit.feedback else names


def knob_names(problem: Problem) -> list[str]:
    """w₀, w₁, … for every knob, after its response unit's name where subscripts repeat."""
    names = [f"w{subscript(number)}" for number in problem.rig.x_numbers]
    if problem.units == 1 or not problem.rig.shares_x:
        return names
    return [f"{unit} {name}" for unit in unit_names(problem) for name in names]


def rule_formula(scenario: Scenario) -> str:
    """What Δw is, where t and y stand at the coding's own levels, as tables and lamps show them."""
    training, rule = scenario.training, scenario.training.rule
    formula = "η·((t − o)·x − λ·w/N)" if training.prior else rule.formula
    if scenario.unit.coding == "bipolar" and rule.squashes:  # it aims at 0 or 1
        formula = formula.replace("t", "(t + 1)/2")
    if scenario.unit.coding == "binary" and rule.factor in (Factor.SIDE, Factor.RESPONSE):  # ±1
        formula = formula.replace("t", "(2·t − 1)").replace("y", "(2·y − 1)")
    return f"{formula} − {pretty(training.decay)}·w" if training.decay else formula


def rule_statement(scenario: Scenario) -> str:
    """The rule as an equation, and when it acts: `Δw = η·t·x on a mistake`."""
    training, formula = scenario.training, rule_formula(scenario)
    statements = {
        When.MISTAKE: _("Δw = {formula} on a mistake"),
        When.MARGIN: _("Δw = {formula} inside the margin {margin}"),
        When.ALWAYS: _("Δw = {formula} on every record"),
    }
    return statements[training.rule.when].format(formula=formula, margin=pretty(training.margin))


def conventions(problem: Problem) -> list[str]:
    """Lines that give the rule, and every convention that a table worked by hand depends on."""
    lines = [_rule_line(problem), _unit_line(problem)]
    if problem.rig.description:
        lines.append(problem.rig.description)
    if problem.unit.feedback:
        lines.append(
            "Feedback: the last response is one more input, which starts low. "
            "In training it is the last target."
        )
    if faults := problem.hardware.faults:
        lines.append(f"Worn hardware: {', '.join(faults)}.")
    return lines


def _rule_line(problem: Problem) -> str:
    training = problem.training
    parts = [f"Rule {training.rule.name}: {rule_statement(problem.scenario)}"]
    parts.append(f"η = {pretty(training.rate)}")
    if training.final_rate is not None:
        parts.append(f"moving to {pretty(training.final_rate)} by the last epoch")
    if training.prior:
        parts.append(f"λ = {pretty(training.prior)}")
    if training.batch:
        parts.append("added up over each epoch")
    if not training.quantised:
        parts.append("repeated until right")
    if problem.rivalrous and problem.unit.compete == "all":
        parts.append("the right unit gains η·x and every rival that ties or wins loses it")
    elif problem.rivalrous:
        parts.append("the right unit gains η·x and its strongest rival loses it")
    if training.rule.smooth:
        parts.append("proportional motors (later than the Mark I)")
    return ", ".join(parts) + "."


def _unit_line(problem: Problem) -> str:
    unit, order = problem.unit, problem.training.order
    answers = "the largest sum answers" if problem.competing else _tie_rule(unit)
    if problem.classes.are_amounts:
        answers = "the sum answers new records"
    elif problem.classes.values:
        answers = "the target nearest to the sum answers"
    parts = [
        f"Levels {level(unit, -1)} and {level(unit, 1)}",
        answers,
        f"x₀ = {pretty(Fraction(unit.bias_input))}" if unit.bias_input else "no bias",
        _ORDERS.get(order, f"{order} order") if isinstance(order, str) else "chosen order",
    ]
    return "; ".join(parts) + "."


def _tie_rule(unit: Unit) -> str:
    near = f"within {pretty(unit.band)} of" if unit.band else "of"
    rule = f"a sum {near} {pretty(unit.threshold)} gives {level(unit, unit.tie_sign)}"
    return f"{rule} (undecided)" if unit.tie == "undecided" else rule


def boundary(problem: Problem, knobs: Scaled) -> str | None:
    """The boundary's equation, in the user's own units.

    None unless one unit weighs the records' own columns, they are few, and it has two answers.
    """
    if not problem.rig.weighs_columns or problem.units > 1 or problem.knobs > _LONGEST_EQUATION:
        return None
    if problem.classes.values:
        return None
    unit, weights = problem.unit, knobs.numbers()
    constant = weights.pop(0) * unit.bias_input if unit.bias_input else Fraction(0)
    if problem.ranges:
        constant, own = problem.ranges.in_user_units(float(constant), np.array(weights, float))
        weights = own.tolist()
    if not any(weights):
        return "none, since every input's weight is 0"
    left = linear_sum(constant, weights, sensor_names(problem), pretty)
    return f"{left} = {pretty(unit.threshold)}"


def levels_of_words(problem: Problem) -> list[str]:
    """Sentences on the numbers that words, yes and no, and percentages stand for in a sum."""
    rows, unit = problem.records.rows, problem.unit
    high, low, lines = level(unit, 1), level(unit, -1), []
    if rows.words:
        name = rows.input_names[next(column for column, words in enumerate(rows.words) if words)]
        lines.append(
            f"A word's input, such as {name}, is {high} where a record has that word "
            f"and {low} where it has not."
        )
    if rows.yes_no and problem.ranges:  # an exercise's own table shows it
        lines.append(f"An input of yes or true is {high}, and one of no or false is {low}.")
    if rows.percentages:
        lines.append("A percentage is a fraction, so that 28% is 0.28.")
    return lines


def linear_sum(
    constant: Number, weights: Sequence[Number], names: Sequence[str], show: Callable[[Any], str]
) -> str:
    """A sum such as `0.5 + 2·x₁ − 1·x₂`, without its terms that are 0. `show` writes a number."""
    terms = [show(constant)] if constant else []
    for weight, name in zip(weights, names, strict=True):
        if weight and terms:
            terms.append(f"{MINUS if weight < 0 else '+'} {show(max(weight, -weight))}·{name}")
        elif weight:
            terms.append(f"{show(weight)}·{name}")
    return " ".join(terms)


def duration(seconds: float) -> str:
    """`14.4 s`, `12 min` or `3 h 5 min`."""
    if seconds < 120:
        return f"{seconds:g} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def percent(share: float) -> str:
    """A share from 0 to 1 as a percentage, to one decimal. It never rounds up to 100%."""
    points = min(share * 100, 99.9) if share < 1 else 100
    return f"{points:.1f}".removesuffix(".0") + "%"
