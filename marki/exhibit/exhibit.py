"""The exhibit: a tour that runs by itself, hands over to a visitor, and takes itself back."""

import gc
import math
from collections.abc import Callable, Sequence

from marki.exhibit.camera import Camera
from marki.exhibit.demonstration import Demonstration
from marki.exhibit.game import Game, GameClass, classes_of
from marki.exhibit.game_overlay import GameOverlay
from marki.exhibit.pacing.playback import Playback
from marki.exhibit.parts import band, game_screen
from marki.exhibit.parts.fittings import LANGUAGE, Caption
from marki.exhibit.slides import Decoder, Slide, decoded_by_pillow
from marki.exhibit.staff_exit import StaffExit
from marki.exhibit.tours.tour import Stop, Tour
from marki.language import _, current, ngettext
from marki.panel.box import Box, Point
from marki.panel.hotspots import hotspot_at
from marki.panel.model.events import Event, Key, Move, Press
from marki.panel.model.handler import WOBBLE
from marki.panel.model.overlay import Mode, Noticed
from marki.panel.model.panel import LONGEST_FRAME, Panel
from marki.panel.model.transport import Transport
from marki.panel.screen import Screen
from marki.scenario.catalogue import is_bundled

COUNTDOWN = 10  # seconds of warning, after the tour's `idle`
_BETWEEN_COLLECTIONS = 60  # seconds, at most, while visitors keep the tour from going on


class Exhibit:
    """Locks a panel, becomes its `Overlay`, and plays a tour on it, round and round.

    `place` counts the stop on show from 0. A `filmed` exhibit invites nobody, keeps time by its
    ticks alone, and stays at its last stop. `decode` gives the pixels of a stop's picture.
    """

    def __init__(
        self,
        panel: Panel,
        tour: Tour,
        *,
        filmed: bool = False,
        camera: Camera | None = None,
        decode: Decoder = decoded_by_pillow,
    ) -> None:
        self._panel, self._tour, self._filmed = panel, tour, filmed
        self._camera, self._decode = camera, decode
        self._game_stop = next((stop for stop in tour.stops if stop.kind == "game"), None)
        self.playing: GameOverlay | None = None  # a visitor's game
        self.touring = True
        self._untouched = self._uncollected = 0.0  # seconds
        self._touched_at: Point = (0, 0)
        self._exit = StaffExit()
        self._has_keyboard = True
        self.go_to(0)
        panel.lay_over(self)

    @property
    def mode(self) -> Mode:
        """Locked, and captioned during the tour. A user's own file goes by its stop's title."""
        renamed = self._renamed and not self._panel.transport.timeline.actions
        title = self.stop.title.shown(current().code) if renamed else ""
        return Mode(captioned=self.touring, locked=True, shows_keys=self._has_keyboard, title=title)

    @property
    def stop(self) -> Stop:
        """The stop on show, or the one at which a visitor took over."""
        return self._tour.stops[self.place]

    @property
    def covers(self) -> bool:
        """The game or a picture fills the screen."""
        return self.playing is not None or self.stop.kind != "run"

    @property
    def moving(self) -> bool:
        """A game needs frames, or a run that is paused at a cut, or staff on their way out."""
        playing = self.playing is not None and self.playing.moving
        steering = self.touring and self._playback is not None and not self._playback.finished
        return playing or steering or self._demonstration is not None or self._exit.begun

    @property
    def transport(self) -> Transport | None:
        """That of a game's machine."""
        if self._demonstration:
            return self._demonstration.game.learner.transport
        return self.playing.transport if self.playing else None

    @property
    def sentence(self) -> str:
        """The words of the game or of the stop, or else any warning."""
        if self.playing:
            return self.playing.sentence
        return " ".join(filter(None, self._caption())) if self.touring else self._warning()

    @property
    def state(self) -> dict[str, object]:
        """The `stop`, counted from 1, whether it is `touring`, and any visitor's `game`."""
        game = self.playing.state if self.playing else {}
        return {"stop": self.place + 1, "touring": self.touring, **game}

    def go_to(self, place: int) -> None:
        """Forget all that a visitor has done, and play the tour from one of its stops."""
        panel = self._panel
        self.place, self._elapsed = place % len(self._tour.stops), 0.0
        if self.playing:
            self.playing.game.start_again()
        stop, self.playing, self.touring = self.stop, None, True
        self._demonstration = Demonstration(_classes(stop)) if stop.kind == "game" else None
        self._slide = Slide(self._decode(stop.picture)) if stop.picture else None
        # A user's table or folder has only its file's name for a title.
        source = stop.setup.problem.scenario.source if stop.setup else None
        self._renamed = source is not None and not is_bundled(source)
        panel.machines.load(stop.setup or panel.transport.timeline.setup)
        panel.say("")
        panel.viewing.begin_with(stop.view, alone=stop.alone)
        if self._filmed:
            panel.transport.budget = math.inf
        self._playback = Playback(stop.plan, panel.transport) if stop.plan else None
        if not self._playback:
            panel.transport.pause()

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        exit_changed = self._exit.tick(seconds)
        return self._tick(seconds) or exit_changed

    def _tick(self, seconds: float) -> bool:
        panel, countdown = self._panel, self._countdown
        self._untouched += seconds
        visitor_gone = self._untouched >= self._tour.idle + COUNTDOWN
        if visitor_gone and not (self.touring and panel.languages.current is panel.languages.first):
            panel.languages.current = panel.languages.first
            if not self.touring:
                self.go_to(0)
                self._collect_garbage()
            return True
        if self.touring:
            return self._play(seconds)
        self._uncollected += seconds
        if self._uncollected > _BETWEEN_COLLECTIONS:
            self._collect_garbage()
        if self._countdown:
            panel.dialogs.close()
            if self.playing:
                self.playing.game.open(None)
        changed = self.playing is not None and self.playing.tick(seconds)
        return changed or self._countdown != countdown

    def notice(self, event: Event, screen: Screen) -> Noticed:
        """See an event. A touch takes over from the tour, and its stroke already draws."""
        if self._staff_leave(event, screen):
            return "used"
        under = hotspot_at(screen.hotspots, event.point) if isinstance(event, Press) else None
        if isinstance(event, Key | Press):
            self._has_keyboard = isinstance(event, Key)
        if self._is_activity(event):
            warned, self._untouched = self._countdown, 0
            if warned and not isinstance(event, Press):
                return "used"
            if warned and under and under.name == "pad":  # a tap to stay leaves no dot
                return "new screen"
        if not self.touring:
            return self.playing.notice(event, screen) if self.playing else "pass"
        if not isinstance(event, Key | Press):
            return "pass"
        if under and under.name.startswith((LANGUAGE, band.TAKE_OVER)):
            return "pass"
        if self._game_stop:
            self._open_game()
        elif self.stop.plan:
            self._take_over()
        else:  # a picture has nothing to work
            self.go_to(self.place + 1)
            return "used"
        return "new screen"

    def draw(self, screen: Screen) -> Box:
        """Draw a game, a picture, or the band under the panel. Returns the panel's room."""
        languages = None if self._filmed else self._panel.languages
        self._exit.draw(screen)
        if self.playing:
            self.playing.warning = self._warning()
            return self.playing.draw(screen)
        caption = self._caption()
        if not self.touring:
            play = self._open_game if self._game_stop else None
            return band.under_controls(
                screen, self._warning(), self._panel.languages, play, self._way_back
            )
        if self._demonstration:
            return game_screen.draw_demonstration(screen, self._demonstration, caption, languages)
        take_over = self._take_over if self._game_stop and self.stop.plan else None
        room = band.under_stop(screen, caption, languages, take_over, roomy=bool(self._slide))
        if self._slide:
            title = self._tour.title.shown(current().code)
            band.picture(screen, room, self._slide, title)
        return room

    def _play(self, seconds: float) -> bool:
        if moved_on := self._stop_is_over(seconds):
            # What is left of a frame counts towards the next stop, so that a film keeps its times.
            # The minutes for which a page may have been hidden do not.
            seconds = min(seconds, LONGEST_FRAME)
            late = min(max(self._elapsed - self.stop.length, -seconds / 2), seconds / 2)
            self.go_to(self.place + 1)
            self._collect_garbage()
            self._elapsed = late
        self._elapsed += seconds
        cut = self._panel.transport.cut
        if self._playback:
            self._playback.steer(seconds)
        if self._demonstration:
            self._demonstration.tick(seconds)
        return moved_on or self._demonstration is not None or self._panel.transport.cut != cut

    def _stop_is_over(self, seconds: float) -> bool:
        """Whether most of a frame of so many seconds belongs to the next stop."""
        if self._filmed and self.place == len(self._tour.stops) - 1:
            return False
        shown = self._playback is None or self._playback.finished
        middle = seconds - min(seconds, LONGEST_FRAME) / 2  # a longer one began with a rest
        return shown and self._elapsed + middle >= self.stop.length

    def _open_game(self) -> None:
        stop = self.stop if self.stop.kind == "game" else self._game_stop
        assert stop
        if self._playback:
            self._playback.release()
        game = Game(_classes(stop), self._camera)
        self.playing = GameOverlay(self._panel, game, resume=self._way_back)
        self.touring, self._demonstration, self._slide = False, None, None

    def _take_over(self) -> None:
        panel = self._panel
        if self._playback:
            self._playback.release()
        self.touring = False
        panel.say(_("It is yours. Press any part to learn what it does."))

    @property
    def _way_back(self) -> Callable[[], None] | None:
        """What the button for the tour does. A tour of one stop has none."""
        return self._resume if len(self._tour.stops) > 1 else None

    def _resume(self) -> None:
        """Play the stop that was interrupted, or if that was the game, the one after it."""
        self.go_to(self.place + 1 if self.stop.kind == "game" else self.place)
        self._collect_garbage()

    def _is_activity(self, event: Event) -> bool:
        """Whether an event shows that someone is there. What only lies on the screen may jitter."""
        match event:
            case Press(point):
                self._touched_at = point
            case Move(point, pressed=True) if math.dist(point, self._touched_at) > WOBBLE:
                self._touched_at = point
            case _:
                return isinstance(event, Key)
        return True

    def _collect_garbage(self) -> None:
        """Free the machines that are done with. Their parts form cycles, and hosts seldom look."""
        gc.collect()
        self._uncollected = 0

    def _staff_leave(self, event: Event, screen: Screen) -> bool:
        """Whether an event is a step on the staff's way out. The last step asks to quit."""
        if not self._panel.host.can_quit:
            return False
        keys = isinstance(event, Key) and event.name == "q" and event.shift and event.control
        touch = self._exit.notice(event, screen)
        if keys or (touch and self._exit.done):
            self._panel.host.request("quit")
        return keys or touch

    @property
    def _countdown(self) -> int:
        """The whole seconds left to a visitor who seems to have gone, and otherwise 0."""
        if self.touring or self._untouched < self._tour.idle:
            return 0
        return math.ceil(self._tour.idle + COUNTDOWN - self._untouched)

    def _warning(self) -> str:
        if not (seconds := self._countdown):
            return ""
        return ngettext(
            "Starting afresh in {number} second. Touch to stay.",
            "Starting afresh in {number} seconds. Touch to stay.",
            seconds,
        ).format(number=seconds)

    def _caption(self) -> Caption:
        stop, code = self.stop, current().code
        if self._filmed:
            invitation = ""
        elif self._game_stop:
            invitation = _("Touch to draw")
        else:
            invitation = _("Touch to take over") if stop.plan else _("Touch to go on")
        return Caption(stop.title.shown(code), stop.caption.shown(code), invitation)


def _classes(game: Stop) -> Sequence[GameClass]:
    assert game.setup
    return classes_of(game.setup.problem)
