"""Runs the examples on a page of the docs. As a script, it remakes the docs' pictures.

`sh` and `python` blocks run in order. A block with title="name" is written to that file.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def run_page(page, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment, names = os.environ | {"PATH": path, "SDL_VIDEODRIVER": "dummy"}, {}
    with chdir(folder):
        for language, title, text in BLOCK.findall(page.read_text("utf-8")):
            if title:
                Path(title).write_text(text, "utf-8")
            elif language == "sh":
                for line in text.replace("\\\n", "").splitlines():
                    ended = subprocess.run(line, shell=True, env=environment, capture_output=True)
                    status = int(line.partition("# exits ")[2] or 0)
                    assert ended.returncode == status, (line, ended.stderr)
            elif text.startswith(">>>"):
                example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
                assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
                names = example.globs
            elif language == "python":
                exec(text, names)


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            run_page(page, folder)
            for picture in (ROOT / "docs" / "pictures").iterdir():
                if (made := Path(folder, picture.name)).exists():
                    print(shutil.copy(made, picture))
