"""An analysis as a document to read, or as JSON."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from marki.analysis.separability import Requirement, UnitGroup
from marki.analysis.theorems import Analysis, square_root
from marki.exact.numerals import MINUS, Number, count, pretty
from marki.exact.scaled import Scaled
from marki.report import printed, wording
from marki.report.document import Block, Grid, Heading, Lines, render
from marki.report.worked import WIDEST

_FIGURES = (
    "separable",
    "separating_weights",
    "obstacles",
    "radius",
    "margin",
    "mistake_bound",
    "no_bound_because",
    "corrections",
    "cut_short",
)
_MOST_ROWS = 12
_MOST_WEIGHTS = 100
_OBSTACLES = {
    "no bias": "Only the missing bias is in the way. Try --set unit.bias_input=1.",
    "0/1 inputs": "The 0/1 coding is in the way: as ±1, the inputs need no bias on this unit.",
    "0/1 targets": (
        "Only the 0/1 coding is in the way: under hebbian a target of 0 can never turn a knob. "
        "Try --rule difference, or bipolar coding."
    ),
}


class AnalysisResult(Analysis):
    """`separable`, `separating_weights`, `margin`, `mistake_bound` and the rest of the report."""

    def summary(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {
            **{name: getattr(self, name) for name in _FIGURES},
            "verdict": self.run.verdict,
            "epochs": self.run.epochs,
            "weights": self.run.weights,
            "as_threshold": [{"threshold": t, "weights": w} for t, w in self.as_threshold],
            "other_coding": self.other_coding,
            "groups": [_group_entry(group, self.problem.record_numbers) for group in self.groups],
            "by_epoch": [epoch._asdict() for epoch in self.by_epoch],
        }

    def document(self) -> Iterator[Block]:
        """What the other formats print: the answer, its proof, the bound and the run."""
        problem = self.problem
        yield Heading(problem.scenario.title)
        yield Lines([*wording.conventions(problem), *printed.labels(self.run)])
        if problem.test is not None:
            records = count(len(problem.records), "training record")
            yield Lines([f"All that follows is about the {records}, and not the test records."])
        yield Lines([self._answer(), *(_OBSTACLES[name] for name in self.obstacles)])
        for group in self.groups:
            yield from _proof(group, problem.classes.unit_names(), problem.record_numbers)
        yield Lines(list(self._bound()))
        if self.by_epoch:
            rows = [
                [f"{epoch:,}", _figure(criterion), f"{wrong:,}"]
                for epoch, criterion, wrong in self.by_epoch
            ]
            yield Lines(["The perceptron criterion, −Σ t·a over the mistakes, after each epoch:"])
            yield Grid(["epoch", "criterion", "wrong"], _elided(rows))
        if problem.knobs <= _MOST_WEIGHTS:
            yield Lines(list(self._final_weights()))

    def __str__(self) -> str:
        return "\n".join(render(self.document(), "table"))

    def __repr__(self) -> str:
        return f"<Analysis: separable={self.separable}>"

    def _repr_html_(self) -> str:
        return "\n".join(render(self.document(), "html"))

    def _answer(self) -> str:
        where = " on ideal hardware" if self.problem.hardware.faults else ""
        if self.separable is None:
            return "Unproved: the exact arithmetic would take too long. Try fewer inputs or digits."
        answer = "Separable: some" if self.separable else "Not separable: no"
        return f"{answer} weights get every record right{where}. The proof is exact."

    def _bound(self) -> Iterator[str]:
        if (bound := self.mistake_bound) is None:
            yield f"No mistake bound: {self.no_bound_because}."
        else:
            formula = "Σ (R/γ)²" if len(self.groups) > 1 else "(R/γ)²"
            yield f"Mistake bound: {formula} = {_figure(bound)} corrections at most."
        used, epochs = count(self.corrections, "correction"), count(self.run.epochs, "epoch")
        yield f"The run made {used} in {epochs}, and its verdict is: {self.run.verdict}."
        if self.cut_short:
            yield "It was cut short to save time. To follow it further, give --epochs."
        if self.separable and self.run.verdict == "cycling" and not self.obstacles:
            yield "It cycles although weights exist: the convergence theorem does not cover it."

    def _final_weights(self) -> Iterator[str]:
        problem, other = self.problem, self.other_coding
        for unit, name in enumerate(problem.classes.unit_names()):
            of = f" of {name}" if problem.units > 1 else ""
            yield f"Final weights{of}: {wording.vector(self.run.weights[unit])}"
            if problem.unit.bias_input:
                theta, weights = self.as_threshold[unit]
                yield f"As a threshold: θ = {pretty(theta)}, w = {wording.vector(weights)}"
            if other:
                coding = "0/1" if self.input_low else "±1"
                yield f"For {coding} inputs, with x₀ = 1: {wording.vector(other[unit])}"


def _group_entry(group: UnitGroup, record_numbers: Sequence[int]) -> dict[str, Any]:
    proof, square = group.proof, group.margin_squared
    contradiction = []
    for requirement, times in (proof.contradiction or {}).items():
        entry = requirement._asdict()
        entry["record"] = record_numbers[requirement.record - 1]
        # It can run to thousands of digits, which JSON readers round or refuse as a number.
        entry["multiplier"] = str(Decimal(times))
        contradiction.append(entry)
    return {
        "units": [unit + 1 for unit in group.units],
        "separable": proof.separable,
        "separating_weights": proof.weights,
        "contradiction": contradiction or None,
        "radius": square_root(group.radius_squared),
        "margin": None if square is None else square_root(square),
    }


def _proof(
    group: UnitGroup, unit_names: Sequence[str], record_numbers: Sequence[int]
) -> Iterator[Block]:
    proof = group.proof
    is_one_of_several = len(group.units) < len(unit_names)
    prefix = f"{unit_names[group.units[0]]}: " if is_one_of_several else ""
    if proof.weights:
        lines = []
        if sum(map(len, proof.weights)) > _MOST_WEIGHTS:
            lines.append(f"{prefix}--format json lists the separating weights.")
        else:
            for unit, weights in zip(group.units, proof.weights, strict=True):
                of = f" of {unit_names[unit]}" if len(unit_names) > 1 else ""
                lines.append(f"Separating weights{of}: {wording.vector(weights)}")
        yield Lines([*lines, _geometry(group)])
    elif proof.contradiction:
        records = len({requirement.record for requirement in proof.contradiction})
        cannot = "cannot be got right" if records == 1 else "contradict each other"
        yield Lines([f"{prefix}{count(records, 'record')} {cannot}:"])
        yield _contradiction_table(proof.contradiction, group.x, unit_names, record_numbers)
        yield Lines(list(_contradiction_total(proof.contradiction)))
    elif is_one_of_several:
        yield Lines([f"{prefix}unproved."])


def _geometry(group: UnitGroup) -> str:
    def length(name: str, square: Fraction) -> str:
        return f"{name} = {pretty(square_root(square))} ({name}² = {_figure(square)})"

    longest = "Longest x, times √2 for two rivals" if group.competing else "Longest x"
    radius = f"{longest}: {length('R', group.radius_squared)}"
    if group.margin_squared is None:
        return f"{radius}. The exact margin would take too long to work out."
    if group.margin_squared == 0:
        return f"{radius}. No margin about 0: the threshold or the tie rule does the work."
    return f"{radius}. Widest margin: {length('γ', group.margin_squared)}."


def _contradiction_table(
    multipliers: dict[Requirement, int],
    x: Scaled,
    unit_names: Sequence[str],
    record_numbers: Sequence[int],
) -> Grid:
    shows_x = x.counts.shape[1] <= WIDEST
    rows = []
    for requirement, times in multipliers.items():
        row = [str(record_numbers[requirement.record - 1])]
        if shows_x:
            row.append(wording.vector(x[requirement.record - 1].numbers()))
        rows.append([*row, _inequality(requirement, unit_names), _figure(Fraction(times))])
    first_headings = ["record", "x"] if shows_x else ["record"]
    return Grid([*first_headings, "needs", "multiplier"], _elided(rows))


def _inequality(requirement: Requirement, unit_names: Sequence[str]) -> str:
    if requirement.rival:
        right, rival = unit_names[requirement.unit - 1], unit_names[requirement.rival - 1]
        left = f"sum of {right} {MINUS} sum of {rival}"
    else:
        left = f"{MINUS}w·x" if requirement.side < 0 else "w·x"
    return f"{left} {'>' if requirement.strict else '≥'} {pretty(requirement.least)}"


def _contradiction_total(multipliers: dict[Requirement, int]) -> Iterator[str]:
    total = sum((each.least * times for each, times in multipliers.items()), Fraction(0))
    sign = ">" if any(each.strict for each in multipliers) else "≥"
    yield f"Multiply and add them, and every weight cancels, leaving 0 {sign} {_figure(total)}."
    all_short = all(_is_short(Fraction(times)) for times in multipliers.values())
    if len(multipliers) > _MOST_ROWS or not all_short:
        yield "--format json gives every record and digit."


def _is_short(value: Fraction) -> bool:
    has_short_form = value.denominator < 100 or 10**6 % value.denominator == 0
    return abs(value.numerator) < 10**12 and has_short_form


def _figure(value: Number) -> str:
    """Exact where that is short, and otherwise to six digits."""
    if isinstance(value, float) or _is_short(value):
        return pretty(value)
    return f"{Decimal(value.numerator) / value.denominator:.6g}".replace("-", MINUS)


def _elided(rows: list[list[str]]) -> list[list[str]]:
    if len(rows) <= _MOST_ROWS:
        return rows
    return [*rows[: _MOST_ROWS - 3], ["…"] * len(rows[0]), *rows[-2:]]
