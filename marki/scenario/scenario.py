"""A scenario: every setting of a run, checked, with the defaults filled in."""

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar

from marki.errors import InputError, naming
from marki.rules import When
from marki.scenario import checks
from marki.scenario.changes import LENGTHS, dotted, normalised, overlaid
from marki.scenario.declaring import declared
from marki.scenario.notes import ColumnNotes
from marki.scenario.settings import (
    CAPTIONS,
    SOURCES,
    Association,
    Expect,
    Hardware,
    Hidden,
    Prepare,
    Source,
    Timing,
    Training,
    Unit,
    Unseen,
    read_table,
)

T = TypeVar("T")
S = TypeVar("S", bound=Source)

_NOTES = declared(ColumnNotes)
_GOES_WITH = {key: each.goes_with for key, each in declared(Source).items() if each.goes_with}
_GOES_WITH |= dict.fromkeys(_NOTES, ("inputs",))
_CLAIMS = (*CAPTIONS, "expect")
_USUAL_POINTS = 50


class Scenario:
    """The settings of a run. Tables of the file format, and short forms, are keywords:

    >>> Scenario([[3, 3], [4, 3], [1, 1]], [1, 1, -1], rate=1, unit={"tie": "low"}).unit.tie
    'low'

    Its `claims` hold for the set-up that they were written for. A copy that runs otherwise has
    only those that were given with the change.
    """

    written: dict[str, Any]  # the tables as they were given, with no defaults

    def __init__(
        self,
        inputs: Any = None,
        targets: Any = None,
        *,
        source: str = "The scenario",
        **settings: Any,
    ) -> None:
        arrays = {"records.inputs": inputs, "records.targets": targets}
        self.source = source
        self.lapsed: dict[str, Any] = {}  # the claims that changes have put an end to
        with naming(source):
            self.written = _as_tables(dotted(arrays | settings))
            self._read_tables()
            self._check_fit()

    def with_settings(self, settings: Mapping[str, Any]) -> "Scenario":
        """A copy with changes, keyed as `"unit.tie"`, by short forms or by whole tables."""
        if not settings:
            return self
        with naming(self.source):
            changes = normalised(settings)
            if any(name.startswith("prepare") for name in changes):
                changes.setdefault("prepare.when", "always")
            kept = {name: _kept(name, table, changes) for name, table in self.written.items()}
            changed = overlaid(kept, changes)
        other = Scenario(source=self.source, **changed)
        other.lapsed = self.lapsed
        if self.claims and not self._runs_like(other, changes):
            return self.disturbed().with_settings(settings)
        return other

    def disturbed(self) -> "Scenario":
        """Without its claims, for a set-up that has changed in more than its settings."""
        if not self.claims:
            return self
        other = copy(self)
        other.lapsed = self.claims | self.lapsed
        other.written = {name: table for name, table in self.written.items() if name not in _CLAIMS}
        other.about, other.expect = "", Expect()
        return other

    def with_seed(self, seed: int) -> "Scenario":
        """As `with_settings` for the seed alone, but quick: no other setting is read again."""
        with naming(self.source):
            seed = read_table(Training, "training", {"seed": seed}).seed
        other = copy(self if seed == self.training.seed else self.disturbed())
        other.written = other.written | {
            "training": self.written.get("training", {}) | {"seed": seed}
        }
        other.training = replace(self.training, seed=seed)
        return other

    @property
    def claims(self) -> dict[str, Any]:
        """What it says about itself, as settings: any title, caption and `[expect]`."""
        return {name: self.written[name] for name in _CLAIMS if name in self.written}

    @property
    def own_title(self) -> str:
        """Its title, or else the name of its table or folder. It may have neither."""
        folder = self.records.images
        path = folder.resolve() if folder else self.records.file
        return str(self.written.get("title", path.name if path else ""))

    @property
    def title(self) -> str:
        """Its own title, or else the name by which it was opened."""
        return self.own_title or Path(self.source).name

    @property
    def names_a_length(self) -> bool:
        """Whether `steps`, `epochs` or `max_epochs` was given, and not left to the default."""
        return any(name in dotted(self.written) for name in LENGTHS)

    @property
    def prepared(self) -> bool:
        """Whether the records are a data set. Once a scenario is resolved, this is settled."""
        return self.prepare.when == "always"

    def without(self, *tables: str) -> "Scenario":
        """A copy in which these tables have their defaults."""
        written = self.disturbed().written
        kept = {name: table for name, table in written.items() if name not in tables}
        return Scenario(source=self.source, **kept)

    def _runs_like(self, other: "Scenario", changes: Mapping[str, Any]) -> bool:
        """Whether these changes, which gave the other, leave the run as it was."""
        # Only slow parts let the timetable change what is learnt.
        harmless = _CLAIMS if self.hardware.slow else (*_CLAIMS, "timing")
        named = {name for name in changes if name.partition(".")[0] not in harmless}
        if self.prepare.when != "never" and not named <= dotted(self.written).keys():
            return False  # a data set's defaults are not settled yet
        tables = {name.partition(".")[0] for name in named}
        return all(_alike(getattr(self, table), getattr(other, table)) for table in tables)

    def _read_tables(self) -> None:
        written = self.written
        self.about: str = written.get("about", "")
        self.records = _source(Source, "records", written.get("records", {}))
        self.test = None
        if "test" in written:
            self.test = _source(Unseen, "test", _shaped_alike(written["test"], written["records"]))
        self.prepare = read_table(Prepare, "prepare", written.get("prepare", {"when": "never"}))
        self.hardware = self._read(Hardware)
        self.timing = self._read(Timing)
        self.expect = self._read(Expect)
        self.association = self._read(Association) if "association" in written else None
        self.hidden = self._read(Hidden) if "hidden" in written else None

        # The defaults that follow from the coding, the rule and the rig
        binary = self._read(Unit).coding == "binary"
        usual_rule = "difference" if binary else "hebbian"
        rule = self._read(Training, rule=usual_rule).rule
        unsupervised = rule.smooth and not rule.taught
        self.training = self._read(
            Training,
            rule=usual_rule,
            rate=0.01 if unsupervised or rule.fits_sums else None,
            start=None if rule.taught else "random",
        )
        self.unit = self._read(
            Unit,
            tie="low" if binary else None,
            threshold=0.5 if binary and rule.fits_sums else None,
            bias_input=0 if unsupervised or self.association else None,
        )

    def _read(self, kind: type[T], **defaults: Any) -> T:
        """One table, checked. Any `defaults` but None stand in for those that it declares."""
        table = kind.__name__.lower()
        usual = {key: value for key, value in defaults.items() if value is not None}
        return read_table(kind, table, usual | self.written.get(table, {}))

    def _check_fit(self) -> None:
        """Refuse settings that contradict each other, or that would silently do nothing."""
        training, unit, hardware = self.training, self.unit, self.hardware
        rule, rig, hidden = training.rule, self.association, self.hidden
        misfits = {
            "give training.epochs or training.steps, not both.": (
                training.epochs is not None and training.steps is not None
            ),
            "the 1960 rig has no bias knob. Remove unit.bias_input.": rig and unit.bias_input,
            "[association] and [hidden] select different rigs. Keep one.": rig and hidden,
            "[hidden] needs a number of random units, or a list of weights for each unit.": (
                hidden and not hidden.size
            ),
            "hidden.weights lists another number of units than hidden.units. Keep one.": (
                hidden and hidden.units not in (None, hidden.size)
            ),
            "give association.patch or association.reads, not both.": (
                rig and rig.patch and rig.reads
            ),
            "the beta and gamma systems need the 1960 rig. Add an [association] table.": (
                training.system != "alpha" and not rig
            ),
            "the beta and gamma systems need a threshold rule, such as hebbian or forced.": (
                training.system != "alpha" and rule.smooth
            ),
            "hardware.pulled_wires needs the 1960 rig. Add an [association] table.": (
                hardware.pulled_wires and not rig
            ),
            "hardware.damage needs hardware.damage_step, the step after which it strikes.": (
                hardware.damage and "damage_step" not in self.written["hardware"]
            ),
            "training.quantised = false needs a rule that acts on mistakes, and no batch.": (
                not training.quantised and (rule.when != When.MISTAKE or training.batch)
            ),
            "training.decay needs a rule that acts on every record. Try hardware.leakage.": (
                training.decay and rule.when != When.ALWAYS
            ),
            "training.final_rate needs a smooth rule, such as delta or logistic.": (
                training.final_rate is not None and not rule.smooth
            ),
            "the order of mistakes needs a rule that acts on mistakes, and no batch.": (
                training.order == "mistakes" and (rule.when != When.MISTAKE or training.batch)
            ),
            'unit.compete = "all" needs a rule that acts on mistakes.': (
                unit.compete == "all" and rule.when != When.MISTAKE
            ),
            "unit.feedback needs the records in table order, since they are a sequence.": (
                unit.feedback and training.order != "table"
            ),
            "unit.feedback needs the records as typed, neither prepared nor split.": (
                unit.feedback and (self.prepared or (self.test and self.test.split))
            ),
            "unit.feedback needs a rule with a teacher, and no [association] table.": (
                unit.feedback and (rig or not rule.taught)
            ),
            "training.prior needs the logistic rule.": training.prior and rule.name != "logistic",
            "the bayesian read-out needs the logistic rule and a training.prior above 0.": (
                training.readout == "bayesian" and not training.prior
            ),
            "the margin and unsupervised rules need a unit.threshold of 0.": (
                unit.threshold and (rule.when == When.MARGIN or (rule.smooth and not rule.taught))
            ),
        }
        for message, found in misfits.items():
            if found:
                raise InputError(message)


def _as_tables(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted settings as the tables of a scenario file."""
    written: dict[str, Any] = {}
    for name, value in settings.items():
        if name in CAPTIONS:
            with naming(name, colon=False):
                written[name] = checks.text(value)
            continue
        table, dot, key = name.partition(".")
        written.setdefault(table, {})
        if dot:
            written[table][key] = value
    for table in ("records", "test"):
        if names := column_names(written.get(table, {}).get("inputs")):
            written[table].setdefault("names", names)
    return written


def _alike(first: Any, second: Any) -> bool:
    """Whether two tables, of which either may be None, have the same value for every key."""
    if first is None or second is None:
        return first is second
    pairs = ((getattr(first, key.name), getattr(second, key.name)) for key in fields(first))
    return all(
        a is b or (isinstance(b, Hashable) and isinstance(a, Hashable) and a == b) for a, b in pairs
    )


def column_names(frame: object) -> list[str]:
    """The headings of a data frame. Empty for anything else, or where they only count from 0."""
    columns = list(getattr(frame, "columns", ()))
    return [] if columns == list(range(len(columns))) else [str(name) for name in columns]


def _kept(name: str, table: Any, changes: Mapping[str, Any]) -> Any:
    """A new source of records drops the keys that went with the old one, as new hidden units do."""
    if name == "hidden" and any(change.startswith("hidden.") for change in changes):
        return {}
    sources = {source for source in SOURCES if f"{name}.{source}" in changes}
    if name not in ("records", "test") or not sources:
        return table
    if column_names(changes.get(f"{name}.inputs")):
        table = {key: value for key, value in table.items() if key not in ("names", *_NOTES)}
    if sources <= set(table):
        return table
    return {key: value for key, value in table.items() if sources & set(_GOES_WITH.get(key, ()))}


def _shaped_alike(test: Mapping[str, Any], records: Mapping[str, Any]) -> dict[str, Any]:
    """Test records of the same gate or points have the training records' shape, unless told."""
    kinds = [kind for kind in ("gate", "points") if kind in test and kind in records]
    alike = any(str(test[kind]).casefold() == str(records[kind]).casefold() for kind in kinds)
    shape = {key: records[key] for key in ("width", "gap", "noise") if alike and key in records}
    return shape | dict(test)


def _source(kind: type[S], table: str, written: Mapping[str, Any]) -> S:
    """`[records]` or `[test]`, with marki's own notes held apart from its settings."""
    settings = ({"count": _USUAL_POINTS} if "points" in written else {}) | dict(written)
    notes = {key: settings.pop(key) for key in _NOTES if key in settings}
    source = replace(read_table(kind, table, settings), notes=read_table(ColumnNotes, table, notes))
    given = [name for name in SOURCES if name in written]
    if len(given) != 1:
        found = f"It has {' and '.join(given)}." if given else "It has none."
        raise InputError(f"[{table}] needs exactly one of: {', '.join(SOURCES)}. {found}")
    for name, partners in _GOES_WITH.items():
        if name in written and given[0] not in partners:
            raise InputError(f"{table}.{name} goes with {' or '.join(partners)}, not {given[0]}.")
    for name in ("gap", "noise") if source.points == "random" else ("width",):
        if source.points and name in written:
            raise InputError(f'{table}.{name} does not go with points = "{source.points}".')
    return source
