"""Set marki up in its own virtual environment, then run it.

python3 start.py           watch the machine
python3 start.py run xor   any other marki command
python3 start.py test      the tests
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOME = Path(os.environ.get("MARKI_VENV", HERE / ".venv"))
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Once, and again whenever the dependencies change."""
    stamp, project = HOME / f"installed{extras}", (HERE / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print(f"Setting marki up in {HOME}. This takes a minute or two.", file=sys.stderr)
    if not (HOME / "pyvenv.cfg").exists() or not any(PYTHON.parent.glob("pip*")):
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=HERE, stdout=sys.stderr):
        sys.exit("The install failed: see pip's message above.")
    stamp.write_bytes(project)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an old Python meets first)
        sys.exit("marki needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[test]")
        pytest = [str(PYTHON), "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=HERE)
    install("")
    return subprocess.call([str(PYTHON), "-m", "marki", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
