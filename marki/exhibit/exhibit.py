"""The exhibit: a tour that runs by itself, hands over to a visitor, and takes itself back."""

import gc
import math

from marki.exhibit.camera import Camera
from marki.exhibit.demonstration import Demonstration
from marki.exhibit.game import Game, classes_of
from marki.exhibit.game_overlay import GameOverlay
from marki.exhibit.pacing.playback import Playback
from marki.exhibit.parts import band, game_screen
from marki.exhibit.parts.band import Caption
from marki.exhibit.parts.fittings import LANGUAGE
from marki.exhibit.slides import Decoder, Slide, decoded_by_pillow
from marki.exhibit.staff_exit import StaffExit
from marki.exhibit.tours.tour import Tour, translated
from marki.language import _, ngettext
from marki.panel.box import Box, Point
from marki.panel.hotspots import hotspot_at
from marki.panel.model.events import Event, Key, Move, Press
from marki.panel.model.handler import WOBBLE
from marki.panel.model.overlay import Mode, Noticed
from marki.panel.model.panel import LONGEST_FRAME, Panel
from marki.panel.model.transport import Transport
from marki.panel.screen import Screen
from marki.panel.widgets import Option
from marki.scenario.catalogue import is_bundled

COUNTDOWN = 10  # seconds of warning, after the tour's `idle`
_TAKE_OVER = "take over"  # the name of that button's hotspot
_BETWEEN_COLLECTIONS = 60  # seconds, at most, while visitors keep the tour from going on


class Exhibit:
    """Locks a panel, becomes its `Overlay`, and plays a tour on it, round and round.

    `stop` is the one on show, or at which a visitor took over, and `place` counts it from 0.
    `playing` is any visitor's game. A `filmed` exhibit invites nobody, keeps time by its ticks
    alone, and stays at its last stop. `decode` gives the pixels of a stop's picture.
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
        self.playing: GameOverlay | None = None
        self._untouched = self._uncollected = 0.0  # seconds
        self._touched_at: Point = (0, 0)
        self._has_keyboard = True
        self._exit = StaffExit(lambda: panel.host.request("quit"))
        self.go_to(0)
        panel.lay_over(self)

    @property
    def mode(self) -> Mode:
        """Locked, and captioned during the tour. A user's own file goes by its stop's title."""
        source = self.stop.setup and self.stop.setup.problem.scenario.source
        renamed = source and not is_bundled(source) and not self._panel.transport.timeline.actions
        title = translated(self.stop.title) if renamed else ""
        return Mode(captioned=self.touring, locked=True, shows_keys=self._has_keyboard, title=title)

    @property
    def covers(self) -> bool:
        """The game or a picture fills the screen."""
        return self.playing is not None or self.stop.kind != "run"

    @property
    def moving(self) -> bool:
        """A game needs frames, or a run that is paused at a cut, or staff on their way out."""
        playing = self.playing and self.playing.moving
        return bool(playing or self._playback or self._demonstration or self._exit.begun)

    @property
    def transport(self) -> Transport | None:
        """That of a game's machine."""
        player = self._demonstration or self.playing
        return player.game.learner.transport if player else None

    @property
    def sentence(self) -> str:
        """The words of the stop, or else any warning, or the words of a visitor's game."""
        if self.touring:
            return " ".join(filter(None, self._caption))
        return self._warning or (self.playing.sentence if self.playing else "")

    @property
    def state(self) -> dict[str, object]:
        """The `stop`, counted from 1, whether it is `touring`, and any visitor's `game`."""
        game = self.playing.state if self.playing else {}
        return {"stop": self.place + 1, "touring": self.touring, **game}

    def go_to(self, place: int) -> None:
        """Forget all that a visitor has done, and play the tour from one of its stops."""
        if self.playing:
            self.playing.game.start_again()
        self.place, self.playing, self.touring = place % len(self._tour.stops), None, True
        self.stop = stop = self._tour.stops[self.place]
        self._left = stop.length  # seconds
        self._demonstration = Demonstration(classes_of(stop)) if stop.kind == "game" else None
        self._slide = Slide(self._decode(stop.picture)) if stop.picture else None
        panel = self._panel
        panel.machines.load(stop.setup or panel.transport.timeline.setup)
        if not stop.plan:
            panel.transport.pause()
        panel.say("")
        panel.viewing.begin_with(stop.view, alone=stop.alone)
        self._playback = stop.plan and Playback(stop.plan, panel.transport, filmed=self._filmed)

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        panel, before = self._panel, self._look
        self._exit.tick(seconds)
        self._untouched += seconds
        self._uncollected += seconds
        if self._untouched >= self._tour.idle + COUNTDOWN:
            panel.languages.current = panel.languages.first
            if not self.touring:
                self._move_on(0)
                return True
        if self._countdown:
            panel.dialogs.close()
            if self.playing:
                self.playing.game.open(None)
        if self.touring:
            self._play(seconds)
        elif self._uncollected > _BETWEEN_COLLECTIONS:
            self._collect_garbage()
        player = self._demonstration or self.playing
        return bool(player and player.tick(min(seconds, LONGEST_FRAME))) or self._look != before

    def notice(self, event: Event, screen: Screen) -> Noticed:
        """See an event. A touch takes over from the tour, and its stroke already draws."""
        if self._panel.host.can_quit and self._exit.notice(event, screen):
            return "used"
        warned, under = self._countdown, ""
        match event:
            case Key():
                self._untouched, self._has_keyboard = 0, True
            case Press(point):
                self._untouched, self._has_keyboard, self._touched_at = 0, False, point
                under = spot.name if (spot := hotspot_at(screen.hotspots, point)) else ""
            # What only lies on the screen may jitter, and does not show that someone is there.
            case Move(point, pressed=True) if math.dist(point, self._touched_at) > WOBBLE:
                self._untouched, self._touched_at = 0, point
        if warned and under == "pad":  # a tap to stay leaves no dot
            return "new screen"
        if warned and isinstance(event, Key):
            return "used"
        if self.playing:
            return self.playing.notice(event, screen)
        wakes = isinstance(event, Key | Press) and not under.startswith((LANGUAGE, _TAKE_OVER))
        if not (self.touring and wakes):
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
        caption, languages = self._caption, None if self._filmed else self._panel.languages
        self._exit.draw(screen)
        if self.playing:
            return self.playing.draw(screen, self._warning)
        if self._countdown:
            return band.draw(screen, Caption(invitation=self._warning), None)
        if not self.touring:
            play = Option(_("Draw and teach"), self._open_game, name=_TAKE_OVER)
            offers = [play] if self._game_stop else []
            return band.draw(screen, Caption(), languages, offers + self._way_back())
        if self._demonstration:
            game_screen.draw_demonstration(screen, self._demonstration, caption, languages)
        elif self._slide:
            room = band.draw(screen, caption, languages, share=1 / 3)
            band.picture(screen, room, self._slide, translated(self._tour.title))
        else:
            work = Option(_("Work this machine"), self._take_over, name=_TAKE_OVER)
            return band.draw(screen, caption, languages, [work] if self._game_stop else [])
        return screen.box

    @property
    def _look(self) -> object:
        """All that time alone can change on the screen, but for a game and the machine."""
        transport, language = self._panel.transport, self._panel.languages.current
        return transport, transport.cut, language, self._countdown, self._exit.armed

    def _play(self, seconds: float) -> None:
        """Go on to the next stop when most of a frame belongs to it, and steer any run."""
        frame = min(seconds, LONGEST_FRAME)  # a longer time began with a rest
        self._left -= seconds
        stays = self._playback or (self._filmed and self.stop is self._tour.stops[-1])
        if self._left <= -frame / 2 and not stays:
            # That much counts towards the next stop, so that a film keeps its times. The minutes
            # for which a page may have been hidden do not.
            late, seconds = max(self._left, -1.5 * frame), frame
            self._move_on(self.place + 1)
            self._left += late
        if self._playback and not self._playback.steer(seconds):
            self._playback = None

    def _open_game(self) -> None:
        stop = self.stop if self.stop.kind == "game" else self._game_stop
        assert stop
        self._interrupt()
        game = Game(classes_of(stop), self._camera)
        self.playing = GameOverlay(self._panel, game, self._way_back)

    def _take_over(self) -> None:
        self._interrupt()
        self._panel.say(_("It is yours. Press any part to learn what it does."))

    def _interrupt(self) -> None:
        if self._playback:
            self._playback.release()
        self.touring, self._playback, self._demonstration = False, None, None

    def _way_back(self) -> list[Option]:
        """The button for the stop that was interrupted, or if that was the game, for the next."""
        if len(self._tour.stops) == 1:
            return []
        place = self.place + (self.stop.kind == "game")
        return [Option(_("Back to the tour"), lambda: self._move_on(place), name="tour")]

    def _move_on(self, place: int) -> None:
        self.go_to(place)
        self._collect_garbage()

    def _collect_garbage(self) -> None:
        """Free the machines that are done with. Their parts form cycles, and hosts seldom look."""
        gc.collect()
        self._uncollected = 0

    @property
    def _countdown(self) -> int:
        """The whole seconds left to a visitor who seems to have gone, and otherwise 0."""
        if self.touring or self._untouched < self._tour.idle:
            return 0
        return math.ceil(self._tour.idle + COUNTDOWN - self._untouched)

    @property
    def _warning(self) -> str:
        if not (seconds := self._countdown):
            return ""
        return ngettext(
            "Starting afresh in {number} second. Touch to stay.",
            "Starting afresh in {number} seconds. Touch to stay.",
            seconds,
        ).format(number=seconds)

    @property
    def _caption(self) -> Caption:
        if self._filmed:
            invitation = ""
        elif self._game_stop:
            invitation = _("Touch to draw")
        else:
            invitation = _("Touch to take over") if self.stop.plan else _("Touch to go on")
        return Caption(translated(self.stop.title), translated(self.stop.caption), invitation)
