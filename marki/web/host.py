"""What a browser does for the panel: it plays sounds, and downloads files."""

from typing import Any

from marki.language import _
from marki.panel import sounds
from marki.panel.model.host import Request
from marki.runs.saved import setup_file
from marki.scenario.problem import Problem


class BrowserHost:
    """The panel's `Host`. It gathers `orders` for the browser, which go with the next frame."""

    can_quit = False

    def __init__(self) -> None:
        self.orders: list[list[Any]] = []
        self.by_finger = False

    def request(self, request: Request) -> None:
        """Have the browser do something with the next frame."""
        self.orders.append([request])

    def start_sound(self) -> bool:
        """Hand the browser the sounds."""
        self.orders.append(["sounds", sounds.RATE, sounds.click(), sounds.hum()])
        return True

    def save_setup(self, problem: Problem) -> str:
        """Have the browser download a set-up file. Raises InputError if it is too large."""
        suffix, text = setup_file(problem)
        self.download(name := f"marki-setup{suffix}", text)
        return _("Downloaded the set-up as {name}. Drop it here to open it.").format(name=name)

    def download(self, name: str, text: str) -> None:
        """Have the browser download a text file."""
        self.orders.append(["download", name, text.encode(errors="replace")])
