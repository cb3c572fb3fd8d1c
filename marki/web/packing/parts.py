"""The page's Python, as named parts: Pyodide, the libraries and marki, pruned and compiled.

Compiling in the browser would take longer than all the rest of the start, so Node.js does it here,
with the same Pyodide. What comes of it is kept in the cache until its sources change.
"""

import gzip
import hashlib
import io
import json
import lzma
import re
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from marki.errors import InputError
from marki.files import replacing
from marki.scenario import catalogue
from marki.web import typefaces
from marki.web.packing import downloads
from marki.web.packing.downloads import DOWNLOADS, LIBRARIES, PYODIDE, READERS, Download

Files = dict[str, bytes]

_HERE = Path(__file__).parent
_MARKI, _COMPILER = _HERE.parent.parent, _HERE / "compile.mjs"
_NOT_OF_MARKI = re.compile(
    r"(cli|desktop|sweeps|scenarios|web/(packing|script))/|.*(__pycache__|\.pot?$)"
)
_NOT_OF_LIBRARIES = re.compile(
    r".*(\.dist-info/|/tests/|_tests\.|/include/|\.(pyi|pxd|a|yaml)$)"
    r"|numpy/(f2py|ctypeslib|testing|fft|polynomial|_pyinstaller|random/_examples)/"
    r"|numpy/linalg/lapack_lite"
)
_NOT_OF_STANDARD = re.compile(
    r"(_pyrepl|unittest|multiprocessing|xmlrpc|wsgiref|http|dbm|sqlite3|venv|curses)/"
    r"|xml/(dom|sax)/|logging/(config|handlers)|urllib/(request|robotparser)"
    r"|(pydoc|pdb|bdb|doctest|pickletools|_pydecimal|_pydatetime|_pyio|optparse|mailbox|imaplib"
    r"|smtplib|ftplib|poplib|plistlib|configparser|trace|pstats|profile|wave|socketserver"
    r"|argparse|statistics|symtable|modulefinder|compileall)\.py$"
)


def parts(tell: Callable[[str], None]) -> Files:
    """Every part, gzipped. Raises InputError, naming it, if something that is needed is missing."""
    folder = downloads.cache_folder()
    makers = [Path(__file__), Path(downloads.__file__), Path(typefaces.__file__), _COMPILER]
    recipe = {path.name: path.read_bytes() for path in (*makers, *_HERE.glob("licences/*"))}
    own = _marki_files()

    def foreign() -> Files:
        downloads.fetch(folder, tell)
        tell("Compiling the page's Python. This takes a minute, the first time only.")
        return _foreign_parts(folder)

    def marki() -> Files:
        downloads.fetch(folder, tell)
        return {"marki": lzma.compress(_zipped(_compiled(own, folder)))}

    return _cached(folder, "foreign", recipe, foreign) | _cached(
        folder, "marki", recipe | own, marki
    )


def _cached(folder: Path, name: str, sources: Files, make: Callable[[], Files]) -> Files:
    """What `make` gives, gzipped, or what it last gave if its sources were the same."""
    path, digest = folder / f"{name}.zip", hashlib.sha256(_zipped(sources)).digest()
    if path.is_file():
        stored = path.read_bytes()
        seal, archive = stored[:32], stored[32:]
        if seal == hashlib.sha256(digest + archive).digest():
            return _unzipped(archive)
    made = {part: gzip.compress(content, mtime=0) for part, content in make().items()}
    archive = _zipped(made)
    with replacing(path) as draft:
        draft.write_bytes(hashlib.sha256(digest + archive).digest() + archive)
    return made


def _marki_files() -> Files:
    paths = {path.relative_to(_MARKI).as_posix(): path for path in _MARKI.rglob("*")}
    paths = {name: path for name, path in paths.items() if not _NOT_OF_MARKI.match(name)}
    paths |= {f"scenarios/{path.name}": path for path in catalogue.FOLDER.iterdir()}
    return {f"marki/{name}": path.read_bytes() for name, path in paths.items() if path.is_file()}


def _foreign_parts(folder: Path) -> Files:
    pyodide = _pyodide(folder)
    groups = {
        "standard": _without(_NOT_OF_STANDARD, _unzipped(pyodide["python_stdlib.zip"])),
        "libraries": _without(_NOT_OF_LIBRARIES, _wheels(folder, LIBRARIES)),
        "readers": _without(_NOT_OF_LIBRARIES, _wheels(folder, READERS)),
    }
    together = {name: content for group in groups.values() for name, content in group.items()}
    compiled = _compiled(together, folder)
    archives = {
        part: _zipped({name: compiled[name] for name in map(_compiled_name, group)})
        for part, group in groups.items()
    }
    # Python opens these two, and it has a stronger compression than the browser's gzip.
    archives |= {part: lzma.compress(archives[part]) for part in ("libraries", "readers")}
    lock = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    faces, advances = typefaces.subsets()
    return {
        "loader": pyodide["pyodide.mjs"],
        "engine": pyodide["pyodide.asm.mjs"],
        "wasm": pyodide["pyodide.asm.wasm"],
        "lock": json.dumps(lock).encode(),
        **archives,
        **faces,
        "advances": json.dumps(advances, ensure_ascii=False).encode(),
        "licences": _licences(folder),
    }


def _licences(folder: Path) -> bytes:
    texts = {path.stem: path.read_bytes() for path in sorted(_HERE.glob("licences/*"))}
    texts["DejaVu fonts"] = typefaces.licence()
    wheels = _wheels(folder, (each for each in DOWNLOADS if each != PYODIDE))
    texts |= {
        name: text
        for name, text in wheels.items()
        if re.search(r"\.dist-info/(licenses/|LICENSE)", name)
    }
    return b"\n\n".join(f"==== {name} ====\n\n".encode() + text for name, text in texts.items())


def _compiled(files: Files, folder: Path) -> Files:
    """The same files, with bytecode in place of each Python source."""
    if not (node := shutil.which("node")):
        raise InputError("Compiling the page's Python needs Node.js 20 or newer. Install it.")
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in (_pyodide(folder) | {"sources.zip": _zipped(sources)}).items():
            Path(scratch, name).write_bytes(content)
        command = [node, str(_COMPILER)]
        downloads.run_tool(command, Path(scratch), "Compiling the page's Python")
        bytecode = _unzipped(Path(scratch, "bytecode.zip").read_bytes())
    return {name: content for name, content in files.items() if name not in sources} | bytecode


def _compiled_name(name: str) -> str:
    return f"{name}c" if name.endswith(".py") else name


def _pyodide(folder: Path) -> Files:
    with tarfile.open(folder / PYODIDE.file) as archive:
        opened = ((Path(member.name).name, archive.extractfile(member)) for member in archive)
        return {name: file.read() for name, file in opened if file}


def _wheels(folder: Path, wheels: Iterable[Download]) -> Files:
    unzipped = (_unzipped((folder / wheel.file).read_bytes()) for wheel in wheels)
    return {name: content for files in unzipped for name, content in files.items()}


def _without(unwanted: re.Pattern[str], files: Files) -> Files:
    return {name: content for name, content in files.items() if not unwanted.match(name)}


def _unzipped(archive: bytes) -> Files:
    with ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist() if not name.endswith("/")}


def _zipped(files: Files) -> bytes:
    """Not compressed, since a whole part shrinks further than its files one by one."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as opened:
        for name in sorted(files):
            opened.writestr(ZipInfo(name), files[name])
    return archive.getvalue()
