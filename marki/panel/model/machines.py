"""The machine on show, or two side by side, and the ways in which they start afresh."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from marki.data.classes import Classes
from marki.data.labels import Label
from marki.panel.model.actions import ShowRecord, TurnKnob, handled
from marki.panel.model.instruments import Instruments
from marki.panel.model.manual import ManualControls
from marki.panel.model.transport import Transport
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario

_MOST_TAUGHT_CLASSES = 8


class Machines:
    """One machine or two, paused at the start.

    `instruments` has each one's timeline and readings, `transport` moves them in time, and `manual`
    works the first by hand. All three are replaced at a fresh start, and then `on_start` is called.
    `save_edits` is called before an action in the past drops drawn cards or placed points.
    """

    def __init__(
        self, setup: Setup, *, on_start: Callable[[], object], save_edits: Callable[[], object]
    ) -> None:
        self._on_start, self._save_edits = on_start, save_edits
        self.load(setup)
        self.transport.pause()

    @property
    def problem(self) -> Problem:
        """The first machine's problem, as it is now."""
        return self.transport.timeline.problem

    @property
    def described(self) -> Scenario:
        """The scenario whose title and caption hold for every machine on show.

        A second machine is a changed copy of the first, so it has kept only what holds for both.
        """
        scenario = self.problem.scenario
        return self.instruments[-1].timeline.problem.scenario if scenario.claims else scenario

    @property
    def comparing(self) -> bool:
        """Two machines are on show."""
        return len(self.instruments) > 1

    @property
    def edited(self) -> bool:
        """There are drawn cards or placed points that have not been saved."""
        return self.transport.timeline.latest_problem.records is not self._saved_records

    def mark_saved(self, problem: Problem) -> None:
        """Note that a problem's records are kept somewhere else."""
        self._saved_records = problem.records

    def load(self, setup: Setup) -> None:
        """Run a set-up at teaching speed. Edits to the present one are dropped."""
        self._begin([Instruments(setup)], speed=1)
        self.mark_saved(setup.problem)
        self.transport.run()

    def reset(self) -> None:
        """Put the knobs back to their start. Records and settings stay as they are now."""
        first, *others = self.instruments
        restarted = [Instruments(self._restarted(), first.label)]
        restarted += [Instruments(other.timeline.setup, other.label) for other in others]
        self._begin(restarted, self.transport.speed)

    def compare(self, other: Setup, labels: tuple[str, str]) -> None:
        """Run this machine from its start beside another, each under its label."""
        pair = [Instruments(self._restarted(), labels[0]), Instruments(other, labels[1])]
        self._begin(pair, self.transport.speed)
        self.transport.run()

    def compare_with(self, settings: Mapping[str, Any], labels: tuple[str, str]) -> None:
        """Compare with a machine that has these settings, or with none has ideal hardware."""
        setup = self._restarted()
        scenario = setup.problem.scenario
        changed = scenario.with_settings(settings) if settings else scenario.without("hardware")
        problem = replace(setup.problem, scenario=changed)
        same_start = Setup(problem, setup.state.disturbed(new_epoch=True))
        self.compare(Setup.fresh(problem) if "start" in settings else same_start, labels)

    def stop_comparing(self) -> None:
        """Keep only the first machine, at its start."""
        self._begin([Instruments(self._restarted())], self.transport.speed)

    @property
    def can_add_class(self) -> bool:
        """A drawing is held, and the machine could take one more class."""
        problem, columns = self.problem, self.problem.classes.labels
        return (
            self.manual.held is not None
            and problem.rig.has_retina
            and problem.scenario.training.system != "beta"
            and len(columns) == 1
            and len(columns[0]) < _MOST_TAUGHT_CLASSES
        )

    def add_class(self) -> None:
        """Teach the drawing as a new class. The code changes, so the machine starts afresh."""
        problem, drawing = self.transport.timeline.latest_problem, self.manual.held
        known = problem.classes.labels[0]
        letters = (Label.of(letter, letter) for letter in ascii_uppercase)
        labels = [*known, next(label for label in letters if label not in known)]
        coded = problem.rig.codes_classes
        problem = replace(problem, classes=Classes.of([labels], coded=coded, sort=False))
        problem = replace(problem, records=problem.present(problem.records.rows), test=None)
        self._begin([Instruments(Setup.fresh(handled(problem)))], self.transport.speed)
        self.manual.held = drawing
        self.manual.teach((len(known),))

    def _restarted(self) -> Setup:
        timeline = self.transport.timeline
        first, problem = timeline.setup, timeline.latest_problem
        if all(isinstance(action, TurnKnob | ShowRecord) for _step, action in timeline.actions):
            return first
        return Setup(problem, State.begin(problem, first.state.knobs))

    def _begin(self, instruments: Sequence[Instruments], speed: float) -> None:
        knob_scale = max(each.knob_scale for each in instruments)
        for each in instruments:  # knobs can be compared only on one scale
            each.knob_scale = knob_scale
        self.instruments = instruments
        self.transport = Transport(instruments, speed)
        self.manual = ManualControls(self.transport, self._save_edits)
        self._on_start()
