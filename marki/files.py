"""Writing the user's files, so that a failure loses nothing."""

import os
import re
import shutil
import stat
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from marki.errors import InputError

_DRAFT = ".marki-"  # starts the name of a file or a folder that is still being written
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
    draft = final.with_name(_draft_name() + path.suffix)
    with _writing(path):
        try:
            # The old file may be private, so its draft is too.
            draft.touch(0o600 if final.exists() else 0o666, exist_ok=False)
            yield draft
            _take_over(final, draft)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8, in the safe way of `replacing`."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def change_folder(folder: Path, files: Mapping[Path, bytes], gone: Iterable[Path] = ()) -> None:
    """Write `files` and delete the files `gone`, all of them or none. Each path starts at `folder`.

    A hidden draft is written in full, gets links to all else in the folder, and takes its place.
    Where that cannot be done, as with the current folder, the old files are moved out and then the
    new ones in. Any exception undoes the moves, and an `OSError` becomes an `InputError`.
    """
    with _writing(folder):
        final = _real(folder)
        is_there = final.exists()
        is_fixed = is_there and (
            Path.cwd().is_relative_to(final)
            or os.path.ismount(final)
            or not os.access(final.parent, os.W_OK)
        )
        work = (final if is_fixed else final.parent) / _draft_name()
        new, old = work / "new", work / "old" / final.name
        names = [path.relative_to(folder) for path in files]
        leaving = {path.relative_to(folder) for path in (*files, *gone) if os.path.lexists(path)}
        moves: list[tuple[Path, Path]] = []

        def move(source: Path, target: Path) -> None:
            target.parent.mkdir(parents=True, exist_ok=True)
            moves.append((source, target))
            source.rename(target)

        try:
            work.mkdir(0o700, parents=True)
            new.mkdir()
            for name, data in zip(names, files.values(), strict=True):
                _write_draft(new / name, data, final / name)
            if is_there and not is_fixed:
                with suppress(OSError):  # the disk has no links, or Windows has a file open
                    _link_others(final, new, leaving)
                    move(final, old)
            if final.exists():
                for name in leaving:
                    move(final / name, old / name)
                for name in names:
                    move(new / name, final / name)
            else:
                move(new, final)
            moves.clear()
            shutil.rmtree(work, ignore_errors=True)
        except BaseException:
            for source, target in reversed(moves):
                if not os.path.lexists(source):
                    target.rename(source)
            shutil.rmtree(work, ignore_errors=True)
            raise


def restore_folder(folder: Path) -> None:
    """Put back a folder that `change_folder` had just moved aside when its process was killed."""
    final = _real(folder)
    for work in [] if final.exists() else final.parent.glob(f"{_DRAFT}*"):
        with suppress(OSError):  # it is the draft of something else
            if (work / "new").is_dir():
                (work / "old" / final.name).rename(final)


def _draft_name() -> str:
    return _DRAFT + os.urandom(4).hex()


def _write_draft(draft: Path, data: bytes, final: Path) -> None:
    """Only a file that replaces another has anything to lose, and so waits for the disk."""
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(data)
    if final.exists():
        _take_over(final, draft)


def _take_over(final: Path, draft: Path) -> None:
    """Give a draft the permissions of any file that it is to replace, and put it on the disk."""
    with draft.open("r+b") as file:
        if final.exists():
            _copy_permissions(final, draft)
        os.fsync(file.fileno())


def _link_others(folder: Path, draft: Path, leaving: Collection[Path]) -> None:
    """Give the draft a hard link to each of the folder's files that is not leaving it."""

    def left_out(place: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(place, name).relative_to(folder) in leaving]

    shutil.copytree(
        folder, draft, symlinks=True, ignore=left_out, copy_function=os.link, dirs_exist_ok=True
    )
    for inner in (draft, *filter(Path.is_dir, draft.rglob("*"))):
        if (same := folder / inner.relative_to(draft)).exists() and not inner.is_symlink():
            _copy_permissions(same, inner)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # rmtree may then close a folder twice
            raise error.__context__ from None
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
