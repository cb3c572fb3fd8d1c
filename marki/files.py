"""Writing the user's files, so that a failure loses nothing."""

import os
import re
import stat
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from marki.errors import InputError

_OPENING_BYTES = 4096
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class FileKind(NamedTuple):
    """A kind of file that marki writes: its name in a message, and a pattern for its opening."""

    name: str
    signature: bytes


SAVED_MACHINE = FileKind(
    "a saved machine", rb'(\xef\xbb\xbf)?\s*\{.*"format"\s*:\s*"marki machine"'
)
TRACE = FileKind("a VCD trace", rb"\s*\$(comment|date|timescale|version)\s")
PICTURE_KINDS = {
    ".png": FileKind("a PNG picture", rb"\x89PNG"),
    ".svg": FileKind("an SVG picture", rb"(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg"),
    ".pdf": FileKind("a PDF", rb"%PDF"),
    ".gif": FileKind("a GIF", rb"GIF8"),
    ".mp4": FileKind("an MP4 film", rb"....ftyp"),
}


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raise `InputError` if `path` cannot or must not be written. Call it before the work.

    `inputs` are the files and folders that the command reads, which it must leave alone.
    """
    with _writing(path):
        folder = _real(path).parent if path.is_symlink() else path.parent
        if not folder.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {folder}.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a plain file. Give a file's name.")
        for source in inputs:
            if _same_file(path, source):
                raise InputError(f"{path} is an input of this command. Write to another name.")
            if _real(source) in _real(path).parents:
                raise InputError(f"{path} is inside the input folder {source}. Write it elsewhere.")
        # A rename would succeed whatever the file's mode, and root passes `os.access`.
        if path.exists() and not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
            raise InputError(
                f"{path} is write-protected. Write to another name, or make it writable."
            )
        if not os.access(folder, os.W_OK):
            raise InputError(f"Cannot write {path}: its folder is write-protected.")


def check_distinct(outputs: Sequence[Path]) -> None:
    """Raise `InputError` if two of a command's outputs are one file, by name or by link.

    Names that differ only in case count as one, as they do on Windows and macOS.
    """
    for first, second in combinations(outputs, 2):
        if _same_file(first, second) or _folded(first) == _folded(second):
            raise InputError(
                f"{first} and {second} name the same file, so one output would replace the other. "
                "Give each its own name."
            )


def check_kind(path: Path, kind: FileKind, override: str = "--force") -> None:
    """Raise `InputError` if `path` holds anything but a file of this kind.

    A missing or empty file passes. `override` is the option that the message offers.
    """
    with _writing(path):
        if not path.is_file():
            return
        with path.open("rb") as file:
            opening = file.read(_OPENING_BYTES)
    if opening and not re.match(kind.signature, opening, re.DOTALL):
        raise InputError(
            f"{path} is already there, and is not {kind.name}. "
            f"Write to another name, or replace it with {override}."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden draft to write to, which becomes `path` once it is whole and on the disk.

    A file that was there hands on its permissions, and a symbolic link is followed. After any
    exception the old file is as it was and the draft is gone. An `OSError` becomes an `InputError`.
    """
    check_output(path)
    final = _real(path)
    draft = final.with_name(f".marki-{os.urandom(4).hex()}{path.suffix}")
    with _writing(path):
        try:
            # The old file may be private, so its draft is too.
            draft.touch(0o600 if final.exists() else 0o666, exist_ok=False)
            yield draft
            with draft.open("r+b") as file:
                if final.exists():
                    _copy_permissions(final, draft)
                os.fsync(file.fileno())
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8, in the safe way of `replacing`."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def create(path: Path, data: bytes) -> None:
    """Write a new file, whole or not at all. With nothing to lose, it need not wait for the disk.

    Raises `InputError` on failure, and if the file is there already.
    """
    with _writing(path):
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except BaseException:
            path.unlink()
            raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def _real(path: Path) -> Path:
    """Absolute, with links followed. `Path.resolve` would raise on links that form a circle."""
    return Path(os.path.realpath(path))


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(_real(path))).casefold()


def _same_file(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _copy_permissions(old: Path, new: Path) -> None:
    """The mode, group and owner, as far as the user and the file system allow."""
    status = old.stat()
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    with suppress(OSError):  # a FAT memory stick has no modes
        new.chmod(stat.S_IMODE(status.st_mode))
