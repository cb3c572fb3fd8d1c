"""The page's parts that are not marki's own: pinned, checked, and kept in the user's cache."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from marki.errors import InputError
from marki.files import replacing


class Download(NamedTuple):
    """A release of a package: what to ask for, the file that comes, and that file's SHA-256."""

    requirement: str
    file: str
    sha256: str


PYODIDE = Download(
    "pyodide@314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
LIBRARIES = (
    Download(
        "numpy==2.6.0",
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    ),
    Download(
        "contourpy==1.4.0",
        "contourpy-1.4.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    ),
    Download(
        "simpy==4.1.2",
        "simpy-4.1.2-py3-none-any.whl",
        "43071f84b6512c9b4fcb33ef057f240ccb1d1f3b263f9b4f9229d072e310b372",
    ),
    Download(
        "tomli-w==1.2.0",
        "tomli_w-1.2.0-py3-none-any.whl",
        "188306098d013b691fcadc011abd66727d3c414c571bb01b1a174ba8c983cf90",
    ),
)
# The page unpacks these only when a file is opened.
READERS = (
    Download(
        "chardet==7.8.0",
        "chardet-7.8.0-py3-none-any.whl",
        "e3cb7e2dd1522269dc1ac66be97f7c15275d302d08038e43d1cf605fbc63bd11",
    ),
    Download(
        "python-calamine==0.12.0",
        "python_calamine-0.12.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
    ),
)
DOWNLOADS = (PYODIDE, *LIBRARIES, *READERS)
_FETCHING = "Fetching the page's parts"
_PIP = (
    "-m pip download --no-deps --only-binary :all: "
    "--platform pyemscripten_2026_0_wasm32 --python-version 3.14"
)


def cache_folder() -> Path:
    """Where the parts are kept: the user's cache, unless `MARKI_CACHE` names another folder."""
    folder = Path(os.environ.get("MARKI_CACHE") or platformdirs.user_cache_path("marki")) / "page"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot keep the page's parts in {folder}: {error.strerror}. "
            "Set MARKI_CACHE to another folder."
        ) from None
    return folder.absolute()


def fetch(folder: Path, tell: Callable[[str], None]) -> None:
    """Fetch into `folder` each download that is missing or damaged there.

    Raises InputError if a tool is missing or fails, or if a file is not the one pinned.
    """
    wanted = [each for each in DOWNLOADS if not _is_sound(folder, each)]
    if not wanted:
        return
    npm = shutil.which("npm")
    wheels = [each.requirement for each in wanted if each != PYODIDE]
    if PYODIDE in wanted and not npm:
        raise InputError(f"{_FETCHING} needs npm, which comes with Node.js.")
    if wheels and not find_spec("pip"):
        raise InputError(f"{_FETCHING} needs pip, which `python -m ensurepip` installs.")
    names = ", ".join(each.requirement for each in wanted)
    tell(f"Fetching {names} into {folder}.")
    with tempfile.TemporaryDirectory() as scratch:
        if PYODIDE in wanted:
            run_tool([npm, "pack", "--ignore-scripts", PYODIDE.requirement], scratch, _FETCHING)
        if wheels:
            run_tool([sys.executable, *_PIP.split(), *wheels], scratch, _FETCHING)
        for each in wanted:
            if not _is_sound(scratch, each):
                raise InputError(f"{each.file} is not the file that marki expects, so is not used.")
            with replacing(folder / each.file) as draft:
                shutil.copyfile(Path(scratch, each.file), draft)


def run_tool(command: list[Any], folder: str, purpose: str) -> None:
    """Run a program in a folder. Raises InputError, with its last words, if it fails."""
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if ended.returncode:
        last_words = " ".join(line[:200] for line in ended.stderr.strip().splitlines()[-4:])
        raise InputError(f"{purpose} failed. {Path(command[0]).name} said: {last_words}")


def _is_sound(folder: Path | str, download: Download) -> bool:
    path = Path(folder, download.file)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == download.sha256
