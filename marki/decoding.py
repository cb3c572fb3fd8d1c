"""The user's files as bytes, and those bytes as text."""

from pathlib import Path
from typing import NamedTuple

from marki import limits
from marki.errors import InputError, quote

# What spreadsheets write. Given a wider choice, the few letters in a table mislead the detector.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "gb18030", "cp949", "big5hkscs"),
)


class Decoded(NamedTuple):
    """A file's text, and its code page if that had to be guessed."""

    text: str
    guess: str | None


def read_bytes(path: Path, limit: int) -> bytes:
    """The whole file. Raises `InputError` if it is missing, unreadable or over `limit` bytes."""
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}. Check the name and the folder.")
        limits.refuse_over(limit, path.stat().st_size, f"bytes in {path}")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file.") from error


def decode(source: str, data: bytes, encoding: str | None = None) -> Decoded:
    """`data` as text, in `encoding` or else in the one detected. `source` names it in an error."""
    import chardet  # slow to import, and the bundled scenarios never need it

    chosen = encoding or chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False
    ).get("encoding")
    refusal = f"{source} is not text. Save it again, as UTF-8."
    if encoding:
        refusal = (
            f"{source} cannot be read as {quote(encoding)}. "
            "Name another encoding, such as utf-8, cp1252 or gbk."
        )
    if not chosen:
        raise InputError(refusal)
    try:
        text = data.decode(chosen).replace("\ufeff", "")
    except (LookupError, ValueError) as error:
        raise InputError(refusal) from error
    certain = encoding or chosen.startswith("utf") or text.isascii()
    return Decoded(text, None if certain else chosen)


def read_text(path: Path, limit: int) -> str:
    """A scenario or a saved machine. Their formats demand Unicode, so a code page is refused."""
    text, guess = decode(str(path), read_bytes(path, limit))
    if guess:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.")
    return text
