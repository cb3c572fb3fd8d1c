"""The panel: its machines, and the state of the controls round them."""

from collections.abc import Iterator
from contextlib import contextmanager

from marki.errors import InputError
from marki.language import Languages, _
from marki.language.lines import reading_seconds
from marki.panel.model.dialogs import Dialogs
from marki.panel.model.host import Host
from marki.panel.model.machines import Machines
from marki.panel.model.manual import ManualControls
from marki.panel.model.overlay import Mode, Overlay
from marki.panel.model.pointer import Pointer
from marki.panel.model.transport import Transport
from marki.panel.model.viewing import Viewing
from marki.panel.theme import DARK, LIGHT, Theme
from marki.runs.setup import Setup
from marki.scenario.problem import Problem

LONGEST_FRAME = 0.25  # seconds that a host lets pass at once, so that a stall skips nothing
_READING_TIME = 9  # seconds for which a remark stays, at least


class Panel:
    """Holds the `machines`, the `viewing` of them, the `dialogs` and the keyboard's `pointer`.

    A `captioned` panel is for a film, and has no controls.
    """

    def __init__(
        self,
        setup: Setup,
        host: Host,
        theme: Theme = DARK,
        languages: Languages | None = None,
        *,
        captioned: bool = False,
    ) -> None:
        self.host, self.theme, self.languages = host, theme, languages or Languages()
        self.viewing, self.pointer = Viewing(), Pointer()
        self.dialogs = Dialogs(self.pointer)
        self.machines = Machines(setup, on_start=self.dialogs.close, save_edits=self.save_edits)
        self.overlay: Overlay | None = None
        self.sound_on = False
        self.remark, self._remark_left = "", 0.0
        self._own_mode, self._frame_time = Mode(captioned), 0.0

    @property
    def problem(self) -> Problem:
        """The first machine's problem, as it is now."""
        return self.machines.problem

    @property
    def transport(self) -> Transport:
        """What moves the machines in time."""
        return self.machines.transport

    @property
    def manual(self) -> ManualControls:
        """What works the first machine by hand."""
        return self.machines.manual

    @property
    def mode(self) -> Mode:
        """How the panel meets its user, which any overlay decides."""
        return self.overlay.mode if self.overlay else self._own_mode

    def lay_over(self, overlay: Overlay | None) -> None:
        """Put an overlay in front of the panel, or with None take it away."""
        self.overlay = overlay

    @property
    def heard(self) -> Transport:
        """The transport of the machine on show, whose sounds a host is to play."""
        return (self.overlay and self.overlay.transport) or self.transport

    @property
    def moving(self) -> bool:
        """Something moves, so the host should ask for frames at its full rate."""
        return self.transport.moving or (self.overlay is not None and self.overlay.moving)

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        transport = self.transport
        changed = self.overlay is not None and self.overlay.tick(seconds)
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
        for each in self.machines.instruments:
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
            timelines = [instruments.timeline for instruments in self.machines.instruments]
            if any(timeline.broken for timeline in timelines):
                self.transport.seek(min(timeline.position for timeline in timelines))

    def say(self, remark: str) -> None:
        """Show a remark in the sentence's place, long enough to read it. "" takes it away."""
        self.remark, self._remark_left = remark, max(_READING_TIME, reading_seconds(remark))

    def switch_theme(self) -> None:
        """Go from dark to light, or back."""
        self.theme = LIGHT if self.theme is DARK else DARK

    def switch_sound(self) -> None:
        """Turn the sound on or off, or say that there can be none."""
        if self.host.start_sound():
            self.sound_on = not self.sound_on
        else:
            self.say(_("There is no sound card, so the machine stays silent."))

    def save(self, problem: Problem) -> None:
        """Have the host save a problem, and say where. Raises InputError if it cannot."""
        self.say(self.host.save_setup(problem))
        self.machines.mark_saved(problem)

    def save_edits(self) -> None:
        """Save drawn cards and placed points, if there are unsaved ones."""
        if self.machines.edited and not self.mode.locked:  # a visitor's drawings are never written
            self.save(self.transport.timeline.latest_problem)
