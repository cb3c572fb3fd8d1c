"""The drawing game in front of a panel, with the keys that work it."""

from collections.abc import Callable

from marki.exhibit.game import Game
from marki.exhibit.parts import game_screen
from marki.language import _
from marki.panel.box import Box
from marki.panel.hotspots import hotspot_at
from marki.panel.model.commands import command_for
from marki.panel.model.events import Event, Key, Move, Press, Release
from marki.panel.model.overlay import Mode, Noticed
from marki.panel.model.panel import Panel
from marki.panel.model.transport import Transport
from marki.panel.screen import Screen
from marki.panel.widgets import Option


class GameOverlay:
    """An `Overlay` that fills the screen with a game. The panel waits behind it, paused.

    Given a way to `leave` for the panel, it has a button for that. Otherwise `way_out` gives its
    last buttons, in the language of the moment.
    """

    covers, mode = True, Mode()

    def __init__(
        self,
        panel: Panel,
        game: Game,
        way_out: Callable[[], list[Option]] = list,
        leave: Callable[[], object] | None = None,
    ) -> None:
        self._panel, self.game, self._leave, self._way_out = panel, game, leave, way_out
        self._on_pad = False  # a finger is down there
        panel.transport.pause()
        panel.dialogs.close()

    @property
    def moving(self) -> bool:
        """The game needs frames."""
        return self.game.moving

    @property
    def transport(self) -> Transport | None:
        """That of the game's machine."""
        return self.game.learner.transport

    @property
    def sentence(self) -> str:
        """The prompt, and any answer."""
        game = self.game
        if game.answer is None:
            return _(game.prompt)
        return _("It says “{name}”. Is it right?").format(name=game.classes[game.answer].shown)

    @property
    def state(self) -> dict[str, object]:
        """The `game`: its count of `cards`, its `answer`, and whether the retina is `lit`."""
        game = self.game
        answer = None if game.answer is None else game.classes[game.answer].name
        cards, lit = len(game.learner.cards), game.drawing is not None
        return {"game": {"cards": cards, "answer": answer, "lit": lit}}

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        return self.game.tick(seconds)

    def notice(self, event: Event, screen: Screen) -> Noticed:
        """Let the pointer through to the game's hotspots, and nothing to the panel behind."""
        match event:
            case Press(point):
                pad = self.game.pad
                if self._on_pad and pad.strokes and len(pad.strokes[-1]) == 1:
                    pad.take_back()  # a finger that only rested there was not drawing
                under = hotspot_at(screen.hotspots, point)
                self._on_pad = event.primary and under is not None and under.name == "pad"
                return "pass"
            case Move():
                return "pass"
            case Release():
                self._on_pad = False
                return "used" if self.game.guess() else "pass"
            case Key(system=False, control=False):
                self._key(event, screen)
        return "used"

    def draw(self, screen: Screen, warning: str = "") -> Box:
        """Draw the game, with any `warning` in the prompt's place. It covers the panel."""
        ways = [Option("×", self._leave, name="leave")] if self._leave else self._way_out()
        game_screen.draw(screen, self.game, self._panel.languages, warning, ways)
        return screen.box

    def _key(self, key: Key, screen: Screen) -> None:
        game, pointer, naming = self.game, self._panel.pointer, self.game.dialog == "naming"
        pointer.hotspots = screen.hotspots
        match key.name:
            case "space" if naming:
                game.type(" ")
            case letter if naming and len(letter) == 1 and letter.isalnum():
                game.type(letter)
            case "backspace" if naming:
                game.rub_out()
            case "backspace":
                game.undo()
            case "return" if naming and game.typed and not pointer.point:
                game.add_typed()
            case "escape":
                if self._leave and not game.dialog and not pointer.point:
                    self._leave()
                game.open(None)
                pointer.put_away()
            case _ if not pointer.point:
                pointer.go_to("pad")
                pointer.next(0)
            case name:
                command = command_for(self._panel, name, shift=key.shift)
                if command and command.needs == "pointer":
                    command.run(self._panel)
