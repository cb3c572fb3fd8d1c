"""The whole state of the panel, and what it needs from its host."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, Literal, Protocol

from marki.data.classes import Classes
from marki.data.labels import Label
from marki.errors import InputError
from marki.exact.scaled import Scaled
from marki.language import Languages, _
from marki.language.lines import reading_seconds
from marki.panel.box import Box
from marki.panel.model.actions import RawRecord, ShowRecord, TurnKnob, handled
from marki.panel.model.advice import with_way_out
from marki.panel.model.instruments import Instruments
from marki.panel.model.manual import ManualControls
from marki.panel.model.pointer import Pointer
from marki.panel.model.transport import Transport
from marki.panel.model.viewing import Viewing
from marki.panel.screen import Screen
from marki.panel.theme import DARK, LIGHT, Theme
from marki.results.prediction import new_records
from marki.runs.setup import Named, Setup, set_up
from marki.runs.state import State
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario

if TYPE_CHECKING:
    from marki.panel.model.events import Event

Dialog = Literal["menu", "scenarios", "help", "setup", "compare", "teach", "language", "answers"]
Request = Literal["quit", "fullscreen", "screenshot"]
# What becomes of an event: the panel gets it, or does not, or gets it on a new screen.
Noticed = Literal["pass", "used", "new screen"]

LONGEST_FRAME = 0.25  # seconds that a host lets pass at once, so that a stall skips nothing
_READING_TIME = 9  # seconds for which a remark stays, at least
_MOST_TAUGHT_CLASSES = 8


class Host(Protocol):
    """What the panel needs done at once. What can wait for the frame's end is a `Request`."""

    def save_setup(self, problem: Problem) -> str:
        """Keep a problem where the user can open it again, and return a sentence on where.

        Raises InputError if it cannot be kept.
        """

    def start_sound(self) -> bool:
        """Get ready to play sounds. False means that there is nothing to play them on."""


class Front(Protocol):
    """What stands between the panel and its user: the exhibit, or the drawing game."""

    @property
    def covers(self) -> bool:
        """It fills the screen, and nothing of the panel is drawn."""

    @property
    def moving(self) -> bool:
        """It needs frames even while the machine rests."""

    @property
    def transport(self) -> Transport | None:
        """That of a machine of its own, while it has one on show."""

    @property
    def sentence(self) -> str:
        """What a screen reader is to hear in place of the panel's sentence, if anything."""

    @property
    def state(self) -> dict[str, object]:
        """What a script may know of it, as plain values. No drawing is among them."""

    def tick(self, seconds: float) -> bool:
        """Let time pass, before the machine does. Returns whether the picture has changed."""

    def notice(self, event: "Event", screen: Screen) -> Noticed:
        """See an event before the panel does."""

    def draw(self, screen: Screen) -> Box:
        """Draw on the bare ground, and return the room that is left for the panel."""


class Panel:
    """One machine, or two side by side, with the state of every control round them.

    `instruments` has each machine's timeline and readings, `transport` moves them in time, and
    `manual` works the first by hand. All three are replaced when a machine starts afresh.
    """

    def __init__(
        self, setup: Setup, host: Host, theme: Theme = DARK, languages: Languages | None = None
    ) -> None:
        self._host, self.theme, self.languages = host, theme, languages or Languages()
        self.sound_on = False
        self.dialog: Dialog | None = None
        self.topic = 0  # the one open in the scenario list
        self.answers_page = 0
        self.pointer = Pointer()
        self.remark, self._remark_left = "", 0.0
        self.captioned = False  # a caption in place of the controls, for films and the exhibit
        self.locked = False  # visitors cannot change settings, write files or quit
        self.shows_keys = True  # in the menu and the help: a visitor may have no keyboard
        self.by_finger = False  # the host's chief pointer is a touch screen
        self.title = ""  # to show in place of the scenario's
        self.can_quit = True  # a page cannot close itself
        self.browsing = True  # the bundled scenarios may be opened
        self.front: Front | None = None
        self.viewing = Viewing()
        self.requests: list[Request] = []  # the host takes them out and grants them
        self._frame_time = 0.0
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
    def heard(self) -> Transport:
        """The transport of the machine on show, whose sounds a host is to play."""
        return (self.front and self.front.transport) or self.transport

    @property
    def moving(self) -> bool:
        """Something moves, so the host should ask for frames at its full rate."""
        return self.transport.moving or (self.front is not None and self.front.moving)

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        transport = self.transport
        changed = self.front is not None and self.front.tick(seconds)
        if self.transport is not transport:  # a tour's next machine has not waited all that time
            seconds = min(seconds, LONGEST_FRAME)
        self._frame_time = seconds
        if self.transport.moving:
            changed = True
            self.manual.held = None
        with self.guarded():
            self.transport.tick(seconds)
        self._remark_left -= seconds
        if self.remark and self._remark_left < 0:
            self.remark, changed = "", True
        return changed

    def refresh(self) -> None:
        """Take every machine's readings for the next frame."""
        averaged_over = self._frame_time if self.transport.outruns_the_eye else None
        held, picked = self.manual.held, self.manual.picked
        for each in self.instruments:
            each.refresh(held, averaged_over)
            each.view_data.refresh(
                each.scene, self.viewing, self._frame_time, held=held, picked=picked
            )

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """In this block an InputError, such as weights that overflow, becomes a remark."""
        try:
            yield
        except InputError as error:
            self.say(str(error))
            timelines = [instruments.timeline for instruments in self.instruments]
            if any(timeline.broken for timeline in timelines):
                self.transport.seek(min(timeline.position for timeline in timelines))

    def say(self, remark: str) -> None:
        """Show a remark in place of the sentence, for long enough to read it."""
        self.remark, self._remark_left = remark, max(_READING_TIME, reading_seconds(remark))

    def toggle_dialog(self, dialog: Dialog) -> None:
        """Open a dialog in place of any other, or close it if it is open."""
        self.dialog = None if dialog == self.dialog else dialog
        self.pointer.put_away()

    def close_dialog(self) -> None:
        """Close the dialog, if one is open, and put the keyboard's pointer away."""
        self.dialog = None
        self.pointer.put_away()

    def open_topic(self, topic: int) -> None:
        """Have the scenario list show a topic, counted from 0."""
        self.topic = topic

    def turn_answers(self, page: int) -> None:
        """Show a page of the answers for the rows that have no target, counted from 0."""
        self.dialog, self.answers_page = "answers", page

    def switch_pointer(self) -> None:
        """Bring the keyboard's pointer out, or put it away."""
        if self.pointer.point:
            self.pointer.put_away()
        else:
            self.pointer.next(0)
            self.say(_("Arrows move the pointer, Enter presses, Shift+arrows drag, and Esc ends."))

    def draw_with_keys(self) -> None:
        """Hold up a blank card, with the keyboard's pointer on the retina."""
        self.manual.clear()
        self.pointer.go_to("draw")
        self.say(_("Arrows move the pen, and Shift+arrows draw. Then press A to say what it is."))

    def switch_theme(self) -> None:
        """Go from dark to light, or back."""
        self.theme = LIGHT if self.theme is DARK else DARK

    def switch_sound(self) -> None:
        """Turn the sound on or off, or say that there can be none."""
        if self._host.start_sound():
            self.sound_on = not self.sound_on
        else:
            self.say(_("There is no sound card, so the machine stays silent."))

    # Machines

    def open(self, named: Named) -> None:
        """Save any edits, and run a scenario or a file. Raises InputError if it cannot be read."""
        try:
            setup = set_up(named, deck=False)
        except InputError as error:
            if isinstance(named, Path) and named.is_file():
                raise InputError(with_way_out(error)) from None
            raise
        self.save_edits()
        self.load(setup)

    def load(self, setup: Setup) -> None:
        """Run a set-up at teaching speed. Edits to the present one are dropped."""
        self._begin([Instruments(setup)], speed=1)
        self._saved_records = setup.problem.records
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

    def drop(self, path: Path) -> None:
        """Put a picture on the retina, or `open` any other file."""
        from marki.data.pictures.folders import is_picture

        if is_picture(path):
            self.hold_up_picture(lambda problem: new_records(problem, path).rows.values[0])
        else:
            self.open(path)

    def hold_up_picture(self, read: Callable[[Problem], Scaled]) -> None:
        """Put a picture on the retina, as `read` makes cells of it for this machine.

        A machine that cannot take one gives way to `draw`. Raises InputError as `read` does.
        """
        if not self.problem.records.rows.shape or self.comparing:
            self.open("draw")
        values = read(self.problem)
        self.manual.clear()
        self.manual.held = RawRecord.holding(values)

    # Saving

    def save_setup(self) -> None:
        """Have the host save the records and settings. Knobs set by hand become the start."""
        problem, timeline = self.problem, self.transport.timeline
        if any(isinstance(action, TurnKnob) for _step, action in timeline.actions):
            start = timeline.state().knobs.numbers()
            problem = replace(problem, scenario=problem.scenario.with_settings({"start": start}))
        self._save(problem)

    def save_edits(self) -> None:
        """Have the host save drawn cards and placed points, if there are unsaved ones."""
        if self.edited and not self.locked:  # a visitor's drawings are never written
            self._save(self.transport.timeline.latest_problem)

    @property
    def edited(self) -> bool:
        """There are drawn cards or placed points that have not been saved."""
        return self.transport.timeline.latest_problem.records is not self._saved_records

    def mark_saved(self) -> None:
        """Note that the records, as they now are, are kept somewhere else."""
        self._saved_records = self.transport.timeline.latest_problem.records

    def _save(self, problem: Problem) -> None:
        self.say(self._host.save_setup(problem))
        self._saved_records = problem.records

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
        self.manual = ManualControls(self.transport, self.save_edits)
        self.close_dialog()
