"""Recording a drawing, and playing it back in later frames for as long as it still holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from marki.panel.box import Box
from marki.panel.calls import CallList, CanvasCall, paint_on
from marki.panel.canvas import Canvas, Rect
from marki.panel.hotspots import Hotspot

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
AnyScreen = TypeVar("AnyScreen", bound="ReplayingScreen")

_MOST_RECORDINGS = 3000


class _Recording(NamedTuple):
    """All that came of drawing something, so that it can be played back."""

    calls: list[CanvasCall]
    written: list[tuple[str, Box]]
    hotspots: list[Hotspot]
    result: Any


class ReplayingScreen:
    """The part of a `Screen` that records and plays back. Those of equal `look` share recordings.

    Once the frame is drawn, `hotspots` has what can be touched, with the last on top, and
    `written` has each line of text with its box.
    """

    def __init__(self, canvas: Canvas, look: Hashable) -> None:
        self._canvas, self._recordings = canvas, _recordings_for(look)
        self._clip: Rect | None = None
        self.hotspots: list[Hotspot] = []
        self.written: list[tuple[str, Box]] = []

    def _record(self, key: Hashable, draw: Callable[[], object]) -> _Recording:
        canvas, written, hotspots = self._canvas, self.written, self.hotspots
        listed = CallList(canvas.size, canvas.text_width, canvas.density)
        listed.clip(self._clip)
        self._canvas, self.written, self.hotspots = listed, [], []
        result = draw()
        recording = _Recording(listed.calls, self.written, self.hotspots, result)
        self._canvas, self.written, self.hotspots = canvas, written, hotspots
        self._recordings[key] = recording
        if len(self._recordings) > _MOST_RECORDINGS:  # to drop them all would stall a frame
            self._recordings.popitem(last=False)
        return recording

    def _play(self, recording: _Recording) -> Any:
        calls, written, hotspots, result = recording
        if type(canvas := self._canvas) is CallList:
            canvas.calls += calls  # the very same objects, which a host compares by identity
        else:
            paint_on(canvas, calls, self._clip)
        self.written += written
        self.hotspots += hotspots
        return result


def remembered(
    draw: Callable[Concatenate[AnyScreen, Arguments], Returned],
) -> Callable[Concatenate[AnyScreen, Arguments], Returned]:
    """Have a drawing worked out once for each set of arguments, and played back after that.

    It must depend on nothing but its arguments, which must be hashable, and the screen's size,
    theme and language.
    """

    @wraps(draw)
    def play(screen: AnyScreen, /, *args: Arguments.args, **named: Arguments.kwargs) -> Returned:
        key = draw, screen._clip, args, *named.items()
        if (recording := screen._recordings.get(key)) is None:
            recording = screen._record(key, partial(draw, screen, *args, **named))
        result: Returned = screen._play(recording)
        return result

    return play


@lru_cache(2)
def _recordings_for(_look: Hashable) -> OrderedDict[object, _Recording]:
    """The recordings that the screens which look alike have kept, from the oldest on."""
    return OrderedDict()
