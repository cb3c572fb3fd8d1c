"""Keeping a drawing from frame to frame, so that what has not changed is not worked out again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from marki.panel.box import Box
from marki.panel.canvas import Canvas
from marki.panel.hotspots import Hotspot

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
AnyScreen = TypeVar("AnyScreen", bound="ReplayingScreen")

_MOST_CALLS = 10_000  # in all the drawings kept, where a frame has a few hundred


class _Drawings(OrderedDict[Hashable, tuple[list[Any], list[Any], list[Any], Any]]):
    """Each drawing's calls, lines, hotspots and result, from the one longest out of use."""

    calls = 0


class ReplayingScreen:
    """What drawing leaves on a `Screen`. Those of equal `look` share their remembered drawings.

    Once the frame is drawn, `hotspots` has what can be touched, with the last on top, and
    `written` has each line of text with its box.
    """

    def __init__(self, canvas: Canvas, look: Hashable) -> None:
        self._canvas, self._drawings = canvas, _drawings_for(look)
        self.hotspots: list[Hotspot] = []
        self.written: list[tuple[str, Box]] = []


def remembered(
    draw: Callable[Concatenate[AnyScreen, Arguments], Returned],
) -> Callable[Concatenate[AnyScreen, Arguments], Returned]:
    """Have a drawing worked out once for each set of arguments, and played back after that.

    It must depend on nothing but its arguments, which must be hashable, and the screen's size,
    theme and language.
    """

    @wraps(draw)
    def play(screen: AnyScreen, /, *args: Arguments.args, **named: Arguments.kwargs) -> Returned:
        kept, key = screen._drawings, (draw, screen._canvas.clip, args, *named.items())
        calls, written, hotspots = screen._canvas.calls, screen.written, screen.hotspots
        result: Returned
        if drawing := kept.get(key):
            kept.move_to_end(key)
            its_calls, its_lines, its_hotspots, result = drawing
            calls += its_calls
            written += its_lines
            hotspots += its_hotspots
            return result
        first_call, first_line, first_hotspot = len(calls), len(written), len(hotspots)
        result = draw(screen, *args, **named)
        kept[key] = calls[first_call:], written[first_line:], hotspots[first_hotspot:], result
        kept.calls += len(calls) - first_call + 1
        while kept.calls > _MOST_CALLS:
            _key, (dropped, *_rest) = kept.popitem(last=False)
            kept.calls -= len(dropped) + 1
        return result

    return play


@lru_cache(2)
def _drawings_for(_look: Hashable) -> _Drawings:
    return _Drawings()
