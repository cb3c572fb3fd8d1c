"""A page of marki's in the system's Chromium, with the network off."""

import base64
import io
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("MARKI_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
MISSING = [
    name for name, path in (("Chromium", CHROMIUM), ("npm", shutil.which("npm"))) if not path
]
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-component-update", "--disable-sync"]
_DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
  document.querySelector("canvas").dispatchEvent(drop);
}"""


def require_browser():
    if MISSING:
        reason = f"The browser tests need {' and '.join(MISSING)}."
        (pytest.fail if os.environ.get("MARKI_NEEDS_BROWSER") else pytest.skip)(reason)


def write_page(*arguments):
    command = [sys.executable, "-m", "marki", "page", *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stderr


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*_FLAGS, *flags])
        yield browser
        browser.close()


class Visitor:
    """Someone with a fresh profile, who opens a file or an address."""

    def __init__(self, browser, address, **options):
        options = {"viewport": {"width": 1280, "height": 720}} | options
        self.context = browser.new_context(offline=True, **options)
        self.context.set_default_timeout(45_000)
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address.as_uri() if isinstance(address, Path) else address)
        self.js = self.page.evaluate
        self.ready_after = self.js("marki.ready.then(() => performance.now() / 1000)")

    @property
    def state(self):
        return self.js("marki.started.then(({ pump }) => pump.frame()).then(marki.state)")

    @property
    def sentence(self):
        self.js("marki.started.then(({ pump }) => pump.frame())")
        return self.page.get_by_role("status").text_content()

    def until(self, condition):
        """Wait until some JavaScript about the panel's `state` is true."""
        return self.js(f"""async () => {{
          for (const began = Date.now(); Date.now() - began < 45000; ) {{
            const state = await marki.state();
            const notice = document.getElementById("notice").textContent;
            if (notice) throw new Error(notice);
            if ({condition}) return state;
            await new Promise((resolve) => setTimeout(resolve, 30));
          }}
          throw new Error(JSON.stringify(await marki.state()));
        }}""")

    def open(self, name):
        """Paused, at its start."""
        self.js("name => marki.open(name)", name)
        self.press("r")

    def press(self, *keys):
        for key in keys:
            self.js("key => marki.press(key)", key)

    def control(self, name):
        return self.page.locator(f'[data-control="{name}"]')

    def place(self, name, x=0.5, y=0.5):
        """The point at these shares of a control's width and height."""
        box = self.control(name).bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def picture(self):
        address = self.js("document.querySelector('canvas').toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB")

    def drop(self, name, content):
        self.js(_DROP, [name, list(content)])

    def drag_in(self, path):
        """Drop a real file or folder, as from a file manager."""
        session = self.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})

    def download(self, action):
        with self.page.expect_download() as expected:
            action()
        return expected.value.suggested_filename, Path(expected.value.path()).read_bytes()
