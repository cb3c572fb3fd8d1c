"""The panel drawn without a display: a film with its subtitles, or pictures of single steps."""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

import pygame

from marki import limits
from marki.desktop.gif import Gif
from marki.desktop.host import write_png
from marki.desktop.repaint import Repainter
from marki.desktop.takes import Take
from marki.errors import InputError, missing_extra
from marki.exact.scaled import Array
from marki.files import replacing
from marki.panel.model.panel import Panel
from marki.panel.sounds import Cue, Listener
from marki.panel.subtitles import Subtitles

_SUBTITLES_RATE = 30  # frames a second with no film, so that the times are those of an MP4


class Writer(Protocol):
    """A film's file, which takes `rate` frames a second."""

    rate: int

    def add(self, pixels: Array, changed: Sequence[pygame.Rect], cue: Cue, /) -> None:
        """Add a frame, with the rectangles in which it differs from the last, and its sounds."""


def check_film(path: Path, size: tuple[int, int]) -> None:
    """Raise InputError if a .gif or .mp4 of this size cannot be made here."""
    if _is_gif(path):
        what = "pixels in a GIF frame (an MP4 may have more)"
        limits.refuse_over(limits.GIF_PIXELS, math.prod(size), what)
    elif not find_spec("av"):
        raise missing_extra("MP4", "video")
    elif any(side % 2 for side in size):
        raise InputError("An MP4 needs an even width and height, such as 1920x1080.")


class Recorder:
    """Draws into files of one size. `done` and `total` count frames, for a progress bar.

    Each method raises InputError for a file that cannot be written, and leaves no part of one.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        self._surface, self._repainter = pygame.Surface(size, depth=32), Repainter()
        self.done, self.total = 0, 1

    def pictures(self, panel: Panel, paths: Mapping[int, Path]) -> None:
        """Write a PNG of a new panel after each of some steps, which are in rising order."""
        self.done, self.total = 0, len(paths)
        with panel.languages.speaking():
            for step, path in paths.items():
                panel.transport.seek(panel.transport.timeline.first + step)
                panel.instruments[0].column_widths.clear()  # each is the picture of its step alone
                self._repainter.show(self._surface, panel)
                write_png(self._surface, path)
                self.done += 1

    def film(self, take: Take, film: Path | None, subtitles: Path | None, *, sound: bool) -> None:
        """Write a .gif or .mp4 that has passed `check_film`, or its subtitles, or both."""
        with ExitStack() as drafts, ExitStack() as closing, take.panel.languages.speaking():
            # Both drafts are whole before either takes a file's place, and the larger goes first.
            words = drafts.enter_context(replacing(subtitles)) if subtitles else None
            writer = None
            if film:
                writer = self._writer(drafts.enter_context(replacing(film)), closing, sound=sound)
            said = self._play(take, writer, subtitled=bool(words))
            if words:
                words.write_text(said.vtt(), encoding="utf-8", errors="replace")

    def _writer(self, path: Path, closing: ExitStack, *, sound: bool) -> Writer:
        if _is_gif(path):
            return closing.enter_context(Gif.writing(path, self._surface.size))
        from marki.desktop.mp4 import Mp4  # it needs the `video` extra

        return closing.enter_context(Mp4.writing(path, self._surface.size, sound=sound))

    def _play(self, take: Take, writer: Writer | None, *, subtitled: bool) -> Subtitles:
        panel, listener, subtitles = take.panel, Listener(), Subtitles()
        rate = writer.rate if writer else _SUBTITLES_RATE
        self.done, self.total = 0, round(take.seconds * rate)
        for frame in range(self.total):
            changed = take.tick(1 / rate) or frame == 0
            repainted = []
            covered = bool(panel.front and panel.front.covers)
            if changed and writer:
                self._repainter.show(self._surface, panel)
                repainted = self._repainter.repainted
            elif changed and not covered:
                panel.refresh()
            if writer:
                writer.add(self._pixels(), repainted, listener.follow(panel.heard, on=True))
            if subtitled:
                span = frame / rate, (frame + 1) / rate
                subtitles.note(None if covered else panel, take.caption(), *span)
            self.done += 1
        return subtitles

    def _pixels(self) -> Array:
        """The surface's own memory. While this array lives, nothing can be painted there."""
        return pygame.surfarray.pixels2d(self._surface).T


def _is_gif(path: Path) -> bool:
    return path.suffix.casefold() == ".gif"
