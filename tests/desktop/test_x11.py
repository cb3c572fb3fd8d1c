"""Though only patches are repainted, an X11 display shows the whole of each frame."""

import os
import shutil
import subprocess
import sys

import pytest

PROGRAM = """
import os
import pygame
from PIL import ImageGrab
from marki.desktop.host import DesktopHost
from marki.desktop.window import Window, has_display
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up

assert has_display() and pygame.display.get_driver() == "x11"
panel = Panel(set_up("or"), DesktopHost())
window = Window(panel, DesktopHost(), size=(640, 360))
window.frame(pygame.event.get(), 0)
seen = set()
panel.transport.run()
for _ in range(12):
    window.frame([], 0.2)
    shown = ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).tobytes()
    assert shown == pygame.image.tobytes(window._window.get_surface(), "RGB")
    seen.add(shown)
assert len(seen) > 5
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_display_shows_every_frame_whole():
    command = ["xvfb-run", "-a", "-s", "-screen 0 640x360x24", sys.executable, "-c", PROGRAM]
    environment = os.environ | {"SDL_VIDEODRIVER": "x11"}
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
