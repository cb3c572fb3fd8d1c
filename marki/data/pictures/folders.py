"""Finding the pictures in the user's folders."""

import mimetypes
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marki import limits
from marki.errors import InputError

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff")
# Pictures that not every system's table of media types knows, such as phones' and cameras'.
_OTHER_SUFFIXES = (
    *(".heic", ".heif", ".hif", ".avif", ".jxl", ".jp2", ".jfif", ".psd", ".xcf", ".tga"),
    *(".raw", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2", ".pdf", ".eps"),
)
_TEST_FOLDERS = ("test", "val", "valid", "validation")


def pictures_by_class(folder: Path) -> list[tuple[Path, str]]:
    """Each picture with its class, which is the name of the subfolder that it lies in.

    Raises `InputError` for a picture in no class, a class with no picture, or too many classes.
    """
    with browsing(folder):
        entries = _entries(folder)
        classes = [entry for entry in entries if entry.is_dir()]
        if not classes:
            raise InputError(
                f"{folder} has no class folders. Put the pictures in a subfolder for each class."
            )
        _refuse_split(classes)
        limits.refuse_over(limits.CLASSES, len(classes), f"class folders in {folder}")
        for entry in entries:
            if not entry.is_dir() and _is_picture(entry):
                raise InputError(f"{entry} is in no class. Move it into one of the class folders.")
        return [(path, each.name) for each in classes for path in pictures_under(each)]


def pictures_under(folder: Path) -> list[Path]:
    """Every picture at any depth, in order. Raises `InputError` if there is none."""
    if paths := list(_walk(folder, set())):
        return paths
    raise InputError(f"{folder} has no pictures. Put some PNG or JPEG files in it, or remove it.")


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    seen.add(folder.resolve())  # links can lead round in a circle
    for entry in _entries(folder):
        if entry.is_dir():
            if entry.resolve() not in seen:
                yield from _walk(entry, seen)
        elif _is_picture(entry):
            yield entry


def _refuse_split(folders: list[Path]) -> None:
    """Downloads often come as `train` and `test`, each with its own class folders."""
    by_name = {folder.name.casefold().removesuffix("ing"): folder for folder in folders}
    train = by_name.pop("train", None)
    test = next((by_name[name] for name in _TEST_FOLDERS if name in by_name), None)
    if train and test:
        raise InputError(
            f"{train.name} and {test.name} are parts of a data set, not its classes. "
            f"Give {shlex.quote(str(train))} --test {shlex.quote(str(test))} in its place."
        )


def _entries(folder: Path) -> list[Path]:
    """What a person sees in the folder, in the same order on every system."""
    hidden = (".", "__MACOSX", "__pycache__", "@eaDir")
    entries = (entry for entry in folder.iterdir() if not entry.name.startswith(hidden))
    return sorted(entries, key=lambda entry: entry.name)


def _is_picture(path: Path) -> bool:
    """True of formats that we cannot read too, so that they are refused and never dropped."""
    media_type = mimetypes.guess_type(path)[0] or ""
    if path.suffix.lower() in SUFFIXES + _OTHER_SUFFIXES or media_type.startswith("image/"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:  # downloads often lose their suffix
        return file.read(4).startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8"))


@contextmanager
def browsing(folder: Path) -> Iterator[None]:
    """Turn a failure to open `folder`, or anything in it, into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot open {error.filename or folder}: {error.strerror}. "
            "Check its name and permissions."
        ) from None
