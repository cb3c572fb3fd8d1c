"""Reading and writing the user's files, so that a failure loses nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from marki.errors import InputError


def read_text(path: Path, limit: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path} is too large. The limit is {limit:,} bytes.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, a path that cannot or must not be written."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}: it is not a plain file. Give a file's name.")
    for source in inputs:
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is an input of this command. Write to another name.")
        if source.resolve() in path.resolve().parents:
            raise InputError(f"{path} is inside the input folder {source}. Write it elsewhere.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It becomes `path` only once it is whole."""
    check_output(path)
    final = path.resolve()
    draft = final.with_name(f".marki-{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(final)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")
