"""A panel's whole state as one word, for an address or a page: set-ups, actions and the step.

The word is JSON, deflated, in the base64 of addresses. It is read as a stranger's: it holds only
values, each of which is checked, and it can name no file.
"""

import base64
import json
import re
import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

from marki import limits
from marki.errors import InputError
from marki.exact.numerals import to_json
from marki.language import _
from marki.panel.model.actions import (
    Action,
    ChangeSettings,
    RawRecord,
    SetRecord,
    ShowRecord,
    TurnKnob,
    rules_in_mid_run,
)
from marki.panel.model.panel import Panel
from marki.runs.saved import Saved, parse_saved, saved_text
from marki.runs.setup import Setup, set_up
from marki.scenario import checks
from marki.scenario.catalogue import is_bundled
from marki.scenario.problem import Problem
from marki.scenario.resolving import check_sizes
from marki.scenario.writing import storable
from marki.web.dropped import refuse_paths

_VERSION = 1
_FRACTION = re.compile(r"-?\d{1,140}(/[1-9]\d{0,90})?", re.ASCII)
# All that the panel changes in mid-run. Other settings could change the machine's shape.
_CHANGEABLE = {
    *("training.rate", "training.rule", "training.order"),
    *("hardware.dead_units", "hardware.photocell_noise", "hardware.jammed", "hardware.dead"),
}
_LONGEST_WORD = 500_000  # characters: some browsers refuse an address of a million
_PIECE = 0.05  # seconds of replay between two frames
_step = checks.whole(0, limits.STEPS)


def word_for_setup(setup: Setup) -> str:
    """The word that opens a set-up and runs it. Raises InputError if it is too large."""
    return _packed([_machine(setup)], running=True)


def word_for_step(setup: Setup, step: int) -> str:
    """The word that opens a set-up, paused after a step. Raises InputError if it is too large."""
    return _packed([_machine(setup)], actions=[], step=step, held=None)


def word_for_panel(panel: Panel) -> str:
    """The word that opens a panel as it now is, paused. Raises InputError if it is too large."""
    timeline = panel.transport.timeline
    actions = [[step, *_written(action)] for step, action in timeline.actions]
    # A drag leaves an action for each frame, of which only the last counts.
    lasting = [this for this, then in pairwise(actions) if not _replaces(then, this)]
    return _packed(
        [_machine(each.timeline.setup, each.label) for each in panel.machines.instruments],
        actions=lasting + actions[-1:],
        step=timeline.position,
        held=_written_record(panel.manual.held),
        view=panel.viewing.current(panel.problem),
    )


def page_contents(entries: Iterable[tuple[str, str, str]]) -> str:
    """The name, title and word of each of a page's own set-ups, as JSON to stand in its HTML."""
    return json.dumps(list(entries)).replace("<", r"\u003c")


def holds_records(panel: Panel) -> bool:
    """Whether the panel's word would carry records that are not marki's own."""
    timeline = panel.transport.timeline
    edited = any(isinstance(action, SetRecord | ShowRecord) for _at, action in timeline.actions)
    return edited or "name" not in _machine(timeline.setup)


def fits_an_address(word: str) -> bool:
    """Whether a word of our own making is small enough for a browser, and to be followed."""
    text = zlib.decompress(base64.urlsafe_b64decode(word + "=="))
    return len(word) <= _LONGEST_WORD and len(text) <= limits.SCENARIO_BYTES


def setup_in(word: str) -> Setup:
    """The first machine's set-up, in a word that came with the page."""
    return _setup(_unpacked(word, limits.FILE_BYTES)["machines"][0])


def follow(panel: Panel, word: str, limit: int) -> Iterator[bool]:
    """Open a word's set-ups and play them to its step, yielding often enough to draw frames.

    Raises InputError if the word is damaged, or holds more than `limit` bytes.
    """
    try:
        state = _unpacked(word, limit)
        machines = state["machines"][:2]
        first, *others = map(_setup, machines)
        panel.save_edits()
        panel.machines.load(first)
        if others:
            label, other_label = (checks.text(machine["label"]) for machine in machines)
            panel.machines.compare(others[0], (label, other_label))
        if state.get("running"):
            return
        if "view" in state:
            panel.viewing.choose(checks.text(state["view"]))
        for step, *written in state["actions"]:
            yield from _play_to(panel, _step(step))
            panel.manual.act(_action(written, panel.problem))
            yield True
        yield from _play_to(panel, _step(state["step"]))
        panel.manual.held = _record(state["held"], panel.problem) if state["held"] else None
        panel.machines.mark_saved(panel.transport.timeline.latest_problem)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError, zlib.error):
        raise InputError(_("This link is cut off or damaged. Ask for it again.")) from None


def _play_to(panel: Panel, step: int) -> Iterator[bool]:
    transport, stride = panel.transport, 16
    while transport.timeline.position + stride < step and not transport.timeline.idle:
        began = time.perf_counter()
        transport.seek(transport.timeline.position + stride)
        if time.perf_counter() - began < _PIECE:
            stride *= 2
        else:
            stride = max(stride // 2, 1)
            yield True
    transport.seek(step)


def _packed(machines: list[dict[str, str]], **state: object) -> str:
    text = to_json({"version": _VERSION, "machines": machines} | state)
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 9)).decode().rstrip("=")


def _unpacked(word: str, limit: int) -> Any:
    inflater = zlib.decompressobj()
    text = inflater.decompress(base64.urlsafe_b64decode(word + "=="), limit)
    if inflater.unconsumed_tail:
        raise InputError(f"The link holds more than {limit:,} bytes, which is the limit.")
    if not inflater.eof:
        raise ValueError("cut off")
    state = json.loads(text, parse_float=Decimal)
    if state["version"] != _VERSION:
        raise InputError(_("This link is from a newer marki. Open it in a newer page."))
    return state


def _machine(setup: Setup, label: str = "") -> dict[str, str]:
    """A bundled scenario by its name, and any other as a saved machine."""
    name, text = setup.problem.scenario.source, _saved(setup)
    if is_bundled(name) and text == _saved(set_up(name, deck=False)):
        return {"name": name, "label": label}
    return {"saved": text, "label": label}


def _saved(setup: Setup) -> str:
    return saved_text(Saved(setup.problem, setup.state, setup.earlier))


def _setup(machine: dict[str, Any]) -> Setup:
    if "name" in machine:
        if not is_bundled(machine["name"]):
            raise InputError(_("The link names a scenario that this page does not have."))
        return set_up(machine["name"], deck=False)
    saved = parse_saved(machine["saved"], _("The link"), check=refuse_paths)
    return Setup(saved.problem, saved.state.extended(saved.problem), saved.committee)


def _replaces(later: list[Any], earlier: list[Any]) -> bool:
    """Whether two written actions of one step set the same knob or record, and remove none."""
    return later[1] in ("turn", "set") and later[:3] == earlier[:3] and all([later[3], earlier[3]])


def _written(action: Action) -> list[Any]:
    match action:
        case TurnKnob(knob, to):
            return ["turn", knob, str(to)]
        case ChangeSettings(settings):
            return ["change", storable(settings)]
        case SetRecord(record, raw):
            return ["set", record, _written_record(raw)]
        case ShowRecord(raw):
            return ["show", _written_record(raw)]


def _action(written: list[Any], problem: Problem) -> Action:
    match written:
        case ["turn", knob, to]:
            return TurnKnob(checks.whole(0, problem.knobs - 1)(knob), _fraction(to))
        case ["change", dict(settings)] if settings.keys() <= _CHANGEABLE:
            changed = problem.scenario.with_settings(settings)
            if changed.training.rule.name not in rules_in_mid_run(problem):
                raise ValueError("a rule that reads the records otherwise")
            check_sizes(replace(problem, scenario=changed))
            return ChangeSettings(settings)
        case ["set", record, raw]:
            place = checks.whole(0, len(problem.records))(record)
            return SetRecord(place, None if raw is None else _record(raw, problem, taught=True))
        case ["show", raw]:
            return ShowRecord(_record(raw, problem, taught=True))
    raise ValueError("no such action")


def _written_record(raw: RawRecord | None) -> list[Any] | None:
    if raw is None:
        return None
    return [" ".join(map(str, raw.values)), list(map(int, raw.labels)), raw.drawn]


def _record(written: list[Any], problem: Problem, *, taught: bool = False) -> RawRecord:
    text, numbers, drawn = written
    values = tuple(map(_fraction, str(text).split()))
    if len(values) != problem.records.rows.width:
        raise ValueError("another width")
    columns = zip(problem.classes.labels, numbers, strict=taught)
    labels = tuple(checks.whole(0, len(known) - 1)(number) for known, number in columns)
    return RawRecord(values, labels, drawn=checks.switch(drawn))


def _fraction(text: str) -> Fraction:
    if not _FRACTION.fullmatch(text) or abs(Fraction(text)) > 10**limits.EXPONENT:
        raise ValueError("no number within the limits")
    return Fraction(text)
