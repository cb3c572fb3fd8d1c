"""The drawing game: draw, see what the machine sees, hear its guess, and say what it really is."""

from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

from marki.exhibit.camera import Camera
from marki.exhibit.drawings import CIRCLE, CROSS, TRIANGLE, Drawing
from marki.exhibit.learner import MOST_CLASSES, Learner, Memory, TaughtCard
from marki.exhibit.pad import Pad
from marki.exhibit.tours.tour import Stop
from marki.language import N_, _
from marki.panel.box import Point
from marki.scenario.catalogue import is_bundled

_LONGEST_NAME = 12  # letters
_MOST_UNDONE = 20  # lessons and added classes
_PEN_RESTS = 0.4  # seconds: the answer waits for this, so that it does not flicker under the pen

DRAW = N_("Draw something. Teach the machine.")
_DRAW_FIRST = N_("First draw something on the white pad.")
_HOLD_UP = N_("Hold a card with a drawing still in front of the camera.")
_KNOWS_NOTHING = N_("It knows nothing yet. Tell it what this is.")
_GUESSES = N_("This is its guess. Is it right?")
_LEARNS = N_("Now it is learning. Draw another!")
_WAS_RIGHT = N_("It was right! Draw another.")
_WAS_WRONG = N_("It was wrong, so it learns. Draw another!")


class GameClass(NamedTuple):
    """A class that can be taught. Without a `sign`, its first card stands for it."""

    name: str
    sign: Drawing | None = None
    typed: bool = False  # by a visitor, and so not to be translated

    @property
    def shown(self) -> str:
        """The name in the panel's language."""
        return self.name if self.typed else _(self.name)


_USUAL_CLASSES = (
    GameClass(N_("triangle"), TRIANGLE),
    GameClass(N_("circle"), CIRCLE),
    GameClass(N_("cross"), CROSS),
)


def classes_of(game: Stop) -> Sequence[GameClass]:
    """The classes that a stop's scenario names, or for the bundled one the usual shapes."""
    assert game.setup
    problem = game.setup.problem
    if is_bundled(problem.scenario.source) or not problem.classes.labels:
        return _USUAL_CLASSES
    signs = {each.name: each.sign for each in _USUAL_CLASSES}
    names = [label.text for label in problem.classes.labels[0][:MOST_CLASSES]]
    return [GameClass(name, signs.get(name.casefold())) for name in names]


class Game:
    """One visitor's drawings and machine. It holds them in memory, and saves nothing.

    `answer` and `on_wall` are places in `classes`: the machine's guess, and the class whose knobs
    are on show. `prompt` is the line over the pad, to be translated.
    """

    def __init__(
        self, classes: Sequence[GameClass] = _USUAL_CLASSES, camera: Camera | None = None
    ) -> None:
        self._first_classes, self.camera = classes, camera
        self.start_again()

    def start_again(self) -> None:
        """Forget every drawing, class and lesson, and turn any camera off."""
        self.classes, self.pad, self.learner = list(self._first_classes), Pad(), Learner()
        self.dialog: Literal["naming", "explanation"] | None = None
        self.typed = ""  # of a new class's name
        self.answer: int | None = None
        self.on_wall, self.prompt = 0, DRAW
        self._answered: Drawing | None = None
        self._pen_still = 0.0  # seconds
        self._earlier: deque[tuple[list[GameClass], Memory]] = deque(maxlen=_MOST_UNDONE)
        if self.camera:
            self.camera.switch(on=False)

    @property
    def camera_on(self) -> bool:
        """The camera's picture has taken the pad's place."""
        return self.camera is not None and self.camera.wanted

    @property
    def drawing(self) -> Drawing | None:
        """What is before the machine, on the pad or in front of the camera."""
        return self.camera.drawing if self.camera and self.camera_on else self.pad.drawing

    @property
    def on_retina(self) -> Drawing | None:
        """What is before the machine, or else the card that it is learning."""
        if self.drawing is None and self.learner.learning:
            return self.learner.cards[-1].drawing
        return self.drawing

    @property
    def moving(self) -> bool:
        """The machine runs, or an answer is due."""
        return self.learner.learning or self.drawing is not self._answered

    @property
    def _invitation(self) -> str:
        return _HOLD_UP if self.camera_on else DRAW

    def cards_of(self, label: int) -> list[TaughtCard]:
        """The cards of a class, with the newest last."""
        return [card for card in self.learner.cards if card.label == label]

    def sign_of(self, label: int) -> Drawing | None:
        """The picture that stands for a class, if it has one yet."""
        first_card = next((card.drawing for card in self.cards_of(label)), None)
        return self.classes[label].sign or first_card

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        changed = self.learner.learning
        self.learner.tick(seconds)
        self._pen_still += seconds
        if self.camera and self.camera.failure:
            self.prompt, self.camera.failure, changed = self.camera.failure, "", True
        if self._pen_still >= _PEN_RESTS:
            changed |= self.guess()
        return changed

    def guess(self) -> bool:
        """Have the machine answer what is before it. Returns False if it had done so already."""
        if (drawing := self.drawing) is self._answered:
            return False
        self._answered = drawing
        self.answer = self.learner.answer(drawing) if drawing else None
        if self.answer is not None:
            self.on_wall, self.prompt = self.answer, _GUESSES
        elif drawing:
            self.prompt = _KNOWS_NOTHING
        else:
            self.prompt = self._invitation
        return True

    def press(self, point: Point) -> None:
        """Put the pen down on the pad."""
        self.pad.press(point)
        self._pen_still = 0

    def drag(self, point: Point) -> None:
        """Move the pen on the pad."""
        self.pad.drag(point)
        self._pen_still = 0

    def clear(self) -> None:
        """Wipe the pad, and teach nothing."""
        self.pad.show([])
        self.guess()

    def teach(self, label: int) -> None:
        """Tell the machine the class of what is before it, and wipe the pad."""
        if (drawing := self.drawing) is None:
            self.prompt = _HOLD_UP if self.camera_on else _DRAW_FIRST
            return
        guessed = self.learner.answer(drawing)
        if guessed is None:
            self.prompt = _LEARNS
        else:
            self.prompt = _WAS_RIGHT if guessed == label else _WAS_WRONG
        self._remember()
        self.learner.teach(drawing, label)
        self.pad.show([])
        self.answer, self.on_wall, self._answered = None, label, self.drawing

    def undo(self) -> None:
        """Take back the last stroke, or on an empty pad the last lesson or added class."""
        if self.pad.strokes:
            self.pad.take_back()
        elif self._earlier:
            self.classes, memory = self._earlier.pop()
            self.learner.restore(memory)
            self.on_wall = min(self.on_wall, len(self.classes) - 1)
            self.answer, self._answered, self.prompt = None, None, self._invitation
        self.guess()

    def switch_camera(self) -> None:
        """Put the camera in the pad's place, or the pad back."""
        if self.camera:
            self.camera.switch(on=not self.camera_on)
            self.clear()
            self.prompt = self._invitation

    def open(self, dialog: Literal["naming", "explanation"] | None) -> None:
        """Ask for a new class's name, or tell how the machine works, or with None do neither."""
        self.dialog, self.typed = dialog, ""

    def type(self, letter: str) -> None:
        """Add to the new class's name, as far as there is room."""
        self.typed = (self.typed + letter).lstrip()[:_LONGEST_NAME]

    def rub_out(self) -> None:
        """Take the last letter off the new class's name."""
        self.typed = self.typed[:-1]

    def add_typed(self) -> None:
        """`add` a class by the name typed, if any is."""
        if name := self.typed.strip():
            self.add(GameClass(name, typed=True))

    def add(self, new: GameClass) -> None:
        """Add a class, unless one has its name, and teach the present drawing as that."""
        self.open(None)
        name, names = new.shown.casefold(), [each.shown.casefold() for each in self.classes]
        if name in names:
            self.teach(names.index(name))
        elif len(names) < MOST_CLASSES:
            self._remember()
            self.classes.append(new)
            self.teach(len(names))

    def _remember(self) -> None:
        self._earlier.append((list(self.classes), self.learner.memory()))
