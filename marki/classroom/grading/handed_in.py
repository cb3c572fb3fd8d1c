"""The files that a class handed in, from a folder or a zip. A zip is read in memory."""

import io
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from marki import limits
from marki.data.tables import zips
from marki.decoding import read_bytes
from marki.errors import InputError

_NEVER_OPENED = {
    "a picture": ".jpg .jpeg .png .heic .heif .webp .gif .bmp .tif .tiff",
    "an archive": ".zip .rar .7z .gz .tar",
    "in Apple's own format": ".numbers .pages",
}
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")
_UTF8_NAMES = 0x800  # a flag of a file in a zip
# What zipfile raises. A password gives a RuntimeError, of which NotImplementedError is a kind.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


class HandedIn(NamedTuple):
    """One file. Its `path` starts inside the folder or the zip."""

    path: PurePosixPath
    size: int
    fetch: Callable[[], bytes]

    @property
    def refusal(self) -> str | None:
        """Why the file is not worth opening, if so."""
        for kind, suffixes in _NEVER_OPENED.items():
            if self.path.suffix.casefold() in suffixes.split():
                return f"{self.path.name} is {kind}, which marki cannot read."
        if self.size > limits.WORKED_BYTES:
            return (
                f"{self.path.name} has {self.size:,} bytes. The limit is {limits.WORKED_BYTES:,}."
            )
        return None

    def read(self) -> bytes:
        """The content. Raises `InputError` if it cannot be had, or is not worth having."""
        if self.refusal:
            raise InputError(self.refusal)
        return self.fetch()


@contextmanager
def handed_in(source: Path) -> Iterator[list[HandedIn]]:
    """The files in a folder and its subfolders, or in a zip, sorted by path.

    Any other file stands for itself. Hidden files, and those that systems leave behind, are left
    out. Raises `InputError` if `source` is missing or damaged, or is over one of the limits.
    """
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.is_file())
        yield _checked(source, (_on_disk(path, source) for path in paths))
    elif not source.is_file():
        raise InputError(f"There is no folder or zip {source}. Check the name.")
    elif source.suffix.casefold() != ".zip":
        yield [_on_disk(source, source.parent)]
    else:
        with _ShortReads(io.FileIO(source)) as file, _opened(source, file) as archive:
            entries = (e for e in archive.infolist() if not e.filename.endswith(("/", "\\")))
            yield _checked(source, (_in_zip(entry, archive) for entry in entries))


class _ShortReads(io.BufferedReader):
    """zipfile reads a zip's index in one piece, of whatever size the zip claims."""

    def read(self, size: int | None = -1, /) -> bytes:
        """As usual, but raises `InputError` for more bytes than an index may have."""
        limits.refuse_over(limits.ZIP_INDEX_BYTES, size or 0, f"bytes in the index of {self.name}")
        return super().read(size)


def _opened(source: Path, file: io.BufferedReader) -> ZipFile:
    try:
        return ZipFile(file)
    except InputError:
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"{source} is damaged, or is no zip. Download it again.") from error


def _checked(source: Path, found: Iterable[HandedIn]) -> list[HandedIn]:
    wanted = (file for file in found if not _is_litter(file.path))
    files = list(islice(wanted, limits.SUBMITTED_FILES + 1))
    if len(files) > limits.SUBMITTED_FILES:
        raise InputError(f"Too many files in {source}. The limit is {limits.SUBMITTED_FILES:,}.")
    size = sum(file.size for file in files if not file.refusal)
    limits.refuse_over(limits.SUBMITTED_BYTES, size, f"bytes to mark in {source}")
    return sorted(files, key=lambda file: file.path)


def _is_litter(path: PurePosixPath) -> bool:
    """`~$` starts the name of Excel's lock on a file that is open."""
    parts = (part.casefold() for part in path.parts if part != "..")
    return not path.name or any(part in _LITTER or part.startswith((".", "~$")) for part in parts)


def _on_disk(path: Path, folder: Path) -> HandedIn:
    fetch = partial(read_bytes, path, limits.WORKED_BYTES)
    return HandedIn(_path(path.relative_to(folder).as_posix()), path.stat().st_size, fetch)


def _in_zip(entry: ZipInfo, archive: ZipFile) -> HandedIn:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:  # many programs write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = _path(name.replace("\\", "/"))

    def fetch() -> bytes:
        try:
            return zips.unpacked(archive, entry)
        except _ZIP_ERRORS as error:
            fault = "is damaged, locked or oddly packed in the zip"
            raise InputError(f"{path.name} {fault}.") from error

    return HandedIn(path, entry.file_size, fetch)


def _path(name: str) -> PurePosixPath:
    """macOS spells an accented letter as two characters, and a name on disk may be no text."""
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))
