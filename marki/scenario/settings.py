"""The tables of a scenario file: each key with its default and its check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from marki import limits
from marki.data.generated import STIMULI, TYPEFACES
from marki.data.generated.gates import GATES
from marki.data.generated.points import POINTS
from marki.data.pictures.lighting import METHODS
from marki.errors import InputError, quote, suggest
from marki.rules import OTHER_NAMES, RULES, Rule
from marki.scenario import checks

T = TypeVar("T")

CAPTIONS = ("title", "about")  # the only keys that stand outside the tables
SOURCES = ("gate", "inputs", "file", "images", "stimuli", "patterns", "points", "split")
ORDERS = ("table", "reverse", "shuffle", "mistakes")
READOUTS = ("last", "best", "pocket", "averaged", "voted", "bayesian")
VERDICTS = ("settled", "stuck", "cycling", "stopped")
RETINA_SIDE = 20  # reported
ZERO = Fraction(0)

_tally = checks.whole(0, 10**15)
_epochs = checks.whole(0, limits.EPOCHS)
_degrees = checks.such_that("from 0 to 180 degrees", lambda degrees: 0 <= degrees <= 180)
_proper_share = checks.such_that("above 0 and below 1", lambda share: 0 < share < 1)
_gap = checks.such_that(
    "from -0.5 to 0.5, in whole hundredths", lambda gap: abs(gap) <= 0.5 and gap * 100 % 1 == 0
)
_start = checks.word_or(("zeros", "random"), checks.weights)
_order = checks.word_or(ORDERS, checks.several(checks.whole(1, limits.RECORDS)))
_knobs = checks.several(checks.whole(0, limits.KNOBS))
_pace = checks.such_that("from 0.001 to 1000", lambda pace: 1 <= pace * 1000 <= 1_000_000)
_speed_up = checks.such_that("from 1 to 10", lambda factor: 1 <= factor <= 10)
_SHORTEST_BEAT = 1000  # microseconds


def _rule(value: object) -> Rule:
    name = checks.word([*RULES, *OTHER_NAMES])(value)
    return RULES[OTHER_NAMES.get(name, name)]


def _compete(value: object) -> bool | str:
    if str(value).casefold() == "all":
        return "all"
    try:
        return checks.switch(value)
    except InputError:
        raise checks.refusal('true, false or "all"', value) from None


def _delay(value: object) -> int:
    """Written in seconds and held in microseconds."""
    check = checks.such_that(
        "0, or from 0.000001 to 3600 seconds",
        lambda seconds: seconds == 0 or 1 <= seconds * 1_000_000 <= 3_600_000_000,
    )
    return round(check(value) * 1_000_000)


@dataclass(frozen=True, eq=False)
class Source:
    """`[records]` or `[test]`."""

    gate: Annotated[str | None, checks.word(GATES)] = None
    inputs: Annotated[Any, checks.sequence] = None
    patterns: Annotated[tuple[str, ...] | None, checks.several(checks.text)] = None
    targets: Annotated[Any, checks.sequence] = None
    names: Annotated[tuple[str, ...], checks.several(checks.text)] = ()
    words: Annotated[tuple[tuple[str, ...], ...], checks.several(checks.several(checks.text))] = ()
    yes_no: Annotated[tuple[int, ...], checks.several(checks.whole(1, limits.INPUTS))] = ()
    percentages: Annotated[tuple[int, ...], checks.several(checks.whole(1, limits.INPUTS))] = ()
    layout: Annotated[
        tuple[int, ...], checks.several(checks.whole(-limits.KNOBS, limits.INPUTS))
    ] = ()
    classes: Annotated[tuple[object, ...], checks.several(lambda label: label)] = ()
    file: Annotated[Path | None, checks.path] = None
    header: Annotated[bool | None, checks.switch] = None
    encoding: Annotated[str | None, checks.text] = None
    sheet: Annotated[str | int | None, checks.column] = None
    target: Annotated[tuple[str | int, ...], checks.several(checks.column)] = ()
    columns: Annotated[tuple[str | int, ...], checks.several(checks.column)] = ()
    images: Annotated[Path | None, checks.path] = None
    stimuli: Annotated[str | None, checks.word(STIMULI)] = None
    typeface: Annotated[tuple[str, ...], checks.several(checks.word(TYPEFACES))] = ("sans",)
    count: Annotated[int, checks.whole(1, limits.RECORDS)] = 1
    shift: Annotated[int, checks.whole(0, limits.RETINA_SIDE)] = 0
    rotation: Annotated[Fraction, _degrees] = ZERO
    noise: Annotated[Fraction, checks.share] = ZERO
    points: Annotated[str | None, checks.word(POINTS)] = None
    gap: Annotated[Fraction, _gap] = Fraction(1, 5)
    width: Annotated[int | None, checks.whole(1, limits.INPUTS)] = None
    split: Annotated[Fraction | None, _proper_share] = None

    @property
    def drawn(self) -> bool:
        """Whether the records come from the seed, so that another seed gives others."""
        return bool(self.stimuli or self.points)


@dataclass(frozen=True, eq=False)
class Prepare:
    """`[prepare]`: whether the records are a data set, and the steps that prepare them."""

    when: Annotated[str, checks.word(("always", "never", "large", "by-size"))] = "always"
    scale: Annotated[bool, checks.switch] = True
    gaps: Annotated[bool, checks.switch] = True
    shuffle: Annotated[bool, checks.switch] = True
    average: Annotated[bool, checks.switch] = True
    card: Annotated[bool, checks.switch] = True
    frame: Annotated[bool, checks.switch] = True
    brightness: Annotated[bool, checks.switch] = True
    ranges: Annotated[Any, checks.sequence] = None
    saturate: Annotated[tuple[int, ...] | None, checks.several(checks.whole(1, limits.INPUTS))] = (
        None
    )
    lighting: Annotated[str | None, checks.word(METHODS)] = None


@dataclass(frozen=True, eq=False)
class Unit:
    """`[unit]`: the conventions of a response unit."""

    coding: Annotated[str, checks.word(("bipolar", "binary"))] = "bipolar"
    tie: Annotated[str, checks.word(("undecided", "high", "low"))] = "undecided"
    band: Annotated[Fraction, checks.not_negative] = ZERO
    threshold: Annotated[Fraction, checks.number] = ZERO
    bias_input: Annotated[int, checks.whole(-1, 1)] = 1
    compete: Annotated[bool | str, _compete] = True
    feedback: Annotated[bool, checks.switch] = False

    @property
    def low(self) -> int:
        """The low level: −1 or 0."""
        return -1 if self.coding == "bipolar" else 0

    @property
    def tie_sign(self) -> int:
        """What a tie gives: −1 for low, 0 for undecided, +1 for high."""
        return {"low": -1, "undecided": 0, "high": 1}[self.tie]

    def level(self, sign: int) -> Fraction:
        """The number that the coding gives to low (−1), undecided (0) or high (+1)."""
        return Fraction(sign) if self.coding == "bipolar" else Fraction(sign + 1, 2)


@dataclass(frozen=True, eq=False)
class Training:
    """`[training]`: the rule, where it starts, and how long it runs."""

    rule: Annotated[Rule, _rule] = RULES["hebbian"]
    rate: Annotated[Fraction, checks.positive] = Fraction(1, 2)
    final_rate: Annotated[Fraction | None, checks.not_negative] = None
    start: Annotated[str | tuple[Fraction, ...], _start] = "zeros"
    order: Annotated[str | tuple[int, ...], _order] = "table"
    max_epochs: Annotated[int, checks.whole(1, limits.EPOCHS)] = 1000
    epochs: Annotated[int | None, _epochs] = None
    steps: Annotated[int | None, checks.whole(0, limits.STEPS)] = None
    seed: Annotated[int, checks.whole(0, 2**63 - 1)] = 0
    batch: Annotated[bool, checks.switch] = False
    margin: Annotated[Fraction, checks.positive] = Fraction(1, 10)
    prior: Annotated[Fraction, checks.not_negative] = ZERO
    decay: Annotated[Fraction, checks.share] = ZERO
    system: Annotated[str, checks.word(("alpha", "beta", "gamma"))] = "alpha"
    quantised: Annotated[bool, checks.switch] = True
    readout: Annotated[str | None, checks.word(READOUTS)] = None

    @property
    def fixed_length(self) -> bool:
        """Whether `epochs` or `steps` says how long the run is, whatever its verdict."""
        return self.epochs is not None or self.steps is not None

    @property
    def order_is_random(self) -> bool:
        """Whether chance decides which record comes next."""
        return self.order in ("shuffle", "mistakes")

    @property
    def most_turns(self) -> int:
        """How often the motors may run for one record before the trainer gives up."""
        return 1 if self.quantised else 1000


@dataclass(frozen=True, eq=False)
class Association:
    """`[association]`: the retina and the plugboard of the 1960 rig."""

    units: Annotated[int, checks.whole(1, limits.KNOBS)] = 512  # reported
    excitatory: Annotated[int, checks.whole(1, 200)] = 10  # assumed, as are the next two
    inhibitory: Annotated[int, checks.whole(0, 200)] = 10
    threshold: Annotated[int, checks.whole(-200, 200)] = 1
    retina: Annotated[int, checks.whole(4, limits.RETINA_SIDE)] = RETINA_SIDE
    shared: Annotated[bool, checks.switch] = False  # beyond the Mark I
    wires: Annotated[Any, checks.sequence] = None
    patch: Annotated[int | None, checks.whole(1, limits.RETINA_SIDE)] = None  # photocells a side
    reads: Annotated[int | None, checks.whole(1, limits.INPUTS)] = None  # inputs, at most


@dataclass(frozen=True, eq=False)
class Hidden:
    """`[hidden]`: the fixed units of the hidden rig, listed or random."""

    weights: Annotated[tuple[tuple[Fraction, ...], ...], checks.weight_lists] = ()
    units: Annotated[int | None, checks.whole(1, limits.KNOBS)] = None

    @property
    def size(self) -> int:
        """The number of units, or 0 if neither key gives any."""
        return len(self.weights) or self.units or 0


@dataclass(frozen=True, eq=False)
class Hardware:
    """`[hardware]`: the ways in which the machine falls short of the ideal. All are assumed."""

    end_stop: Annotated[Fraction | None, checks.positive] = None
    jammed: Annotated[tuple[int, ...], _knobs] = ()
    photocell_noise: Annotated[Fraction, checks.share] = ZERO
    motor_tolerance: Annotated[Fraction, checks.share] = ZERO
    backlash: Annotated[Fraction, checks.not_negative] = ZERO
    leakage: Annotated[Fraction, checks.share] = ZERO
    dead_units: Annotated[Fraction, checks.share] = ZERO
    dead: Annotated[tuple[int, ...], _knobs] = ()
    pulled_wires: Annotated[Fraction, checks.share] = ZERO
    trainer_errors: Annotated[Fraction, checks.share] = ZERO
    damage: Annotated[Fraction, checks.share] = ZERO
    damage_step: Annotated[int, checks.whole(0, limits.STEPS)] = 0
    photocell_lag: Annotated[int, _delay] = 0
    relay_delay: Annotated[int, _delay] = 0
    motor_inertia: Annotated[int, _delay] = 0

    @property
    def turns_late(self) -> bool:
        """Whether a knob can still be moving when its record is over."""
        return bool(self.relay_delay or self.motor_inertia)

    @property
    def slow(self) -> bool:
        """Whether any part takes time, so that the timetable can change what is learnt."""
        return self.turns_late or self.photocell_lag > 0

    @cached_property
    def faults(self) -> list[str]:
        """The keys of the imperfections that are switched on."""
        keys = (field.name for field in fields(self) if field.name != "damage_step")
        return [key for key in keys if getattr(self, key)]


class Timetable(NamedTuple):
    """How many microseconds the operator gives to each beat of a record."""

    present: int
    sum: int
    compare: int
    turn: int


@dataclass(frozen=True, eq=False)
class Timing:
    """`[timing]`, in seconds and held in microseconds. All assumed: no real timings were found."""

    present: Annotated[int, checks.microseconds] = 400_000
    sum: Annotated[int, checks.microseconds] = 400_000
    compare: Annotated[int, checks.microseconds] = 400_000
    turn: Annotated[int, checks.microseconds] = 600_000
    pace: Annotated[Fraction, _pace] = Fraction(1)  # every beat is this many times as quick
    speed_up: Annotated[Fraction, _speed_up] = Fraction(1)  # the pace grows so after each epoch

    def timetable(self, epoch: int) -> Timetable:
        """The beats of an epoch, counted from 0. None is ever shorter than a millisecond."""
        return self._first_timetable if self.speed_up == 1 else self._timetable_of(epoch)

    @cached_property
    def _first_timetable(self) -> Timetable:
        return self._timetable_of(0)

    def _timetable_of(self, epoch: int) -> Timetable:
        share = float(self.speed_up) ** -epoch / float(self.pace)
        beats = (self.present, self.sum, self.compare, self.turn)
        return Timetable(*(max(round(beat * share), _SHORTEST_BEAT) for beat in beats))

    def quickens_after(self, epoch: int) -> bool:
        """Whether any later epoch has a quicker timetable than this one."""
        return self.speed_up > 1 and max(self.timetable(epoch)) > _SHORTEST_BEAT


@dataclass(frozen=True, eq=False)
class Expect:
    """`[expect]`: results that `marki verify` checks."""

    verdict: Annotated[str | None, checks.word(VERDICTS)] = None
    epochs: Annotated[int | None, _tally] = None
    corrections: Annotated[int | None, _tally] = None
    wrong_now: Annotated[int | None, _tally] = None
    period: Annotated[int | None, _tally] = None
    test_accuracy: Annotated[Fraction | None, checks.share] = None
    weights: Annotated[tuple[Fraction, ...] | None, checks.weights] = None
    trail: Annotated[tuple[tuple[Fraction, ...], ...], checks.several(checks.weights)] = ()
    tolerance: Annotated[Fraction, checks.not_negative] = ZERO


TABLES: dict[str, type] = {
    "records": Source,
    "test": Source,
    "prepare": Prepare,
    "unit": Unit,
    "training": Training,
    "association": Association,
    "hidden": Hidden,
    "hardware": Hardware,
    "timing": Timing,
    "expect": Expect,
}
_CHECKS = {
    name: {key: hint.__metadata__[0] for key, hint in kind.__annotations__.items()}
    for name, kind in TABLES.items()
}


def unknown_key(name: str, table: str = "", also: Iterable[str] = ()) -> InputError:
    """Offers the right table for a key that stands in the wrong one, else the nearest key."""
    dotted = f"{table}.{name}" if table else name
    if home := next((home for home, keys in _CHECKS.items() if name in keys), None):
        return InputError(f"unknown key {quote(dotted)}. Did you mean '{home}.{name}'?")
    known = _CHECKS[table] if table else [*CAPTIONS, *TABLES, *also]
    return InputError(f"unknown key {quote(dotted)}. {suggest(name, known)}")


def read_setting(table: str, name: str, value: Any) -> Any:
    """One key's value, checked."""
    if name not in _CHECKS[table]:
        raise unknown_key(name, table)
    try:
        return _CHECKS[table][name](value)
    except InputError as error:
        raise InputError(f"{table}.{name} {error}") from None


def read_settings(kind: type[T], table: str, written: Mapping[str, Any], **defaults: Any) -> T:
    """One table, checked. `defaults` are those that follow from other settings."""
    if not written and not defaults:
        usual: T = _usual(table)
        return usual
    given = defaults | dict(written)
    return kind(**{name: read_setting(table, name, value) for name, value in given.items()})


@cache
def _usual(table: str) -> Any:
    return TABLES[table]()
