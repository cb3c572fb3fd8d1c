"""Frame times at 1920×1080, rewinding, and memory in long runs."""

import math
import os
import threading
import time
from pathlib import Path

import numpy as np
import pygame
from figure import Figure

from marki.desktop.host import DesktopHost
from marki.desktop.painter import Painter
from marki.desktop.window import Window
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up


def _megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def _running(name, speed=1, **settings):
    panel = Panel(set_up(name, settings), DesktopHost())
    panel.transport.speed = speed
    panel.transport.run()
    return panel


RIGS = {
    "teaching rig, `xor`": ("xor", {}),
    "17 knobs, `t-or-j`": ("t-or-j", {}),
    "hidden rig, `xor-hidden`": ("xor-hidden", {}),
    "200 hidden units, `circles`": ("circles", {}),
    "1960 rig, `alphabet`": ("alphabet", {}),
    "all 512 dials moving, `spontaneous`": ("spontaneous", {}),
    "shared units, `eight-letters`": ("eight-letters", {"association": {"shared": True}}),
}


def frames():
    """Whole frames of a window, the copy to the display included. Run it under `xvfb-run`.

    The CPU time leaves out the X server's share, and other programs' too.
    """
    if "DISPLAY" in os.environ:
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "x11"
    pygame.display.init()
    for rig, (name, settings) in RIGS.items():
        for speed, pace, target in (
            (1, "teaching speed", "12, aim 8"),
            (math.inf, "flat out", "16"),
        ):
            panel, times = _running(name, speed, epochs=10**6, **settings), []
            window = Window(panel, DesktopHost(), size=(1920, 1080))
            for _ in range(1200):
                start = time.perf_counter(), time.process_time()
                window.frame(pygame.event.get(), 1 / 60)
                times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
            window.frame([pygame.Event(pygame.QUIT)], 0)
            window.run()  # which now only closes it
            clock, cpu = 1000 * np.percentile(times, 99, axis=0)
            what = f"99th-percentile frame on {pygame.display.get_driver()}, {rig}, {pace}"
            yield Figure(what, clock, f"ms ({cpu:.1f} of CPU)", target)


def paused():
    pygame.display.init()
    panel = _running("alphabet")
    panel.transport.pause()
    window = Window(panel, DesktopHost(), size=(1920, 1080))
    threading.Timer(5, pygame.event.post, [pygame.Event(pygame.QUIT)]).start()
    start = time.process_time()
    window.run()
    yield Figure("A paused panel", 100 * (time.process_time() - start) / 5, "% of a core", "5")


def rewinding():
    for name in ("xor", "alphabet"):
        transport, times = _running(name, epochs=10**6).transport, []
        transport.seek(100_000)
        for _ in range(300):
            start = time.perf_counter()
            transport.previous_record()
            times.append(time.perf_counter() - start)
        yield Figure(
            f"Slowest of 300 steps back from 100,000, `{name}`", 1000 * max(times), "ms", "100"
        )


def memory():
    surface, painter = pygame.Surface((1920, 1080)), Painter()
    panel = _running("xor", math.inf)
    marks = []
    panel.transport.budget = 0.01
    for steps in (100_000, 1_000_000, 3_000_000):
        while panel.transport.timeline.position < steps:
            panel.tick(1 / 60)
            painter.show(surface, panel)
        marks.append(_megabytes())
    yield Figure("Growth from 100,000 to a million steps of XOR", marks[1] - marks[0], "MB", "")
    yield Figure("From there to three million", marks[2] - marks[1], "MB", "flat")


BENCHMARKS = [frames, paused, rewinding, memory]
