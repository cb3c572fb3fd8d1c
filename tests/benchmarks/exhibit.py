"""The exhibit: how well its drawing game learns, and its memory over a day of random visitors.

A day is 12 hours of the bundled tour on a simulated clock, with every frame drawn and painted.
Visitors come at random, and a frame stands for 3 seconds. MARKI_HOURS sets another length.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from figure import Figure

sys.path.append(str(Path(__file__).parent.parent))
from hands import SHAPES, sloppy

from marki.exhibit.drawings import Drawing
from marki.exhibit.learner import Learner

_HOURS, _FRAME = int(os.environ.get("MARKI_HOURS", 12)), 3
_MARKS = sorted({1, *(max(_HOURS * quarter // 4, 1) for quarter in (1, 2, 3, 4))})
_SIZE = 540, 960
_KEYS = ("space", "right", "left", "up", "return", "escape", "tab", "d", "a", "v", "z", "r", "n")
_STOP_ITS_CLOCK = """() => {
  window.nextPaint = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = () => 1;
}"""
_FRAMES_IN_PAGE = """async ([frames, seconds]) => {
  const { pump, python } = await marki.started;
  window.clock ??= performance.now();
  for (const [number, events] of frames.entries()) {
    for (const event of events) pump.send(...Object.values(event));
    await pump.frame((clock += 1000 * seconds));
    if (number % 10 === 0) await new Promise(nextPaint);
  }
  return python._module.HEAP8.length;
}"""


def _score(shapes, rng, tests=10):
    """The share of new drawings named, after three of each shape in a random order."""
    learner = Learner()
    for label in rng.permutation(3 * list(range(len(shapes)))).tolist():
        learner.teach(Drawing(sloppy(shapes[label], rng)), label)
    labels = rng.integers(len(shapes), size=tests).tolist()
    return np.mean([learner.answer(Drawing(sloppy(shapes[each], rng))) == each for each in labels])


def drawing_game() -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    trios = {
        "triangle, circle, cross": lambda: ("triangle", "circle", "cross"),
        "triangle, circle, square": lambda: ("triangle", "circle", "square"),
        f"any three of {len(SHAPES)} shapes": lambda: rng.choice(list(SHAPES), 3, replace=False),
    }
    for name, trio in trios.items():
        scores = np.array([_score(trio(), rng) for _ in range(200)])
        yield Figure(f"New drawings named: {name}", 100 * scores.mean(), "%", "90")
        yield Figure("Games of 200 with 9 or 10 right of 10", (scores >= 0.9).sum(), "games", "")


def _visits(seed) -> Iterator[list[dict]]:
    """Each frame's events. A visitor stays for some 25 frames, and the next comes after some 70."""
    rng = np.random.default_rng(seed)

    def touch(points):
        (x, y), *rest = (np.clip(points, 0, 0.999) * _SIZE).round().tolist()
        moves = [{"kind": "move", "x": x, "y": y, "pressed": True} for x, y in rest]
        return [{"kind": "press", "x": x, "y": y, "primary": True}, *moves, {"kind": "release"}]

    def action():
        match rng.choice(["tap", "drawing", "scribble", "key"], p=[0.55, 0.3, 0.1, 0.05]):
            case "tap":
                return touch(rng.random((1, 2)))
            case "drawing":  # about where the pad is, and then about where the classes are
                strokes = sloppy(rng.choice(list(SHAPES)), rng)
                drawn = [touch(stroke * (0.65, 0.4) + (0.02, 0.12)) for stroke in strokes]
                return [*chain(*drawn), *touch([(rng.random(), rng.uniform(0.55, 0.7))])]
            case "scribble":
                return touch(rng.random(2) + rng.normal(0, 0.02, (60, 2)).cumsum(axis=0))
        return [{"kind": "key", "name": str(rng.choice(_KEYS)), "shift": False, "repeated": False}]

    while True:
        yield from ([] for _ in range(rng.geometric(1 / 70)))
        if rng.random() < 0.3:  # the place of the button that hands over the lecturer's panel
            yield touch([(0.12, 0.98)])
        yield from (action() for _ in range(rng.geometric(1 / 25)))


def _hours(seed) -> Iterator[tuple[int, list[list[dict]]]]:
    frames = _visits(seed)
    for hour in range(1, _HOURS + 1):
        yield hour, list(islice(frames, 3600 // _FRAME))


def _presses(frames):
    return sum(event["kind"] == "press" for events in frames for event in events)


def desktop_day() -> Iterator[Figure]:
    import pygame

    from marki.desktop.host import DesktopHost
    from marki.desktop.window import Window
    from marki.exhibit.exhibit import Exhibit
    from marki.exhibit.tours.reading import read_tour
    from marki.language.offer import offer
    from marki.panel.model.panel import Panel
    from marki.runs.setup import set_up

    def native(event):
        if event["kind"] == "key":
            code = pygame.key.key_code(event["name"])
            keys = pygame.KEYDOWN, pygame.KEYUP
            return [pygame.Event(kind, key=code, mod=0, scancode=0) for kind in keys]
        if event["kind"] == "release":
            return [pygame.Event(pygame.MOUSEBUTTONUP, button=1)]
        kind = pygame.MOUSEBUTTONDOWN if event["kind"] == "press" else pygame.MOUSEMOTION
        return [pygame.Event(kind, pos=(event["x"], event["y"]), button=1, buttons=(1, 0, 0))]

    pygame.display.init()
    panel = Panel(set_up("or"), host := DesktopHost(), languages=offer())
    Exhibit(panel, read_tour("tour").tour)
    window, touches = Window(panel, host, size=_SIZE), 0
    for hour, frames in _hours(seed=1):
        for events in frames:
            window.frame([each for event in events for each in native(event)], _FRAME)
        touches += _presses(frames)
        if hour in _MARKS:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
            yield Figure(f"The desktop's memory after {hour} h", resident, "MB", "flat")
    yield Figure("Touches in that day", touches, "touches", "")


def page_day() -> Iterator[Figure]:
    from web.browsing import Visitor, chromium, write_page

    camera = "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"
    with tempfile.TemporaryDirectory() as folder, chromium(*camera) as browser:
        write_page("--exhibit", path := Path(folder, "exhibit.html"))
        visitor = Visitor(browser, path, viewport={"width": _SIZE[0], "height": _SIZE[1]})
        tools, touches = visitor.context.new_cdp_session(visitor.page), 0
        visitor.js(_STOP_ITS_CLOCK)
        lift = "import marki.web.driver as driver; driver.LONGEST_FRAME = 60"
        visitor.js("code => marki.started.then(({ python }) => python.runPython(code))", lift)
        for hour, frames in _hours(seed=2):
            python = visitor.js(_FRAMES_IN_PAGE, [frames, _FRAME])
            assert not visitor.errors, visitor.errors[0]
            touches += _presses(frames)
            if hour in _MARKS:
                tools.send("HeapProfiler.collectGarbage")
                script = tools.send("Runtime.getHeapUsage")["usedSize"]
                nodes = tools.send("Memory.getDOMCounters")["nodes"]
                yield Figure(f"The page's Python after {hour} h", python / 1e6, "MB", "flat")
                yield Figure("Its JavaScript", script / 1e6, "MB", "flat")
                yield Figure("Its elements, with each sprite's canvas", nodes, "nodes", "flat")
        yield Figure("Touches in that day", touches, "touches", "")


BENCHMARKS = (drawing_game, desktop_day, page_day)
