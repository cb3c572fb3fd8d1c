"""Writing many files at once, so that a refusal or a failure leaves every one as it was."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from marki.cli.output import notice
from marki.errors import InputError, first_of
from marki.files import change_folder, check_output


def write_all(
    folder: Path,
    files: Mapping[Path, bytes],
    inputs: Sequence[Path],
    *,
    replaceable: Collection[Path],
    remedy: str,
    outdated: Iterable[Path] = (),
) -> None:
    """Write files in `folder`, and delete the `outdated` ones that they do not replace, or neither.

    Raises `InputError`, ending with the `remedy`, if a file is there and differs, unless it is
    `replaceable`. The `inputs` are left alone.
    """
    changed = {}
    for path, data in files.items():
        lacking = [parent for parent in path.parents if not parent.exists()]
        outermost = lacking[-1] if lacking else path
        if not outermost.parent.is_dir():
            raise InputError(f"{outermost.parent} is a file, where a folder must go. Move it away.")
        check_output(outermost, inputs)
        if would_lose(path, data) and path not in replaceable:
            raise InputError(f"{path} is already there, and differs. {remedy}")
        if not path.exists() or path.read_bytes() != data:
            changed[path] = data
    sources = {source.resolve() for source in inputs}
    gone = [
        path
        for path in outdated
        if path.is_file() and path not in files and path.resolve() not in sources
    ]
    if changed or gone:
        change_folder(folder, changed, gone)


def would_lose(path: Path, data: bytes) -> bool:
    """Whether a file is at `path`, and holds anything but `data`."""
    return path.is_file() and path.read_bytes() not in (data, b"")


def name_others(folder: Path, own: Collection[Path]) -> None:
    """Say what else is in a folder that is to be handed out, such as an old quiz's PDF."""
    paths = sorted(path for path in folder.glob("[!.]*") if path not in own)
    if names := [path.name for path in paths]:
        notice(f"{folder} also holds {first_of(names, 5)}, which marki has left alone.")
