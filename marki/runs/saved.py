"""A saved machine: one JSON file with its scenario, records, wiring, state and read-out."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from marki import limits
from marki.decoding import read_text
from marki.errors import InputError
from marki.exact.numerals import plain, to_json
from marki.exact.scaled import Array, Scaled
from marki.runs.committee import Committee
from marki.runs.in_flight import InFlight, Pulse
from marki.runs.packing import packed, unpacked
from marki.runs.state import EpochStart, State
from marki.runs.step import by_unit
from marki.scenario import checks
from marki.scenario.catalogue import from_tables
from marki.scenario.problem import Problem
from marki.scenario.resolving import resolve
from marki.scenario.scenario import Scenario
from marki.scenario.settings import READOUTS, VERDICTS
from marki.scenario.writing import self_contained, storable, to_toml

FORMAT, VERSION = "marki machine", 2
_COUNTERS = ("step", "epoch", "place", "corrections", "clock")
_FLAGS = ("called", "changed")
_OUTCOME = ("verdict", "period", "first_clean", "ramp")
_MOST_LISTED = 2000  # weights of a vote: any more are packed
_whole = checks.whole(0, 10**30)
_FRACTION = re.compile(r"-?\d{1,999}(/[1-9]\d{0,999})?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Saved:
    """All that a saved machine holds."""

    problem: Problem
    state: State
    committee: Committee


def is_saved(path: Path) -> bool:
    """By its first character, so that a saved machine may have any name."""
    try:
        with path.open("rb") as file:
            return file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    except (OSError, ValueError):
        return False


def saved_text(saved: Saved) -> str:
    """The file's text. Raises `InputError` if it is too large."""
    problem, state, committee = saved.problem, saved.state, saved.committee
    scenario = self_contained(problem)
    for table, keys in problem.rig.saved_settings().items():
        scenario[table] |= storable(keys)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "weights": storable(by_unit(problem, state.knobs)),
        "state": {
            **{name: getattr(state, name) for name in (*_COUNTERS, *_FLAGS, *_OUTCOME)},
            "weights_checksum": _checksum(state),
            "clicks_in_one": None if state.knobs.continuous else state.knobs.per,
            "stored": storable(state.stored.numbers()),
            "slack": storable(state.slack.numbers()),
            "seen": dict(state.seen),
            "in_flight": storable(asdict(state.in_flight)),
        },
        "readout": {
            "name": committee.readout,
            **_written_members(committee, problem),
            "votes": committee.votes,
        },
        "scenario": scenario,
    }
    text = _laid_out(document, "") + "\n"
    limits.refuse_over(limits.FILE_BYTES, len(text), "bytes for a saved machine")
    return text


def setup_file(problem: Problem) -> tuple[str, str]:
    """The suffix and text of a scenario file, or of an untrained machine if that is too large."""
    if len(problem.records) * problem.records.rows.width < limits.SCENARIO_BYTES / 8:
        text = to_toml(self_contained(problem))
        if len(text.encode(errors="replace")) <= limits.SCENARIO_BYTES:
            return ".toml", text
    return ".json", saved_text(Saved(problem, State.begin(problem), Committee()))


def read_saved(path: Path) -> Saved:
    """Open a file of this format or any earlier one. Raises `InputError` for any other file."""
    if path.is_file() and not is_saved(path):
        raise _foreign(path)
    return parse_saved(read_text(path, limits.FILE_BYTES), str(path))


def parse_saved(text: str, path: str, *, check: Callable[[Scenario], None] | None = None) -> Saved:
    """`read_saved` for a file's text. `check` may refuse its scenario before any record is read."""
    try:
        document = json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Save it again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _foreign(path)
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path} has format {version}, from a newer marki. Upgrade to open it.")
    try:
        if version == 1:
            document = _from_format_1(document)
        scenario = from_tables(dict(document["scenario"]), path)
        if check:
            check(scenario)
        problem = resolve(scenario)
        if problem.training.rate != (rate := scenario.training.rate):
            # It was trained at the rule's usual rate, whatever a new data set would be given.
            as_trained = problem.scenario.with_settings({"rate": rate} | scenario.claims)
            problem = replace(problem, scenario=as_trained)
        return Saved(problem, _state(document, problem), _committee(document, problem))
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(f"{path} is damaged ({reason}). Save it again.") from None


def _foreign(path: Path | str) -> InputError:
    return InputError(f"{path} is not a saved machine. Train one, and save it.")


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """The same machine in format 2. Format 1 had no delays, so nothing of it is in flight."""
    state = {
        **document["state"],
        "in_flight": {"afterglow": None, "pulses": [], "coast": None, "to_go": None},
    }
    return {**document, "version": 2, "state": state}


def _written_members(committee: Committee, problem: Problem) -> dict[str, Any]:
    if len(committee.votes) > 1 and len(committee.votes) * problem.knobs > _MOST_LISTED:
        return {"packed": [packed(stack) for stack in committee.stacks]}
    return {"members": [storable(member.numbers()) for member in committee.members]}


def _flight(written: dict[str, Any], problem: Problem, *, continuous: bool) -> InFlight:
    def floats(numbers: list[Any], length: int, name: str) -> Array:
        return _vector(numbers, length, name, continuous=True).counts

    def optional(name: str, length: int) -> Array | None:
        return None if written[name] is None else floats(written[name], length, name)

    pulses = tuple(
        Pulse(
            start=_whole(pulse["start"]),
            end=_whole(pulse["end"]),
            voltages=floats(pulse["voltages"], problem.units, "a pulse").tolist(),
            travel=floats(pulse["travel"], problem.knobs, "a pulse"),
        )
        for pulse in written["pulses"]
    )
    flight = InFlight(
        afterglow=optional("afterglow", problem.records.inputs.counts.shape[1]),
        pulses=pulses,
        coast=optional("coast", problem.knobs),
        to_go=optional("to_go", problem.knobs),
    )
    times = [time for pulse in pulses for time in (pulse.start, pulse.end)]
    if times != sorted(times) or any(pulse.start == pulse.end for pulse in pulses):
        raise ValueError("its pulses are out of order")
    if bool(pulses) != (flight.to_go is not None) or (pulses and not continuous):
        raise ValueError("its motors do not match its pulses")
    return flight


def _state(document: dict[str, Any], problem: Problem) -> State:
    written = document["state"]
    per = written["clicks_in_one"]
    vectors = written | {"weights": [weight for unit in document["weights"] for weight in unit]}
    parts = [
        _vector(vectors[name], problem.knobs, name, continuous=per is None)
        for name in ("weights", "stored", "slack")
    ]
    if per is not None:
        if not isinstance(per, int) or not 0 < per < 10**600:
            raise ValueError("clicks_in_one is no count")
        # Weights edited by hand may need a finer click, which the engines see to.
        parts = [part.refined(per) if per % part.per == 0 else part for part in parts]
    # A file need not give these. A run to a verdict settles in its first clean epoch.
    ramp = written.get("ramp")
    clean = written.get(
        "first_clean", written["epoch"] if written["verdict"] == "settled" else None
    )
    counts: dict[str, Any] = {name: _whole(written[name]) for name in _COUNTERS}
    counts |= {name: checks.switch(written[name]) for name in _FLAGS}
    knobs, stored, slack = parts
    state = State(
        knobs,
        stored,
        slack,
        **counts,
        verdict=checks.word(VERDICTS)(written["verdict"]),
        period=_whole(written["period"]) if written["verdict"] == "cycling" else None,
        seen=tuple(EpochStart(str(mark), _whole(at)) for mark, at in dict(written["seen"]).items()),
        in_flight=_flight(written["in_flight"], problem, continuous=per is None),
        first_clean=None if clean is None else _whole(clean),
        ramp=None if ramp is None else (_whole(ramp[0]), _whole(ramp[1])),
    )
    if state.place >= max(problem.epoch_length, 1):
        raise ValueError("its place is past the end of an epoch")
    # A verdict does not hold for weights that were edited by hand.
    return state if written["weights_checksum"] == _checksum(state) else state.disturbed()


def _checksum(state: State) -> int:
    return crc32(",".join(map(plain, state.knobs.numbers())).encode())


def _committee(document: dict[str, Any], problem: Problem) -> Committee:
    written, continuous = document["readout"], document["state"]["clicks_in_one"] is None
    if "packed" in written:
        stacks = unpacked(written["packed"], problem.knobs)
    else:
        stacks = tuple(
            _vector(member, problem.knobs, "the read-out", continuous=continuous)[np.newaxis]
            for member in written["members"]
        )
    votes = tuple(map(checks.whole(1, 10**15), written["votes"]))
    if len(votes) != sum(map(len, stacks)):
        raise ValueError("the read-out's votes do not match its members")
    return Committee(checks.word(READOUTS)(written["name"]), stacks, votes)


def _vector(written: list[Any], length: int, name: str, *, continuous: bool) -> Scaled:
    if len(written) != length:
        raise ValueError(f"{name} has {len(written)} numbers, not {length}")
    for number in written:
        is_decimal = type(number) in (int, Decimal) and abs(Decimal(number).adjusted()) < 330
        if not (is_decimal or _FRACTION.fullmatch(str(number))):
            raise ValueError(f"{name} holds something that is no number")
    exact = [Fraction(number) for number in written]
    return Scaled(np.array([float(x) for x in exact])) if continuous else Scaled.of(exact)


def _laid_out(value: object, indent: str) -> str:
    """Indented JSON, with a line for each key and for each record."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{to_json(key)}: {_laid_out(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return "[\n" + ",\n".join(inner + to_json(item) for item in value) + f"\n{indent}]"
    return to_json(value)
