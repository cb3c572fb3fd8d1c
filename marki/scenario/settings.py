"""Every setting of a scenario, declared once: its check, its meaning and its default.

A line here makes a key work in a file, in `--set` and in Python, and `option=` gives it a short
form with its help. `SETTINGS` has them all by their dotted names.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from marki import limits
from marki.data.generated import STIMULI, TYPEFACES
from marki.data.generated.gates import GATES
from marki.data.generated.points import POINTS
from marki.data.pictures.lighting import METHODS
from marki.errors import InputError, naming, quote, suggest
from marki.rules import OTHER_NAMES, RULES, Rule
from marki.scenario import checks
from marki.scenario.checks import (
    Allowed,
    not_negative,
    positive,
    sequence,
    several,
    share,
    switch,
    text,
    whole,
    within,
    word,
)
from marki.scenario.declaring import declared, setting
from marki.scenario.notes import ColumnNotes

T = TypeVar("T")

CAPTIONS = ("title", "about")  # the only keys that stand outside the tables
SOURCES = ("gate", "inputs", "file", "images", "stimuli", "patterns", "points", "split")
ORDERS = ("table", "reverse", "shuffle", "mistakes")
READOUTS = ("last", "best", "pocket", "averaged", "voted", "bayesian")
VERDICTS = ("settled", "stuck", "cycling", "stopped")
RETINA_SIDE = 20  # reported
_SHORTEST_BEAT = 1000  # microseconds


def _rule_named(value: object) -> Rule:
    name = word([*RULES, *OTHER_NAMES])(value)
    return RULES[OTHER_NAMES.get(name, name)]


def _true_false_or_all(value: object) -> bool | str:
    try:
        return "all" if str(value).casefold() == "all" else switch(value)
    except InputError:
        raise checks.refusal('true, false or "all"', value) from None


_rule = Allowed(_rule_named, tuple(RULES))
_compete = Allowed(_true_false_or_all, (True, False, "all"))
_start = checks.word_or(("zeros", "random"), checks.weights)
_order = checks.word_or(ORDERS, several(whole(1, limits.RECORDS)))
# Comparisons note "by-size" for themselves: it is "large", whatever conventions are given.
_when = replace(word(("always", "never", "large", "by-size")), choices=("always", "never", "large"))
_columns, _knobs = several(checks.column), several(whole(0, limits.KNOBS))
_an_input, _units, _tally = whole(1, limits.INPUTS), whole(1, limits.KNOBS), whole(0, 10**15)
_degrees = within(0, 180, "from 0 to 180 degrees")
_proper_share = within(0, 1, "above 0 and below 1", lambda part: 0 < part < 1)
_gap = within(-0.5, 0.5, "from -0.5 to 0.5, in whole hundredths", lambda gap: gap * 100 % 1 == 0)
_pace = within(Fraction("0.001"), 1000, "from 0.001 to 1000")
_beat = checks.in_microseconds(within(Fraction("0.001"), 3600, "from 0.001 to 3600 seconds"))
_delay = checks.in_microseconds(
    within(0, 3600, "0, or from 0.000001 to 3600 seconds", lambda time: not 0 < time * 10**6 < 1)
)


@dataclass(frozen=True, eq=False)
class Source:
    """`[records]`: one of the `SOURCES`, and the keys that go with it."""

    gate: str | None = setting(word(GATES), "A logic gate, whose truth table is the records.")
    inputs: Any = setting(sequence, "A list of inputs for each record.")
    patterns: tuple[str, ...] | None = setting(several(text), "Text art, with # lit and . dark.")
    targets: Any = setting(sequence, "Each record's label or labels.", goes_with="inputs patterns")
    names: tuple[str, ...] = setting(
        several(text), "The inputs' names.", (), goes_with="inputs gate"
    )
    classes: tuple[object, ...] = setting(
        several(Allowed(lambda label: label)), "The labels in their order, low first.", ()
    )
    file: Path | None = setting(checks.path, "A table of records.")
    header: bool | None = setting(switch, "Whether the table has a header.", goes_with="file")
    target: tuple[str | int, ...] = setting(
        _columns,
        "A table's target columns, by name or number.",
        (),
        option="COLUMN",
        goes_with="file",
    )
    columns: tuple[str | int, ...] = setting(
        _columns,
        "A table's input columns, by name, number or range.",
        (),
        option="A,B,…",
        goes_with="file",
    )
    encoding: str | None = setting(
        text,
        "A text table's code page, such as cp1252, in place of the guess.",
        option="NAME",
        goes_with="file",
    )
    sheet: str | int | None = setting(
        checks.column, "A workbook's sheet, by name or number.", option="NAME", goes_with="file"
    )
    images: Path | None = setting(
        checks.path, "A folder with a subfolder of pictures for each class."
    )
    stimuli: str | None = setting(word(STIMULI), "Cards that marki draws.")
    typeface: tuple[str, ...] = setting(
        several(word(TYPEFACES)), "The typefaces of letters.", "sans", goes_with="stimuli"
    )
    count: int = setting(
        whole(1, limits.RECORDS), "How many of each class are drawn.", 1, goes_with="stimuli points"
    )
    shift: int = setting(
        whole(0, limits.RETINA_SIDE), "How far a figure may move, in cells.", 0, goes_with="stimuli"
    )
    rotation: Fraction = setting(
        _degrees, "How far a figure may turn, in degrees.", 0, goes_with="stimuli"
    )
    noise: Fraction = setting(
        share,
        "The share of cells flipped, or the points' standard deviation.",
        0,
        goes_with="stimuli points",
    )
    points: str | None = setting(word(POINTS), "Points that marki draws.")
    gap: Fraction = setting(_gap, "The gap between the classes.", 0.2, goes_with="points")
    width: int | None = setting(_an_input, "The number of inputs.", goes_with="gate points")
    notes: ColumnNotes = field(default_factory=ColumnNotes)

    @property
    def drawn(self) -> bool:
        """Whether the records come from the seed, so that another seed gives others."""
        return bool(self.stimuli or self.points)


@dataclass(frozen=True, eq=False)
class Unseen(Source):
    """`[test]`: any source of records, or a share of the training records."""

    split: Fraction | None = setting(
        _proper_share,
        "Hold out this share of the records, such as 0.2, and score on them.",
        option="SHARE",
    )


@dataclass(frozen=True, eq=False)
class Prepare:
    """`[prepare]`: whether the records are a data set, and the steps that prepare them."""

    when: str = setting(_when, "When the records are a data set.", "always")
    scale: bool = setting(switch, "Each input's range is mapped onto −1…+1.", True)
    gaps: bool = setting(switch, "A gap takes its column's median.", True)
    shuffle: bool = setting(switch, "The order is shuffle, unless another is given.", True)
    average: bool = setting(switch, "The read-out is averaged, unless another is given.", True)
    card: bool = setting(switch, "A card may be found in each picture, and cut out.", True)
    frame: bool = setting(switch, "Each figure may be centred, and brought to one size.", True)
    brightness: bool = setting(switch, "A picture may light its brighter cells.", True)
    ranges: Any = setting(sequence, "A [least, most] for each input, in place of the rows' own.")
    saturate: tuple[int, ...] | None = setting(
        several(_an_input), "The inputs whose sensors stop at the ends of their ranges."
    )
    lighting: str | None = setting(word(METHODS), "How pictures light the retina.")


@dataclass(frozen=True, eq=False)
class Unit:
    """`[unit]`: the conventions of a response unit."""

    coding: str = setting(word(("bipolar", "binary")), "Levels −1 and +1, or 0 and 1.", "bipolar")
    tie: str = setting(
        word(("undecided", "high", "low")), "The output at the threshold.", "undecided"
    )
    band: Fraction = setting(not_negative, "A sum this near the threshold is a tie too.", 0)
    threshold: Fraction = setting(checks.number, "The sum above which the output is high.", 0)
    bias_input: int = setting(whole(-1, 1), "The constant x₀, or 0 for no bias knob.", 1)
    compete: bool | str = setting(_compete, "Whether the largest sum alone lights its lamp.", True)
    feedback: bool = setting(switch, "The last response is one more input.", False)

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

    rule: Rule = setting(_rule, "The learning rule.", "hebbian", option="NAME")
    rate: Fraction = setting(
        positive, "The learning rate η, such as 0.1 or 1/3.", 0.5, option="NUMBER"
    )
    final_rate: Fraction | None = setting(not_negative, "A smooth rule's rate in the last epoch.")
    start: str | tuple[Fraction, ...] = setting(
        _start, "The start weights, bias first.", "zeros", option="W,W,…"
    )
    order: str | tuple[int, ...] = setting(
        _order,
        "The order of the records, which may be numbers such as 1,3,3,2.",
        "table",
        option="ORDER",
    )
    max_epochs: int = setting(whole(1, limits.EPOCHS), "The longest wait for a verdict.", 1000)
    epochs: int | None = setting(
        whole(0, limits.EPOCHS), "Run exactly this many epochs.", option="N"
    )
    steps: int | None = setting(
        whole(0, limits.STEPS), "Run exactly this many records.", option="N"
    )
    seed: int = setting(
        whole(0, 2**63 - 1), "Seeds the wiring, shuffles and faults.", 0, option="N"
    )
    batch: bool = setting(switch, "The changes are added up, and made at the epoch's end.", False)
    margin: Fraction = setting(positive, "The margin rule corrects inside this margin.", 0.1)
    prior: Fraction = setting(not_negative, "The strength λ of the logistic rule's prior.", 0)
    decay: Fraction = setting(share, "The share that the rule takes off each weight in a step.", 0)
    system: str = setting(word(("alpha", "beta", "gamma")), "The reinforcement system.", "alpha")
    quantised: bool = setting(switch, "A mistake gets one turn, not as many as put it right.", True)
    readout: str | None = setting(word(READOUTS), "How new records are answered.", option="NAME")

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
    """`[association]`: the retina and the plugboard of the 1960 rig.

    The numbers of units and photocells are as reported. The wires and the threshold are assumed.
    """

    units: int = setting(_units, "The number of association units.", 512)
    excitatory: int = setting(whole(1, 200), "The wires that excite each unit.", 10)
    inhibitory: int = setting(whole(0, 200), "The wires that inhibit each unit.", 10)
    threshold: int = setting(whole(-200, 200), "The excess of lit wires that fires a unit.", 1)
    retina: int = setting(whole(4, limits.RETINA_SIDE), "Photocells a side.", RETINA_SIDE)
    shared: bool = setting(switch, "Beyond the Mark I: each class has a knob on every unit.", False)
    wires: Any = setting(sequence, "For each unit, its photocells from 0, excitatory first.")
    patch: int | None = setting(
        whole(1, limits.RETINA_SIDE), "The side of the square that a unit sees."
    )
    reads: int | None = setting(_an_input, "The most inputs that a unit is wired to.")


@dataclass(frozen=True, eq=False)
class Hidden:
    """`[hidden]`: the fixed units of the hidden rig, listed or random."""

    weights: tuple[tuple[Fraction, ...], ...] = setting(
        checks.weight_lists, "A list for each unit, bias first.", ()
    )
    units: int | None = setting(_units, "So many random units, drawn from the seed.")

    @property
    def size(self) -> int:
        """The number of units, or 0 if neither key gives any."""
        return len(self.weights) or self.units or 0


@dataclass(frozen=True, eq=False)
class Hardware:
    """`[hardware]`: the ways in which the machine falls short of the ideal. All are assumed."""

    end_stop: Fraction | None = setting(positive, "No knob turns beyond plus or minus this.")
    jammed: tuple[int, ...] = setting(_knobs, "The motors that never turn.", ())
    photocell_noise: Fraction = setting(share, "The chance that a sensor misreads.", 0)
    motor_tolerance: Fraction = setting(share, "Each motor's speed is off by up to this share.", 0)
    backlash: Fraction = setting(not_negative, "The travel that a reversing motor loses.", 0)
    leakage: Fraction = setting(share, "The share that every knob loses at each record.", 0)
    dead_units: Fraction = setting(share, "The share of the units that get no signal.", 0)
    dead: tuple[int, ...] = setting(_knobs, "The knobs that get no signal.", ())
    pulled_wires: Fraction = setting(share, "The share of the plugboard's wires that are out.", 0)
    trainer_errors: Fraction = setting(share, "The chance of a wrong target.", 0)
    damage: Fraction = setting(share, "The share of the units that die in mid-run.", 0)
    damage_step: int = setting(whole(0, limits.STEPS), "The step after which they die.", 0)
    photocell_lag: int = setting(_delay, "Seconds by which the sensors are slow.", 0)
    relay_delay: int = setting(_delay, "Seconds by which the relays are late.", 0)
    motor_inertia: int = setting(_delay, "Seconds by which the motors are slow.", 0)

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
        return [key for key, value in vars(self).items() if value and key != "damage_step"]


class Timetable(NamedTuple):
    """How many microseconds the operator gives to each beat of a record."""

    present: int
    sum: int
    compare: int
    turn: int


@dataclass(frozen=True, eq=False)
class Timing:
    """`[timing]`, in seconds and held in microseconds. All assumed: no real timings were found."""

    present: int = setting(_beat, "Seconds to put a record up.", 0.4)
    sum: int = setting(_beat, "Seconds for the sum to form.", 0.4)
    compare: int = setting(_beat, "Seconds to compare it with the target.", 0.4)
    turn: int = setting(_beat, "Seconds for a correction.", 0.6)
    pace: Fraction = setting(_pace, "Every beat is this many times as quick.", 1)
    speed_up: Fraction = setting(
        within(1, 10, "from 1 to 10"), "The pace grows so with each epoch.", 1
    )

    def timetable(self, epoch: int) -> Timetable:
        """The beats of an epoch, counted from 0. None is ever shorter than a millisecond."""
        scale = float(self.speed_up) ** -epoch / float(self.pace)
        beats = (self.present, self.sum, self.compare, self.turn)
        return Timetable(*(max(round(beat * scale), _SHORTEST_BEAT) for beat in beats))

    def quickens_after(self, epoch: int) -> bool:
        """Whether any later epoch has a quicker timetable than this one."""
        return self.speed_up > 1 and max(self.timetable(epoch)) > _SHORTEST_BEAT


@dataclass(frozen=True, eq=False)
class Expect:
    """`[expect]`: results that `marki verify` checks."""

    verdict: str | None = setting(word(VERDICTS), "How the run ends.")
    epochs: int | None = setting(_tally, "The epochs begun.")
    corrections: int | None = setting(_tally, "The steps in which a knob moves.")
    wrong_now: int | None = setting(_tally, "The records that the final weights get wrong.")
    period: int | None = setting(_tally, "The length of the cycle, in epochs.")
    test_accuracy: Fraction | None = setting(share, "The share of the test records that is right.")
    weights: tuple[Fraction, ...] | None = setting(checks.weights, "The final weights.")
    trail: tuple[tuple[Fraction, ...], ...] = setting(
        several(checks.weights), "The weights after each of the first steps.", ()
    )
    tolerance: Fraction = setting(not_negative, "How far a weight or a share may be off.", 0)


TABLES: dict[str, type] = {
    "records": Source,
    "test": Unseen,
    "prepare": Prepare,
    "unit": Unit,
    "training": Training,
    "association": Association,
    "hidden": Hidden,
    "hardware": Hardware,
    "timing": Timing,
    "expect": Expect,
}
_DECLARED = {kind: declared(kind) for kind in (*TABLES.values(), ColumnNotes)}
SETTINGS = {
    f"{table}.{key}": declaration
    for table, kind in TABLES.items()
    for key, declaration in _DECLARED[kind].items()
}


def read_table(kind: type[T], table: str, written: Mapping[str, Any]) -> T:
    """The keys that are `written` in a table, checked. The others have their defaults."""
    known, values = _DECLARED[kind], {}
    for key, value in written.items():
        if key not in known:
            raise unknown_key(key, known, table)
        with naming(f"{table}.{key}", colon=False):
            values[key] = known[key].allowed(value)
    return kind(**values)


def unknown_key(key: str, known: Iterable[str], table: str = "") -> InputError:
    """Offers the right table for a key that stands in the wrong one, else the nearest key."""
    home = next((name for name in SETTINGS if name.endswith(f".{key}")), None)
    hint = f"Did you mean '{home}'?" if home else suggest(key, known)
    return InputError(f"unknown key {quote(f'{table}.{key}' if table else key)}. {hint}")
