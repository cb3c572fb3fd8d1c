"""What the desktop does for the panel: it plays sounds, and saves set-ups and screenshots."""

import io
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

import pygame

from marki.desktop.sound import Sound
from marki.errors import InputError
from marki.files import replacing, write_text
from marki.language import N_, _
from marki.panel.model.host import Request
from marki.runs.saved import setup_file
from marki.scenario.problem import Problem


class DesktopHost:
    """The panel's `Host`. It never writes over a file.

    `tell` passes the name of each new file to the terminal, where it outlasts the window.
    """

    can_quit, by_finger = True, False

    def __init__(self, tell: Callable[[str], None] = print) -> None:
        self._tell = tell
        self.sound = Sound()
        self.requests: list[Request] = []  # the window takes them out and grants them

    def request(self, request: Request) -> None:
        """Have the window do something at the end of this frame."""
        self.requests.append(request)

    def start_sound(self) -> bool:
        """Open the sound card. Returns False when there is none."""
        return self.sound.start()

    def save_setup(self, problem: Problem) -> str:
        """Write a set-up file, and return a sentence that names it. Raises InputError."""
        message = N_("Saved the set-up as {path}. Open it with: marki watch {path}")
        return self._told(message, _write_setup(problem))

    def save_screenshot(self, surface: pygame.Surface) -> str:
        """Write a PNG file, and return a sentence that names it. Raises InputError."""
        path = _write_new("marki-{}.png", lambda path: write_png(surface, path))
        return self._told(N_("Saved a screenshot as {path}."), path)

    def _told(self, message: str, path: Path) -> str:
        """Tell the terminal in English, and return the sentence in the panel's language."""
        with suppress(OSError):  # the terminal may have gone
            self._tell(message.format(path=path))
        return _(message).format(path=path)


def _write_setup(problem: Problem) -> Path:
    suffix, text = setup_file(problem)
    return _write_new("marki-setup-{}" + suffix, lambda path: write_text(path, text))


def write_png(surface: pygame.Surface, path: Path) -> None:
    """Write a surface to a PNG file, whole or not at all. Raises InputError."""
    pygame.image.save(surface, content := io.BytesIO(), "png")
    with replacing(path) as draft:
        draft.write_bytes(content.getvalue())


def _write_new(pattern: str, write: Callable[[Path], None]) -> Path:
    """Under the first free number in the working folder, or at home if that cannot be written."""

    def into(folder: Path) -> Path:
        path = next(p for n in count(1) if not (p := folder / pattern.format(n)).exists())
        write(path)
        return path

    try:
        return into(Path())
    except InputError:
        return into(Path.home())
