"""Finding the pictures in the user's folders."""

import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from marki import limits
from marki.errors import Choice, InputError

# Pictures that Pillow may not know, nor the system's table of media types: phones' and cameras'.
_OTHER_SUFFIXES = (
    *(".heic", ".heif", ".hif", ".avif", ".jxl", ".xcf", ".raw"),
    *(".dng", ".cr2", ".cr3", ".nef", ".arw", ".orf", ".raf", ".rw2"),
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
            if not entry.is_dir() and is_picture(entry):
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
        elif is_picture(entry):
            yield entry


def _refuse_split(folders: list[Path]) -> None:
    """Downloads often come as `train` and `test`, each with its own class folders."""
    by_name = {folder.name.casefold().removesuffix("ing"): folder for folder in folders}
    train = by_name.pop("train", None)
    test = next((by_name[name] for name in _TEST_FOLDERS if name in by_name), None)
    if train and test:
        settings = {"records.images": str(train), "test": str(test)}
        raise InputError(
            f"{train.name} and {test.name} are parts of a data set, not its classes.",
            [Choice(f"learn from {train.name}, and score on {test.name}", settings)],
        )


def _entries(folder: Path) -> list[Path]:
    """What a person sees in the folder, in the same order on every system."""
    hidden = (".", "__MACOSX", "__pycache__", "@eaDir")
    entries = (entry for entry in folder.iterdir() if not entry.name.startswith(hidden))
    return sorted(entries, key=lambda entry: entry.name)


def is_picture(path: Path) -> bool:
    """By its name or its content. A format that cannot be read counts, so that none is dropped."""
    from PIL import Image

    media_type = mimetypes.guess_type(path)[0] or ""
    suffixes = (*Image.registered_extensions(), *_OTHER_SUFFIXES)
    if path.suffix.lower() in suffixes or media_type.startswith("image/"):
        return True
    if not path.is_file():
        return False
    with browsing(path), path.open("rb") as file:  # downloads often lose their suffix
        try:
            Image.open(file)
        except Exception as error:  # what only begins like a picture can raise nearly anything
            return isinstance(error, Image.DecompressionBombError)
    return True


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
